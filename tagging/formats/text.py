"""Plain text. It is written as a normalized reading text, a sentence a line."""

import re

from tagging.document import Document, ReadOptions
from tagging.formats.decoding import decode
from tagging.formats.running_text import reading_text, tokenized
from tagging.sentences import divide
from tagging.tokenizer import PARAGRAPH_END

_EMPTY_LINE = re.compile(r"(?<=\n)([ \t]*)\n")
_WRITTEN_LINE = re.compile(r"\S[^\n]*\n")


def read(data: bytes, options: ReadOptions) -> Document:
    text = decode(data, options.encoding)
    marked, empty_lines = _EMPTY_LINE.subn(rf"\1{PARAGRAPH_END}", text)
    lines = _WRITTEN_LINE.findall(text)
    # With an empty line after every short one, the text is double-spaced, not in paragraphs.
    double_spaced = empty_lines >= len(lines) - 1 > 8 and max(map(len, lines)) < 90
    return Document(divide(*tokenized(text if double_spaced else marked), options.sentences))


def write(document: Document) -> bytes:
    return "".join(f"{line}\n" for line in reading_text(document)).encode()
