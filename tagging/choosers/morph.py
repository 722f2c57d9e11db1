"""Morphology: values seen with the tag, scored feature by feature so that rare ones share lessons."""

import math
from collections.abc import Sequence

import numpy as np

from tagging.batch import Batch, Ranking
from tagging.choosers.chooser import Chooser, Word, hash_each, hash_forms
from tagging.choosers.concord import DEPTH, Concord, features_of
from tagging.choosers.memory import Counts, Memory, top
from tagging.document import NO_MORPH
from tagging.model import Setup
from tagging.spelling import plain, simplify, skeleton
from tagging.storage import State

# A starter narrows the choice itself.
CANDIDATES, CANDIDATES_WITH_STARTER = 40, 16
WIDEST_LEVEL = 40
FLOOR = 1e-4


def _levels(word: Word, tag: str) -> list[str]:
    """Memory keys from the broadest to the narrowest."""
    letters = plain(word.norm or word.form)
    endings = [f"s{tag}\t{letters[-n:]}" for n in (1, 2, 3, 4) if len(letters) > n]
    return [f"t{tag}", *endings, f"n{tag}\t{word.norm or skeleton(word.form)}"]


def _blend(memory: Memory, keys: list[str]) -> Counts:
    """Witten–Bell interpolation, from the narrowest key outwards."""
    blend: Counts = {}
    left = 1.0
    for key in reversed(keys):
        shares, rest = memory.leading(key, WIDEST_LEVEL, 1.5)
        for value, share in shares.items():
            blend[value] = blend.get(value, 0) + left * share
        left *= rest
    return blend


class Morphology(Chooser):
    layer = "morph"
    WEIGHTS = {"blend": 0.7, "form": 1.0, "any tag": 0.5, "BLEND": 0.15}
    HEAD_WEIGHTS = (0.9, -2.0)
    PARTS = 10
    RATES = (0.1, 0.06)
    EPOCHS = 4
    LASTING = "tn"
    FOLLOWS_CORRECTIONS = False

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.concord = Concord()

    def suggest(self, batch: Batch, depth: int) -> Ranking:
        if self.head:  # A starter reads the whole sentence, and has seen to the concord.
            return super().suggest(batch, depth)
        ranking = super().suggest(batch, max(depth, DEPTH))
        self.concord.rerank(batch, ranking)
        return Ranking.of(ranking.values, ranking.probabilities, depth)

    def observe(self, batch: Batch) -> None:
        super().observe(batch)
        if not self.head:
            self.concord.observe(batch, self.gold(batch))

    def state(self) -> State:
        return super().state() | {"concord": self.concord.counts}

    def restore(self, state: State) -> None:
        super().restore(state)
        self.concord = Concord(state.get("concord"))

    def propose(self, word: Word) -> dict[str, Sequence[float]]:
        own = _blend(self.memory, _levels(word, word.tag))
        inherited = _blend(self.inherited, _levels(word, word.starter_tag))
        form = self.memory.shares(f"f{word.tag}\t{word.form}")
        any_tag = self.memory.shares(f"a{word.form}")
        pooled = {v: own.get(v, 0) + inherited.get(v, 0) + form.get(v, 0) for v in own | inherited | form}
        values = top(pooled, CANDIDATES_WITH_STARTER if self.head else CANDIDATES)
        if word.starter_value in self.inherited[f"t{word.starter_tag}"]:
            values.append(word.starter_value)
        # Beside a starter, a few tokens of gold must not rule out all that they did not show.
        floor = 0.05 if inherited else FLOOR
        return {
            value: (
                math.log(own.get(value, 0) + floor),
                form.get(value, 0),
                any_tag.get(value, 0),
                math.log(inherited.get(value, 0) + FLOOR),
            )
            for value in values or ([NO_MORPH] if self.totals else [])
        }

    def parts(self, word: Word, value: str) -> tuple[str, ...]:
        return f"={value}", *features_of(value)

    def contexts(self, batch: Batch) -> list[np.ndarray]:
        tags, words = hash_each(batch.value("pos")), hash_forms(batch, simplify)
        one, two, three = (hash_forms(batch, view) for view in ENDINGS)
        start = hash_forms(batch, _beginning)

        def near(values: np.ndarray, offset: int) -> np.ndarray:
            return batch.shifted(values, offset, 0)

        def both(first: np.ndarray, second: np.ndarray) -> np.ndarray:
            return np.asarray(first * np.uint64(31) + second)

        return [
            tags,
            words,
            start,
            hash_forms(batch, _stem),
            both(tags, one),
            both(tags, two),
            three,
            *(near(words, offset) for offset in (-2, -1, 1, 2)),
            *(both(near(tags, offset), near(one, offset)) for offset in (-2, -1, 1, 2)),
            *(both(tags, near(tags, offset)) for offset in (-1, 1)),
            *(both(one, near(two, offset)) for offset in (-1, 1)),
            *(both(words, near(words, offset)) for offset in (-1, 1)),
        ]

    def remember(self, word: Word, value: str, count: int) -> None:
        *broad, narrow = _levels(word, word.tag)
        if value not in self.memory[narrow]:  # Endings count each word once.
            for key in broad:
                self.memory.add(key, value)
        for key in narrow, f"f{word.tag}\t{word.form}", f"a{word.form}":
            self.memory.add(key, value, count)


ENDINGS = [lambda form, n=n: plain(form)[-n:] for n in (1, 2, 3)]


def _beginning(form: str) -> str:
    return plain(form)[:3]


def _stem(form: str) -> str:
    return skeleton(form)[:5]
