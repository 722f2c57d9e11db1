from argparse import ArgumentParser
from typing import Any

from annotator.management import base


class Command(base.Command):
    help = "Convert a text from one format to another."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_file_options(parser)

    def handle(self, **options: Any) -> None:
        with base.transformed(options):
            pass
