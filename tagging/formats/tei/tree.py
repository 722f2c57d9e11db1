"""An XML tree that knows where in the source each of its parts stands, which lxml's does not."""

from dataclasses import dataclass, field
from xml.parsers import expat

from tagging.errors import InputError
from tagging.translation import gettext


@dataclass(slots=True)
class Text:
    text: str
    start: int
    end: int
    # False for an entity or a CDATA section, into which no tag can be put.
    literal: bool


@dataclass(slots=True, eq=False)
class Node:
    name: str
    attributes: dict[str, str]
    parent: "Node | None"
    start: int
    end: int = 0
    prefix: str = ""
    children: list["Node | Text"] = field(default_factory=list)
    # Its range in the text that is read.
    low: int = 0
    high: int = 0


class _Builder:
    def __init__(self, source: str) -> None:
        self.source, self.data = source, source.encode()
        self.nodes = [Node("", {}, None, 0)]
        self.open = self.nodes[0]
        self.byte = self.character = 0
        self.in_cdata = False
        self.parser = parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler, parser.EndElementHandler = self.start, self.end
        parser.CharacterDataHandler = self.text
        parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = self.cdata

    def position(self) -> int:
        """expat counts bytes, and we count characters."""
        byte = self.parser.CurrentByteIndex
        self.character += len(self.data[self.byte : byte].decode())
        self.byte = byte
        return self.character

    def start(self, name: str, attributes: dict[str, str]) -> None:
        prefix, colon, name = name.rpartition(":")
        node = Node(name, attributes, self.open, self.position(), prefix=prefix + colon)
        self.open.children.append(node)
        self.nodes.append(node)
        self.open = node

    def end(self, name: str) -> None:
        node, at = self.open, self.position()
        if self.source[node.start] == "&":
            node.end = self.source.index(";", node.start) + 1
        elif not node.children and self.source.endswith("/>", node.start, at):
            node.end = at
        else:
            node.end = self.source.index(">", at) + 1
        self.open = node.parent or node

    def text(self, text: str) -> None:
        start = self.position()
        entity = self.source[start] == "&" and not self.in_cdata
        end = self.source.index(";", start) + 1 if entity else start + len(text)
        self.open.children.append(Text(text, start, end, not (entity or self.in_cdata)))

    def cdata(self) -> None:
        self.in_cdata = not self.in_cdata


def nodes_of(source: str) -> list[Node]:
    """All elements in document order. The source must have passed `xml_tree.parse`."""
    builder = _Builder(source)
    try:
        builder.parser.Parse(builder.data, True)
    except expat.ExpatError as error:
        raise InputError(
            gettext("this is not well-formed XML: {cause}").format(cause=expat.ErrorString(error.code)),
            error.lineno,
        ) from error
    return builder.nodes[1:]
