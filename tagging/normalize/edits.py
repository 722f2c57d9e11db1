"""How likely a letter is to become a string, given the letters around it."""

import math
from collections.abc import Callable
from functools import lru_cache

from tagging.choosers.memory import Counts
from tagging.normalize.alignment import END, START, align, is_vowel
from tagging.spelling import plain, skeleton

# A context's counts carry their sum under this key, which no output can be.
TOTAL = "\t"
SMOOTHING = 2.0
# A starter's counts for one context weigh at most as much as so many of the project's words.
INHERITED_MASS = 12.0
MAX_CACHED = 300_000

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


def windows(word: str) -> list[str]:
    """Each letter, and the word's end, between two letters on either side."""
    padded = f"{START}{START}{word}{END}{END}{END}"
    return [padded[i : i + 5] for i in range(len(word) + 1)]


@lru_cache(1 << 16)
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
        self._mixtures: dict[str, tuple[list[tuple[Counts, float]], float]] = {}
        self._costs: dict[tuple[str, str], float] = {}

    def add(self, source: str, target: str, weight: float = 1) -> None:
        for window, output in zip(windows(source), align(source, target), strict=True):
            for tier in self.contexts(window):
                for key in tier:
                    counts = self.table.setdefault(key, {TOTAL: 0})
                    counts[TOTAL] += weight
                    counts[output] = counts.get(output, 0) + weight
                    if counts[output] < 1e-6:
                        del counts[output]
        self._mixtures, self._costs = {}, {}

    def _mixture(self, window: str) -> tuple[list[tuple[Counts, float]], float]:
        """Witten–Bell back-off as weights for raw counts, and the weight left for `innate`."""
        if window in self._mixtures:
            return self._mixtures[window]
        weighted, left = [], 1.0
        for tier in self.contexts(window):
            share, left = left / len(tier), 0.0
            for key in tier:
                own, inherited = self.table.get(key), self.inherited.get(key)
                mass = kinds = scale = 0.0
                if own and len(own) > 1:
                    mass = own[TOTAL]
                    kinds = min(len(own) - 1, mass + 1)
                if inherited:
                    scale = INHERITED_MASS / (INHERITED_MASS + inherited[TOTAL])
                    mass += scale * inherited[TOTAL]
                    kinds = max(kinds, scale * (len(inherited) - 1))
                if not mass:
                    left += share
                    continue
                unit = share / (mass + SMOOTHING * kinds)
                left += unit * SMOOTHING * kinds
                if own:
                    weighted.append((own, unit))
                if inherited:
                    weighted.append((inherited, unit * scale))
        if len(self._mixtures) > MAX_CACHED:
            self._mixtures, self._costs = {}, {}
        self._mixtures[window] = weighted, left
        return weighted, left

    def outputs(self, window: str) -> tuple[Counts, float]:
        """The learned part of each output's probability, and the weight left for `innate`."""
        weighted, left = self._mixture(window)
        chances: Counts = {}
        for counts, weight in weighted:
            if weight * counts[TOTAL] > 1e-3:
                for output, count in counts.items():
                    chances[output] = chances.get(output, 0) + weight * count
        chances.pop(TOTAL, None)
        return chances, left

    def score(self, source: str, target: str) -> float:
        """log P(target | source)."""
        total = 0.0
        for edit in zip(windows(source), align(source, target), strict=True):
            cost = self._costs.get(edit)
            if cost is None:
                window, output = edit
                weighted, left = self._mixture(window)
                chance = left * innate(window[2], output) + 1e-12
                for counts, weight in weighted:
                    if output in counts:
                        chance += weight * counts[output]
                cost = self._costs[edit] = math.log(chance)
            total += cost
        return total

    def legacy(self) -> Table:
        """The counts without the rare contexts and outputs, for a starter."""
        return {
            key: {o: round(n, 1) for o, n in counts.items() if n >= counts[TOTAL] / 500}
            for key, counts in self.table.items()
            if counts[TOTAL] >= 2
        }
