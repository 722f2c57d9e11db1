"""A small network that weighs the clues for a candidate norm.

It has never seen a letter, only scores, counts and distances, so one judge serves all
languages. `manage.py starter judge` trains it.
"""

from functools import cache
from pathlib import Path

import numpy as np

from tagging.storage import unpack

WEIGHTS = Path(__file__).with_suffix(".weights")


@cache
def _layers() -> list[np.ndarray]:
    return list(unpack(WEIGHTS.read_bytes(), "judge")["layers"])


def judge(clues: np.ndarray) -> np.ndarray:
    """Scores [candidates] from clues [candidates, kinds]."""
    direct, hidden, bias, output = _layers()
    return np.asarray(clues @ direct + np.tanh(clues @ hidden + bias) @ output)
