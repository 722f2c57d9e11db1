"""Finds the words of a lexicon that a form can be edited into."""

from functools import lru_cache

import numpy as np

from tagging.choosers.memory import Counts, top
from tagging.compiled import compiled
from tagging.normalize.alignment import END
from tagging.normalize.edits import Edits, innate, windows
from tagging.spelling import plain

MAX_LETTERS = 32
MAX_OUTPUT = 5
MAX_OPTIONS = 70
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
def _innate_outputs(letter: str, alphabet: str) -> Counts:
    own = "" if letter == END else letter
    outputs = ["", own, plain(own), *alphabet, "ß", *(own + added for added in alphabet)]
    outputs += [added + own for added in alphabet]
    return {output: innate(letter, output) for output in outputs}


Options = tuple[list[str], np.ndarray, np.ndarray]


class Search:
    """Valid until the edits change."""

    def __init__(self, edits: Edits, tries: list[Trie]) -> None:
        self.edits, self.tries = edits, tries
        self.alphabet = max((trie.alphabet for trie in tries), key=len)
        self._options = lru_cache(1 << 14)(self._find_options)

    def _find_options(self, window: str) -> Options:
        learned, left = self.edits.outputs(window)
        innates = _innate_outputs(window[2], self.alphabet)
        names, codes, chances = _innate_arrays(window[2], self.alphabet)
        extra = [output for output, chance in learned.items() if chance > 2e-4 and len(output) <= MAX_OUTPUT]
        mixed = [learned[output] + left * innates.get(output, 0) for output in extra]
        chances = np.concatenate([mixed, left * chances])
        order = np.argsort(-chances, kind="stable")
        order = order[chances[order] > 1e-6][:MAX_OPTIONS]
        names = np.concatenate([np.array(extra, object), names])[order]
        return (
            names.tolist(),
            np.concatenate([_codes(extra, MAX_OUTPUT), codes])[order],
            np.log(chances[order]),
        )

    def __call__(self, form: str, count: int) -> list[str]:
        """The best words of each lexicon, then the likeliest strings whether words or not."""
        options = [self._options(window) for window in windows(form)]
        names = [name for option in options for name in option[0]]
        outputs, chances = (np.concatenate([option[i] for option in options]) for i in (1, 2))
        offsets = np.cumsum([0, *(len(option[0]) for option in options)])
        found = []
        for trie in self.tries:
            scores, paths = _search(*trie.arrays, outputs, chances, offsets)
            close = paths[:count][scores[:count] > scores[:1] - MARGIN / 1.5]
            found += ["".join([names[pick] for pick in path]) for path in close.tolist()]
            count = (count + 1) // 2
        likeliest = [option[0][0] for option in options]
        found.append("".join(likeliest))
        doubts = {}
        for i, (choices, _, logs) in enumerate(options):
            rival = next((j for j in range(1, len(choices)) if choices[j] != choices[0]), 0)
            if rival and logs[rival] - logs[0] > -2.5:
                doubts["".join([*likeliest[:i], choices[rival], *likeliest[i + 1 :]])] = logs[rival] - logs[0]
        return found + top(doubts, 3)


@lru_cache(4096)
def _innate_arrays(letter: str, alphabet: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    outputs = _innate_outputs(letter, alphabet)
    names = list(outputs)
    return np.array(names, object), _codes(names, MAX_OUTPUT), np.array(list(outputs.values()))
