"""Safe XML parsing, and which dialect a file is in."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from tagging.document import ReadOptions
from tagging.errors import InputError
from tagging.formats.decoding import decode
from tagging.translation import gettext

Element = Any  # lxml ships no types.

ROOTS = {"TEI": "tei", "teiCorpus": "tei", "TEI.2": "tei", "text": "cora", "D-Spin": "tcf", "PcGts": "page"}
_DECLARED = re.compile(rb"""<\?xml[^>]*encoding=["']([\w.-]+)""")


def encoding_of(data: bytes, options: ReadOptions) -> str:
    """The one that the user names, or else the one that the file states as XML prescribes."""
    if data[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return "utf-16"
    declared = _DECLARED.match(data)
    return options.encoding or (declared[1].decode() if declared else "utf-8")


def source_text(data: bytes, options: ReadOptions) -> str:
    return decode(data, encoding_of(data, options), keep_line_ends=True)


class _Nothing:
    """A parser target that builds no tree."""

    def close(self) -> None: ...


def _parse(text: str, target: object = None) -> Element:
    # libxml2 itself limits depth, the size of a text node and the growth of entities.
    parser = etree.XMLParser(
        resolve_entities="internal", no_network=True, encoding="utf-8", collect_ids=False, target=target
    )
    try:
        return etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", error.msg or gettext("it is empty")).strip()
        hint = gettext(" (entities from other files are not read)") if "Entity" in cause else ""
        raise InputError(
            gettext("this is not well-formed XML: {cause}{hint}").format(cause=cause, hint=hint), error.lineno
        ) from error


def parse(data: bytes, options: ReadOptions) -> Element:
    text = source_text(data, options)
    _parse(text, _Nothing())  # A large broken file is refused before it has cost any memory.
    root = _parse(text)
    if options.format and ROOTS.get(local(root)) != options.format:
        raise InputError(
            gettext("the root element <{root}> does not belong to the format '{format}'").format(
                root=local(root), format=options.format
            )
        )
    return root


def dialect(data: bytes, options: ReadOptions) -> str:
    parser = etree.XMLPullParser(
        ["start"], resolve_entities=False, no_network=True, encoding="utf-8", recover=True
    )
    parser.feed(source_text(data, options)[:500_000].encode())
    root = next((element for _, element in parser.read_events()), None)
    name = local(parse(data, options) if root is None else root)
    if name not in ROOTS:
        raise InputError(
            gettext("XML with the root element <{name}> is not TEI, CorA-XML, TCF or PAGE").format(name=name)
        )
    return ROOTS[name]


def local(element: Element) -> str:
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def children(element: Element, *names: str) -> Iterator[Element]:
    return iter(element.iterchildren(*(f"{{*}}{name}" for name in names)))


def one_line(text: str | None) -> str:
    return " ".join((text or "").split())


def serialize(root: Element, indent: bool = False) -> bytes:
    if indent:
        etree.indent(root)
    return bytes(etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=True)) + b"\n"
