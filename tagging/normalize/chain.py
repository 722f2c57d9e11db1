"""Bollmann's chain: a word list, then rewrite rules in context, then a weighted edit distance.

The first step that has an answer gives it. Rules and distance may only lead to lexicon words.
"""

import math
from collections import Counter
from itertools import islice

import numpy as np

from tagging.batch import Batch, Ranking
from tagging.choosers.memory import Memory, top
from tagging.model import Model, Setup
from tagging.normalize.alignment import align
from tagging.normalize.edits import Edits, windows
from tagging.normalize.lexicon import common_words
from tagging.normalize.search import MAX_LETTERS, Search, Trie
from tagging.spelling import is_word, plain, simplify
from tagging.storage import State

LEXICON_WORDS = 100_000
SHORT_WORDS = 2.0, 0.6
BEAM = 30
# Frequency decides between words that fit about equally well.
FREQUENCY_WEIGHT = 0.5
# How often each step is right, roughly. Calibration starts from these.
CONFIDENCE = {"list": 0.95, "rules": 0.75, "distance": 0.45, "none": 0.3}
# A letter in a context that no rule covers stays, at this cost.
UNRULED = 0.2


def _letter_alone(window: str) -> tuple[tuple[str, ...], ...]:
    return ((window[2],),)


class NormChain(Model):
    layer = "norm"
    uses_starter = False

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        # wordfreq has abbreviations and foreign words too. A short word that is rare is one of those.
        listed = islice(common_words(setup.language).items(), LEXICON_WORDS)
        self.common = {
            word: f for word, f in listed if math.log10(f) > -SHORT_WORDS[0] - SHORT_WORDS[1] * len(word)
        }
        self.common |= {word.lower(): 1e-5 for word in setup.words}
        self.trie = Trie(self.common)
        self.restore({"words": {}})

    def _learn(self, form: str, norm: str, count: float) -> None:
        self.words.add(form, norm, count)
        self.norms[norm] += 1
        if max(len(form), len(norm)) < MAX_LETTERS and is_word(form):
            self.distance.add(form, norm, count)
            for window, output in zip(windows(form), align(form, norm), strict=True):
                self.rules.add(window[1:4], output, count)
        self.search: Search | None = None

    def observe(self, batch: Batch) -> None:
        for form, norm in zip(batch.each(simplify), batch.gold("norm"), strict=True):
            if norm:
                self._learn(form, norm.lower(), 1)

    def train(self) -> None:
        """Counting is all the training there is."""

    def _by_rules(self, form: str) -> list[str]:
        beam = {"": 1.0}
        for window, letter in zip(windows(form), [*form, ""], strict=True):
            outputs = self.rules.shares(window[1:4], 0) or {plain(letter): UNRULED}
            beam = {start + output: p * q for start, p in beam.items() for output, q in outputs.items()}
            beam = {start: beam[start] for start in top(beam, BEAM)}
        return self._best({word: math.log(p) for word, p in beam.items() if self._is_listed(word)})

    def _by_distance(self, form: str) -> list[str]:
        self.search = self.search or Search(self.distance, [self.trie, Trie(dict.fromkeys(self.norms, 1e-3))])
        return self._best(
            {
                word: self.distance.score(form, word)
                for word in self.search.find(form, BEAM)
                if self._is_listed(word)
            }
        )

    def _is_listed(self, word: str) -> bool:
        return word in self.common or word in self.norms

    def _best(self, scores: dict[str, float]) -> list[str]:
        return top(
            {w: score + FREQUENCY_WEIGHT * math.log(self.common.get(w, 1e-4)) for w, score in scores.items()},
            BEAM,
        )

    def _normalize(self, form: str) -> tuple[str, list[str]]:
        if listed := top(self.words[form], BEAM):
            return "list", listed
        if is_word(form) and len(form) < MAX_LETTERS:
            if ruled := self._by_rules(form):
                return "rules", ruled
            if close := self._by_distance(form):
                return "distance", close
        return "none", [form]

    def suggest(self, batch: Batch, depth: int) -> Ranking:
        ranking = Ranking.empty(len(batch.forms), depth)
        for row, form in enumerate(batch.forms):
            step, norms = self._normalize(simplify(form))
            count, best = len(norms[:depth]), CONFIDENCE[step]
            ranking.values[row, :count] = norms[:depth]
            ranking.probabilities[row, :count] = [best, *(min(best, 1 - best) / 2 ** np.arange(1, count))]
        return Ranking(ranking.values[batch.types], ranking.probabilities[batch.types])

    def state(self) -> State:
        return {"words": self.words.table}

    def restore(self, state: State) -> None:
        self.words, self.rules, self.distance = Memory(), Memory(), Edits(contexts=_letter_alone)
        self.norms: Counter[str] = Counter()
        self.search = None
        for form, norms in state["words"].items():
            for norm, count in norms.items():
                self._learn(form, norm, count)
