"""How the Teach and Sweep queues order sentences. T is tokens, S sentences, L layers."""

import heapq
from functools import cache

import numpy as np

# A lesson about one word also carries over to others, so frequency counts for less than in full.
FREQUENCY_POWER = 0.3
# What is left of a word's worth once an earlier sentence of the queue has it.
REPEATED = 0.2
# Opening a sentence costs about as much as so many tokens.
OVERHEAD = 1.0
PLANNED = 150


def teach_priority(words: np.ndarray, doubt: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """[S], highest first, from word ids [T] and the errors expected at each token [T].

    A sentence is worth the doubt in it, more for frequent words, per token. The top of the queue
    is planned so that it does not ask for the same word twice.
    """
    owner = np.repeat(np.arange(len(lengths)), lengths)
    worth = doubt * np.bincount(words)[words] ** FREQUENCY_POWER
    gains = np.bincount(owner, worth, len(lengths)) / (lengths + OVERHEAD)
    starts, left = lengths.cumsum() - lengths, np.ones(words.max() + 1)
    heap = [(-gains[s], s) for s in np.argsort(-gains)[: 20 * PLANNED].tolist() if gains[s] > 0]
    priority = gains / (gains.max() + 1)

    @cache
    def distinct_words(sentence: int) -> tuple[np.ndarray, np.ndarray]:
        """Their ids and their worth. A sentence comes off the heap many times."""
        own, first = np.unique(words[starts[sentence] :][: lengths[sentence]], return_index=True)
        return own, worth[starts[sentence] + first]

    for place in range(min(PLANNED, len(heap))):
        while True:  # Gains only fall, so the first that is still ahead after an update is the best.
            sentence = heapq.heappop(heap)[1]
            own, own_worth = distinct_words(sentence)
            gain = float(own_worth @ left[own]) / (lengths[sentence] + OVERHEAD)
            if not heap or gain >= -heap[0][0]:
                break
            heapq.heappush(heap, (-gain, sentence))
        priority[sentence] = 1 + PLANNED - place
        left[own] *= REPEATED
    return np.asarray(priority)


def sweep_priority(
    confidence: np.ndarray, is_open: np.ndarray, bars: np.ndarray, lengths: np.ndarray
) -> np.ndarray:
    """[S]: about the share of a sentence's open values [L, T] that clear their bar [L, 1]."""
    owner = np.repeat(np.arange(len(lengths)), lengths)
    sure = np.bincount(owner, (confidence * (is_open & (confidence >= bars))).sum(0), len(lengths))
    return np.asarray(sure / (np.bincount(owner, is_open.sum(0), len(lengths)) + 1))
