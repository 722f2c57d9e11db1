"""Sentences laid out as flat arrays, and the ranked suggestions that models return for them."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from tagging.document import Sentence

T = TypeVar("T", bound=Hashable)


def distinct(values: Iterable[T]) -> tuple[list[T], np.ndarray]:
    """The distinct values in order of appearance, and each value's index among them."""
    items = list(values)
    unique = list(dict.fromkeys(items))
    ids = dict(zip(unique, range(len(unique)), strict=True))
    return unique, np.fromiter(map(ids.__getitem__, items), np.int64, len(items))


def strings(values: Sequence[Any]) -> np.ndarray:
    return np.fromiter(values, object, len(values))


def spread(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """All indices of the ranges, one range after another."""
    return np.asarray(np.repeat(starts - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum()))


def pieces(sentences: Iterable[Sentence], longest: int) -> list[Sentence]:
    """The sentences, with the overlong ones cut evenly and the empty ones left out."""
    cut = []
    for sentence in sentences:
        if len(sentence) > longest:
            size = -(-len(sentence) // -(-len(sentence) // longest))
            cut += [sentence[i : i + size] for i in range(0, len(sentence), size)]
        elif sentence.forms:
            cut.append(sentence)
    return cut


def opening(sentences: Iterable[Sentence], tokens: int) -> list[Sentence]:
    """The first sentences, up to so many tokens."""
    taken = []
    for sentence in sentences:
        if tokens <= 0:
            break
        taken.append(sentence if len(sentence) <= tokens else sentence[:tokens])
        tokens -= len(sentence)
    return taken


class Batch:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.forms, self.types = distinct(form for s in sentences for form in s.forms)
        self.lengths = np.array([len(s.forms) for s in sentences], np.int64)
        self.offsets = np.concatenate([[0], self.lengths.cumsum()]).astype(np.int64)
        self.position = np.arange(len(self.types)) - np.repeat(self.offsets[:-1], self.lengths)
        self.remaining = np.repeat(self.lengths, self.lengths) - self.position - 1
        # Each layer's value so far: a person's, or else the best suggestion.
        self.chosen: dict[str, np.ndarray] = {}
        # The starter's log probabilities [tokens, labels] by head.
        self.heads: dict[str, np.ndarray] = {}
        self._neighbours: dict[int, tuple[np.ndarray, np.ndarray]] = {}
        # The only tags that may be suggested, if there is such a list.
        self.allowed: Collection[str] = ()
        # Set by a tagger that this list has kept from a tag.
        self.restricted = False

    def __len__(self) -> int:
        return len(self.types)

    def gold(self, layer: str) -> np.ndarray:
        if not any(layer in s.columns for s in self.sentences):
            return np.full(len(self), "", object)
        return strings([value for s in self.sentences for value in s.gold(layer)])

    def value(self, layer: str) -> np.ndarray:
        return self.chosen[layer] if layer in self.chosen else np.full(len(self), "", object)

    def each(self, view: Callable[[str], Any]) -> np.ndarray:
        """A function of the form for every token, worked out once for each type."""
        return strings([view(form) for form in self.forms])[self.types]

    def shifted(self, values: np.ndarray, offset: int, edge: Any) -> np.ndarray:
        """Each token's neighbour's value, or `edge` past the end of its sentence."""
        if offset not in self._neighbours:
            outside = self.position < -offset if offset < 0 else self.remaining < offset
            self._neighbours[offset] = np.arange(len(self)) + offset * ~outside, np.flatnonzero(outside)
        rows, edges = self._neighbours[offset]
        moved = values[rows]
        moved[edges] = edge
        return moved


@dataclass
class Ranking:
    """Candidates [tokens, depth], best first and padded with "", and their probabilities."""

    values: np.ndarray
    probabilities: np.ndarray

    @classmethod
    def empty(cls, tokens: int, depth: int) -> "Ranking":
        return cls(np.full((tokens, depth), "", object), np.zeros((tokens, depth), np.float32))

    @classmethod
    def of(cls, labels: np.ndarray, probabilities: np.ndarray, depth: int) -> "Ranking":
        """Ranks probabilities [tokens, n] of labels, which are [n] or [tokens, n]."""
        ranking = cls.empty(len(probabilities), depth)
        if probabilities.size:
            if depth == 1:
                order = probabilities.argmax(1)[:, None]
            else:
                order = np.argsort(-probabilities, axis=1, kind="stable")[:, :depth]
            rows = np.arange(len(order))[:, None]
            ranking.values[:, : order.shape[1]] = labels[order] if labels.ndim == 1 else labels[rows, order]
            ranking.probabilities[:, : order.shape[1]] = probabilities[rows, order]
        return ranking

    @property
    def best(self) -> np.ndarray:
        return self.values[:, 0]

    @property
    def confidence(self) -> np.ndarray:
        return self.probabilities[:, 0]

    def candidates(self, token: int) -> list[tuple[str, float]]:
        pairs = zip(self.values[token].tolist(), self.probabilities[token].tolist(), strict=True)
        return [(value, p) for value, p in pairs if value]
