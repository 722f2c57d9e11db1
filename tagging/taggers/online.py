"""The default tagger: a CRF that starts from the starter's guess and learns sentence by sentence."""

from dataclasses import dataclass

import numpy as np

from tagging.batch import Batch, Ranking, opening, strings
from tagging.document import Sentence
from tagging.model import Model, Setup
from tagging.starters.starter import VECTORS
from tagging.storage import State
from tagging.taggers import chain
from tagging.taggers.bridge import Bridge
from tagging.taggers.contexts import WordVectors
from tagging.taggers.features import WIDTH, FeatureIds
from tagging.taggers.precedents import Precedents

REPLAYED = 3
# Steps on a newly saved sentence: the least, and the most if it is still tagged wrongly.
STEPS = 3, 12
KEPT_FOR_REPLAY = 400
STEP_SENTENCES = 4


# Weights of a word's own vector and its two neighbours'.
VECTOR_SCALES = np.array([[1.6], [1.0], [1.0]], np.float32)
DROPOUT, SELF_TAUGHT_DROPOUT = 0.3, 0.5
# AdaGrad's starting sum of squares. The larger, the less a small gradient moves a weight.
INERTIA = 0.5
SELF_TAUGHT_TOKENS = 60_000
SURE = 0.85
# Learning from its own tags makes a model too sure of them. Its weights are scaled back by this.
SOFTENING = 0.6


@dataclass(frozen=True)
class Tuning:
    rate: float
    word_rate: float
    dense_rate: float
    transition_rate: float
    epochs: int
    precedents_needed: int = 100


ALONE = Tuning(rate=0.14, word_rate=0.6, dense_rate=0.11, transition_rate=0.3, epochs=10)
# The starter's guess is good already, so gold only nudges it.
WITH_STARTER = Tuning(
    rate=0.02, word_rate=0.1, dense_rate=0.06, transition_rate=0.04, epochs=5, precedents_needed=2000
)
# Where the tagset is not one of the starter's, the guess is a translation, which needs more mending.
TRANSLATED = Tuning(rate=0.02, word_rate=0.15, dense_rate=0.08, transition_rate=0.05, epochs=6)

# One sentence: feature ids, rows of the word vectors, the starter's tag probabilities, label ids.
Example = list[np.ndarray]


