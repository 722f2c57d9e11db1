"""`word_TAG word_TAG`, a sentence a line."""

import re

from tagging.document import Document, ReadOptions, Sentence
from tagging.formats.decoding import decode
from tagging.translation import gettext

_SPACES = re.compile("[ \t]+")
_TAGGED = re.compile(rb".+_[^a-z_][^_]*")
# A space inside a form or tag is written as a no-break space, and read back as it was.
_INNER_SPACE = "\u00a0"


def looks_tagged(data: bytes) -> bool:
    words = data[:5000].split()[:200]
    return len(words) > 2 and sum(bool(_TAGGED.fullmatch(word)) for word in words) >= 0.9 * len(words)


def _split(word: str) -> dict[str, str]:
    form, _, tag = word.replace(_INNER_SPACE, " ").rpartition("_")
    return {"form": form.strip(), "pos": tag} if form.strip() else {"form": word}


def read(data: bytes, options: ReadOptions) -> Document:
    lines = (_SPACES.split(line.strip()) for line in decode(data, options.encoding).split("\n"))
    return Document([Sentence.of([_split(word) for word in words if word.strip()]) for words in lines])


def write(document: Document) -> bytes:
    if lost := [name for name in document.column_names if name != "pos"]:
        document.notes.append(
            gettext("word_TAG holds only forms and tags. Left out: {lost}.").format(lost=", ".join(lost))
        )
    if any("_" in tag for s in document.sentences for tag in s.column("pos")):
        document.notes.append(
            gettext("In word_TAG a tag cannot hold an underscore, so a hyphen stands for it.")
        )
    lines = (
        " ".join(
            f"{form}_{tag.replace('_', '-')}".replace(" ", _INNER_SPACE)
            for form, tag in zip(s.forms, s.column("pos"), strict=True)
        )
        for s in document.sentences
    )
    return "".join(f"{line}\n" for line in lines).encode()
