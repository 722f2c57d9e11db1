"""A log-linear choice among each token's candidates.

A candidate's score is a weighted sum of its evidence, plus a hashed weight for each pairing of
one of its parts with one of its token's contexts.
"""

from dataclasses import dataclass

import numpy as np

from tagging.compiled import compiled

HASH_BITS = 19
NO_ANSWER = -1


@dataclass
class Choices:
    """T tokens with C candidates in all; token t's are offsets[t]:offsets[t + 1]."""

    offsets: np.ndarray  # [T + 1]
    evidence: np.ndarray  # [C, kinds]
    parts: np.ndarray  # [C, width] hashes, padded with 0
    contexts: np.ndarray  # [T, width] hashes

    @classmethod
    def join(cls, many: list["Choices"]) -> "Choices":
        sizes = np.concatenate([[0], *(np.diff(c.offsets) for c in many)])
        rest = zip(*((c.evidence, c.parts, c.contexts) for c in many), strict=True)
        return cls(sizes.cumsum(), *map(np.concatenate, rest))


@compiled
def _run(
    order: np.ndarray,
    answers: np.ndarray,
    offsets: np.ndarray,
    evidence: np.ndarray,
    parts: np.ndarray,
    contexts: np.ndarray,
    dense: np.ndarray,
    sparse: np.ndarray,
    rates: np.ndarray,
    out: np.ndarray,
) -> None:
    """Writes probabilities into out [C]. Tokens with an answer also get an AdaGrad step."""
    shift, mixer = np.uint64(64 - HASH_BITS), np.uint64(0x9E3779B97F4A7C15)
    for t in order:
        first, last = offsets[t], offsets[t + 1]
        peak, total = -1e30, 0.0
        for c in range(first, last):
            score = 0.0
            for k in range(evidence.shape[1]):
                score += dense[0, k] * evidence[c, k]
            if last - first > 1:
                for part in parts[c]:
                    if part:
                        for context in contexts[t]:
                            score += sparse[0, ((part ^ context) * mixer) >> shift]
            out[c] = score
            peak = max(peak, score)
        for c in range(first, last):
            out[c] = np.exp(out[c] - peak)
            total += out[c]
        for c in range(first, last):
            out[c] /= total
        if answers[t] == NO_ANSWER:
            continue
        answer = first + answers[t]
        for k in range(evidence.shape[1]):
            slope = -evidence[answer, k]
            for c in range(first, last):
                slope += out[c] * evidence[c, k]
            dense[1, k] += slope * slope
            dense[0, k] -= rates[0] * slope / np.sqrt(dense[1, k])
        for c in range(first, last):
            slope = out[c] - (c == answer)
            if abs(slope) < 0.01:
                continue
            for part in parts[c]:
                # What a rival shares with the answer cancels out, so only differences move.
                shared, net = False, slope
                for other in parts[answer]:
                    shared |= other == part
                if not part or (shared and c != answer):
                    continue
                if c == answer:
                    net = -1.0
                    for rival in range(first, last):
                        for other in parts[rival]:
                            net += out[rival] * (other == part)
                for context in contexts[t]:
                    slot = ((part ^ context) * mixer) >> shift
                    sparse[1, slot] += net * net
                    sparse[0, slot] -= rates[1] * net / np.sqrt(sparse[1, slot] + 1)


class Ranker:
    def __init__(self, weights: list[float], rates: tuple[float, float], inertia: float) -> None:
        # Each is a pair of weights and AdaGrad's sums of squares.
        self.dense = np.array([weights, [inertia] * len(weights)], np.float32)
        self.sparse = np.zeros((2, 1 << HASH_BITS), np.float32)
        self.rates = np.array(rates, np.float32)

    def _run(self, choices: Choices, order: np.ndarray, answers: np.ndarray) -> np.ndarray:
        out = np.zeros(len(choices.evidence), np.float32)
        arrays = choices.offsets, choices.evidence, choices.parts, choices.contexts
        _run(order, answers, *arrays, self.dense, self.sparse, self.rates, out)
        return out

    def probabilities(self, choices: Choices) -> np.ndarray:
        tokens = len(choices.contexts)
        return self._run(choices, np.arange(tokens), np.full(tokens, NO_ANSWER))

    def learn(self, choices: Choices, answers: np.ndarray, epochs: int) -> None:
        random = np.random.default_rng(0)
        for _ in range(epochs):
            self._run(choices, random.permutation(np.flatnonzero(answers != NO_ANSWER)), answers)
