"""CoNLL-U. Each token keeps its own line, so writing changes only the fields that differ."""

import re
import unicodedata

from tagging import formats, tagsets
from tagging.document import (
    LAYERS,
    NO_MORPH,
    NO_SPACE,
    SPACE,
    Document,
    ReadOptions,
    Sentence,
    confidence_column,
)
from tagging.errors import InputError
from tagging.formats.decoding import decode
from tagging.formats.limits import check_tokens
from tagging.formats.running_text import spaced, tight
from tagging.formats.write_back import has_source
from tagging.translation import gettext

# A token's own line, and the lines of multiword tokens and empty nodes around it.
ROW, BEFORE, AFTER = "\tconllu", "\tconllu before", "\tconllu after"
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
# What has no field of its own goes into MISC.
MISC_KEYS = {"norm": "Norm", "morph": "Morph"} | {confidence_column(k): f"{k.title()}Conf" for k in LAYERS}
_COLUMNS = {key: column for column, key in MISC_KEYS.items()}
_ESCAPES = {"\\": "\\\\", "|": "\\p"}
_UNESCAPES = {escaped: plain for plain, escaped in _ESCAPES.items()}
_OTHER_ID = re.compile(r"[0-9]{1,6}[-.][0-9]{1,6}")
_FEATURE = r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9,]*"
_FEATURES = re.compile(rf"{_FEATURE}(\|{_FEATURE})*")


def _values(fields: list[str], tag_field: int) -> dict[str, str]:
    named = ("pos", fields[tag_field]), ("lemma", fields[LEMMA]), ("morph", fields[FEATS])
    token = {name: value for name, value in named if value != "_"}
    if fields[MISC] != "_":
        for item in fields[MISC].split("|"):
            key, _, value = item.partition("=")
            if key in _COLUMNS:
                token[_COLUMNS[key]] = re.sub(r"\\[\\p]", lambda m: _UNESCAPES[m[0]], value)
    return token


def _tag_field(rows: list[list[str]], options: ReadOptions) -> int:
    if options.tag_column:
        return XPOS if options.tag_column == "xpos" else UPOS
    return UPOS if any(fields[UPOS] != "_" for fields in rows) else XPOS


def read(data: bytes, options: ReadOptions) -> Document:
    blocks: list[tuple[str, list[dict[str, str]]]] = []
    tokens: list[dict[str, str]] = []
    rows, comments, waiting = list[list[str]](), list[str](), list[str]()
    for number, line in enumerate([*decode(data, options.encoding).split("\n"), ""], 1):
        if not line.strip():
            if tokens:
                tokens[-1][AFTER] = "".join(waiting)
                blocks.append(("".join(comments), tokens))
                tokens, comments, waiting = [], [], []
                check_tokens(len(rows))
        elif line[0] == "#":
            comments.append(f"{line}\n")
        elif len(fields := line.split("\t")) != MISC + 1 or not fields[FORM].strip():
            raise InputError(
                gettext("a CoNLL-U line has a form and 10 fields between tabs, and this has {fields}").format(
                    fields=len(fields)
                ),
                number,
            )
        elif fields[ID] == str(len(tokens) + 1):
            space = NO_SPACE if "SpaceAfter=No" in fields[MISC] else ""
            tokens.append({"form": fields[FORM], ROW: line, BEFORE: "".join(waiting), SPACE: space})
            rows.append(fields)
            waiting = []
        elif _OTHER_ID.fullmatch(fields[ID]):
            waiting.append(f"{line}\n")
        else:
            raise InputError(
                gettext("the ID should be {expected}, not '{found}'. Is an empty line missing?").format(
                    expected=len(tokens) + 1, found=fields[ID][:20]
                ),
                number,
            )
    field = _tag_field(rows, options)
    for token, fields in zip((t for _, block in blocks for t in block), rows, strict=True):
        token.update(_values(fields, field))
    return Document(
        [Sentence.of(block, {"conllu": above, "words": str(len(block))}) for above, block in blocks]
    )


