from argparse import ArgumentParser
from typing import Any

from annotator.management import base
from tagging.document import layers_of
from tagging.errors import InputError


class Command(base.Command):
    help = "Fill in every layer that the training files have or the starter knows."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_file_options(parser)
        base.add_model_options(parser)

    def handle(self, **options: Any) -> None:
        # Not composed, so that the tokens come back exactly as they were given.
        with base.transformed(options, compose=False) as document:
            gold, raw = (
                base.read_all(options["train"], options),
                base.read_all(options["unlabelled"], options),
            )
            if gold and not layers_of(gold):
                raise InputError(
                    f"{options['train'][0]}: there is no norm, tag, lemma or morph here to learn from"
                )
            setup = base.setup_from(options, gold)
            from tagging.pipeline import Pipeline  # noqa: PLC0415 (a bad file is refused before this wait)

            with base.progress_bar("Learning") as progress:
                pipeline = Pipeline(setup).fit(gold, [*document.sentences, *raw], progress)
            with base.progress_bar("Tagging") as progress:
                pipeline.complete(document.sentences, progress)
            del pipeline  # Writing the file can use its memory.
