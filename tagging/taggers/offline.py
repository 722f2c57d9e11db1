"""What the papers' taggers share: they learn from all gold at once, and not between trainings."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Self

import numpy as np

from tagging.batch import Batch, Ranking, strings
from tagging.document import Sentence
from tagging.model import Model, Setup
from tagging.storage import State
from tagging.taggers.chain import UNLABELLED


def halves(gold: Sequence[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """A training and a development set. The second is empty for a single sentence."""
    middle = (len(gold) + 1) // 2
    return list(gold[:middle]), list(gold[middle:])


def with_tags(batch: Batch, tags: np.ndarray) -> list[Sentence]:
    spans = map(slice, batch.offsets[:-1], batch.offsets[1:])
    return [
        Sentence(s.forms, {"pos": tags[span].tolist()})
        for s, span in zip(batch.sentences, spans, strict=True)
    ]


class OfflineTagger(Model):
    layer = "pos"
    quick = False
    uses_starter = False

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.gold: list[Sentence] = []
        self.raw: list[Sentence] = []
        self.labels: list[str] = []

    def prepare(self, raw: Batch) -> None:
        self.raw = list(raw.sentences)

    def observe(self, batch: Batch) -> None:
        self.gold += [sentence for sentence in batch.sentences if any(sentence.gold("pos"))]

    def train(self) -> None:
        self.fit(self.gold)

    def fit(self, gold: Sequence[Sentence]) -> Self:
        self.labels = sorted({tag for sentence in gold for tag in sentence.gold("pos")} - {""})
        if self.labels:
            self._fit(Batch(gold))
        return self

    def label_ids(self, batch: Batch) -> np.ndarray:
        ids = {tag: i for i, tag in enumerate(self.labels)}
        return np.array([ids.get(tag, UNLABELLED) for tag in batch.gold("pos")], np.int64)

    @abstractmethod
    def _fit(self, gold: Batch) -> None: ...

    @abstractmethod
    def decode(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        """Each label's probability [tokens, labels], and the chosen label [tokens]."""

    @abstractmethod
    def _weights(self) -> State: ...

    @abstractmethod
    def _set_weights(self, weights: State) -> None: ...

    def suggest(self, batch: Batch, depth: int) -> Ranking:
        if not self.labels:
            return Ranking.empty(len(batch), depth)
        probabilities, path = self.decode(batch)
        # The best path's label need not be the likeliest one, but it comes first.
        probabilities[np.arange(len(batch)), path] = probabilities.max(1) + 1e-6
        return Ranking.of(strings(self.labels), probabilities, depth)

    def over(self, labels: Sequence[str], batch: Batch) -> np.ndarray:
        """Probabilities [tokens, labels] in another tagger's order."""
        own = {tag: i for i, tag in enumerate(self.labels)}
        found = self.decode(batch)[0] if self.labels else np.zeros((len(batch), 0), np.float32)
        return np.pad(found, ((0, 0), (0, 1)))[:, [own.get(tag, -1) for tag in labels]]

    def state(self) -> State:
        return {"labels": self.labels, "weights": self._weights() if self.labels else {}}

    def restore(self, state: State) -> None:
        self.labels = state["labels"]
        if self.labels:
            self._set_weights(state["weights"])
