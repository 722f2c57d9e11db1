"""What the normalizer, the lemmatizer and the morphology have in common."""

import zlib
from abc import abstractmethod
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import ClassVar, NamedTuple

import numpy as np

from tagging import tagsets
from tagging.batch import Batch, Ranking, distinct, strings
from tagging.choosers.memory import Memory
from tagging.choosers.ranker import NO_ANSWER, Choices, Ranker
from tagging.model import Model, Setup
from tagging.spelling import simplify
from tagging.storage import State

MAX_CACHED = 20_000
HEAD_FLOOR = -9.0
# A starter that agrees with this share of the gold is trusted in full.
FULL_TRUST = 0.7
# How much a correction counts against all other evidence together.
CORRECTION_WEIGHT = 2.0


class Word(NamedTuple):
    """All that a proposal may depend on."""

    form: str  # Simplified.
    norm: str
    tag: str
    starter_tag: str = ""
    starter_value: str = ""


class Proposal(NamedTuple):
    values: np.ndarray  # [candidates]
    evidence: np.ndarray  # [candidates, kinds]
    parts: np.ndarray  # [candidates, PARTS]
    labels: np.ndarray  # [candidates], in the starter's head


@lru_cache(1 << 15)
def hashed(text: str) -> int:
    return zlib.crc32(text.encode()) * 0x100000001B3 % (1 << 64) or 1


@lru_cache(1 << 14)
def _hashed_parts(parts: tuple[str, ...], width: int) -> bytes:
    return array("Q", [*map(hashed, parts), *[0] * width][:width]).tobytes()


def hash_each(values: np.ndarray) -> np.ndarray:
    unique, index = distinct(values)
    return np.array([hashed(value) for value in unique], np.uint64)[index]


def hash_forms(batch: Batch, view: Callable[[str], str]) -> np.ndarray:
    return np.array([hashed(view(form)) for form in batch.forms], np.uint64)[batch.types]


