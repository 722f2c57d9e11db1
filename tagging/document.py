"""The plain types that every format reads into and every model reads from."""

from dataclasses import dataclass, field

LAYERS = ("norm", "pos", "lemma", "morph")
# The morph of a tagged token that has none. Unlike "", it is a value and is learned.
NO_MORPH = "_"


def confidence_column(layer: str) -> str:
    return f"{layer}_conf"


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

    def bare(self) -> "Sentence":
        return Sentence(self.forms)


@dataclass(slots=True)
class Document:
    sentences: list[Sentence]

    def __len__(self) -> int:
        return sum(map(len, self.sentences))

    @property
    def column_names(self) -> list[str]:
        return list(dict.fromkeys(name for s in self.sentences for name in s.columns))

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
            pairs = zip(s.column("morph"), s.column("pos"), strict=True)
            s.columns["morph"] = [morph or (NO_MORPH if tag else "") for morph, tag in pairs]
