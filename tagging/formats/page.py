"""PAGE XML from text recognition, in reading order. Words run on from one page to the next."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from tagging.document import ANCHOR, LINE, PAGE, Document, ReadOptions
from tagging.formats.running_text import tokenized
from tagging.formats.xml_tree import Element, children, one_line, parse
from tagging.sentences import divide
from tagging.tokenizer import LINE_END, PARAGRAPH_END

NOT_TEXT = {"page-number", "header", "footer", "catch-word", "signature-mark", "marginalia", "footnote"}


def _index(element: Element) -> int:
    custom = re.search(r"readingOrder\s*\{index:(\d{1,6})", element.get("custom", ""))
    index = element.get("index") or (custom[1] if custom else "")
    return int(index) if re.fullmatch("[0-9]{1,6}", index) else 0


def _ordered(group: Element) -> Iterator[str]:
    for member in sorted(group.iterchildren("{*}*"), key=_index):
        yield member.get("regionRef", "")
        yield from _ordered(member)


def _text(element: Element) -> str:
    readings = sorted(children(element, "TextEquiv"), key=_index)
    own = readings[0].findtext("{*}Unicode", "") if readings else ""
    return own if own.strip() else " ".join(map(_text, children(element, "Word")))


def _kind(region: Element) -> str:
    custom = re.search(r"structure\s*\{type:([^;}]+)", region.get("custom", ""))
    return str(region.get("type") or (custom[1] if custom else ""))


def lines_of(data: bytes, options: ReadOptions) -> tuple[str, list[str]]:
    """A page's name, and its lines with their ends."""
    root = parse(data, options)
    order = {name: i for group in root.iter("{*}ReadingOrder") for i, name in enumerate(_ordered(group))}
    lines = []
    for region in sorted(
        root.iter("{*}TextRegion"), key=lambda r: (order.get(r.get("id"), len(order)), _index(r))
    ):
        texts = [_text(line) for line in sorted(children(region, "TextLine"), key=_index)]
        if not any(texts) and region.find("{*}TextRegion") is None:
            texts = _text(region).splitlines()
        if _kind(region) not in NOT_TEXT and (own := [one_line(t) + LINE_END for t in texts if t.strip()]):
            if _kind(region) == "drop-capital":
                own = [own[0].rstrip()]
            elif _kind(region) == "heading":
                own[-1] = own[-1].rstrip() + PARAGRAPH_END
            lines += own
    page = next(root.iter("{*}Page"), root)
    return one_line(PurePath(page.get("imageFilename", "")).stem), lines


def join_pages(pages: Sequence[tuple[str, list[str]]], options: ReadOptions) -> Document:
    starts, places, size = [], [], 0
    for number, (name, lines) in enumerate(pages, 1):
        for line_number, line in enumerate(lines, 1):
            starts.append(size)
            places.append((name or str(number), str(line_number)))
            size += len(line)
    text, breaks = tokenized("".join(line for _, lines in pages for line in lines))
    found = [places[bisect_right(starts, int(a.partition(":")[0])) - 1] for a in text.columns[ANCHOR]]
    text.columns |= {PAGE: [page for page, _ in found], LINE: [line for _, line in found]}
    return Document(divide(text, breaks, options.sentences))


def read(data: bytes, options: ReadOptions) -> Document:
    return join_pages([lines_of(data, options)], options)
