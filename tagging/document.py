"""The plain types that every format reads into and every model reads from."""

from dataclasses import dataclass, field

from tagging.translation import gettext

LAYERS = ("norm", "pos", "lemma", "morph")
# The morph of a tagged token that has none. Unlike "", it is a value and is learned.
NO_MORPH = "_"
# Columns that only Glossator reads start with a tab, which no file's header can.
PAGE, LINE, ANCHOR, SPACE = "\tpage", "\tline", "\tanchor", "\tspace"
# Has a value where the source marks lost text just before the token.
GAP = "\tgap"
# In the SPACE column: the next token follows with no space.
NO_SPACE = "no"


def confidence_column(layer: str) -> str:
    return f"{layer}_conf"


# Each layer, followed by its confidence.
ANNOTATION_COLUMNS = tuple(name for layer in LAYERS for name in (layer, confidence_column(layer)))


@dataclass(slots=True)
class Sentence:
    """Forms, and columns of the same length in which "" stands for no value.

    A column is a layer, a layer's confidence (which marks a machine value), or anything
    else that the file had.
    """

    forms: list[str]
    columns: dict[str, list[str]] = field(default_factory=dict)
    # What a format needs to write the sentence back as it was, such as comments.
    source: dict[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.forms)

    def __getitem__(self, span: slice) -> "Sentence":
        columns = {name: values[span] for name, values in self.columns.items()}
        return Sentence(self.forms[span], columns, {} if span.start else self.source)

    def column(self, name: str) -> list[str]:
        return self.columns.get(name) or [""] * len(self.forms)

    def gold(self, layer: str) -> list[str]:
        """The layer's values, without those that a machine suggested."""
        marks = self.columns.get(confidence_column(layer))
        values = self.column(layer)
        return ["" if mark else v for v, mark in zip(values, marks, strict=True)] if marks else values

    def token(self, index: int) -> dict[str, str]:
        return {"form": self.forms[index]} | {n: v[index] for n, v in self.columns.items() if v[index]}

    @classmethod
    def of(cls, tokens: list[dict[str, str]], source: dict[str, str] | None = None) -> "Sentence":
        """The reverse of `token`."""
        names = dict.fromkeys(name for token in tokens for name in token)
        columns = {name: [token.get(name, "") for token in tokens] for name in names}
        return cls(columns.pop("form", []), columns, source or {})

    def bare(self) -> "Sentence":
        return Sentence(self.forms)


@dataclass(frozen=True)
class ReadOptions:
    format: str = ""
    encoding: str = ""
    # For running text: "punctuation", "line" or "length". By default the text decides.
    sentences: str = ""
    # For TEI: "diplomatic" or "edited".
    reading: str = "edited"
    # For CoNLL-U: "upos" or "xpos". By default XPOS only where UPOS is empty.
    tag_column: str = ""
    # For tables: what each column is, from the left, where the header does not say.
    columns: tuple[str, ...] = ()
    # Whether decomposed accents are composed. The two spellings are one text to Unicode.
    compose: bool = True


@dataclass(slots=True)
class Document:
    sentences: list[Sentence]
    # The file that it came from, for the formats that give a file back whole, and how it was read.
    source: bytes = b""
    options: ReadOptions = field(default_factory=ReadOptions)
    # What a reader wants the user to know, or what a writer could not carry.
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return sum(map(len, self.sentences))

    @property
    def column_names(self) -> list[str]:
        """The columns that a table shows: the layers first, each before its confidence."""
        names = dict.fromkeys(name for s in self.sentences for name in s.columns)
        first = [name for name in ANNOTATION_COLUMNS if name in names]
        return first + [name for name in names if name not in first and name[0] != "\t"]

    @property
    def layer_columns(self) -> list[str]:
        """The layers that have a column, even an empty one."""
        return [name for name in self.column_names if name in LAYERS]

    def note_lost_columns(self, format_title: str) -> None:
        if lost := [name for name in self.column_names if name not in ANNOTATION_COLUMNS]:
            self.notes.append(
                gettext("{format_title} has no place for these columns: {lost}.").format(
                    format_title=format_title, lost=", ".join(lost)
                )
            )

    @property
    def layers(self) -> list[str]:
        return layers_of(self.sentences)


def layers_of(sentences: list[Sentence]) -> list[str]:
    """The layers that have at least one real value."""
    return [
        layer
        for layer in LAYERS
        if any(v and v != NO_MORPH for s in sentences for v in s.columns.get(layer, ()))
    ]


def mark_absent_morph(sentences: list[Sentence]) -> None:
    """In a text that has morphology, a tagged token without any has none, which is a value."""
    if "morph" in layers_of(sentences):
        for s in sentences:
            marks = s.column(confidence_column("morph"))
            rows = zip(s.column("morph"), s.gold("pos"), marks, strict=True)
            s.columns["morph"] = [m or (NO_MORPH if tag or mark else "") for m, tag, mark in rows]
