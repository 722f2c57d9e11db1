"""Where sentences begin, learned from those that people have confirmed."""

import numpy as np
from scipy import sparse

MIN_SENTENCES = 8
MAX_TRAINING_TOKENS = 30_000
UNKNOWN = -1.0
BUCKETS = 1 << 16


def chances(
    words: np.ndarray, tags: np.ndarray, is_word: np.ndarray, lengths: np.ndarray, confirmed: np.ndarray
) -> np.ndarray:
    """For each token, the chance that a sentence begins with it. The first three are [tokens]."""
    ends = lengths.cumsum()
    opens = np.zeros(len(words), bool)
    opens[ends - lengths] = True
    training = np.flatnonzero(np.repeat(confirmed, lengths))[-MAX_TRAINING_TOKENS:]
    # Where punctuation ends the sentences, there is nothing to suggest.
    if confirmed.sum() < MIN_SENTENCES or opens[training].all() or is_word[ends - 1].mean() < 0.5:
        return np.full(len(words), UNKNOWN)
    from sklearn.linear_model import LogisticRegression  # noqa: PLC0415 (slow to import)

    near = [np.roll(values, shift).astype(np.int64) for values in (words, tags) for shift in (2, 1, 0, -1)]
    columns = [*near, near[5] * 7919 + near[6], near[6] * 7919 + near[7], near[2] * 7919 + near[3]]
    ids = np.column_stack([column % BUCKETS + i * BUCKETS for i, column in enumerate(columns)])
    seen = np.unique(ids[training])
    places = np.minimum(np.searchsorted(seen, ids), len(seen) - 1)
    rows = np.arange(0, ids.size + 1, len(columns))
    inputs = sparse.csr_matrix(
        ((seen[places] == ids).ravel().astype(np.float32), places.ravel(), rows), (len(words), len(seen))
    )
    return np.asarray(
        LogisticRegression(C=3, max_iter=200)
        .fit(inputs[training], opens[training])
        .predict_proba(inputs)[:, 1]
    )
