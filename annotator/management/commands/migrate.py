from typing import Any

from django.core.management.base import CommandError
from django.core.management.commands import migrate

from annotator.services.backups import before_migrating
from tagging.errors import InputError


class Command(migrate.Command):
    help = "Bring the database up to date, after making a backup of it."

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            backup = None if options["plan"] or options["check_unapplied"] else before_migrating()
        except InputError as error:
            raise CommandError(error) from error
        if backup:
            self.stdout.write(f"A backup from before this upgrade is in {backup}")
        super().handle(*args, **options)
