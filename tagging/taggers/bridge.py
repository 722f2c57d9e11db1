"""Translates a starter's tags into the project's, from a known mapping and from gold."""

import numpy as np

from tagging import tagsets
from tagging.batch import Batch
from tagging.starters.starter import Starter
from tagging.taggers.chain import UNLABELLED

# A known mapping counts for as much as so many confirmed tokens of each starter tag.
MAPPING_WEIGHT = 30.0
FLOOR = 3e-4
# How much a head counts beside one that was trained on the project's very tagset.
FOREIGN_HEAD = 0.08


class Bridge:
    def __init__(self, starter: Starter | None, tagset: str) -> None:
        self.heads = starter.tag_heads if starter else {}
        self.tagset = tagset
        # [starter tags of all heads, project tags]
        self.counts = np.zeros((sum(map(len, self.heads.values())), 0), np.float32)
        self.sources = [(head.partition(":")[2], tag) for head, tags in self.heads.items() for tag in tags]
        self.is_native = f"pos:{tagset}" in self.heads
        weights = np.array([1 if head == f"pos:{tagset}" else 0 for head in self.heads])
        self.weights = (
            np.maximum(weights, FOREIGN_HEAD) if self.is_native else (weights + 1) / len(weights)
        ).tolist()

    def _targets(self, source: str, tag: str) -> list[str]:
        if source == self.tagset:
            return [tag] if tag else []
        return tagsets.mapping(source, self.tagset).get(tag, [])

    def known_tags(self) -> list[str]:
        """The project's tags that can be suggested before any gold."""
        tags = [target for source in self.sources for target in self._targets(*source)]
        allowed = tagsets.definitions(self.tagset) if self.tagset in tagsets.TITLES else tags
        return [tag for tag in dict.fromkeys(tags) if tag in allowed]

    def add_tag(self, tag: str) -> None:
        targets = [self._targets(*source) for source in self.sources]
        column = [MAPPING_WEIGHT / len(found) if tag in found else 0 for found in targets]
        self.counts = np.column_stack([self.counts, np.array(column, np.float32)])

    def read(self, batch: Batch) -> np.ndarray:
        """Probabilities [tokens, starter tags]."""
        blocks = [batch.heads[head] for head in self.heads]
        return np.exp(np.hstack(blocks)) if blocks else np.zeros((len(batch), 0), np.float32)

    def observe(self, guesses: np.ndarray, labels: np.ndarray) -> None:
        labelled = labels != UNLABELLED
        np.add.at(self.counts.T, labels[labelled], guesses[labelled])

    def scores(self, guesses: np.ndarray) -> np.ndarray:
        """Log probabilities [tokens, project tags], pooled over the heads."""
        scores = np.zeros((len(guesses), self.counts.shape[1]), np.float32)
        shares = self.counts / (self.counts.sum(1, keepdims=True) + 0.1)
        start = 0
        for tags, weight in zip(self.heads.values(), self.weights, strict=True):
            span = slice(start, start := start + len(tags))
            scores += weight * np.log(guesses[:, span] @ shares[span] + FLOOR)
        return scores