class Chooser(Model):
    # Kinds of evidence and their weights before any gold. Those in capitals are the starter's.
    WEIGHTS: ClassVar[dict[str, float]]
    # The same for the starter's head: its log probability, and whether it lacks the value.
    HEAD_WEIGHTS: ClassVar[tuple[float, float]]
    PARTS: ClassVar[int]
    RATES: ClassVar[tuple[float, float]]
    EPOCHS: ClassVar[int] = 3
    INERTIA: ClassVar[float] = 20.0
    # First characters of the memory keys that a starter keeps even when they are rare.
    LASTING: ClassVar[str]
    # Whether a form mostly has one value, so that a single correction should settle it.
    FOLLOWS_CORRECTIONS: ClassVar[bool] = True

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.head = setup.starter.head(self.layer, setup.language) if setup.starter else None
        self.tables = setup.starter.part(self.head) if setup.starter and self.head else {}
        self.head_labels = setup.starter.heads[self.head] if setup.starter and self.head else []
        self.head_ids = {label: i for i, label in enumerate(self.head_labels)}
        self.inherited = Memory(self.tables.get("memory"))
        self.memory = Memory()
        self.totals: Counter[str] = Counter()
        self.agreement = [3.0, 3.0]  # How often the starter was right, and out of how many.
        self.ranker = self._new_ranker()
        self.examples: list[tuple[Choices, np.ndarray]] = []
        self.proposals: dict[Word, Proposal] = {}
        # Since the last training: for a form and a suggestion that was corrected, the correction.
        self.corrections: dict[tuple[str, str], str] = {}
        self._latest: list[tuple[str, str, str]] = []

    @abstractmethod
    def propose(self, word: Word) -> dict[str, Sequence[float]]:
        """Candidates, each with its evidence in the order of WEIGHTS."""

    @abstractmethod
    def parts(self, word: Word, value: str) -> tuple[str, ...]:
        """What a candidate has in common with others, so that lessons carry over."""

    @abstractmethod
    def contexts(self, batch: Batch) -> list[np.ndarray]:
        """Hashes [tokens] of the things around a token that may favour a part."""

    @abstractmethod
    def remember(self, word: Word, value: str, count: int) -> None: ...

    def gold(self, batch: Batch) -> np.ndarray:
        return batch.gold(self.layer)

    @property
    def trust(self) -> float:
        """Where the project keeps other conventions, the starter fades and its own values gain."""
        return min(1.0, self.agreement[0] / self.agreement[1] / FULL_TRUST)

    def _new_ranker(self) -> Ranker:
        return Ranker([*self.WEIGHTS.values(), *self.HEAD_WEIGHTS, 6.0], self.RATES, self.INERTIA)

    def starter_tags(self, batch: Batch) -> np.ndarray:
        """The starter's tag that is likeliest among those that fit the project's."""
        tags, starter = batch.value("pos"), self.setup.starter
        name = starter.head("pos", self.setup.language) if starter else None
        if not (starter and name):
            return np.full(len(batch), "", object)
        labels = tuple(starter.heads[name])
        unique, index = distinct(tags)
        fits = np.array([_fits(tag, name, self.setup.tagset, labels) for tag in unique])
        return np.asarray(strings(labels)[(batch.heads[name] + 20 * fits[index]).argmax(1)])

    def words(self, batch: Batch) -> list[Word]:
        forms, tags = batch.each(simplify), batch.value("pos")
        norms = [""] * len(batch) if self.layer == "norm" else map(str.lower, batch.value("norm"))
        if not self.head:
            return list(map(Word, forms, norms, tags))
        guesses = strings(self.head_labels)[batch.heads[self.head].argmax(1)]
        return list(map(Word, forms, norms, tags, self.starter_tags(batch), guesses))

    def _proposal(self, word: Word) -> Proposal:
        if word not in self.proposals:
            found = self.propose(word)
            parts = b"".join([_hashed_parts(self.parts(word, value), self.PARTS) for value in found])
            evidence = [(*row, 0, 0, value in self.totals) for value, row in found.items()]
            self.proposals[word] = Proposal(
                strings(list(found)),
                np.array(evidence, np.float32).reshape(len(found), len(self.WEIGHTS) + 3),
                np.frombuffer(parts, np.uint64).reshape(len(found), self.PARTS),
                np.array([self.head_ids.get(value, 0) for value in found], np.int64),
            )
        return self.proposals[word]

    def _choices(self, batch: Batch, words: list[Word]) -> tuple[Choices, np.ndarray]:
        if len(self.proposals) > MAX_CACHED:
            self.proposals = {}
        unique, index = distinct(words)
        proposals = [self._proposal(word) for word in unique]
        sizes = np.array([len(p.values) for p in proposals])
        offsets = np.concatenate([[0], sizes[index].cumsum()])
        tokens = np.repeat(np.arange(len(batch)), sizes[index])
        rows = (sizes.cumsum() - sizes)[index][tokens] + np.arange(len(tokens)) - offsets[tokens]
        values, evidence, parts, labels = (np.concatenate(p)[rows] for p in zip(*proposals, strict=True))
        if self.head:
            evidence[:, -3] = np.maximum(batch.heads[self.head][tokens, labels], HEAD_FLOOR)
            evidence[:, -2] = labels == 0
        trust = self.trust
        fading = [trust if name.isupper() else 1.0 for name in self.WEIGHTS]
        evidence *= np.array([*fading, trust, trust, 1 - trust], np.float32)
        columns = [np.ones(len(batch), np.uint64), *self.contexts(batch)]
        salts = np.array([hashed(f"context {i}") for i in range(len(columns))], np.uint64)
        contexts = (np.column_stack(columns) + salts) * (salts | np.uint64(1))
        return Choices(offsets, evidence, parts, contexts), values

    def suggest(self, batch: Batch, depth: int) -> Ranking:
        return self._ranked(batch, *self._choices(batch, self.words(batch)), depth)

    def _ranked(self, batch: Batch, choices: Choices, values: np.ndarray, depth: int) -> Ranking:
        sizes = np.diff(choices.offsets)
        filled = np.arange(sizes.max()) < sizes[:, None]
        table, probabilities = np.full(filled.shape, "", object), np.zeros(filled.shape, np.float32)
        table[filled], probabilities[filled] = values, self.ranker.probabilities(choices)
        if self.corrections and table.size:
            for token, (form, best) in enumerate(
                zip(batch.each(simplify), probabilities.argmax(1), strict=True)
            ):
                if (wanted := table[token] == self.corrections.get((form, table[token, best]))).any():
                    probabilities[token] = (probabilities[token] + CORRECTION_WEIGHT * wanted) / (
                        1 + CORRECTION_WEIGHT
                    )
        return Ranking.of(table, probabilities, depth)

    def observe(self, batch: Batch) -> None:
        # The candidates are those from before the answer, or memory would seem never to fail.
        words, gold = self.words(batch), self.gold(batch)
        choices, values = self._choices(batch, words)
        tokens = np.repeat(np.arange(len(batch)), np.diff(choices.offsets))
        hits = np.flatnonzero(values == gold[tokens])
        answers = np.full(len(batch), NO_ANSWER)
        answers[tokens[hits]] = hits - choices.offsets[tokens[hits]]
        self.examples.append((choices, answers))
        if self.FOLLOWS_CORRECTIONS and len(batch.sentences) == 1:
            self._latest = list(
                zip(batch.each(simplify), self._ranked(batch, choices, values, 1).best, gold, strict=True)
            )
        for word, value in zip(words, gold, strict=True):
            if word.starter_value and value and value != "_":
                self.agreement[0] += word.starter_value == value
                self.agreement[1] += 1
        self.memorize(words, gold)

    def memorize(self, words: Iterable[Word], values: Iterable[str]) -> None:
        for (word, value), count in Counter(zip(words, values, strict=True)).items():
            if value:
                self.remember(word, value, count)
                self.totals[value] += count
        self.proposals = {}

    def train(self) -> None:
        self.ranker = self._new_ranker()
        if self.examples:
            choices, answers = zip(*self.examples, strict=True)
            self.ranker.learn(Choices.join(list(choices)), np.concatenate(answers), self.EPOCHS)

    def update(self) -> None:
        self.ranker.learn(*self.examples.pop(), epochs=2)
        for form, suggested, value in self._latest:
            # Where the form has had both values, it is a matter of context.
            if value and suggested != value and suggested not in self.memory[f"f{form}"]:
                self.corrections[form, suggested] = value
            self.corrections.pop((form, value), None)

    def legacy(self) -> State:
        """The tables that a starter hands on to its projects."""
        self.memory.prune(self.LASTING, 3)
        return {"memory": self.memory.table, "totals": self.totals}

    def state(self) -> State:
        return {
            "memory": self.memory.table,
            "totals": self.totals,
            "agreement": self.agreement,
            "corrections": [[*key, value] for key, value in self.corrections.items()],
            "ranker": [self.ranker.dense, self.ranker.sparse],
        }

    def restore(self, state: State) -> None:
        self.memory, self.totals = Memory(state["memory"]), Counter(state["totals"])
        self.agreement = state["agreement"]
        self.corrections = {(form, wrong): value for form, wrong, value in state.get("corrections", [])}
        self.ranker.dense, self.ranker.sparse = (weights.copy() for weights in state["ranker"])


@lru_cache(1024)
def _fits(tag: str, head: str, tagset: str, labels: tuple[str, ...]) -> np.ndarray:
    mapping = tagsets.mapping(head.partition(":")[2], tagset)
    return np.array([bool(label) and (label == tag or tag in mapping.get(label, ())) for label in labels])
