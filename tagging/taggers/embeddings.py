"""gensim word embeddings of a project's raw text, with the paper's size and window."""

from collections.abc import Callable, Sequence

import numpy as np
from gensim.models import Word2Vec

from tagging.batch import Batch
from tagging.document import Sentence
from tagging.spelling import skeleton
from tagging.taggers.contexts import WordVectors

SIZE, WINDOW = 64, 5
# A small text is read more often, up to about so many tokens in all.
TOKENS_READ, MAX_EPOCHS = 2_000_000, 30


def embed(sentences: Sequence[Sentence], pulse: Callable[[], None]) -> WordVectors:
    pulse()
    text = [[skeleton(form) for form in sentence.forms] for sentence in sentences]
    epochs = int(np.clip(TOKENS_READ // sum(map(len, text)), 5, MAX_EPOCHS))
    # With more than one worker, gensim does not repeat its results.
    words = Word2Vec(text, vector_size=SIZE, window=WINDOW, min_count=1, workers=1, epochs=epochs, seed=0).wv
    table = words.vectors - words.vectors.mean(0)
    table /= np.linalg.norm(table, axis=1, keepdims=True) + 1e-9
    return WordVectors(words.index_to_key, np.pad(table, ((0, 1), (0, 0))))


def look_up(vectors: WordVectors, batch: Batch) -> np.ndarray:
    return np.asarray(vectors.table[vectors.of(batch)])
