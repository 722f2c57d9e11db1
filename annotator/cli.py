"""The entry point of `manage.py` and `glossator`."""

import gc
import os
import sys

# These touch neither the database nor the data folder.
STATELESS = {"tag", "convert", "simulate", "reproduce", "help", "--help", "-h", "--version"}


def configure() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotator.settings")
    # The matrices are small. More threads would only take cores from other annotators.
    for name in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS":
        os.environ.setdefault(name, "1")
    # Texts and models are millions of small objects with no cycles. Searching them often is waste.
    gc.set_threshold(50_000, 20, 20)
    # After each query a thread waits this long for the interpreter, if a model has it. A save has twenty.
    sys.setswitchinterval(0.0005)


def main() -> None:
    configure()
    from django.core.management import execute_from_command_line  # noqa: PLC0415

    from annotator import data_folder  # noqa: PLC0415

    if sys.argv[1:] and sys.argv[1] not in STATELESS:
        try:
            data_folder.prepare()
        except OSError as error:
            sys.exit(
                f"{data_folder.path()}: {error.strerror}. "
                "Set GLOSSATOR_DATA to a folder that you can write to"
            )
    execute_from_command_line()
