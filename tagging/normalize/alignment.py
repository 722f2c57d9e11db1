"""Which letters of one spelling answer to which of another."""

from functools import cache, lru_cache

import numpy as np

from tagging.compiled import compiled
from tagging.spelling import plain, skeleton

START, END = "\x02", "\x03"
VOWELS = frozenset("aeiouyαεηιουωаеиоуыэюяѣъь")
GAP = 1.0


@cache
def is_vowel(letter: str) -> bool:
    return plain(letter)[0] in VOWELS


@cache
def _traits(letter: str) -> tuple[int, int, int, int]:
    return ord(letter), ord(plain(letter)[0]), ord(skeleton(letter)[0]), is_vowel(letter)


@lru_cache(1 << 12)
def _spelled(word: str) -> np.ndarray:
    return np.array([_traits(letter) for letter in word], np.int32).reshape(-1, 4)


@compiled
def _partners(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """For each target letter, the source letter that it replaces or -1. Inputs are [letters, 4]."""
    rows, columns = len(source), len(target)
    cost = np.zeros((rows + 1, columns + 1))
    move = np.zeros((rows + 1, columns + 1), np.int8)
    for i in range(rows + 1):
        for j in range(columns + 1):
            best = 1e9 if i or j else 0.0
            if i and j:
                a, b = source[i - 1], target[j - 1]
                swap = (
                    0
                    if a[0] == b[0]
                    else 0.3
                    if a[1] == b[1]
                    else 0.5
                    if a[2] == b[2]
                    else 1.0
                    if a[3] == b[3]
                    else 1.7
                )
                best = cost[i - 1, j - 1] + swap
            # On a tie the gap comes last, so that `n` to `nn` always aligns in the same way.
            if i and cost[i - 1, j] + GAP <= best:
                best, move[i, j] = cost[i - 1, j] + GAP, 1
            if j and cost[i, j - 1] + GAP <= best:
                best, move[i, j] = cost[i, j - 1] + GAP, 2
            cost[i, j] = best
    partners = np.empty(columns, np.int64)
    i, j = rows, columns
    while j:
        step = move[i, j]
        if step != 1:
            j -= 1
            partners[j] = i - 1 if step == 0 else -1
        if step != 2:
            i -= 1
    return partners


@lru_cache(1 << 12)
def align(source: str, target: str) -> tuple[str, ...]:
    """What each letter of `source`, and then its end, becomes. Joined, that is `target`."""
    if source == target:
        return (*source, "")
    partners = _partners(_spelled(source), _spelled(target)).tolist()
    outputs = [""] * (len(source) + 1)
    owner = -1
    for j, (letter, partner) in enumerate(zip(target, partners, strict=True)):
        if partner >= 0:
            owner = partner
        elif owner < 0 or (owner < len(source) and not _clings(letter, source[owner])):
            # An added letter belongs with a neighbour of its own kind: i to ei, not m to me.
            following = next((p for p in partners[j:] if p >= 0), len(source))
            if owner < 0 or following == len(source) or _clings(letter, source[following]):
                owner = following
        outputs[owner] += letter
    return tuple(outputs)


def _clings(added: str, neighbour: str) -> bool:
    return added == "h" or is_vowel(added) == is_vowel(neighbour)
