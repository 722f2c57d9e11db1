"""What a starter is built from."""

from dataclasses import dataclass, field

from tagging.document import Sentence


def head_name(layer: str, language: str, tagset: str) -> str:
    """Tags follow a tagset; the other layers follow the conventions of a language."""
    return f"{layer}:{tagset if layer == 'pos' else language}"


@dataclass
class Corpus:
    texts: list[list[Sentence]]
    language: str
    tagset: str
    credit: str = ""


@dataclass
class Recipe:
    name: str
    corpora: list[Corpus]
    licence: str = ""
    epochs: int = 30
    hidden: int = 128
    # Pairs of a spelling and what a scribe may write instead.
    noise: list[list[str]] = field(default_factory=list)
