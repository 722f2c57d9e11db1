"""Finds the words of a lexicon that a form can be edited into."""

import math
from functools import lru_cache
from itertools import accumulate, chain, takewhile
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from tagging.caching import cached
from tagging.choosers.memory import Counts, top
from tagging.compiled import compiled
from tagging.normalize.alignment import END
from tagging.normalize.edits import Edits, innate, windows
from tagging.spelling import plain

MAX_LETTERS = 32
MAX_OUTPUT = 5
MAX_OPTIONS = 70
LEAST_CHANCE = 1e-6
BEAM = 40
# Paths this far below the best, in log probability, are given up.
MARGIN = 11.0
FREQUENCY_WEIGHT = 0.6
# A norm of two words has one of these between them.
SEPARATORS = " _"
ALPHABET = 45
NOWHERE = -1e9


def _codes(words: list[str], width: int) -> np.ndarray:
    return np.array(words, f"<U{width}").view(np.int32).reshape(len(words), width)


@compiled
def _search(
    letters: np.ndarray,
    children: np.ndarray,
    promise: np.ndarray,
    final: np.ndarray,
    outputs: np.ndarray,
    chances: np.ndarray,
    offsets: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Beam search. Position i may write outputs[offsets[i]:offsets[i + 1]], likeliest first.

    Returns the scores [paths] and the chosen outputs [paths, positions] of the complete words.
    """
    steps = len(offsets) - 1
    nodes, scores = np.zeros((steps + 1, BEAM), np.int64), np.zeros((steps + 1, BEAM))
    parents, picks = np.zeros((steps + 1, BEAM), np.int64), np.zeros((steps + 1, BEAM), np.int64)
    size = 1
    for step in range(1, steps + 1):
        kept, best = 0, NOWHERE
        for path in range(size):
            for pick in range(offsets[step - 1], offsets[step]):
                node, score = nodes[step - 1, path], scores[step - 1, path] + chances[pick]
                if score < (scores[step, BEAM - 1] if kept == BEAM else best - MARGIN):
                    break
                score -= promise[node]
                for code in outputs[pick]:
                    if code == 0 or node < 0:
                        break
                    if code == 32 or code == 95:
                        score, node = score + final[node], 0
                        continue
                    child, last, node = children[node], children[node + 1], -1
                    while child < last and letters[child] < code:
                        child += 1
                    if child < last and letters[child] == code:
                        node = child
                if node < 0:
                    continue
                score += final[node] if step == steps else promise[node]
                if score < NOWHERE / 2:
                    continue
                best = max(best, score)
                # Insert in order, in place of a worse path to the same node or of the worst.
                slot = 0
                while slot < kept and nodes[step, slot] != node:
                    slot += 1
                if slot == kept and kept < BEAM:
                    kept += 1
                else:
                    slot = min(slot, BEAM - 1)
                    if scores[step, slot] >= score:
                        continue
                while slot and scores[step, slot - 1] < score:
                    nodes[step, slot], scores[step, slot] = nodes[step, slot - 1], scores[step, slot - 1]
                    parents[step, slot], picks[step, slot] = parents[step, slot - 1], picks[step, slot - 1]
                    slot -= 1
                nodes[step, slot], scores[step, slot] = node, score
                parents[step, slot], picks[step, slot] = path, pick
        size = kept
    chosen = np.zeros((size, steps), np.int64)
    for path in range(size):
        at = path
        for step in range(steps, 0, -1):
            chosen[path, step - 1], at = picks[step, at], parents[step, at]
    return scores[steps, :size], chosen


class Trie:
    """Nodes lie level by level, so node n's children are children[n]:children[n + 1]."""

    def __init__(self, frequencies: Counts) -> None:
        words = sorted(w for w in frequencies if 0 < len(w) < MAX_LETTERS)
        codes = _codes(words, MAX_LETTERS)
        worth = FREQUENCY_WEIGHT * np.log(np.array([frequencies[w] for w in words], np.float32))
        letters, parents = [np.zeros(1, np.int32)], [np.full(1, -1)]
        promise, final = [np.zeros(1, np.float32)], [np.full(1, NOWHERE, np.float32)]
        rows, at, count = np.arange(len(words)), np.zeros(len(words), np.int64), 1
        for depth in range(MAX_LETTERS - 1):
            alive = codes[rows, depth] > 0
            rows, at = rows[alive], at[alive]
            if not len(rows):
                break
            column = codes[rows, depth]
            opens = np.concatenate([[True], (at[1:] != at[:-1]) | (column[1:] != column[:-1])])
            firsts = np.flatnonzero(opens)
            letters.append(column[firsts])
            parents.append(at[firsts])
            promise.append(np.maximum.reduceat(worth[rows], firsts))
            final.append(np.where(codes[rows[firsts], depth + 1] == 0, worth[rows[firsts]], NOWHERE))
            at, count = count + opens.cumsum() - 1, count + len(firsts)
        children = np.searchsorted(np.concatenate(parents), np.arange(count + 1)).astype(np.int32)
        self.arrays = (
            np.concatenate(letters),
            children,
            np.concatenate(promise),
            np.concatenate(final).astype(np.float32),
        )
        used, uses = np.unique(self.arrays[0][1:], return_counts=True)
        self.alphabet = "".join(c for c in map(chr, used[np.argsort(-uses)][:ALPHABET]) if c.isalpha())


@lru_cache(4096)
def _innate_options(letter: str, alphabet: str) -> tuple[Counts, list[tuple[float, str]]]:
    """Each output's chance, and the same as pairs with the likeliest first."""
    own = "" if letter == END else letter
    outputs = ["", own, plain(own), *alphabet, "ß", *(own + added for added in alphabet)]
    outputs += [added + own for added in alphabet]
    chances = {output: innate(letter, output) for output in outputs}
    return chances, [(chances[output], output) for output in top(chances, MAX_OPTIONS)]


@lru_cache(1 << 14)
def _output_codes(output: str) -> bytes:
    return _codes([output], MAX_OUTPUT).tobytes()


class Options(NamedTuple):
    """What one letter may become, likeliest first."""

    outputs: list[str]
    codes: bytes
    scores: list[float]


class Search:
    """Valid until the edits change."""

    def __init__(self, edits: Edits, tries: list[Trie]) -> None:
        self.edits, self.tries = edits, tries
        self.alphabet = max((trie.alphabet for trie in tries), key=len)
        self._options = cached(self._find_options, 1 << 13)
        self.find = cached(self._find, 1 << 10)

    def _find_options(self, window: str) -> Options:
        learned, left = self.edits.outputs(window)
        innates, ranked = _innate_options(window[2], self.alphabet)
        pairs = [
            (chance + left * innates.get(output, 0), output)
            for output, chance in learned.items()
            if chance > 2e-4 and len(output) <= MAX_OUTPUT
        ]
        least = LEAST_CHANCE / left
        pairs += [(left * chance, output) for chance, output in takewhile(lambda p: p[0] > least, ranked)]
        pairs.sort(key=itemgetter(0), reverse=True)
        chances, outputs = zip(*pairs[:MAX_OPTIONS], strict=True)
        return Options(list(outputs), b"".join(map(_output_codes, outputs)), list(map(math.log, chances)))

    def _find(self, form: str, count: int) -> list[str]:
        """The best words of each lexicon, then the likeliest strings whether words or not."""
        options = list(map(self._options, windows(form)))
        outputs, codes, scores = zip(*options, strict=True)
        names = list(chain.from_iterable(outputs))
        arrays = (
            np.frombuffer(b"".join(codes), np.int32).reshape(-1, MAX_OUTPUT),
            np.fromiter(chain.from_iterable(scores), float, len(names)),
            np.array([0, *accumulate(map(len, outputs))]),
        )
        found = []
        for trie in self.tries:
            totals, paths = _search(*trie.arrays, *arrays)
            close = paths[:count][totals[:count] > totals[:1] - MARGIN / 1.5]
            found += ["".join([names[pick] for pick in path]) for path in close.tolist()]
            count = (count + 1) // 2
        likeliest = [choices[0] for choices in outputs]
        found.append("".join(likeliest))
        doubts = {}
        for i, (choices, _, logs) in enumerate(options):
            rival = next((j for j in range(1, len(choices)) if choices[j] != choices[0]), 0)
            if rival and logs[rival] - logs[0] > -2.5:
                doubts["".join([*likeliest[:i], choices[rival], *likeliest[i + 1 :]])] = logs[rival] - logs[0]
        return found + top(doubts, 3)
