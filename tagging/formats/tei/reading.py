"""Tokens from TEI: the file's own <w> and <pc>, and whatever text lies outside them."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise

from tagging import tokenizer
from tagging.document import (
    ANCHOR,
    GAP,
    LAYERS,
    LINE,
    PAGE,
    SPACE,
    Document,
    ReadOptions,
    Sentence,
    confidence_column,
)
from tagging.formats.running_text import gaps, token_spans
from tagging.formats.tei.flow import Flow
from tagging.formats.tei.tree import Node, Text, nodes_of
from tagging.formats.xml_tree import one_line, parse, source_text
from tagging.sentences import FIRM_BREAK, divide

ATTRIBUTES = {"norm": "norm", "pos": "pos", "lemma": "lemma", "morph": "msd"}
# `resp` names the layers whose value is a suggestion, and `cert` gives the lowest confidence.
RESPONSIBLE = "urn:glossator:"


@dataclass
class Edition:
    source: str
    nodes: list[Node]
    flow: Flow
    document: Document
    # By anchor: a token's range in the flow, and its own elements if it has any.
    spans: dict[str, tuple[int, int]]
    elements: dict[str, list[Node]]


def annotations(node: Node) -> dict[str, str]:
    token = {k: one_line(node.attributes[name]) for k, name in ATTRIBUTES.items() if name in node.attributes}
    if responsible := node.attributes.get("resp", "").split():
        cert = node.attributes.get("cert", "")
        score = cert if re.fullmatch(r"0(\.[0-9]+)?|1(\.0+)?", cert) else "0"
        token |= {confidence_column(k): score for k in LAYERS if RESPONSIBLE + k in responsible}
    return token


def _form(text: str) -> str:
    # A line break between the tags inside a word is the XML's layout, not a space.
    return one_line(tokenizer.unbroken(re.sub(r"[ \t]*[\r\n]\s*", "", text) if "\n" in text else text))


def _offset(piece: tuple[int, Text, Node], at: int) -> int:
    return piece[1].start + at - piece[0]


def open_edition(data: bytes, options: ReadOptions) -> Edition:
    parse(data, options)
    source = source_text(data, options)
    nodes = nodes_of(source)
    flow = Flow(source, nodes, options.reading)
    piece_starts, place_starts = [p[0] for p in flow.pieces], [p[0] for p in flow.places]
    tokens: list[dict[str, str]] = []
    spans: dict[str, tuple[int, int]] = {}
    elements: dict[str, list[Node]] = {}
    written = ""
    for low, high in token_spans(flow.text):
        node, text = flow.tokens.get(low, (None, flow.text[low:high]))
        last = tokens[-1][ANCHOR] if tokens else ""
        if node and node.attributes.get("part") in ("M", "F") and last in elements:
            written += (tokenizer.JOINT if flow.text[spans[last][1] : low] else "") + text
            tokens[-1]["form"], spans[last] = _form(written), (spans[last][0], high)
            elements[last].append(node)
        elif form := _form(text) if node else tokenizer.unbroken(text):
            # The offset in the source, which stays the same however the text is read.
            anchor = str(
                node.start if node else _offset(flow.pieces[bisect_right(piece_starts, low) - 1], low)
            )
            anchor += f"+{len(tokens)}" if anchor in spans else ""
            _, page, line = flow.places[bisect_right(place_starts, low) - 1]
            tokens.append({"form": form, ANCHOR: anchor, PAGE: one_line(page), LINE: one_line(line)})
            spans[anchor], written = (low, high), text
            if node:
                tokens[-1] |= annotations(node)
                elements[anchor] = [node]
    starts = [low for low, _ in spans.values()]
    for following in {bisect_right(starts, offset) for offset in flow.gaps} - {len(tokens)}:
        tokens[following][GAP] = "yes"
    whole = Sentence.of(tokens)
    breaks, whole.columns[SPACE] = gaps(flow.text, list(spans.values()))
    if not options.sentences and any(node.name == "s" and node.high for node in nodes):
        ends = [i for i, kind in enumerate(breaks, 1) if kind == FIRM_BREAK]
        sentences = [whole[a:b] for a, b in pairwise([0, *ends, len(whole)])]
    else:
        sentences = divide(whole, breaks, options.sentences)
    return Edition(source, nodes, flow, Document(sentences), spans, elements)


def read(data: bytes, options: ReadOptions) -> Document:
    return open_edition(data, options).document
