"""Accuracy and its parts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagging.batch import Batch
from tagging.document import Sentence
from tagging.pipeline import Pipeline
from tagging.spelling import simplify

BINS = 10


def hits(pipeline: Pipeline, test: Sequence[Sentence], layer: str) -> np.ndarray:
    """For each token that has a value, whether it is suggested from the bare forms. Case is ignored."""
    suggested = pipeline.suggest([sentence.bare() for sentence in test])[layer].best
    pairs = zip(suggested, Batch(test).gold(layer), strict=True)
    return np.array([ours.lower() == gold.lower() for ours, gold in pairs if gold], bool)


def known_words(gold: Sequence[Sentence], test: Sequence[Sentence], layer: str) -> np.ndarray:
    """For the same tokens as `hits`, whether the gold has their form."""
    seen = {simplify(form) for sentence in gold for form in sentence.forms}
    return np.array(
        [simplify(f) in seen for s in test for f, v in zip(s.forms, s.gold(layer), strict=True) if v], bool
    )


def share(right: np.ndarray) -> float | None:
    return float(right.mean()) if len(right) else None


class LabelScore(NamedTuple):
    label: int
    uses: int
    precision: float | None
    recall: float


def per_label(gold: np.ndarray, suggested: np.ndarray) -> list[LabelScore]:
    """From label ids, the most used first."""
    size = max(gold.max(initial=0), suggested.max(initial=0)) + 1
    uses, offers, right = (
        np.bincount(ids, minlength=size) for ids in (gold, suggested, gold[gold == suggested])
    )
    order = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)].tolist()
    return [
        LabelScore(i, int(uses[i]), right[i] / offers[i] if offers[i] else None, right[i] / uses[i])
        for i in order
    ]


def confusions(gold: np.ndarray, suggested: np.ndarray) -> dict[tuple[int, int], int]:
    """Counts of the pairs of unlike label ids, the most frequent first."""
    wrong = gold != suggested
    pairs, counts = np.unique(gold[wrong].astype(np.int64) << 32 | suggested[wrong], return_counts=True)
    return {
        (int(pairs[i] >> 32), int(pairs[i] & 0xFFFFFFFF)): int(counts[i])
        for i in np.argsort(-counts, kind="stable")
    }


def reliability(confidence: np.ndarray, right: np.ndarray) -> list[tuple[float, float, int]]:
    """Mean confidence, accuracy and size of each tenth of the scale that has any values."""
    bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
    sizes, said, were = (np.bincount(bins, weights, BINS) for weights in (None, confidence, right))
    return [(said[i] / sizes[i], were[i] / sizes[i], int(sizes[i])) for i in np.flatnonzero(sizes)]


def running_accuracy(
    right: np.ndarray, places: np.ndarray, points: int = 16, least: int = 40
) -> list[tuple[float, float]]:
    """A learning curve: accuracy over equal stretches, each at the place of its last value."""
    stretches = np.array_split(np.arange(len(right)), int(np.clip(len(right) // least, 1, points)))
    return [(float(places[rows[-1]]), float(right[rows].mean())) for rows in stretches if len(rows)]
