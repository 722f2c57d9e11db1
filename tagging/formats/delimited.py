"""Splits TSV and CSV into rows, with whichever separator the header uses."""

import csv
import re
from collections.abc import Iterator
from io import StringIO
from itertools import islice

from tagging.document import ReadOptions
from tagging.errors import InputError
from tagging.formats.decoding import decode
from tagging.formats.table import HEADER_WITHIN, NoHeaderError, header_score
from tagging.translation import gettext

SEPARATORS = "\t;,"
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_CELL_WITH_QUOTE = re.compile(r'(?<![^\t\n])[^\t\n"]*+"[^\t\n]*')
# A spreadsheet would run a cell that starts so. An apostrophe before it makes it text.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def guard(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def _header(text: str, headless: bool) -> tuple[str, list[str]]:
    """The separator and the cells of the row that looks most like a header."""
    lines = list(islice(StringIO(text[:200_000]), HEADER_WITHIN))
    splits = [(separator, line.rstrip("\n").split(separator)) for line in lines for separator in SEPARATORS]

    def score(split: tuple[str, list[str]]) -> int:
        return header_score([cell.strip('"') for cell in split[1]])

    separator, cells = max(splits, key=score, default=("\t", []))
    if score((separator, cells)):
        return separator, cells
    if not headless:
        raise NoHeaderError
    return next(((s, cells) for s, cells in splits if len(cells) > 1), ("\t", []))


def _spreadsheet_quoting(data: bytes, text: str, header: list[str]) -> bool:
    """TSV has no quoting, but LibreOffice can quote all cells, and Excel quotes quotation marks."""
    if header and header[0].startswith('"'):
        return True
    cells = _CELL_WITH_QUOTE.findall(text) if b"\r\n" in data and '""' in text else []
    return bool(cells) and all(map(_QUOTED.fullmatch, cells))


def split_rows(data: bytes, options: ReadOptions, headless: bool = False) -> Iterator[list[str]]:
    text = decode(data, options.encoding)
    separator, header = _header(text, headless or bool(options.columns))
    if len(header) == 1 and options.format == "csv":
        separator = "," if '"' in text else "\t"
    if separator == "\t" and not _spreadsheet_quoting(data, text, header):
        return (line.split("\t") for line in text.split("\n"))
    return _quoted_rows(text, separator, len(header))


def _quoted_rows(text: str, separator: str, width: int) -> Iterator[list[str]]:
    def with_lone_quotes_quoted(line: str) -> str:
        if '"' not in line:
            return line
        cells = line.rstrip("\n").split(separator)
        if len(cells) == width and line.count('"') == cells.count('"'):
            return line.replace('"', '""""')
        return line

    reader = csv.reader(map(with_lone_quotes_quoted, StringIO(text)), delimiter=separator, strict=True)
    line = 0
    try:
        for row in reader:
            multiline = reader.line_num > line + 1 or any("\t" in cell for cell in row)
            line = reader.line_num
            cells = [" ".join(cell.split()) for cell in row] if multiline else row
            yield [unguard(cell) for cell in cells]
    except csv.Error as error:
        raise InputError(gettext('a cell opens with " and is not closed properly'), line + 1) from error
