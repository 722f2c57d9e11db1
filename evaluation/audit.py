"""A corpus's accuracy, from a random sample of its sentences."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

MIN_SENTENCES, MIN_VALUES = 20, 200


@dataclass
class Estimate:
    accuracy: float
    low: float
    high: float
    # How many more sentences would halve the interval.
    more: int


def estimate(right: np.ndarray, totals: np.ndarray, population: int) -> Estimate | None:
    """From each audited sentence's right and judged values. None with too little evidence.

    Tokens of one sentence are not independent. The interval is Wilson's for the number of
    independent tokens that would vary as much as these sentences do.
    """
    count, values = len(totals), int(totals.sum())
    if count < MIN_SENTENCES or values < MIN_VALUES:
        return None
    accuracy = float(right.sum() / values)
    variance = float(((right - accuracy * totals) ** 2).sum()) * count / (count - 1) / values**2
    effective = min(values, accuracy * (1 - accuracy) / variance) if variance > 1e-15 else values / 2
    unread = max(1 - count / max(population, 1), 0)
    spread = float(stdtrit(count - 1, 0.975)) ** 2 * unread / effective
    centre = (accuracy + spread / 2) / (1 + spread)
    half = math.sqrt(spread * accuracy * (1 - accuracy) + spread**2 / 4) / (1 + spread)
    needed = math.ceil(1 / (unread / (4 * count) + 1 / max(population, count)))
    return Estimate(accuracy, max(0.0, centre - half), min(1.0, centre + half), max(0, needed - count))
