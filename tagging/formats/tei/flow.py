"""The text of an edition in one reading, with the way back to the source for every character."""

import re
from collections import Counter

from tagging.formats.tei.tree import Node, Text
from tagging.tokenizer import JOINT, LINE_END, PARAGRAPH_END, VERSE_END

NOT_TEXT = {
    "teiHeader", "facsimile", "standOff", "note", "noteGrp", "fw", "metamark", "figDesc", "desc", "del",
    "witDetail", "wit", "listBibl", "listWit", "listPerson", "listPlace", "listApp", "index", "interp",
    "interpGrp", "spanGrp", "linkGrp", "fs", "certainty", "formula", "binaryObject",
}  # fmt: skip
ONLY_IN = {
    "diplomatic": {"orig", "abbr", "am", "sic", "surplus"},
    "edited": {"reg", "expan", "ex", "corr", "supplied"},
}
# Outside a <choice> the other reading has these too, as there is nothing else to read.
ALWAYS_READ = {"orig", "abbr", "sic", "reg", "expan", "corr"}
BLOCKS = {
    "p", "ab", "div", "head", "item", "cell", "s", "sp", "speaker", "stage", "opener", "closer", "dateline",
    "salute", "signed", "byline", "titlePart", "docImprint", "trailer", "body", "front", "back", "text", "u",
}  # fmt: skip
LETTER_UNITS = ("char", "letter", "buchstabe")
BREAKS = {"lb", "pb", "cb"}
# Stands for a whole <w> or <pc>.
TOKEN = "\x02"
_SPACES = str.maketrans("\n\r\t", "   ")


def is_token(node: Node) -> bool:
    if node.name == "w" and not node.attributes.keys() & {"pos", "lemma", "norm", "part"}:
        return not any(isinstance(child, Node) and child.name == "w" for child in node.children)
    return node.name in ("w", "pc") or (node.name == "seg" and node.attributes.get("type") == "pc")


def _breaks_words(source: str) -> bool:
    """Whether a plain <lb/> between two letters lies inside a word.

    TEI leaves that open. It does in editions that otherwise put a space beside it.
    """
    sides = re.findall(r"(?s)(?<=(.))<lb(?: n=[^<>=]*)?/>(?=(.))", source)
    spaced = sum(before.isspace() or after.isspace() for before, after in sides)
    return spaced > sum(before.isalpha() and after.isalpha() for before, after in sides)


class Flow:
    def __init__(self, source: str, nodes: list[Node], reading: str) -> None:
        self.source = source
        self.own = ONLY_IN[reading]
        self.foreign = set().union(*ONLY_IN.values()) - self.own
        self.tokenized = any(node.name == "w" for node in nodes)
        self.tight_breaks_join = _breaks_words(source)
        self.parts: list[str] = []
        self.size = 0
        # Offsets in the text, each with what stands there.
        self.pieces: list[tuple[int, Text, Node]] = []
        self.tokens: dict[int, tuple[Node, str]] = {}
        self.places: list[tuple[int, str, str]] = [(0, "", "")]
        self.gaps: list[int] = []
        self.counts = {"pb": 0, "lb": 0, "l": 0}
        self.by_verse = any(node.name == "l" and "n" in node.attributes for node in nodes)
        names = Counter(node.name for node in nodes)
        self.by_verse |= names["l"] > names["lb"]
        # EpiDoc and its kin set the edition apart from preface, translation and commentary.
        editions = [n for n in nodes if n.name == "div" and n.attributes.get("type") == "edition"]
        texts = [n for n in nodes if n.name == "text" and n.parent and n.parent.name != "group"]
        for root in editions or texts or [n for n in nodes if n.name == "sourceDoc"]:
            if not root.high:  # Or it lies inside one that has been read.
                self._walk(root, True)
        self.text = "".join(self.parts)

    def _add(self, text: str) -> None:
        self.parts.append(text)
        self.size += len(text)

    def _read(self, node: Node) -> list[Node | Text]:
        if node.name in NOT_TEXT or (
            node.name in self.foreign - ALWAYS_READ and not self._is_choice(node.parent)
        ):
            return []
        if not self._is_choice(node):
            return node.children
        options = [c for c in node.children if isinstance(c, Node) and c.name not in NOT_TEXT]
        return list(sorted(options, key=lambda c: c.name not in self.own and c.name != "lem")[:1])

    @staticmethod
    def _is_choice(node: Node | None) -> bool:
        return node is not None and node.name in ("choice", "app", "rdgGrp")

    def _inside_token(self, node: Node) -> str:
        if node.name in BREAKS:
            self._count(node, self.size + 1)
            return JOINT
        if node.name == "space":
            return " "
        return "".join(c.text if isinstance(c, Text) else self._inside_token(c) for c in self._read(node))

    def _count(self, node: Node, offset: int) -> None:
        _, page, line = self.places[-1]
        if node.name == "pb":
            self.counts |= {"pb": self.counts["pb"] + 1, "lb": 1}
            page = node.attributes.get("n", str(self.counts["pb"]))
            line = line if self.by_verse else "1"
        elif node.name == ("l" if self.by_verse else "lb"):
            self.counts[node.name] += 1
            line = node.attributes.get("n", str(self.counts[node.name]))
        self.places.append((offset, page, line))

    def _walk(self, node: Node, bare_text_counts: bool) -> None:
        node.low = self.size
        if is_token(node):
            self.tokens[self.size] = node, self._inside_token(node)
            self._add(TOKEN)
        elif node.name in BREAKS:
            self._count(node, self.size)
            self._add(JOINT if node.attributes.get("break") == "no" or self._is_in_word(node) else LINE_END)
        elif node.name in ("space", "gap"):
            # Some letters are lost within a word. Any other gap may hold the end of one.
            if not node.attributes.get("unit", "").lower().startswith(LETTER_UNITS):
                self.gaps += [self.size] * (node.name == "gap")
                self._add(" ")
        else:
            edge = PARAGRAPH_END if node.name in BLOCKS else VERSE_END if node.name in ("l", "line") else ""
            if node.name == "l":
                self._count(node, self.size)
            # An edition that marks its words has left its own preface and remarks unmarked.
            bare_text_counts &= not (self.tokenized and node.name in ("front", "back", "ex"))
            self._add(edge)
            for child in self._read(node):
                if isinstance(child, Node):
                    self._walk(child, bare_text_counts)
                elif bare_text_counts or child.text.isspace():
                    self.pieces.append((self.size, child, node))
                    self._add(child.text.translate(_SPACES))
            self._add(edge)
        node.high = self.size

    def _is_in_word(self, node: Node) -> bool:
        if not self.tight_breaks_join or "break" in node.attributes or not self.pieces:
            return False
        _, last, _ = self.pieces[-1]
        return last.end == node.start and last.text[-1].isalpha() and self.source[node.end].islower()
