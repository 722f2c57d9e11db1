"""Word documents, as they read with all tracked changes accepted."""

from io import BytesIO
from typing import Any

import docx
from docx.oxml.ns import qn

from tagging.document import Document, ReadOptions
from tagging.formats.limits import opened_zip
from tagging.formats.running_text import reading_text, tokenized
from tagging.sentences import divide
from tagging.tokenizer import LINE_END, PARAGRAPH_END
from tagging.translation import gettext

# A shorter paragraph is taken for a line of verse or of the manuscript.
LONGEST_LINE = 100
_SIGNS = {qn("w:tab"): " ", qn("w:br"): LINE_END, qn("w:cr"): LINE_END, qn("w:noBreakHyphen"): "-"}
_NOT_TEXT = {qn(name) for name in ("w:del", "w:moveFrom", "w:pPr", "w:rPr", "w:txbxContent")}
_TEXT, _PARAGRAPH, _CELL, _STYLE = qn("w:t"), qn("w:p"), qn("w:tc"), f"{qn('w:pPr')}/{qn('w:pStyle')}"


def _text(element: Any) -> str:
    if element.tag == _TEXT:
        return element.text or ""
    if element.tag in _NOT_TEXT:
        return ""
    text = _SIGNS.get(element.tag, "") + "".join(map(_text, element))
    if element.tag == _PARAGRAPH:
        style = element.find(_STYLE)
        heading = style is not None and any(
            s in style.get(qn("w:val"), "") for s in ("Heading", "Tit", "berschrift")
        )
        return text + (LINE_END if 0 < len(text) <= LONGEST_LINE and not heading else PARAGRAPH_END)
    return text[:-1] + PARAGRAPH_END if element.tag == _CELL else text


def read(data: bytes, options: ReadOptions) -> Document:
    with opened_zip(data, gettext("a Word document (.docx)")):
        text = _text(docx.Document(BytesIO(data)).element.body)
    return Document(divide(*tokenized(text), options.sentences))


def write(document: Document) -> bytes:
    file, output = docx.Document(), BytesIO()
    # Inserting before a last paragraph takes constant time; `add_paragraph` searches the body.
    last = file.add_paragraph()
    for line in reading_text(document):
        last.insert_paragraph_before(line)
    file.save(output)
    return output.getvalue()
