"""Confirmed tokens as the starter read them. Those most like a doubtful token get a vote on its tag.

This catches what a linear model cannot: a convention that holds for one word in one kind of context.
"""

import numpy as np

from tagging.storage import State
from tagging.taggers.chain import UNLABELLED

# The latest so many tokens are kept, which bounds the time for each suggestion.
CAPACITY = 20_000
# A token that the tagger is surer of is not looked up.
SURE = 0.9
# A precedent with this cosine counts as much as the tagger's own guess, and e times more for each STEP.
PAR, STEP = 0.4, 0.05
SHARE = 0.45
VOTERS = 8
CHUNK = 128


class Precedents:
    def __init__(self, needed: int) -> None:
        """With `needed` tokens, the votes have half their share."""
        self.needed = needed
        self.states = np.zeros((0, 0), np.float32)  # [CAPACITY, size] of unit length, as a ring.
        self.labels = np.zeros(CAPACITY, np.int64)
        self.count = 0

    def add(self, states: np.ndarray, labels: np.ndarray) -> None:
        rows = np.flatnonzero(labels != UNLABELLED)[-CAPACITY:]
        if not self.count:
            self.states = np.zeros((CAPACITY, states.shape[1]), np.float32)
        places = (self.count + np.arange(len(rows))) % CAPACITY
        # Rounded as they will be stored, so that a loaded model votes in the same way.
        self.states[places], self.labels[places] = states[rows].astype(np.float16), labels[rows]
        self.count += len(rows)

    def vote(self, states: np.ndarray, marginals: np.ndarray, allowed: np.ndarray) -> None:
        """Mixes the votes into marginals [tokens, labels], for those `allowed` [labels]."""
        doubtful, kept = np.flatnonzero(marginals.max(1) < SURE), self.states[: self.count]
        share = SHARE * len(kept) / (len(kept) + self.needed)
        for start in range(0, len(doubtful) if self.count else 0, CHUNK):
            rows = doubtful[start : start + CHUNK]
            cosines, votes, each = states[rows] @ kept.T, marginals[rows], np.arange(len(rows))
            for _ in range(min(VOTERS, len(kept))):
                nearest = cosines.argmax(1)
                labels = self.labels[nearest]
                votes[each, labels] += np.exp((cosines[each, nearest] - PAR) / STEP) * allowed[labels]
                cosines[each, nearest] = -1
            marginals[rows] += share * (votes / votes.sum(1, keepdims=True) - marginals[rows])

    def state(self) -> State:
        order = np.arange(max(0, self.count - CAPACITY), self.count) % CAPACITY
        return {"states": self.states[order].astype(np.float16), "labels": self.labels[order]}
