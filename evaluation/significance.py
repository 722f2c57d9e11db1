"""Whether a difference, or a figure, can be trusted."""

from collections.abc import Callable

import numpy as np
from scipy.special import bdtr

RESAMPLES = 400


def mcnemar(first: np.ndarray, second: np.ndarray) -> float:
    """The exact two-sided p-value for two methods' hits on the same tokens."""
    wins, losses = int((first & ~second).sum()), int((second & ~first).sum())
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5))) if wins + losses else 1.0


def bootstrap(
    count: int, statistic: Callable[[np.ndarray], float], level: float = 0.95
) -> tuple[float, float]:
    """A percentile interval. `statistic` gets the indices of `count` units drawn with replacement."""
    random = np.random.default_rng(0)
    values = [statistic(random.integers(count, size=count)) for _ in range(RESAMPLES)]
    low, high = np.quantile(values, [(1 - level) / 2, (1 + level) / 2])
    return float(low), float(high)


def accuracy_interval(right: np.ndarray, totals: np.ndarray) -> tuple[float, float]:
    """From each sentence's hits and tokens. Errors come in runs, so whole sentences are drawn."""
    return bootstrap(len(right), lambda rows: right[rows].sum() / totals[rows].sum())
