"""The one contract that every tagger, normalizer and lemmatizer keeps."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from tagging.batch import Batch, Ranking
from tagging.document import LAYERS
from tagging.starters.starter import Starter
from tagging.storage import State


@dataclass
class Setup:
    layers: tuple[str, ...] = LAYERS
    language: str = ""
    tagset: str = ""
    starter: Starter | None = None
    method: str = "default"
    # The project's own word list, with frequencies.
    words: dict[str, float] = field(default_factory=dict)
    punctuation: bool = True
    # The tags that may be suggested, where that is not simply the whole of `tagset`.
    tags: tuple[str, ...] = ()
    # What `Model.warm_start` returned after an earlier training.
    warm_start: bytes = b""
    # Called often during a slow training, which it can end by raising.
    pulse: Callable[[], None] = lambda: None


class Model(ABC):
    """Suggests one layer. It must cope with no gold, partial labels and new labels.

    A full training is `prepare`, then `observe` for each part of the gold, then `train`. After
    that, each saved sentence is passed to `observe` and followed by `update`.
    """

    layer: ClassVar[str]
    # Whether `train` is quick enough to be called as the gold comes in, which calibrates it.
    quick: ClassVar[bool] = True
    uses_starter: ClassVar[bool] = True
    # The weights that calibration starts from; see tagging.calibration.
    calibration: tuple[float, ...] = (0.8, 1.0, 0.0, 0.0, 0.0, 0.0)

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        # Whether it has learned from its own guesses, which makes it bolder than it has a right to be.
        self.self_taught = False

    def prepare(self, raw: Batch) -> None:  # noqa: B027
        """Draw what can be drawn from unlabelled text."""

    @abstractmethod
    def observe(self, batch: Batch) -> None:
        """Take note of gold, at least one value of which is on this layer."""

    @abstractmethod
    def train(self) -> None:
        """Learn afresh from everything observed."""

    def refine(self) -> None:  # noqa: B027
        """After `train`, learn from one's own guesses at the raw text."""

    def update(self) -> None:  # noqa: B027
        """Learn the last sentence within milliseconds, if this method can."""

    @abstractmethod
    def suggest(self, batch: Batch, depth: int) -> Ranking: ...

    def preview(self, batch: Batch) -> np.ndarray:
        """The best values [tokens] before any other layer is known."""
        return self.suggest(batch, 1).best

    def warm_start(self) -> bytes:
        """Weights that the next training can start from, if this method has any."""
        return b""

    @abstractmethod
    def state(self) -> State: ...

    @abstractmethod
    def restore(self, state: State) -> None: ...
