"""How settled a value is. The editor, search, the reading view and the statistics all ask here."""

from typing import Any

import numpy as np

from annotator.live.corpus import ALL, Corpus, Rows
from annotator.models import How
from tagging.calibration import DOUBTFUL

# From the least to the most settled.
STATES = ("doubtful", "suggested", "swept", "confirmed")


def state_of(is_open: Any, swept: Any, confidence: Any) -> Any:
    """The index in STATES, for one value or for arrays of them."""
    return np.where(is_open, confidence >= DOUBTFUL, 3 - np.int8(swept))


def states_at(corpus: Corpus, layer: str, rows: Rows = ALL) -> np.ndarray:
    swept, confidence = corpus.came(layer, How.SWEPT, rows), corpus.tokens[f"{layer}_conf"][rows]
    return np.asarray(state_of(corpus.is_open(layer, rows), swept, confidence))
