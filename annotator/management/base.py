"""What the commands share: one line for a user's mistake, and the options for files and models."""

import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from tagging import formats
from tagging.document import Document, ReadOptions, Sentence
from tagging.errors import InputError, naming
from tagging.formats import bundle
from tagging.sentences import MODES

if TYPE_CHECKING:
    from tagging.model import Setup

Options = dict[str, Any]


class _OneLineParser(CommandParser):
    def error(self, message: str) -> NoReturn:
        if self.called_from_command_line:
            self.exit(2, f"{self.prog}: {message}. See --help\n")
        raise CommandError(message)


class Command(BaseCommand):
    requires_system_checks: Any = ()
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.__class__ = _OneLineParser
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except InputError as error:
            raise CommandError(" ".join(str(error).splitlines())) from error
        except KeyboardInterrupt:
            sys.exit(130)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """Takes the share that is done. It shows only on a terminal, and only if the work takes a while."""
    with tqdm(
        desc=title,
        total=1.0,
        bar_format="{l_bar}{bar}| {elapsed}<{remaining}",
        disable=None,
        delay=1,
        leave=False,
    ) as bar:

        def report(done: float) -> None:
            bar.update(max(0, min(done, 1) - bar.n))

        yield report


def add_file_options(parser: ArgumentParser) -> None:
    parser.add_argument("input", type=Path, help="a file, or a ZIP of several")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument(
        "--from",
        dest="format",
        choices=list(formats.FORMATS),
        metavar="FORMAT",
        help=f"by default the suffix decides: {' '.join(formats.FORMATS)}",
    )
    parser.add_argument("--to", choices=formats.WRITABLE, metavar="FORMAT")
    parser.add_argument("--encoding", metavar="NAME", help="of the input; by default UTF-8")
    parser.add_argument("--sentences", choices=MODES, help="how running text is divided")
    parser.add_argument(
        "--reading", choices=["edited", "diplomatic"], help="of a TEI file; by default edited"
    )
    parser.add_argument("--tag-column", choices=["upos", "xpos"], help="of a CoNLL-U file")


def read_input(
    path: Path, options: Options, names: tuple[str, ...] = ("reading", "tag_column"), **more: Any
) -> Document:
    reading = ReadOptions(**{name: options[name] for name in names if options.get(name)}, **more)
    return bundle.merged(
        [document for _, document in bundle.read_all([(str(path), formats.read_bytes(path))], reading)]
    )


@contextmanager
def transformed(options: Options, **more: Any) -> Iterator[Document]:
    """Reads the input, and writes it to the output if the block ends well."""
    output = options["output"]
    document = read_input(
        options["input"], options, ("format", "encoding", "sentences", "reading", "tag_column"), **more
    )
    with naming(str(output)):
        kind = options["to"] or formats.for_output(output.name, document)
    with formats.replacing(output) as partial:
        yield document
        with naming(str(output)):
            partial.write_bytes(formats.write(document, kind))
    sys.stderr.writelines(f"{output}: {note}\n" for note in document.notes)


def add_model_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--train", type=Path, action="append", default=[], metavar="FILE", help="annotated text to learn from"
    )
    parser.add_argument(
        "--unlabelled",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="more text of the same kind",
    )
    parser.add_argument(
        "--language",
        default="",
        metavar="CODE",
        help="that norms are written in; de and gmh switch the German starter on",
    )
    parser.add_argument("--starter", default="", metavar="NAME|PATH|none")
    parser.add_argument(
        "--tagset", default="", metavar="NAME|FILE", help="stts, hits, shits, upos, or a file of tags"
    )
    parser.add_argument("--method", default="default", metavar="NAME")
    parser.add_argument("--words", type=Path, metavar="FILE", help="a word list for the normalizer")
    parser.add_argument(
        "--punctuation", choices=["keep", "drop"], default="keep", help="for normalize-then-tag"
    )


def read_all(paths: list[Path], options: Options) -> list[Sentence]:
    return [sentence for path in paths for sentence in read_input(path, options).sentences]


def setup_from(options: Options, gold: list[Sentence], **more: Any) -> "Setup":
    from tagging.formats.lists import read_words  # noqa: PLC0415
    from tagging.options import make_setup  # noqa: PLC0415 (the models take a second to import)

    words = (
        read_words(formats.read_bytes(options["words"]), str(options["words"])) if options["words"] else None
    )
    named = {name: options[name] for name in ("language", "starter", "tagset", "method")}
    return make_setup(gold, words=words, punctuation=options["punctuation"] == "keep", **named, **more)
