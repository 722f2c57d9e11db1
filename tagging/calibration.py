"""Makes a confidence mean what it says, from suggestions made before their answer was known."""

import numpy as np
from scipy.special import expit, logit

from tagging.batch import Ranking

MAX_RECORDS = 4000
# A suggestion below this confidence is marked as doubtful.
DOUBTFUL = 0.85
MIN_SWEEP_EVIDENCE = 100
# How firmly each signal's weight is held to its prior before there is evidence.
FIRMNESS = np.array([30.0, 4.0, 3.0, 3.0, 60.0, 6.0])


def signals(ranking: Ranking, below: np.ndarray, known: np.ndarray, self_taught: bool) -> np.ndarray:
    """[tokens, 6]: log odds, log confidence of the layers below, whether gold has the form, and 1.

    The last two repeat the odds and the 1 for the new forms of a self-taught model.
    """
    odds = logit(np.clip(ranking.confidence, 1e-3, 1 - 1e-4))
    bold = self_taught & ~known
    return np.column_stack(
        [odds, np.log(np.maximum(below, 0.05)), known, np.ones(len(odds)), bold * odds, bold]
    )


class Calibration:
    def __init__(self, prior: np.ndarray) -> None:
        self.prior = self.weights = prior
        self.records = np.zeros((0, len(prior) + 1))  # Signals, and whether it was right.

    def record(self, signals: np.ndarray, right: np.ndarray) -> None:
        self.records = np.vstack([self.records, np.column_stack([signals, right])])[-MAX_RECORDS:]
        inputs, targets = self.records[:, :-1], self.records[:, -1]
        # Recent records come from a model more like today's.
        recency = np.linspace(0.2, 1, len(targets))
        for _ in range(1 if len(right) < 100 else 12):
            chances = expit(inputs @ self.weights)
            slope = inputs.T @ (recency * (chances - targets)) + FIRMNESS * (self.weights - self.prior)
            curve = (inputs.T * recency * chances * (1 - chances)) @ inputs + np.diag(FIRMNESS)
            self.weights = self.weights - np.clip(np.linalg.solve(curve, slope), -0.5, 0.5)

    @property
    def accuracy(self) -> float:
        """Over the later half of the records."""
        return float(self.records[len(self.records) // 2 :, -1].mean())

    def bar(self, precision: float) -> float:
        """The confidence above which suggestions have been right that often, with a margin."""
        confidence = expit(self.records[:, :-1] @ self.weights)
        order = np.argsort(-confidence, kind="stable")
        counts = np.arange(1, len(order) + 1)
        errors = np.maximum((1 - self.records[order, -1]).cumsum(), (1 - confidence[order]).cumsum())
        holds = (errors + 2 * np.sqrt(errors + 1) <= (1 - precision) * counts) & (
            counts >= MIN_SWEEP_EVIDENCE
        )
        # With no such evidence, each value must be well above the target on its own.
        return (
            max(float(confidence[order][holds].min()), DOUBTFUL) if holds.any() else 1 - (1 - precision) / 2
        )

    def apply(self, ranking: Ranking, signals: np.ndarray) -> None:
        """Sets the best candidate's probability; the others share the rest and stay behind it."""
        best = np.minimum(expit(signals @ self.weights), 0.999) * (ranking.best != "")
        scale = (1 - best) / np.maximum(1 - ranking.confidence, 1e-4)
        ranking.probabilities[:, 1:] = np.minimum(
            ranking.probabilities[:, 1:] * scale[:, None], best[:, None]
        )
        ranking.probabilities[:, 0] = best
