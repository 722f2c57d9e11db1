"""Word vectors from the company that words keep in a project's own raw text."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from tagging.batch import Batch, distinct
from tagging.spelling import plain, shape, skeleton
from tagging.storage import State

SIZE = 32
MAX_CONTEXTS = 400
MIN_TOKENS = 300


def _basis(matrix: sparse.csr_matrix, size: int) -> np.ndarray:
    """The rows' coordinates on the main axes. Columns are few, so their Gram matrix is small."""
    strengths, axes = np.linalg.eigh((matrix.T @ matrix).toarray())
    vectors = np.zeros((matrix.shape[0], size), np.float32)
    kept = min(size, len(strengths))
    vectors[:, :kept] = matrix @ axes[:, ::-1][:, :kept]
    return vectors


def _company(words: np.ndarray, batch: Batch, offset: int) -> sparse.csr_matrix:
    """Square roots of the shares [words, contexts] of what stands beside each word."""
    contexts = batch.each(skeleton)
    common, index = distinct(contexts)
    frequent = np.bincount(index) >= max(3, len(batch) // 2000)
    endings = batch.each(lambda form: f"-{plain(form)[-2:]}{shape(form)}")
    _, columns = distinct(batch.shifted(np.where(frequent[index], contexts, endings), offset, ""))
    counts = sparse.csr_matrix((np.ones(len(words), np.float32), (words, columns)))
    totals = np.asarray(counts.sum(0))[0]
    top = np.argsort(-totals, kind="stable")[:MAX_CONTEXTS]
    shares = sparse.diags(1 / (np.bincount(words) + 0.5)) @ counts[:, top]
    return sparse.csr_matrix(shares.sqrt())


class WordVectors:
    def __init__(self, words: Sequence[str] = (), table: np.ndarray | None = None) -> None:
        self.rows = {word: i for i, word in enumerate(words)}
        self.table = np.zeros((1, 0), np.float32) if table is None else table

    @classmethod
    def learn(cls, batch: Batch) -> "WordVectors":
        if len(batch) < MIN_TOKENS:
            return cls()
        words, index = distinct(batch.each(skeleton))
        table = np.hstack([_basis(_company(index, batch, side), SIZE) for side in (-1, 1)])
        return cls(words, np.vstack([table, np.zeros_like(table[:1])]))

    def of(self, batch: Batch) -> np.ndarray:
        """[tokens, size]; zeros for a word that the raw text lacks."""
        rows = np.array([self.rows.get(skeleton(form), -1) for form in batch.forms], np.int64)
        return np.asarray(self.table[rows[batch.types]])

    def state(self) -> State:
        return {"words": list(self.rows), "table": self.table}
