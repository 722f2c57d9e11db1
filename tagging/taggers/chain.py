"""The arithmetic of a linear-chain CRF. T is tokens, L labels, K features a token, D dense inputs."""

from itertools import pairwise

import numpy as np

from tagging.compiled import compiled

UNLABELLED = -1
# A token whose gradient is smaller than this changes nothing worth the time.
NEGLIGIBLE = 2e-3
TINY = np.float32(1e-30)


@compiled
def add_rows(scores: np.ndarray, ids: np.ndarray, weights: np.ndarray) -> None:
    """scores [T, L] += the rows of weights [features, L] that ids [T, K] name. Id 0 is none."""
    for t in range(len(ids)):
        score = scores[t]
        for feature in ids[t]:
            if feature:
                row = weights[feature]
                for label in range(len(row)):
                    score[label] += row[label]


@compiled
def _propagate(source: np.ndarray, matrix: np.ndarray, target: np.ndarray) -> None:
    for j in range(len(target)):
        target[j] = TINY
    for i in range(len(source)):
        mass, row = source[i], matrix[i]
        if mass > 1e-7:
            for j in range(len(row)):
                target[j] += mass * row[j]


@compiled
def _multiply(left: np.ndarray, right: np.ndarray, target: np.ndarray) -> np.float32:
    """target = left × right, scaled to sum to one. Returns the sum before scaling."""
    total = TINY
    for j in range(len(target)):
        target[j] = left[j] * right[j]
        total += target[j]
    scale = np.float32(1) / total
    for j in range(len(target)):
        target[j] *= scale
    return total


@compiled
def forward_backward(
    potentials: np.ndarray, offsets: np.ndarray, moves: np.ndarray, pairs: np.ndarray
) -> None:
    """Turns potentials [T, L] into marginals in place, for the sentences between `offsets`.

    `moves` [L, L] holds the potentials of label pairs. Unless `pairs` is empty, each pair's
    expected count is added to it.
    """
    size = len(moves)
    back_moves = np.ascontiguousarray(moves.T)
    beta, carried = np.empty(size, np.float32), np.empty(size, np.float32)
    for s in range(len(offsets) - 1):
        local = potentials[offsets[s] : offsets[s + 1]]
        alpha = np.empty_like(local)
        for j in range(size):
            carried[j] = beta[j] = 1
        for t in range(len(local)):
            _multiply(local[t], carried, alpha[t])
            _propagate(alpha[t], moves, carried)
        for t in range(len(local) - 1, -1, -1):
            _multiply(local[t], beta, carried)
            _multiply(alpha[t], beta, local[t])
            _propagate(carried, back_moves, beta)
            if t and len(pairs):
                total = TINY
                for i in range(size):
                    total += alpha[t - 1, i] * beta[i]
                for i in range(size):
                    mass = alpha[t - 1, i] / total
                    if mass * beta[i] > 1e-5:
                        for j in range(size):
                            pairs[i, j] += mass * moves[i, j] * carried[j]


@compiled
def descend(
    weights: np.ndarray, squares: np.ndarray, ids: np.ndarray, gradient: np.ndarray, rates: np.ndarray
) -> None:
    """An AdaGrad step on the rows that ids [T, K] name, by gradient [T, L], at rates [K]."""
    for t in range(len(ids)):
        slope = gradient[t]
        size = np.float32(0)
        for value in slope:
            size += abs(value)
        if size < NEGLIGIBLE:
            continue
        for k in range(ids.shape[1]):
            if ids[t, k]:
                row, square, rate = weights[ids[t, k]], squares[ids[t, k]], rates[k]
                for label in range(len(slope)):
                    square[label] += slope[label] * slope[label]
                    row[label] -= rate * slope[label] / np.sqrt(square[label])


def viterbi(scores: np.ndarray, offsets: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """The labels [T] of each sentence's best path."""
    path, pointers = np.empty(len(scores), np.int64), np.empty(scores.shape, np.int64)
    for start, end in pairwise(offsets.tolist()):
        best = scores[start]
        for t in range(start + 1, end):
            options = best[:, None] + transitions
            pointers[t], best = options.argmax(0), options.max(0) + scores[t]
        path[end - 1] = best.argmax()
        for t in range(end - 1, start, -1):
            path[t - 1] = pointers[t, path[t]]
    return path


def exponentiate(scores: np.ndarray) -> np.ndarray:
    """Potentials from scores [T, L], in place, floored so that no path has probability zero."""
    scores -= scores.max(1, keepdims=True)
    return np.exp(np.maximum(scores, -25, out=scores), out=scores)


def marginals(scores: np.ndarray, offsets: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """Each label's probability [T, L]. Overwrites `scores`."""
    forward_backward(exponentiate(scores), offsets, np.exp(transitions), np.empty((0, 0), np.float32))
    return scores


def gradients(
    scores: np.ndarray, offsets: np.ndarray, transitions: np.ndarray, labels: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The loss's gradient for scores [T, L] and transitions [L, L], summing over missing labels."""
    moves = np.exp(transitions)
    free = exponentiate(scores)
    bound = free.copy()
    labelled = np.flatnonzero(labels != UNLABELLED)
    bound[labelled] = 0
    bound[labelled, labels[labelled]] = 1
    expected, observed = np.zeros_like(moves), np.zeros_like(moves)
    forward_backward(free, offsets, moves, expected)
    forward_backward(bound, offsets, moves, observed)
    return free - bound, expected - observed
