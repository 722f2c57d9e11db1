"""Bollmann's pipeline: the modern tagger reads the norms, simplified and in lower case."""

import numpy as np

from tagging.batch import Batch, pieces
from tagging.document import Sentence
from tagging.spelling import is_word, simplify
from tagging.taggers.transfer import ModernTransfer

LONGEST_STRETCH = 1000


class AfterNorms(ModernTransfer):
    def decode(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        # Of a norm of two words, the first gives the tag.
        norms = [
            simplify(norm.partition(" ")[0] or form)
            for norm, form in zip(batch.value("norm"), batch.each(str), strict=True)
        ]
        sentences = [Sentence(norms[a:b]) for a, b in zip(batch.offsets, batch.offsets[1:], strict=False)]
        probabilities, path = super().decode(Batch(sentences))
        words = np.flatnonzero(batch.each(is_word).astype(bool))
        if not self.setup.punctuation and len(words):
            stream = pieces([Sentence([norms[i] for i in words])], LONGEST_STRETCH)
            probabilities[words], path[words] = super().decode(Batch(stream))
        return probabilities, path
