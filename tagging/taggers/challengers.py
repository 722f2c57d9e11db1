"""The papers' ideas on top of the default tagger, which goes on learning from every save."""

from typing import ClassVar

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from tagging.batch import Batch
from tagging.document import Sentence
from tagging.model import Setup
from tagging.storage import State, pack
from tagging.taggers.chain import UNLABELLED
from tagging.taggers.crf import Crf
from tagging.taggers.embeddings import embed
from tagging.taggers.lstm import Lstm
from tagging.taggers.mlp import Mlp
from tagging.taggers.offline import OfflineTagger
from tagging.taggers.online import OnlineTagger
from tagging.taggers.precedents import Precedents

FLOOR = 1e-3
SELF_ROUNDS = 3
MIN_STACKED_SENTENCES = 6


class WithEmbeddings(OnlineTagger):
    def prepare(self, raw: Batch) -> None:
        super().prepare(raw)
        if self.vectors.rows:
            embeddings = embed(raw.sentences, self.setup.pulse)
            rows = [*(embeddings.rows[word] for word in self.vectors.rows), -1]
            self.vectors.table = np.hstack([self.vectors.table, embeddings.table[rows]])
            self._forget()


class WithSelfLearning(OnlineTagger):
    def refine(self) -> None:
        super().refine()
        for _ in range(SELF_ROUNDS if self.raw and self.examples else 0):
            self.teach_itself(Batch(self.raw))


class _WithGold(OnlineTagger):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.gold: list[Sentence] = []

    def observe(self, batch: Batch) -> None:
        super().observe(batch)
        self.gold += [sentence for sentence in batch.sentences if any(sentence.gold("pos"))]

    def _trained(self, tagger: OfflineTagger, gold: list[Sentence]) -> OfflineTagger:
        tagger.raw = self.raw
        return tagger.fit(gold)


class WithTriTraining(_WithGold):
    """Learns the raw tokens on which two unlike taggers, the paper's CRF and MLP, agree."""

    def refine(self) -> None:
        super().refine()
        if self.raw and self.gold:
            raw = Batch(self.raw)
            one, other = (self._trained(kind(self.setup), self.gold).preview(raw) for kind in (Crf, Mlp))
            self.teach_itself(
                raw, np.where(one == other, [self.labels.get(tag, UNLABELLED) for tag in one], UNLABELLED)
            )


class WithLstm(_WithGold):
    """Pools its probabilities with those of its advisers."""

    ADVISERS: ClassVar[tuple[type[OfflineTagger], ...]] = (Lstm,)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.advisers = [kind(setup) for kind in self.ADVISERS]
        self.shares = np.array([0.85, *[0.3 / len(self.advisers)] * len(self.advisers)])

    def refine(self) -> None:
        super().refine()
        for adviser in self.advisers:
            self._trained(adviser, self.gold)

    def _opinions(self, batch: Batch) -> np.ndarray:
        """Log probabilities [tokens, labels, taggers]."""
        own = np.log(super().marginals(batch) + 1e-12)
        return np.stack(
            [own, *(np.log(adviser.over(list(self.labels), batch) + FLOOR) for adviser in self.advisers)], 2
        )

    def marginals(self, batch: Batch) -> np.ndarray:
        return np.asarray(softmax(self._opinions(batch) @ self.shares, axis=1), np.float32)

    def warm_start(self) -> bytes:
        return pack(self.advisers[0].state(), "warm start") if self.ADVISERS[0] is Lstm else b""

    def state(self) -> State:
        return super().state() | {
            "advisers": [adviser.state() for adviser in self.advisers],
            "shares": self.shares,
        }

    def restore(self, state: State) -> None:
        super().restore(state)
        self.shares = state["shares"]
        for adviser, own in zip(self.advisers, state["advisers"], strict=True):
            adviser.restore(own)


class WithStack(WithLstm):
    """Learns how far to trust each adviser, on a third of the gold that none has seen."""

    ADVISERS = (Crf, Mlp)

    def refine(self) -> None:
        if len(self.gold) >= MIN_STACKED_SENTENCES:
            cut, examples, precedents = len(self.gold) * 2 // 3, self.examples, self.precedents
            self.examples, self.precedents = examples[:cut], Precedents(precedents.needed)
            self.train()
            for adviser in self.advisers:
                self._trained(adviser, self.gold[:cut])
            held_out = self.read(Batch(self.gold[cut:]))
            labels = np.concatenate([example[-1] for example in examples[cut:]])
            opinions, rows = self._opinions(held_out), np.flatnonzero(labels != UNLABELLED)

            def loss(shares: np.ndarray) -> float:
                return float(-log_softmax(opinions @ shares, axis=1)[rows, labels[rows]].mean())

            self.shares = minimize(loss, self.shares, bounds=[(0.3, 1.5), (0, 1), (0, 1)]).x
            self.examples, self.precedents = examples, precedents
            self.train()
        super().refine()
