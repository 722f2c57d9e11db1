"""What the two torch taggers share."""

import zlib
from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import nn

from tagging.batch import Batch
from tagging.storage import State

# However much gold there is, a training reads about this many tokens at most.
MAX_TOKENS_READ = 400_000


def buckets(batch: Batch, view: Callable[[str], str], count: int) -> torch.Tensor:
    """Hashed from 1 to count - 1, so that a network's shape does not depend on its words."""
    return torch.tensor([1 + zlib.crc32(view(form).encode()) % (count - 1) for form in batch.forms])[
        batch.types
    ]


def groups(batch: Batch, epochs: int, size: int, pulse: Callable[[], None]) -> Iterator[np.ndarray]:
    """Sentence numbers, shuffled anew for each epoch."""
    random = np.random.default_rng(0)
    for _ in range(int(np.clip(MAX_TOKENS_READ // len(batch), 2, epochs))):
        order = random.permutation(len(batch.lengths))
        for start in range(0, len(order), size):
            pulse()
            yield order[start : start + size]


def weights_of(network: nn.Module) -> State:
    return {name: tensor.numpy() for name, tensor in network.state_dict().items()}


def load_weights(network: nn.Module, weights: State) -> None:
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    network.eval()
