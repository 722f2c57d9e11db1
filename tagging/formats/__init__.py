"""Files in and out. Each module has `read(data, options)` and, if it can, `write(document)`."""

import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path, PurePath
from types import ModuleType

from tagging.document import LAYERS, Document, ReadOptions, mark_absent_morph
from tagging.errors import InputError, naming
from tagging.formats.limits import MAX_FILE_BYTES, check_document, check_size
from tagging.formats.word_tag import looks_tagged
from tagging.translation import gettext


@dataclass(frozen=True)
class Format:
    title: str
    module: str
    suffixes: tuple[str, ...]  # The first is the one that exports get.
    writable: bool = True
    # Whether writing edits the imported file, which therefore has to be kept.
    keeps_source: bool = False

    def load(self) -> ModuleType:
        return import_module(f"{__name__}.{self.module}")


FORMATS = {
    "tsv": Format("TSV", "tsv", (".tsv",)),
    "csv": Format("CSV", "csv_file", (".csv",)),
    "xlsx": Format("Excel (XLSX)", "xlsx", (".xlsx",)),
    "conllu": Format("CoNLL-U", "conllu_file", (".conllu",), keeps_source=True),
    "tei": Format("TEI", "tei", (".xml", ".tei"), keeps_source=True),
    "cora": Format("CorA-XML", "cora", (".cora.xml",), keeps_source=True),
    "tcf": Format("TCF", "tcf", (".tcf",), keeps_source=True),
    "vertical": Format("Vertical (TreeTagger, CWB)", "vertical", (".vrt", ".tt", ".tab")),
    "word-tag": Format("word_TAG", "word_tag", (".tagged.txt",)),
    "text": Format("Plain text", "text", (".txt", ".text")),
    "docx": Format("Word (DOCX)", "docx_file", (".docx",)),
    "page": Format("PAGE XML", "page", (".page.xml",), writable=False),
}
WRITABLE = [name for name, entry in FORMATS.items() if entry.writable]


def by_suffix(name: str) -> str:
    suffixes = [(len(s), key) for key, f in FORMATS.items() for s in f.suffixes if name.lower().endswith(s)]
    if not suffixes:
        raise InputError(
            gettext(
                "the ending '{suffix}' does not say what kind of file this is. Name the format: {formats}"
            ).format(suffix=PurePath(name).suffix, formats=", ".join(FORMATS))
        )
    return max(suffixes)[1]


def for_output(name: str, document: Document) -> str:
    """An XML file goes back in its own dialect, and anything else as TEI."""
    kind = by_suffix(name)
    return document.options.format if kind == "tei" and document.options.format in ("cora", "tcf") else kind


def identify(data: bytes, name: str, options: ReadOptions) -> str:
    with naming(name):
        check_size(len(data))
        kind = options.format or by_suffix(name)
        if not options.format and name.lower().endswith(".xml"):
            from tagging.formats.xml_tree import dialect  # noqa: PLC0415 (lxml is slow to import)

            return dialect(data, options)
    return "word-tag" if not options.format and kind == "text" and looks_tagged(data) else kind


def read(data: bytes, name: str, options: ReadOptions) -> Document:
    """`name` is the file's, for its suffix and for messages."""
    options = replace(options, format=identify(data, name, options))
    with naming(name):
        return finished(FORMATS[options.format].load().read(data, options), data, options)


def finished(document: Document, data: bytes, options: ReadOptions) -> Document:
    """What follows the reading of any format."""
    check_document(document)
    document.sentences = [sentence for sentence in document.sentences if sentence.forms]
    document.options = options
    document.source = data if FORMATS[options.format].keeps_source else b""
    if options.compose:
        _compose(document)
    mark_absent_morph(document.sentences)
    return document


def _compose(document: Document) -> None:
    for sentence in document.sentences:
        for values in sentence.forms, *(sentence.columns.get(layer, []) for layer in LAYERS):
            # NFC only: NFKC would turn the long s into a round one.
            if not unicodedata.is_normalized("NFC", " ".join(values)):
                values[:] = [unicodedata.normalize("NFC", value) for value in values]


def write(document: Document, kind: str) -> bytes:
    """Whatever the format cannot carry is added to `document.notes`."""
    if kind not in WRITABLE:
        raise InputError(
            gettext("{title} can be read but not written. Choose {writable}").format(
                title=FORMATS[kind].title, writable=", ".join(WRITABLE)
            )
        )
    return bytes(FORMATS[kind].load().write(document))


def read_bytes(path: Path) -> bytes:
    with naming(str(path)), path.open("rb") as file:
        return file.read(MAX_FILE_BYTES + 1)


def read_file(path: Path, options: ReadOptions | None = None) -> Document:
    return read(read_bytes(path), str(path), options or ReadOptions())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only if all goes well."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with naming(str(path)):
            if path.is_dir():
                raise InputError(gettext("this is a folder. Name a file"))
            partial.touch()
        yield partial
        with naming(str(path)):
            partial.replace(path)
    finally:
        if partial.exists():
            partial.unlink()
