"""Stacking: a CRF over the form and what four other taggers say, in a window of five."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from tagging.batch import Batch
from tagging.model import Setup
from tagging.spelling import simplify
from tagging.storage import State
from tagging.taggers.crf import Crf, Features, windowed
from tagging.taggers.mlp import Mlp
from tagging.taggers.offline import halves
from tagging.taggers.transfer import MedievalTransfer, ModernTransfer


class Stacked(Crf):
    PARAMETERS = {"c1": 0.1, "c2": 0.5, "max_iterations": 60}

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.learners = [Crf(setup), Mlp(setup)]
        self.outsiders = [ModernTransfer(setup), MedievalTransfer(setup)]
        # While training: each learner's tags for gold that it had not learned from.
        self.blind: list[np.ndarray] = []

    def features(self, batch: Batch) -> Iterator[Features]:
        opinions = [
            *(self.blind or [t.preview(batch) for t in self.learners]),
            *(t.preview(batch) for t in self.outsiders),
        ]
        tokens = [
            [f"{i}:{value}" for i, value in enumerate(row)]
            for row in zip(batch.each(simplify), *opinions, strict=True)
        ]
        return (windowed(tokens[start:end]) for start, end in pairwise(batch.offsets))

    def _fit(self, gold: Batch) -> None:
        first, second = halves(gold.sentences)
        for learner in self.learners:
            learner.raw = self.raw
            folds = [
                learner.fit(other).preview(Batch(own))
                for own, other in ((first, second), (second, first))
                if own
            ]
            self.blind.append(np.concatenate(folds))
            learner.fit(gold.sentences)
        super()._fit(gold)
        self.blind = []

    def _weights(self) -> State:
        return super()._weights() | {"learners": [learner.state() for learner in self.learners]}

    def _set_weights(self, weights: State) -> None:
        super()._set_weights(weights)
        for learner, state in zip(self.learners, weights["learners"], strict=True):
            learner.restore(state)
