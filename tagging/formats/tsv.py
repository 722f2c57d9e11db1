"""TSV, the plain format: a header, a token a row, and no quoting."""

from tagging.document import Document, ReadOptions
from tagging.formats.delimited import split_rows
from tagging.formats.table import from_rows, to_rows


def read(data: bytes, options: ReadOptions) -> Document:
    return from_rows(split_rows(data, options), options)


def write(document: Document) -> bytes:
    return ("\n".join(map("\t".join, to_rows(document))) + "\n").encode()