class OnlineTagger(Model):
    layer = "pos"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.bridge = Bridge(setup.starter, setup.tagset)
        self.tuning = WITH_STARTER if self.bridge.is_native else TRANSLATED if self.bridge.heads else ALONE
        if self.bridge.heads:
            self.calibration = (1.0, 1, 0, -0.1, 0, 0)
        self.rates = np.full(WIDTH, self.tuning.rate, np.float32)
        self.rates[:2] = self.tuning.word_rate
        self.features = FeatureIds()
        self.vectors = WordVectors()
        self.precedents = Precedents(self.tuning.precedents_needed)
        self.labels: dict[str, int] = {}
        self.examples: list[Example] = []
        self.raw: list[Sentence] = []
        self.steps = 0
        self._forget()
        self._label_ids([tag for tag in self.bridge.known_tags() if not setup.tags or tag in setup.tags])
        self._make_room()

    def prepare(self, raw: Batch) -> None:
        self.vectors = WordVectors.learn(raw)
        self.raw = opening(raw.sentences, SELF_TAUGHT_TOKENS)
        self._forget()

    def _forget(self) -> None:
        # Each is a pair of weights and AdaGrad's sums of squares.
        self.sparse, self.dense, self.transitions = (np.zeros((2, 0, 0), np.float32) for _ in range(3))
        self._make_room()

    def _make_room(self) -> None:
        labels, features = len(self.labels), len(self.features.ids)
        rows = self.sparse.shape[1] if self.sparse.shape[1] >= features else features + 4096
        self.sparse = self._grown(self.sparse, rows, labels)
        self.dense = self._grown(
            self.dense, len(self.bridge.counts) + 3 * self.vectors.table.shape[1], labels
        )
        self.transitions = self._grown(self.transitions, labels, labels)

    def _grown(self, pair: np.ndarray, rows: int, columns: int) -> np.ndarray:
        if pair.shape[1:] == (rows, columns):
            return pair
        grown = np.zeros((2, rows, columns), np.float32)
        grown[1] = INERTIA
        grown[:, : pair.shape[1], : pair.shape[2]] = pair
        return grown

    def _label_ids(self, tags: list[str]) -> np.ndarray:
        for tag in dict.fromkeys(tags):
            if tag and tag not in self.labels:
                self.labels[tag] = len(self.labels)
                self.bridge.add_tag(tag)
        return np.array([self.labels.get(tag, chain.UNLABELLED) for tag in tags], np.int64)

    def _inputs(self, batch: Batch, grow: bool) -> Example:
        rows = self.vectors.of(batch)
        around = np.column_stack([rows, batch.shifted(rows, -1, -1), batch.shifted(rows, 1, -1)])
        return [self.features.of(batch, grow), around, self.bridge.read(batch)]

    def _dense(self, around: np.ndarray, guesses: np.ndarray) -> np.ndarray:
        vectors = (self.vectors.table[around] * VECTOR_SCALES).reshape(len(around), -1)
        return np.hstack([np.sqrt(guesses), vectors])

    def _dense_scores(self, around: np.ndarray, guesses: np.ndarray) -> np.ndarray:
        """`_dense` times the weights, for much text: a vector is multiplied once for each word."""
        for_guesses, for_vectors = np.split(self.dense[0], [guesses.shape[1]])
        scores = np.sqrt(guesses) @ for_guesses
        # With 0 for the row of zeros, as `add_rows` skips it.
        rows, index = np.unique(np.append(around, -1), return_inverse=True)
        vectors, places = self.vectors.table[rows], index[:-1].astype(np.int32).reshape(around.shape)
        for i, weights in enumerate(np.split(for_vectors, len(VECTOR_SCALES))):
            chain.add_rows(scores, places[:, i : i + 1].copy(), vectors @ (weights * VECTOR_SCALES[i]))
        return np.asarray(scores)

    def _scores(self, dense_scores: np.ndarray, ids: np.ndarray, guesses: np.ndarray) -> np.ndarray:
        if guesses.size:
            dense_scores += self.bridge.scores(guesses)
        chain.add_rows(dense_scores, ids, self.sparse[0])
        return dense_scores

    def marginals(self, batch: Batch) -> np.ndarray:
        """[tokens, labels], given the tags that a person has already set."""
        ids, around, guesses = self._inputs(batch, grow=False)
        scores = self._scores(self._dense_scores(around, guesses), ids, guesses)
        allowed = np.array([not batch.allowed or tag in batch.allowed for tag in self.labels], bool)
        if not allowed.all():
            scores[:, ~allowed] -= 30
            batch.restricted = True
        given = batch.chosen.get("pos", strings([]))
        for token in np.flatnonzero(given != ""):
            if given[token] in self.labels:
                scores[token, self.labels[given[token]]] += 30
        marginals = chain.marginals(scores, batch.offsets, self.transitions[0])
        if self.bridge.heads:
            self.precedents.vote(batch.heads[VECTORS], marginals, allowed)
        return marginals

    def suggest(self, batch: Batch, depth: int) -> Ranking:
        if not self.labels:
            return Ranking.empty(len(batch), depth)
        return Ranking.of(strings(list(self.labels)), self.marginals(batch), depth)

    def observe(self, batch: Batch) -> None:
        labels = self._label_ids(batch.gold("pos").tolist())
        arrays = [*self._inputs(batch, grow=True), labels]
        self.bridge.observe(arrays[2], labels)
        if self.bridge.heads:
            self.precedents.add(batch.heads[VECTORS], labels)
        self._make_room()
        self.examples += _by_sentence(batch, arrays)

    def _step(
        self, examples: list[Example], random: np.random.Generator, dropout: float = DROPOUT
    ) -> np.ndarray:
        """One update. Returns how far each token's gold tag was from certain."""
        ids, around, guesses, labels = (np.concatenate(part) for part in zip(*examples, strict=True))
        dense = self._dense(around, guesses)
        offsets = np.cumsum([0, *(len(example[0]) for example in examples)])
        ids *= random.random(ids.shape, np.float32) > dropout
        scores = self._scores(dense @ self.dense[0], ids, guesses)
        by_token, by_pair = chain.gradients(scores, offsets, self.transitions[0], labels)
        chain.descend(self.sparse[0], self.sparse[1], ids, by_token, self.rates)
        for (weights, squares), slope, rate in (
            (self.dense, dense.T @ by_token, self.tuning.dense_rate),
            (self.transitions, by_pair, self.tuning.transition_rate),
        ):
            squares += slope * slope
            weights -= rate * slope / np.sqrt(squares)
        return np.asarray(-by_token.min(1))

    def _epochs(self, examples: list[Example], count: int, dropout: float = DROPOUT) -> None:
        random = np.random.default_rng(0)
        for _ in range(count):
            order = random.permutation(len(examples))
            for i in range(0, len(order), STEP_SENTENCES):
                self._step([examples[j] for j in order[i : i + STEP_SENTENCES]], random, dropout)

    def train(self) -> None:
        self._forget()
        self._epochs(self.examples, self.tuning.epochs)

    def refine(self) -> None:
        """Tag the raw text and learn from the sure tags, so that a word's occurrences help each other."""
        gold = sum(len(example[0]) for example in self.examples)
        if self.bridge.heads or not gold or not self.vectors.rows or 2 * gold > sum(map(len, self.raw)):
            return
        raw = Batch(self.raw)
        self.vectors.add_neighbour_tags(raw, self.marginals(raw))
        self.train()
        self.teach_itself(raw)

    def read(self, batch: Batch) -> Batch:
        """Adds the starter's tags to a batch that has not come through the pipeline."""
        if self.setup.starter and self.bridge.heads and not batch.heads:
            batch.heads = self.setup.starter.read(
                [s.forms for s in batch.sentences], tuple(self.bridge.heads)
            )
        return batch

    def teach_itself(self, raw: Batch, labels: np.ndarray | None = None) -> None:
        """Train afresh on gold and on labels for raw text, by default its own sure ones."""
        self.setup.pulse()
        inputs = self._inputs(self.read(raw), grow=True)
        self._make_room()
        if labels is None:
            marginals = self.marginals(raw)
            labels = np.where(marginals.max(1) > SURE, marginals.argmax(1), chain.UNLABELLED)
        repeats = max(1, len(raw) // sum(len(example[0]) for example in self.examples) // 4)
        self._forget()
        self._epochs(_by_sentence(raw, [*inputs, labels]) + self.examples * repeats, 2, SELF_TAUGHT_DROPOUT)
        self._epochs(self.examples, 2)
        for weights, _ in self.sparse, self.dense, self.transitions:
            weights *= SOFTENING

    def update(self) -> None:
        # Seeded by the count, so that every process that replays the same saves agrees.
        self.steps += 1
        random = np.random.default_rng(self.steps)
        new, older = self.examples[-1], self.examples[:-1][-KEPT_FOR_REPLAY:]
        for step in range(1, STEPS[1] + 1):
            replayed = [older[i] for i in random.integers(len(older), size=REPLAYED)] if older else []
            misses = self._step([new, *replayed], random)[: len(new[0])]
            if step >= STEPS[0] and misses.max() < 0.4:
                break

    def state(self) -> State:
        examples = self.examples[-KEPT_FOR_REPLAY:]
        return {
            "labels": list(self.labels),
            "features": list(self.features.ids),
            "vectors": self.vectors.state(),
            "bridge": self.bridge.counts,
            "precedents": self.precedents.state(),
            "weights": [self.sparse, self.dense, self.transitions],
            "examples": examples,
            "steps": self.steps,
        }

    def restore(self, state: State) -> None:
        self.labels = {tag: i for i, tag in enumerate(state["labels"])}
        self.features = FeatureIds(state["features"])
        self.vectors = WordVectors(**state["vectors"])
        self.bridge.counts = state["bridge"].copy()
        if "precedents" in state:
            self.precedents.add(**state["precedents"])
        self.sparse, self.dense, self.transitions = (array.copy() for array in state["weights"])
        self.examples, self.steps = state["examples"], state["steps"]


def _by_sentence(batch: Batch, arrays: Example) -> list[Example]:
    """Sentences with no label at all are left out."""
    spans = map(slice, batch.offsets[:-1], batch.offsets[1:])
    return [[a[span] for a in arrays] for span in spans if (arrays[-1][span] != chain.UNLABELLED).any()]
