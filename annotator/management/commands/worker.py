import os
import sys
import threading
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from annotator.management import base


def _end_with_parent() -> None:
    """The pipe closes however the parent ends, on every system. Jobs are safe to cut short."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


class Command(base.Command):
    help = "Run background jobs. 'serve' starts one worker itself."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--with-parent", action="store_true", help=SUPPRESS)

    def handle(self, **options: Any) -> None:
        if options["with_parent"]:
            threading.Thread(target=_end_with_parent, daemon=True).start()
        from annotator.jobs.worker import work  # noqa: PLC0415

        work()
        os._exit(0)