def _annotate(fields: list[str], token: dict[str, str], tag_field: int, layers: set[str]) -> None:
    old = _values(fields, tag_field)
    misc = [] if fields[MISC] == "_" else fields[MISC].split("|")
    places = {"pos": tag_field, "lemma": LEMMA, "morph": FEATS}
    for name in (n for layer in LAYERS if layer in layers for n in (layer, confidence_column(layer))):
        value = token.get(name, "")
        value = "" if name == "morph" and value == NO_MORPH else value
        if value == old.get(name, ""):
            continue
        fits = name in places and (name != "morph" or _FEATURES.fullmatch(value))
        if name in places:
            fields[places[name]] = (
                (value.replace(" ", "+") if name == "pos" else value) if fits and value else "_"
            )
        if key := MISC_KEYS.get(name):
            misc = [item for item in misc if not item.startswith(f"{key}=")]
            if value and not fits:
                misc.append(f"{key}={value.translate(str.maketrans(_ESCAPES))}")
    fields[MISC] = "|".join(misc) or "_"


def _is_intact(sentence: Sentence) -> bool:
    ids = [row.partition("\t")[0] for row in sentence.column(ROW)]
    return sentence.source.get("words") == str(len(ids)) and ids == [str(i + 1) for i in range(len(ids))]


def _block(sentence: Sentence, number: int, tag_field: int, layers: set[str]) -> str:
    intact, close = _is_intact(sentence), tight(sentence)
    lines, respelled = [], False
    for i in range(len(sentence)):
        token = sentence.token(i)
        fields = token[ROW].split("\t") if ROW in token else ["_"] * (MISC + 1)
        if not intact:
            fields[ID], fields[HEAD:MISC] = str(i + 1), ["_"] * 3
            if ROW not in token and close[i] and i + 1 < len(sentence):
                fields[MISC] = "SpaceAfter=No"
        if unicodedata.normalize("NFC", fields[FORM]) != token["form"]:
            fields[FORM], respelled = token["form"], True
        _annotate(fields, token, tag_field, layers)
        before, after = (token.get(side, "") if intact else "" for side in (BEFORE, AFTER))
        lines.append(before + "\t".join(fields) + "\n" + after)
    comments = sentence.source.get("conllu", "")
    if not intact or (respelled and not any(sentence.column(BEFORE))):
        comments = re.sub(r"(?m)^# text ?=.*\n", "", comments)
        comments += "" if "# sent_id" in comments else f"# sent_id = {number}\n"
        comments += f"# text = {spaced(sentence.forms, close)}\n"
    return comments + "".join(lines) + "\n"


def _blocks(document: Document, tag_field: int, layers: set[str]) -> str:
    return "".join(_block(s, n, tag_field, layers) for n, s in enumerate(document.sentences, 1))


def write(document: Document) -> bytes:
    layers = set(document.layer_columns)
    rows = [row.split("\t") for s in document.sentences for row in s.columns.get(ROW, ()) if row]
    tags = {tag for s in document.sentences for tag in s.column("pos")} - {""}
    tag_field = UPOS if tags <= tagsets.definitions("upos").keys() else XPOS
    if rows:  # The tags go back into the field that they came from.
        tag_field = _tag_field(rows, document.options)
    for number, sentence in enumerate(document.sentences, 1):
        if any(sentence.column(ROW)) and not _is_intact(sentence):
            document.notes.append(
                gettext(
                    "Sentence {number} ({opening} …) was divided anew, so its syntax, multiword "
                    "tokens and empty nodes are left out."
                ).format(number=number, opening=" ".join(sentence.forms[:4]))
            )
    if any(" " in tag for tag in tags):
        document.notes.append(gettext("In CoNLL-U a tag cannot hold a space, so a plus sign stands for it."))
    document.note_lost_columns("CoNLL-U")
    text = _blocks(document, tag_field, layers)
    if has_source(document, "conllu") and document.source != text.encode():
        # The file has its own line ends or empty lines. If nothing else differs, it goes back as it is.
        original = formats.read(document.source, "source", document.options)
        if text == _blocks(original, tag_field, layers):
            return document.source
    return text.encode()
