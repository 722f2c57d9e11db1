"""One token a line (form, tag, lemma, more), with structure tags between: TreeTagger and CWB."""

import re
from collections.abc import Iterator

from tagging.document import Document, ReadOptions, Sentence
from tagging.errors import InputError
from tagging.formats.decoding import decode
from tagging.formats.limits import MAX_COLUMNS, check_tokens
from tagging.formats.table import NO_VALUE, column_names, header_score
from tagging.sentences import NOTHING, divide
from tagging.translation import gettext

# The structure tags around a token.
BEFORE, AFTER = "\tbefore", "\tafter"
USUAL = ["form", "pos", "lemma"]
_TAG = re.compile(r"<[/!?]?[^\W\d][^\t]*>|<!--[^\t]*-->")
_SENTENCE_TAG = re.compile(r"</?s(\s[^>]*)?>")
# The way that Korp's VRT names its columns.
_NAMES = re.compile(r"<!-- #vrt positional-attributes: (.*?) -->")


def read(data: bytes, options: ReadOptions) -> Document:
    groups: list[list[dict[str, str]]] = [[]]
    names, waiting, last, count = list(USUAL), list[str](), dict[str, str](), 0
    for number, raw in enumerate(decode(data, options.encoding).split("\n"), 1):
        line, cells = raw.strip(), [cell.strip() for cell in raw.split("\t")]
        if named := _NAMES.fullmatch(line):
            names = [
                "form",
                *column_names([n.replace("\u00a0", " ") for n in named[1].split(" ")], number)[1:],
            ]
        elif not count and header_score(cells) > 1:
            names = column_names(cells, number)
        elif not line or (_TAG.fullmatch(line) and "\t" not in line):
            if groups[-1] and (not line or _SENTENCE_TAG.fullmatch(line)):
                groups.append([])
            if line.startswith("</") and last and not waiting:
                last[AFTER] = f"{last.get(AFTER, '')}{line}\n"
            elif line:
                waiting.append(f"{line}\n")
        else:
            if len(cells) > MAX_COLUMNS:
                raise InputError(
                    gettext("there are more than {max_columns} columns").format(max_columns=MAX_COLUMNS),
                    number,
                )
            names += [f"column {i + 1}" for i in range(len(names), len(cells))]
            pairs = zip(names, cells, strict=False)
            last = {n: c for n, c in pairs if n == "form" or c not in (NO_VALUE, "<unknown>")}
            if not last.get("form"):
                raise InputError(gettext("this row has values but no form"), number)
            last[BEFORE], waiting = "".join(waiting), []
            groups[-1].append(last)
            check_tokens(count := count + 1)
    last[AFTER] = last.get(AFTER, "") + "".join(waiting)
    sentences = [Sentence.of(group) for group in groups if group]
    if len(sentences) == 1 and "</s>" not in last[AFTER]:
        sentences = divide(sentences[0], [NOTHING] * count, options.sentences)
    return Document(sentences)


def _tags(text: str, sentence_tag: str) -> Iterator[str]:
    """The structure tags, with an <s> or </s> exactly where a sentence now starts or ends."""
    tags = text.split("\n")[:-1]
    if sentence_tag and not any(map(_SENTENCE_TAG.fullmatch, tags)):
        tags = [*tags, sentence_tag] if sentence_tag == "<s>" else [sentence_tag, *tags]
    return (tag for tag in tags if sentence_tag or not _SENTENCE_TAG.fullmatch(tag))


def write(document: Document) -> bytes:
    present = document.column_names
    names = ["pos", *["lemma"] * ("lemma" in present or len(present) > 1)]
    names += [name for name in present if name not in names]
    lines = []
    if any(name not in USUAL and not name.startswith("column ") for name in names):
        listed = " ".join(name.replace(" ", "\u00a0") for name in names)
        lines.append(f"<!-- #vrt positional-attributes: word {listed} -->")
    for s in document.sentences:
        rows = zip(s.column(BEFORE), s.column(AFTER), s.forms, *map(s.column, names), strict=True)
        for i, (before, after, *cells) in enumerate(rows, 1):
            lines += _tags(before, "<s>" if i == 1 else "")
            lines.append("\t".join(cell or NO_VALUE for cell in cells))
            lines += _tags(after, "</s>" if i == len(s) else "")
    return ("\n".join(lines) + "\n").encode()
