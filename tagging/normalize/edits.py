"""How likely a letter is to become a string, given the letters around it."""

import math
from collections.abc import Callable
from functools import lru_cache

from tagging.caching import cached
from tagging.choosers.memory import NOTHING, Counts
from tagging.normalize.alignment import END, START, align, is_vowel
from tagging.spelling import plain, skeleton

# A context's counts carry their sum under this key, which no output can be.
TOTAL = "\t"
SMOOTHING = 2.0
# A starter's counts for one context weigh at most as much as so many of the project's words.
INHERITED_MASS = 12.0
MAX_ESTIMATES, MAX_CACHED = 60_000, 16_000
NEGLIGIBLE = 5e-5
UNSEEN = NOTHING, 1.0

Table = dict[str, Counts]
Tiers = tuple[tuple[str, ...], ...]


@lru_cache(1 << 16)
def innate(letter: str, output: str) -> float:
    """The chance of an edit that nothing has been learned about."""
    if letter == END:
        return 0.9 if not output else 0.02 if output == "e" else 0.003 ** len(output)
    if output == letter:
        return 0.7
    if not output:
        return 0.02 if letter.isalpha() else 0.2
    if plain(output) == 2 * letter != output:  # s to ß
        return 0.05
    if plain(output) == plain(letter) or output == plain(letter)[0]:
        return 0.1 if letter > "z" else 0.03
    if skeleton(output) == skeleton(letter):
        return 0.02
    if len(output) == 1:
        return 0.006 if is_vowel(letter) and is_vowel(output) else 0.0007
    if letter in (output[0], output[-1]):
        return 0.0015 * 0.03 ** (len(output) - 2)
    return 0.002 ** len(output)


@lru_cache(1 << 12)
def windows(word: str) -> list[str]:
    """Each letter, and the word's end, between two letters on either side."""
    padded = f"{START}{START}{word}{END}{END}{END}"
    return [padded[i : i + 5] for i in range(len(word) + 1)]


@lru_cache(1 << 14)
def _contexts(window: str) -> Tiers:
    """Keys in tiers from the narrowest to the broadest. Those of one tier count alike."""
    kinds = ["#" if c in (START, END) else "v" if is_vowel(c) else "c" for c in window[1:4:2]]
    return (
        (f"0{window[:4]}", f"1{window[1:]}"),
        (f"2{window[1:4]}",),
        (f"3{window[1:3]}", f"4{window[2:4]}", f"5{kinds[0]}{window[2]}{kinds[1]}"),
        (f"6{window[2]}",),
    )


class Edits:
    def __init__(self, inherited: Table | None = None, contexts: Callable[[str], Tiers] = _contexts) -> None:
        self.contexts = contexts
        self.inherited = inherited or {}
        self.table: Table = {}
        self._estimates: dict[str, tuple[Counts, float]] = {}
        self._mixture = cached(self._mix, MAX_CACHED)
        self._cost = cached(self._edit_cost, 4 * MAX_CACHED)
        self.score = cached(self._score, MAX_CACHED // 8)

    def add(self, source: str, target: str, weight: float = 1) -> None:
        for window, output in zip(windows(source), align(source, target), strict=True):
            for tier in self.contexts(window):
                for key in tier:
                    counts = self.table.setdefault(key, {TOTAL: 0})
                    counts[TOTAL] += weight
                    counts[output] = counts.get(output, 0) + weight
                    if counts[output] < 1e-6:
                        del counts[output]
                    self._estimates.pop(key, None)
        for cache in self._mixture, self._cost, self.score:
            cache.cache_clear()

    def _estimate(self, key: str) -> tuple[Counts, float]:
        """Witten–Bell: each output's probability in a context, and what is left for broader ones."""
        own, inherited = self.table.get(key, NOTHING), self.inherited.get(key, NOTHING)
        mass = kinds = scale = 0.0
        if len(own) > 1:
            mass = own[TOTAL]
            kinds = min(len(own) - 1, mass + 1)
        if inherited:
            scale = INHERITED_MASS / (INHERITED_MASS + inherited[TOTAL])
            mass += scale * inherited[TOTAL]
            kinds = max(kinds, scale * (len(inherited) - 1))
        found = UNSEEN
        if mass > 0:
            unit = 1 / (mass + SMOOTHING * kinds)
            chances = {output: unit * scale * count for output, count in inherited.items()}
            for output, count in own.items():
                chances[output] = chances.get(output, 0) + unit * count
            del chances[TOTAL]
            found = chances, unit * SMOOTHING * kinds
        if len(self._estimates) > MAX_ESTIMATES:
            self._estimates = {}
        self._estimates[key] = found
        return found

    def _mix(self, window: str) -> tuple[list[tuple[Counts, float]], float]:
        """Each context's probabilities with their weight, and the weight left for `innate`."""
        weighted, left, known = [], 1.0, self._estimates.get
        for tier in self.contexts(window):
            share, left = left / len(tier), 0.0
            for key in tier:
                chances, rest = known(key) or self._estimate(key)
                left += share * rest
                if chances:
                    weighted.append((chances, share))
        return weighted, left

    def outputs(self, window: str) -> tuple[Counts, float]:
        """The learned part of each output's probability, and the weight left for `innate`."""
        weighted, left = self._mixture(window)
        mixed: Counts = {}
        for chances, weight in weighted:
            for output, chance in chances.items():
                if (part := weight * chance) > NEGLIGIBLE:
                    mixed[output] = mixed.get(output, 0) + part
        return mixed, left

    def _edit_cost(self, window: str, output: str) -> float:
        weighted, left = self._mixture(window)
        chance = left * innate(window[2], output) + 1e-12
        for chances, weight in weighted:
            if output in chances:
                chance += weight * chances[output]
        return math.log(chance)

    def _score(self, source: str, target: str) -> float:
        """log P(target | source)."""
        return sum(map(self._cost, windows(source), align(source, target)))

    def legacy(self) -> Table:
        """The counts without the rare contexts and outputs, for a starter."""
        return {
            key: {o: round(n, 1) for o, n in counts.items() if n >= counts[TOTAL] / 500}
            for key, counts in self.table.items()
            if counts[TOTAL] >= 2
        }
