"""Tagsets and word lists: one entry a line, and after a separator its definition or frequency."""

import csv
import unicodedata
from collections.abc import Iterator

from tagging.errors import InputError, naming
from tagging.formats.decoding import decode
from tagging.formats.limits import check_size, check_value
from tagging.formats.table import HEADER_WITHIN
from tagging.translation import gettext

MAX_TAGS, MAX_TAG_LENGTH, MAX_WORDS = 2000, 60, 1_000_000
HEADERS = {"tag", "tags", "pos", "word", "words", "norm", "form"}
SECOND_HEADERS = {"definition", "description", "meaning", "frequency", "count", "freq"}


def _rows(data: bytes, name: str) -> Iterator[tuple[int, list[str]]]:
    check_size(len(data))
    if name.lower().endswith(".xlsx"):
        from tagging.formats.xlsx import split_rows  # noqa: PLC0415 (openpyxl is slow to import)

        rows = split_rows(data)
    else:
        lines = unicodedata.normalize("NFC", decode(data, "")).split("\n")
        sample = [line for line in lines[:200] if line.strip()]
        separator = next(
            (s for s in "\t;," if 2 * sum(s in line[1:-1] for line in sample) >= len(sample)), "\t"
        )
        try:
            rows = [
                line.split("\t") if separator == "\t" else next(csv.reader([line], delimiter=separator), [])
                for line in lines
            ]
        except csv.Error as error:
            raise InputError(gettext("a line is far too long for a list")) from error
        rows = [
            row if separator == "\t" or len(row) < 3 else [row[0], separator.join(row[1:]).rstrip(separator)]
            for row in rows
        ]
    cells = [[cell.strip() for cell in row] + ["", ""] for row in rows]
    headers = (
        i
        for i, row in enumerate(cells[:HEADER_WITHIN], 1)
        # POS is also a tag, so a lone cell is a header only in the first line and not in capitals.
        if row[0].lower() in HEADERS
        and (row[1].lower() in SECOND_HEADERS or (i == 1 and not row[1] and row[0] != "POS"))
    )
    start = max(headers, default=0)
    return ((number, row) for number, row in enumerate(cells[start:], start + 1) if row[0])


def read_tagset(data: bytes, name: str) -> dict[str, str]:
    """Each tag's definition."""
    tags: dict[str, str] = {}
    with naming(name):
        for number, (tag, definition, *_) in _rows(data, name):
            if not definition and " " in tag:
                tag, _, definition = tag.partition(" ")
            if len(tag) > MAX_TAG_LENGTH or len(tags) >= MAX_TAGS:
                raise InputError(
                    gettext("a tagset has at most {max_tags:,} tags of {max_tag_length} characters").format(
                        max_tags=MAX_TAGS, max_tag_length=MAX_TAG_LENGTH
                    ),
                    number,
                )
            tags[tag] = definition.strip()
        if not tags:
            raise InputError(
                gettext("there is no tag here. Write one tag a line, then a tab and its definition")
            )
    return tags


def read_words(data: bytes, name: str) -> dict[str, float]:
    """Each word's frequency, which is 1 where none is given."""
    words: dict[str, float] = {}
    with naming(name):
        for number, (word, count, *_) in _rows(data, name):
            check_value(word, number)
            if not count and word.rpartition(" ")[2].isdecimal() and " " in word:
                word, _, count = word.rpartition(" ")
            try:
                frequency = float(count.replace(",", ".") or 1)
            except ValueError:
                frequency = -1
            if not 0 <= frequency < 1e15:
                raise InputError(
                    gettext("the frequency '{count}' is not a number").format(count=count[:30]), number
                )
            if frequency:
                words[word] = words.get(word, 0) + frequency
        if not 0 < len(words) <= MAX_WORDS:
            raise InputError(
                gettext("a word list has from 1 to {max_words:,} words, one a line").format(
                    max_words=MAX_WORDS
                )
            )
    return words
