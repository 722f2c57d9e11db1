"""What more annotation would gain, from how the errors have fallen so far."""

import numpy as np

from evaluation.significance import bootstrap

MIN_VALUES, STRETCHES, AHEAD = 400, 20, 1000
# Errors fall about as a power of the amount of gold. These are the exponents tried.
EXPONENTS = np.linspace(0, 0.8, 33)[:, None]


def expected_gain(right: np.ndarray, gold_sizes: np.ndarray, now: int) -> tuple[float, float] | None:
    """A 95% range for the accuracy that AHEAD more tokens add. `right` is in the order of work."""
    if len(right) < MIN_VALUES:
        return None
    stretches = np.array_split(np.arange(len(right)), STRETCHES)
    errors = np.array([1 - right[rows].mean() for rows in stretches])
    shapes = np.array([gold_sizes[rows].mean() + 100 for rows in stretches]) ** -EXPONENTS
    drops = ((now + 100) ** -EXPONENTS - (now + 100 + AHEAD) ** -EXPONENTS)[:, 0]

    def gain(rows: np.ndarray) -> float:
        scales = errors[rows].sum() / shapes[:, rows].sum(1)
        fitted = scales[:, None] * shapes[:, rows] + 1e-9
        best = (errors[rows] * np.log(fitted) - fitted).sum(1).argmax()  # Poisson likelihood.
        return float(scales[best] * drops[best])

    return bootstrap(STRETCHES, gain)
