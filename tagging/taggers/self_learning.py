"""Self-learning: a tagger's surest sentences join its gold, as long as a development set improves."""

import numpy as np

from tagging.batch import Batch, opening
from tagging.taggers.crf import Crf
from tagging.taggers.mlp import Mlp
from tagging.taggers.offline import OfflineTagger, halves, with_tags

ADDED, ROUNDS = 200, 5
POOL_TOKENS = 30_000


class SelfLearning(OfflineTagger):
    def train(self) -> None:
        training, development = halves(self.gold)
        self.fit(training)
        if not (development and self.raw):
            return
        known = {tuple(sentence.forms) for sentence in self.gold}
        pool = opening((s for s in self.raw if tuple(s.forms) not in known), POOL_TOKENS)
        test = Batch(development)
        best, kept, ranked = self._accuracy(test), self.state(), False
        for _ in range(ROUNDS):
            if not pool:
                break
            if not ranked:
                batch = Batch(pool)
                ranking = self.suggest(batch, 1)
                sureness = np.add.reduceat(ranking.confidence, batch.offsets[:-1]) / batch.lengths
                tagged = with_tags(batch, ranking.best)
                pool, ranked = [tagged[i] for i in np.argsort(-sureness, kind="stable")], True
            added, pool = pool[:ADDED], pool[ADDED:]
            if (accuracy := self.fit(training + added)._accuracy(test)) > best:
                training, best, kept, ranked = training + added, accuracy, self.state(), False
        self.restore(kept)

    def _accuracy(self, test: Batch) -> float:
        return float(np.mean(self.suggest(test, 1).best == test.gold("pos")))


class SelfLearningCrf(SelfLearning, Crf):
    pass


class SelfLearningMlp(SelfLearning, Mlp):
    pass
