"""Word vectors from a project's own raw text: the company that words keep, and their endings."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from tagging.batch import Batch, distinct
from tagging.spelling import plain, shape, skeleton
from tagging.storage import State

SIZE = 24
MAX_CONTEXTS = 400
MIN_TOKENS = 300
MIN_STEM, MAX_ENDING = 3, 3
PARADIGM_WEIGHT = 0.7


def _main_axes(counts: sparse.csr_matrix, size: int) -> np.ndarray:
    """Reduces counts [words, contexts] to [words, size], by way of their shares' square roots."""
    totals = np.asarray(counts.sum(0))[0]
    shares = sparse.diags(1 / (np.asarray(counts.sum(1))[:, 0] + 0.5)) @ counts
    roots = sparse.csr_matrix(shares)[:, np.argsort(-totals, kind="stable")[:MAX_CONTEXTS]].sqrt()
    axes = np.linalg.eigh((roots.T @ roots).toarray())[1][:, ::-1][:, :size]
    return np.pad(roots @ axes, ((0, 0), (0, size - axes.shape[1])))


def _count(rows: np.ndarray, columns: np.ndarray) -> sparse.csr_matrix:
    return sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, columns)))


def _paradigms(words: list[str]) -> sparse.csr_matrix:
    """For each word, the swaps of its ending that give another word of the text."""
    endings = defaultdict(list)
    for word in words:
        for cut in range(max(MIN_STEM, len(word) - MAX_ENDING), len(word) + 1):
            endings[word[:cut]].append(word[cut:])
    pairs = [(row, "") for row in range(len(words))]
    for row, word in enumerate(words):
        for cut in range(max(MIN_STEM, len(word) - MAX_ENDING), len(word) + 1):
            own = word[cut:]
            pairs += [(row, f"{own}>{other}") for other in endings[word[:cut]][:12] if other[:1] != own[:1]]
    rows, swaps = zip(*pairs, strict=True)
    return _count(np.array(rows), distinct(swaps)[1])


class WordVectors:
    def __init__(self, words: Sequence[str] = (), table: np.ndarray | None = None) -> None:
        self.rows = {word: i for i, word in enumerate(words)}
        # [words + 1, size]. The last row, of zeros, is for words that the raw text lacks.
        self.table = np.zeros((1, 0), np.float32) if table is None else table

    @classmethod
    def learn(cls, batch: Batch) -> "WordVectors":
        if len(batch) < MIN_TOKENS:
            return cls()
        bones = [skeleton(form) for form in batch.forms]
        words, rows = distinct(bones)
        index = rows[batch.types]
        counts = np.bincount(index)
        # A rare neighbour is known by its ending.
        frequent = (counts >= max(3, len(batch) // 2000))[rows]
        names = [
            bone if often else f"-{plain(form)[-2:]}{shape(form)}"
            for form, bone, often in zip(batch.forms, bones, frequent, strict=True)
        ]
        contexts = distinct(names)[1][batch.types] + 1
        company = [_main_axes(_count(index, batch.shifted(contexts, side, 0)), SIZE) for side in (-1, 1)]
        capitals = np.array([form[0].isupper() for form in batch.forms])[batch.types] & (batch.position > 0)
        rarity = [counts <= 1, counts <= 3, counts <= len(batch) / 1000]
        paradigms = PARADIGM_WEIGHT * _main_axes(_paradigms(words), SIZE)
        table = np.column_stack([*company, paradigms, np.bincount(index, capitals) / (counts + 0.5), *rarity])
        return cls(words, np.pad(table, ((0, 1), (0, 0))).astype(np.float32))

    def add_neighbour_tags(self, batch: Batch, marginals: np.ndarray) -> None:
        """Extend each vector by the tags [tokens, labels] that stand around its word."""
        rows = self.of(batch)
        counts = np.bincount(rows % len(self.table), minlength=len(self.table))[:, None]
        spread = sparse.csr_matrix(
            (np.ones(len(rows), np.float32), (rows % len(self.table), np.arange(len(rows)))),
            (len(self.table), len(rows)),
        )
        sides = [spread @ batch.shifted(marginals, side, 0) / (counts + 1) for side in (-1, 1)]
        self.table = np.hstack([self.table, *map(np.sqrt, sides)], dtype=np.float32)

    def of(self, batch: Batch) -> np.ndarray:
        """Each token's row of the table."""
        return np.array([self.rows.get(skeleton(form), -1) for form in batch.forms], np.int64)[batch.types]

    def state(self) -> State:
        return {"words": list(self.rows), "table": self.table}
