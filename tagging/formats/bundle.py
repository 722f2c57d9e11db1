"""Several files or a ZIP at once. Pages of PAGE XML become one document."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from tagging import formats
from tagging.document import Document, ReadOptions
from tagging.errors import InputError, naming
from tagging.formats.limits import check_size, opened_zip
from tagging.translation import gettext

File = tuple[str, bytes]


def _natural(file: File) -> list[tuple[str, int]]:
    """So that page 2 comes before page 10."""
    return [(text, int(digits or 0)) for text, digits in re.findall(r"([^0-9]*)([0-9]{0,9})", file[0])]


def _is_clutter(name: str) -> bool:
    """What systems and transcription platforms pack beside the texts."""
    path = PurePosixPath(name.lower())
    hidden = any(part.startswith((".", "__macosx", "~$")) for part in path.parts)
    images = (".jpg", ".jpeg", ".png", ".tif", ".tiff")
    return (
        hidden
        or name.endswith("/")
        or path.suffix in images
        or path.name in ("mets.xml", "metadata.xml", "thumbs.db")
    )


def unpacked(files: Iterable[File]) -> Iterator[File]:
    for name, data in files:
        if not name.lower().endswith(".zip"):
            yield name, data
            continue
        with naming(name), opened_zip(data, gettext("a ZIP archive")) as archive:
            check_size(len(data))
            members = [
                (member, archive.read(member)) for member in archive.namelist() if not _is_clutter(member)
            ]
            if not members:
                raise InputError(gettext("there is no text in this archive"))
        yield from sorted(members, key=_natural)


def read_all(files: Iterable[File], options: ReadOptions) -> Iterator[tuple[str, Document]]:
    pages = []
    for name, data in unpacked(files):
        if formats.identify(data, name, options) == "page":
            pages.append((name, data))
        else:
            yield name, formats.read(data, name, options)
    if pages:
        from tagging.formats import page  # noqa: PLC0415 (lxml is slow to import)

        options, lines = replace(options, format="page"), []
        for name, data in sorted(pages, key=_natural):
            with naming(name):
                lines.append(page.lines_of(data, options))
        with naming(name := min(pages, key=_natural)[0]):
            document = formats.finished(page.join_pages(lines, options), b"", options)
        yield name, document


def merged(documents: list[Document]) -> Document:
    if len(documents) == 1:
        return documents[0]
    return Document([sentence for document in documents for sentence in document.sentences])
