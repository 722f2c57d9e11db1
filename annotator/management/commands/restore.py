from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import call_command

from annotator.jobs import scheduling
from annotator.management import base
from annotator.models import Project
from annotator.services.backups import restore_backup


class Command(base.Command):
    help = "Fill a new installation from a backup, which may come from SQLite or PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, **options: Any) -> None:
        restore_backup(options["file"])
        call_command("migrate", verbosity=0)
        for project in Project.objects.all():
            project.key = Project().key  # Files left from a later state must not be taken for this one's.
            project.save()
            scheduling.retrain(project, at_once=True)
        self.stdout.write("Restored. The models are trained again once the server runs.")
