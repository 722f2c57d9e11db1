"""TCF, the format of WebLicht and the Deutsches Textarchiv."""

from itertools import groupby

from lxml import etree

from tagging.document import ANCHOR, LAYERS, NO_MORPH, Document, ReadOptions, Sentence, confidence_column
from tagging.errors import InputError
from tagging.formats.running_text import spaced, tight, tokenized
from tagging.formats.write_back import Token, has_source, values_by_anchor
from tagging.formats.xml_tree import Element, children, one_line, parse, serialize
from tagging.sentences import NOTHING, divide
from tagging.translation import gettext

DATA = "http://www.dspin.de/data"
CORPUS = f"{{{DATA}/textcorpus}}"
# TCF has no attribute for a confidence, so ours is in a namespace of its own.
CONFIDENCE = "{urn:glossator}confidence"
ELEMENTS = {
    "norm": ("orthography", "correction"),
    "pos": ("POStags", "tag"),
    "lemma": ("lemmas", "lemma"),
    "morph": ("morphology", "analysis"),
}


def _corpus(root: Element) -> Element:
    corpus = next(children(root, "TextCorpus"), None)
    if corpus is None:
        raise InputError(gettext("this TCF file has no <TextCorpus>"))
    return corpus


def _entries(corpus: Element, layer: str) -> dict[str, Element]:
    """By the first token that each is about."""
    found = corpus.iterfind("{{*}}{}/{{*}}{}".format(*ELEMENTS[layer]))
    return {
        e.get("tokenIDs", "").partition(" ")[0]: e
        for e in found
        if e.get("operation", "replace") == "replace"
    }


def _value(entry: Element) -> str:
    features = [(f.get("name"), one_line(f.text)) for f in entry.iter("{*}f") if one_line(f.text)]
    return "|".join(v if name == "morph" else f"{name}={v}" for name, v in features) or one_line(entry.text)


def read(data: bytes, options: ReadOptions) -> Document:
    corpus = _corpus(parse(data, options))
    elements = [e for e in corpus.iterfind("{*}tokens/{*}token") if one_line(e.text)]
    if not elements:
        return Document(divide(*tokenized(corpus.findtext("{*}text", "")), options.sentences))
    tokens = {
        (i := e.get("ID", str(n))): {"form": one_line(e.text), ANCHOR: i} for n, e in enumerate(elements)
    }
    if len(tokens) < len(elements):
        raise InputError(gettext("two tokens have the same ID"))
    for layer in LAYERS:
        for anchor, entry in _entries(corpus, layer).items():
            if anchor not in tokens:
                raise InputError(
                    gettext("there is no token '{anchor}'").format(anchor=anchor), entry.sourceline
                )
            tokens[anchor][layer] = _value(entry)
            if entry.get(CONFIDENCE):
                tokens[anchor][confidence_column(layer)] = one_line(entry.get(CONFIDENCE))
    sentences = corpus.iterfind("{*}sentences/{*}sentence")
    numbers = {i: n for n, sentence in enumerate(sentences) for i in sentence.get("tokenIDs", "").split()}
    if not numbers:
        return Document(
            divide(Sentence.of(list(tokens.values())), [NOTHING] * len(tokens), options.sentences)
        )
    return Document([Sentence.of([tokens[i] for i in group]) for _, group in groupby(tokens, numbers.get)])


def _skeleton(document: Document) -> tuple[Element, dict[str, Token]]:
    root = etree.Element(f"{{{DATA}}}D-Spin", version="0.4", nsmap={None: DATA, "glossator": "urn:glossator"})
    etree.SubElement(root, f"{{{DATA}/metadata}}MetaData", nsmap={None: f"{DATA}/metadata"})
    corpus = etree.SubElement(root, f"{CORPUS}TextCorpus", lang="und", nsmap={None: CORPUS[1:-1]})
    text, words, sentences = (
        etree.SubElement(corpus, CORPUS + name) for name in ("text", "tokens", "sentences")
    )
    text.text = "\n".join(spaced(s.forms, tight(s)) for s in document.sentences)
    tokens: dict[str, Token] = {}
    for number, sentence in enumerate(document.sentences, 1):
        own = {f"t{len(tokens) + i + 1}": sentence.token(i) for i in range(len(sentence))}
        for anchor, token in own.items():
            etree.SubElement(words, f"{CORPUS}token", ID=anchor).text = token["form"]
        etree.SubElement(sentences, f"{CORPUS}sentence", ID=f"s{number}", tokenIDs=" ".join(own))
        tokens |= own
    return root, tokens


def _annotate(corpus: Element, layer: str, tokens: dict[str, Token]) -> None:
    group_name, entry_name = ELEMENTS[layer]
    entries, group = _entries(corpus, layer), next(children(corpus, group_name), None)
    for anchor, token in tokens.items():
        value, score, old = token.get(layer, ""), token.get(confidence_column(layer)), entries.get(anchor)
        value = "" if layer == "morph" and value == NO_MORPH and not score else value
        if old is not None and not value:
            old.getparent().remove(old)
        if not value or (old is not None and (_value(old), old.get(CONFIDENCE)) == (value, score)):
            continue
        if group is None:
            group = etree.SubElement(
                corpus, CORPUS + group_name, {"tagset": "unknown"} if layer == "pos" else {}
            )
        entry = etree.SubElement(group, CORPUS + entry_name, tokenIDs=anchor) if old is None else old
        entry.attrib.pop(CONFIDENCE, None)
        entry.attrib.update(
            ({CONFIDENCE: score} if score else {}) | ({"operation": "replace"} if layer == "norm" else {})
        )
        holder = entry
        if layer == "morph":
            entry[:] = []
            structure = etree.SubElement(etree.SubElement(entry, f"{CORPUS}tag"), f"{CORPUS}fs")
            holder = etree.SubElement(structure, f"{CORPUS}f", name="morph")
        holder.text = value


def write(document: Document) -> bytes:
    if kept := has_source(document, "tcf") and b"tokens>" in document.source:
        root, tokens = parse(document.source, document.options), values_by_anchor(document)
    else:
        root, tokens = _skeleton(document)
        document.note_lost_columns("TCF")
    for layer in document.layer_columns:
        _annotate(_corpus(root), layer, tokens)
    return serialize(root, indent=not kept)
