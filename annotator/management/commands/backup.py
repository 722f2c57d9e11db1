from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.management import base
from annotator.services.backups import write_backup


class Command(base.Command):
    help = "Write a consistent copy of all accounts and projects. The server can go on running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, **options: Any) -> None:
        write_backup(options["file"])
        self.stdout.write(f"The backup is in {options['file']}")
