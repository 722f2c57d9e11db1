"""k-means on word embeddings, with one cluster for each tag, seeded with a prototype word."""

from collections import Counter

import numpy as np
from scipy.special import softmax
from sklearn.cluster import KMeans

from tagging.batch import Batch
from tagging.storage import State
from tagging.taggers.contexts import WordVectors
from tagging.taggers.embeddings import embed, look_up
from tagging.taggers.offline import OfflineTagger

SHARPNESS = 4.0


class Clusters(OfflineTagger):
    def _fit(self, gold: Batch) -> None:
        self.vectors = embed(self.raw or gold.sentences, self.setup.pulse)
        counts = Counter(zip(self.label_ids(gold).tolist(), self.vectors.of(gold).tolist(), strict=True))
        # Each tag's prototype is its most frequent word.
        prototypes = {label: word for (label, word), _ in reversed(counts.most_common())}
        self.centres = self.vectors.table[[prototypes[label] for label in range(len(self.labels))]]
        if len(self.vectors.rows) > len(self.labels):
            uses = np.bincount(
                self.vectors.of(Batch(self.raw or gold.sentences)), minlength=len(self.vectors.rows)
            )
            clusters = KMeans(len(self.labels), init=self.centres, n_init=1).fit(
                self.vectors.table[:-1], sample_weight=uses
            )
            self.centres = clusters.cluster_centers_

    def decode(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        closeness = 2 * look_up(self.vectors, batch) @ self.centres.T - (self.centres**2).sum(1)
        return softmax(SHARPNESS * closeness, axis=1), closeness.argmax(1)

    def _weights(self) -> State:
        return {"vectors": self.vectors.state(), "centres": self.centres}

    def _set_weights(self, weights: State) -> None:
        self.vectors, self.centres = WordVectors(**weights["vectors"]), weights["centres"]
