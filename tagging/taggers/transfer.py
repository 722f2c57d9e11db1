"""Model transfer: an outside tagger's tags, mapped into the project's tagset. It uses no gold."""

from typing import ClassVar

import numpy as np

from tagging import tagsets
from tagging.batch import Batch
from tagging.model import Setup
from tagging.spelling import simplify
from tagging.storage import State
from tagging.taggers import outside
from tagging.taggers.offline import OfflineTagger

# STTS has one tag for both articles. The paper's tagset tells them apart, as does their spelling.
INDEFINITE_STARTS = ("e", "a")


class Transfer(OfflineTagger):
    source: ClassVar[str]

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.tagger = outside.load(self.source)
        mapping = tagsets.mapping(outside.SOURCES[self.source][1], setup.tagset)
        # Where no mapping is known, the tagger's own tags come out.
        targets = [mapping.get(tag, []) if mapping else [tag] for tag in self.tagger.labels]
        self.labels = sorted({tag for found in targets for tag in found})
        self.projections = np.zeros((2, len(targets), len(self.labels)), np.float32)
        for row, found in enumerate(targets):
            for indefinite, tag in enumerate(
                [found[0], found[self.tagger.labels[row] == "ART" and len(found) > 1]] if found else []
            ):
                self.projections[indefinite, row, self.labels.index(tag)] = 1

    def train(self) -> None: ...

    def _fit(self, gold: Batch) -> None: ...

    def decode(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        own = self.tagger.decode(batch)[0]
        indefinite = batch.each(lambda form: simplify(form).startswith(INDEFINITE_STARTS)).astype(bool)
        probabilities = np.where(indefinite[:, None], own @ self.projections[1], own @ self.projections[0])
        return probabilities, probabilities.argmax(1)

    def _weights(self) -> State:
        return {}

    def _set_weights(self, weights: State) -> None: ...


class ModernTransfer(Transfer):
    source = "nhg"


class MedievalTransfer(Transfer):
    source = "mhg"
