"""Excel workbooks. The first sheet that has a header is read, and every cell is written as text."""

import datetime
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell

from tagging.document import Document, ReadOptions
from tagging.errors import InputError
from tagging.formats.limits import MAX_COLUMNS, opened_zip
from tagging.formats.table import HEADER_WITHIN, find_header, from_rows, to_rows
from tagging.translation import gettext

MAX_ROWS = 1_048_576


def _text(value: object, line: int) -> str:
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        raise InputError(
            gettext("Excel has turned a cell into a date. Format its column as text and type it again"), line
        )
    return "" if value is None else " ".join(str(value).split())


def _cells(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # Some programs declare a wrong size.
    return (row[: MAX_COLUMNS + 1] for row in islice(sheet.iter_rows(values_only=True), MAX_ROWS))


def split_rows(data: bytes) -> list[list[str]]:
    with opened_zip(data, gettext("an Excel workbook (.xlsx)")):
        sheets = openpyxl.load_workbook(BytesIO(data), read_only=True).worksheets
        tops = ([list(map(str, row)) for row in islice(_cells(s), HEADER_WITHIN)] for s in sheets)
        index = next((i for i, top in enumerate(tops) if find_header(top) is not None), 0)
        rows = [[_text(value, line) for value in row] for line, row in enumerate(_cells(sheets[index]), 1)]
        if any(cell[:1] == "=" for row in rows for cell in row):
            # A real formula has a result. A form such as `=ge`, taken for one, has an error.
            results = openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=True)
            for line, (row, values) in enumerate(
                zip(rows, _cells(results.worksheets[index]), strict=True), 1
            ):
                for i, value in enumerate(values):
                    if value is not None and not str(value).startswith("#"):
                        row[i] = _text(value, line)
        return rows


def read(data: bytes, options: ReadOptions) -> Document:
    return from_rows(split_rows(data), options)


def write(document: Document) -> bytes:
    if len(document) + len(document.sentences) > MAX_ROWS:
        raise InputError(
            gettext("a sheet holds at most {max_rows:,} rows. Export as CSV, or one text at a time").format(
                max_rows=MAX_ROWS
            )
        )
    workbook, output = openpyxl.Workbook(write_only=True), BytesIO()
    sheet = workbook.create_sheet("tokens")

    def as_text(value: str) -> Any:
        if value[:1] not in "=#":  # openpyxl would make these a formula or an error.
            return value
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"
        return cell

    for row in to_rows(document):
        sheet.append([as_text(value) for value in row])
    workbook.save(output)
    return output.getvalue()
