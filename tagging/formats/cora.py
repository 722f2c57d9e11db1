"""CorA-XML, also as the Referenzkorpus Mittelhochdeutsch spells it. The modern tokens are annotated."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from lxml import etree

from tagging.document import (
    ANCHOR,
    LAYERS,
    LINE,
    NO_MORPH,
    NO_SPACE,
    PAGE,
    SPACE,
    Document,
    ReadOptions,
    Sentence,
    confidence_column,
)
from tagging.errors import InputError
from tagging.formats.write_back import Token, has_source, values_by_anchor
from tagging.formats.xml_tree import Element, children, local, one_line, parse, serialize
from tagging.sentences import FIRM_BREAK, LINE_BREAK, NOTHING, divide
from tagging.spelling import is_word, plain
from tagging.translation import gettext

MODERN, DIPLOMATIC = ("mod", "tok_anno"), ("dipl", "tok_dipl")
NO_VALUE = "--"
# ReM's marks for the end of a declarative, imperative, exclamative and interrogative sentence.
SENTENCE_ENDS = {"DE", "IE", "EE", "QE"}
SOURCE = "glossator"


def _form(element: Element) -> str:
    # Punctuation that an editor added has only a transcription, in brackets.
    written = one_line(element.get("utf")) or one_line(element.get("ascii"))
    return written or one_line(element.get("trans")).removeprefix("(").removesuffix(")")


def _line_starts(root: Element) -> dict[str, Token]:
    """Page and line for each diplomatic token that opens a line."""
    starts: dict[str, dict[str, Element]] = {"page": {}, "column": {}, "line": {}}
    for element in root.iterfind("layoutinfo/*"):
        starts.get(element.tag, {})[element.get("range", "").partition("..")[0]] = element
    places, page = {}, ""
    for first, line in starts["line"].items():
        column = starts["column"].get(line.get("id"))
        if column is not None and (leaf := starts["page"].get(column.get("id"))) is not None:
            page = leaf.get("no", "") + leaf.get("side", "")
        places[first] = {PAGE: one_line(page), LINE: one_line(line.get("name"))}
    return places


def _annotations(mod: Element) -> Token:
    tags = {
        local(child): one_line(child.get("tag")) for child in mod if child.get("tag") and child.tag != "form"
    }
    token = {name: value for name, value in tags.items() if value != NO_VALUE}
    if "infl" in token and "morph" not in token:
        token["morph"] = token.pop("infl")
    for guess in mod.iterfind(f"suggestions/*[@source='{SOURCE}']"):
        if guess.tag in LAYERS and token.get(guess.tag, NO_MORPH) == guess.get("tag"):
            token[confidence_column(guess.tag)] = one_line(guess.get("score"))
    return token


def _mods(root: Element) -> Iterator[tuple[str, Element]]:
    return ((str(i), mod) for i, mod in enumerate(root.iter(*MODERN)))


def read(data: bytes, options: ReadOptions) -> Document:
    root = parse(data, options)
    starts, place, tokens = _line_starts(root), Token(), []
    if root.find("token") is None:
        raise InputError(gettext("this CorA file has no <token>. For TEI, the root element must be <TEI>"))
    for parent, group in groupby(_mods(root), lambda pair: pair[1].getparent()):
        dipls, mods = list(children(parent, *DIPLOMATIC)), [(i, m) for i, m in group if _form(m)]
        places = [starts.get(dipl.get("id")) for dipl in dipls]
        place = (places[0] if places else None) or place
        for n, (anchor, mod) in enumerate(mods, 1):
            space = NO_SPACE if n < len(mods) and len(dipls) < len(mods) else ""
            tokens.append({"form": _form(mod), ANCHOR: anchor, SPACE: space} | place | _annotations(mod))
        if mods and (written := [_form(dipl) for dipl in dipls]) != [_form(mod) for _, mod in mods]:
            tokens[-len(mods)]["dipl"] = " ".join(written)
        place = next(filter(None, reversed(places)), place)
    breaks, ending = [], False
    for token, following in pairwise([*tokens, {"form": "a"}]):
        ending = ending or token.get("punc") in SENTENCE_ENDS
        ends = token.pop("boundary", None) or (ending and is_word(following["form"]))
        breaks.append(
            FIRM_BREAK if ends else LINE_BREAK if token.get(LINE) != following.get(LINE) else NOTHING
        )
        ending = ending and not ends
    text = Sentence.of(tokens)
    if FIRM_BREAK not in breaks or options.sentences:
        return Document(divide(text, breaks, options.sentences))
    ends_at = [i for i, kind in enumerate(breaks, 1) if kind == FIRM_BREAK]
    return Document([text[a:b] for a, b in pairwise([0, *ends_at, len(text)])])


def _annotate(mod: Element, token: Token, names: list[str]) -> None:
    old = _annotations(mod)
    for name in names:
        value, score = token.get(name, ""), token.get(confidence_column(name), "")
        shown = "" if name == "morph" and value == NO_MORPH else value
        if (shown, score) == (old.get(name, ""), old.get(confidence_column(name), "")):
            continue
        tag = "infl" if name == "morph" and mod.tag == "tok_anno" else name
        for stale in [*mod.findall(tag), *mod.findall(f"suggestions/{name}[@source='{SOURCE}']")]:
            stale.getparent().remove(stale)
        if shown:
            etree.SubElement(mod, tag, {"tag": shown})
        if score:
            found = mod.find("suggestions")
            suggestions = etree.SubElement(mod, "suggestions") if found is None else found
            etree.SubElement(suggestions, name, {"tag": value, "score": score, "source": SOURCE})
            mod.attrib.pop("checked", None)


def _skeleton(document: Document) -> tuple[Element, dict[str, Token]]:
    root = etree.Element("text", id="text")
    etree.SubElement(root, "header")
    layout = etree.SubElement(root, "layoutinfo")
    etree.SubElement(root, "shifttags")
    tokens, places = dict[str, Token](), []
    for number, sentence in enumerate(document.sentences, 1):
        for token in map(sentence.token, range(len(sentence))):
            form, name = token["form"], f"t{len(tokens) + 1}"
            tokens[str(len(tokens))] = token
            element = etree.SubElement(root, "token", id=name, trans=form)
            etree.SubElement(element, "dipl", id=f"{name}_d1", trans=form, utf=form)
            mod = etree.SubElement(element, "mod", id=f"{name}_m1", trans=form, utf=form, ascii=plain(form))
            places.append((token.get(PAGE, "1"), token.get(LINE, str(number)), f"{name}_d1"))
        etree.SubElement(mod, "boundary", {"tag": "."})
    lines: list[Element] = []
    for n, (page, on_page) in enumerate(groupby(places, lambda place: place[0]), 1):
        first = len(lines) + 1
        for line, group in groupby(on_page, lambda place: place[1]):
            ids = [place[2] for place in group]
            lines.append(
                etree.Element("line", id=f"l{len(lines) + 1}", name=line, range=f"{ids[0]}..{ids[-1]}")
            )
        etree.SubElement(layout, "page", id=f"p{n}", no=page, range=f"c{n}")
        etree.SubElement(layout, "column", id=f"c{n}", range=f"l{first}..l{len(lines)}")
    layout[:] = [*layout.findall("page"), *layout.findall("column"), *lines]
    return root, tokens


def write(document: Document) -> bytes:
    names = document.layer_columns
    if kept := has_source(document, "cora"):
        root, tokens = parse(document.source, document.options), values_by_anchor(document)
    else:
        root, tokens = _skeleton(document)
        document.note_lost_columns("CorA-XML")
    for anchor, mod in list(_mods(root)):
        if anchor in tokens:
            _annotate(mod, tokens[anchor], names)
    return serialize(root, indent=not kept)
