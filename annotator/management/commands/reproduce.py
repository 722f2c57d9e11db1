from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.management import base
from annotator.management.layout import aligned


class Command(base.Command):
    help = "Print the tables of Schulz and Kuhn (2016) and Bollmann (2013) beside what Glossator reaches."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("data", type=Path, help="the folder that holds 'bench' and 'starter'")
        parser.add_argument(
            "--runs",
            type=base.positive,
            default=3,
            help="splits or trials for each figure; the papers have 10",
        )
        parser.add_argument(
            "--table", action="append", choices=["sk3", "b2", "b3", "b4", "b5"], help="by default all"
        )

    def handle(self, **options: Any) -> None:
        from evaluation.reproduction import TABLES, reproduce  # noqa: PLC0415 (the models take a second to import)

        with base.progress_bar("Reproducing") as progress:
            for table in reproduce(
                options["data"], options["table"] or list(TABLES), options["runs"], progress
            ):
                self.stdout.write(
                    "\n".join([table.title, *aligned([table.header, *table.rows]), *table.notes, "", ""])
                )
                self.stdout.flush()
