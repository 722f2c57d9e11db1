"""Which features of nearby words go together, as an article's case does with its noun's."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from tagging.batch import Batch, Ranking
from tagging.caching import cached

# How much a neighbour counts at each distance. Less than in full, as the ranker has seen its ending.
WEIGHTS = {1: 0.7, 2: 0.5}
# So many of a token's candidates are weighed again, unless they are less likely than NEGLIGIBLE.
DEPTH = 4
NEGLIGIBLE = 0.003


@lru_cache(4096)
def features_of(morph: str) -> list[str]:
    """`Case=Nom|Number=Sing` and `Nom.Sg` are both two features."""
    return list(dict.fromkeys(filter(None, re.split(r"\|" if "=" in morph else r"[.|, ]", morph))))


@lru_cache(4096)
def _named(morph: str) -> dict[str, str]:
    """A feature with no name is known by its place."""
    return {f.partition("=")[0] if "=" in f else str(i): f for i, f in enumerate(features_of(morph))}


def _keys(distance: int, tag: str, morph: str, next_tag: str, next_morph: str) -> Iterator[list[str]]:
    """For each feature that both words have: the two values together, each alone, and any."""
    theirs = _named(next_morph)
    for name, value in _named(morph).items():
        if name in theirs:
            start = f"{distance}\t{tag}\t{next_tag}\t{name}\t"
            yield [f"{start}{value}\t{theirs[name]}", f"{start}{value}\t", f"{start}\t{theirs[name]}", start]


class Concord:
    def __init__(self, counts: dict[str, int] | None = None) -> None:
        self.counts = Counter(counts)
        self._lift = cached(self._count_lift, 1 << 15)

    def observe(self, batch: Batch, gold: np.ndarray) -> None:
        tags = batch.value("pos")
        for distance in WEIGHTS:
            following = batch.shifted(tags, distance, ""), batch.shifted(gold, distance, "")
            for pair in zip(tags, gold, *following, strict=True):
                for keys in _keys(distance, *pair):
                    self.counts.update(keys)
        self._lift.cache_clear()

    def _count_lift(self, distance: int, tag: str, morph: str, next_tag: str, next_morph: str) -> float:
        """How much more often their features come together than by chance."""
        lift = 1.0
        for keys in _keys(distance, tag, morph, next_tag, next_morph):
            both, first, second, total = (self.counts.get(key, 0) for key in keys)
            lift *= (both + 1) / (first * second / max(total, 1) + 1)
        return lift

    def rerank(self, batch: Batch, ranking: Ranking) -> None:
        """Shares the probability of each token's first DEPTH candidates out anew."""
        tags, values, chances = (
            batch.value("pos"),
            ranking.values[:, :DEPTH],
            ranking.probabilities[:, :DEPTH],
        )
        beliefs = [
            [(given, 1.0)] if given else [(v, p) for v, p in zip(row, ps, strict=True) if p > NEGLIGIBLE]
            for given, row, ps in zip(batch.value("morph"), values.tolist(), chances.tolist(), strict=True)
        ]

        def support(token: int, morph: str) -> float:
            total, tag = 1.0, tags[token]
            for d, weight in WEIGHTS.items():
                if batch.position[token] >= d and (near := beliefs[token - d]):
                    total *= sum(p * self._lift(d, tags[token - d], v, tag, morph) for v, p in near) ** weight
                if batch.remaining[token] >= d and (near := beliefs[token + d]):
                    total *= sum(p * self._lift(d, tag, morph, tags[token + d], v) for v, p in near) ** weight
            return total

        for token, own in enumerate(beliefs):
            if len(own) > 1:
                scores = np.array([p * support(token, morph) for morph, p in own])
                order, mass = np.argsort(-scores, kind="stable"), math.fsum(p for _, p in own)
                values[token, : len(own)] = values[token, order]
                chances[token, : len(own)] = scores[order] * mass / scores.sum()
