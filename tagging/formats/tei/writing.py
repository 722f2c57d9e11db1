"""Splices annotations into the imported file, or writes a new one."""

import codecs
import re
from bisect import bisect_right
from html import escape

from tagging import formats
from tagging.document import ANCHOR, LAYERS, LINE, NO_MORPH, PAGE, Document, confidence_column
from tagging.formats.running_text import tight
from tagging.formats.tei.reading import ATTRIBUTES, RESPONSIBLE, Edition, annotations, open_edition
from tagging.formats.tei.tree import Node
from tagging.formats.write_back import Match, Token, has_source, matches
from tagging.formats.xml_tree import encoding_of
from tagging.spelling import is_word
from tagging.translation import gettext

# Elements that go inside the <w> of a word that they hold: always, or if they hold only part of it.
WITHIN_WORD = {"choice", "orig", "reg", "abbr", "expan", "am", "ex", "sic", "corr", "g", "c"}
MAY_BE_WITHIN = WITHIN_WORD | {
    "hi",
    "seg",
    "add",
    "subst",
    "supplied",
    "unclear",
    "damage",
    "surplus",
    "app",
    "lem",
}
_NAME = re.compile(r"<[^\s/>]+")
_ATTRIBUTE = re.compile(r"""\s+([^\s=/>]+)\s*=\s*("[^"]*"|'[^']*')""")
HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader><fileDesc>
<titleStmt><title>Annotated text</title></titleStmt>
<publicationStmt><p>Unpublished</p></publicationStmt>
<sourceDesc><p>Exported from Glossator</p></sourceDesc>
</fileDesc></teiHeader>
<text><body><p>
"""

# A range of the source and what takes its place.
Splice = tuple[int, int, str]


def _attributes(token: Token, layers: list[str], node: Node | None = None) -> dict[str, str]:
    """Those that have to change. "" removes one."""
    old, present = (annotations(node), node.attributes) if node else ({}, {})
    values = {k: "" if k == "morph" and token.get(k) == NO_MORPH else token.get(k, "") for k in layers}
    changes = {ATTRIBUTES[k]: value for k, value in values.items() if value != old.get(k, "")}
    scores, old_scores = ({k: t[c] for k in LAYERS if (c := confidence_column(k)) in t} for t in (token, old))
    if scores != old_scores:
        others = [name for name in present.get("resp", "").split() if not name.startswith(RESPONSIBLE)]
        changes["resp"] = " ".join([*others, *(RESPONSIBLE + layer for layer in scores)])
        if old_scores or "cert" not in present:  # An editor's own certainty stays.
            changes["cert"] = min(scores.values(), key=float, default="")
    return changes


def _written(attributes: dict[str, str]) -> str:
    return "".join(
        f' {name}="{escape(value, False).replace(chr(34), "&quot;")}"'
        for name, value in attributes.items()
        if value
    )


def _element_name(token: Token) -> str:
    return "w" if is_word(token["form"]) else "pc"


class _Splicer:
    def __init__(self, edition: Edition, document: Document) -> None:
        self.edition, self.notes = edition, document.notes
        self.layers = document.layer_columns
        self.starts = [piece[0] for piece in edition.flow.pieces]
        # Parts of words that only the other reading has, by where they start.
        silent = [n for n in edition.nodes if n.name in MAY_BE_WITHIN and 0 < n.low == n.high]
        self.silent_after = {
            n.start: n for n in silent if not re.search(r">[^<]*\s", edition.source[n.start : n.end])
        }
        self.splices: list[Splice] = []

    def carry(self, match: Match) -> None:
        edition, anchors = self.edition, [token[ANCHOR] for token in match.old]
        low, high = edition.spans[anchors[0]][0], edition.spans[anchors[-1]][1]
        own = edition.elements.get(anchors[0])
        if len(match.new) > 1 and edition.flow.text[low:high] == "".join(t["form"] for t in match.new):
            for token in match.new:
                self._wrap(low, low := low + len(token["form"]), token)
            return
        joined = len(match.new) == 1 and match.new[0]["form"] == "".join(t["form"] for t in match.old)
        joined &= (
            not edition.elements.keys() & anchors
            and edition.flow.text[low:high].replace(" ", "") == match.new[0]["form"]
        )
        if not (match.unchanged or joined):
            self.notes.append(match.note())
        if own:
            self._update(own[0], match.new[0])
        else:
            self._wrap(low, high if joined else edition.spans[anchors[0]][1], match.new[0])

    def _cannot(self, token: Token) -> None:
        self.notes.append(
            gettext("'{form}' stands in an entity or a CDATA section, where it cannot be annotated.").format(
                form=token["form"]
            )
        )

    def _update(self, node: Node, token: Token) -> None:
        changes, source = _attributes(token, self.layers, node), self.edition.source
        name = _NAME.match(source, node.start)
        if not name:
            return self._cannot(token)
        at = name.end()
        while found := _ATTRIBUTE.match(source, at):
            at = found.end()
            if found[1] in changes:
                self.splices.append((found.start(), at, _written({found[1]: changes.pop(found[1])})))
        return self.splices.append((at, at, _written(changes)))

    def _stretches(self, low: int, high: int) -> list[tuple[int, int, Node]] | None:
        """The fewest ranges of the source that hold the token and can each be wrapped."""
        flow, stretches = self.edition.flow, list[tuple[int, int, Node]]()
        for index in range(bisect_right(self.starts, low) - 1, bisect_right(self.starts, high - 1)):
            offset, piece, parent = flow.pieces[index]
            first, last = max(low - offset, 0), min(high - offset, len(piece.text))
            if not piece.text[first:last].strip():
                continue
            start, end = (
                (piece.start + first, piece.start + last) if piece.literal else (piece.start, piece.end)
            )
            if not piece.literal and (last - first < len(piece.text) or self.edition.source[start] != "&"):
                return None
            while (
                parent.parent and parent.name in MAY_BE_WITHIN and low <= parent.low and parent.high <= high
            ):
                if (
                    parent.name not in WITHIN_WORD
                    and (parent.low, parent.high) == (low, high)
                    and self.edition.source[parent.start] == "<"
                ):
                    break
                start, end, parent = parent.start, parent.end, parent.parent
            if self.edition.source[parent.start] != "<":
                return None
            if stretches and stretches[-1][2] is parent:
                start = stretches.pop()[0]
            stretches.append((start, end, parent))
        return stretches

    def _wrap(self, low: int, high: int, token: Token) -> None:
        stretches = self._stretches(low, high)
        if not stretches or (self.splices and stretches[0][0] < self.splices[-1][1]):
            return self._cannot(token)
        # A word that crosses other markup is written in parts, the first of which has the values.
        parts = ["I", *"M" * (len(stretches) - 2), "F"] if len(stretches) > 1 else [""]
        for (start, end, parent), part in zip(stretches, parts, strict=True):
            name = parent.prefix + _element_name(token)
            attributes = _attributes(token, self.layers) if part in ("", "I") else {}
            tail = self.silent_after.get(end) if part in ("", "F") and is_word(token["form"]) else None
            close = tail.end if tail else end
            self.splices += [
                (start, start, f"<{name}{_written(attributes | {'part': part})}>"),
                (close, close, f"</{name}>"),
            ]
        return None


def _annotated_source(document: Document) -> bytes:
    edition = open_edition(document.source, document.options)
    splicer = _Splicer(edition, document)
    for match in matches(document, formats.finished(edition.document, b"", document.options)):
        splicer.carry(match)
    parts, at = [], 0
    for start, end, text in splicer.splices:
        parts += [edition.source[at:start], text]
        at = end
    text = "".join([*parts, edition.source[at:]])
    mark = codecs.BOM_UTF8 if document.source.startswith(codecs.BOM_UTF8) else b""
    return mark + text.encode(encoding_of(document.source, document.options), "xmlcharrefreplace")


def _new_file(document: Document) -> bytes:
    layers = document.layer_columns
    document.note_lost_columns("TEI")
    parts, place = [HEAD], {PAGE: "", LINE: ""}
    for sentence in document.sentences:
        parts.append("<s>")
        for i, close in enumerate(tight(sentence)):
            token = sentence.token(i)
            for column, name in (PAGE, "pb"), (LINE, "lb"):
                if token.get(column, place[column]) != place[column]:
                    place[column] = token[column]
                    parts.append(f"<{name}{_written({'n': token[column]})}/>")
            name = _element_name(token)
            parts.append(
                f"<{name}{_written(_attributes(token, layers))}>{escape(token['form'], False)}</{name}>"
            )
            parts.append("" if close or i + 1 == len(sentence) else " ")
        parts.append("</s>\n")
    return "".join([*parts, "</p></body></text>\n</TEI>\n"]).encode()


def write(document: Document) -> bytes:
    return _annotated_source(document) if has_source(document, "tei") else _new_file(document)
