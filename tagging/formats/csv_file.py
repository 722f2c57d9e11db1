"""CSV for spreadsheets: quoted, marked as UTF-8, and with no cell that runs as a formula."""

import csv
from collections.abc import Iterable, Sequence
from io import StringIO

from tagging.document import Document
from tagging.formats.delimited import guard
from tagging.formats.table import to_rows
from tagging.formats.tsv import read

__all__ = ["read", "spreadsheet", "write"]


def spreadsheet(rows: Iterable[Sequence[object]]) -> bytes:
    output = StringIO()
    # All text is quoted, so that a program which splits at semicolons cannot find a formula.
    writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return output.getvalue().encode("utf-8-sig")


def write(document: Document) -> bytes:
    return spreadsheet(to_rows(document))
