"""A BiLSTM over words, each made of a BiLSTM over its characters, itself, its prefix and its suffix."""

from contextlib import suppress

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pack_sequence, unpack_sequence

from tagging.batch import Batch, spread
from tagging.errors import InputError
from tagging.spelling import plain, shape, simplify
from tagging.starters.encoder import CHARACTER_CODES, MAX_CHARACTERS, character_codes
from tagging.storage import State, unpack
from tagging.taggers import networks
from tagging.taggers.chain import UNLABELLED
from tagging.taggers.offline import OfflineTagger

BUCKETS, PART_SIZE, CHARACTER_SIZE, SPELLING_SIZE, HIDDEN = 16_384, 48, 32, 48, 64
EPOCHS, WARM_EPOCHS, STEP_SENTENCES = 35, 12, 8
PART_DROPOUT = 0.35
PARTS = (
    lambda form: f"w{simplify(form)}",
    lambda form: f"p{plain(form)[:3]}",
    lambda form: f"s{plain(form)[-3:]}",
    shape,
)


class _Network(nn.Module):
    def __init__(self, labels: int) -> None:
        super().__init__()
        self.parts = nn.Embedding(BUCKETS, PART_SIZE, padding_idx=0)
        nn.init.zeros_(self.parts.weight)  # So that a word never seen adds nothing.
        self.characters = nn.Embedding(CHARACTER_CODES, CHARACTER_SIZE)
        self.speller = nn.LSTM(CHARACTER_SIZE, SPELLING_SIZE, bidirectional=True, batch_first=True)
        self.reader = nn.LSTM(PART_SIZE + 2 * SPELLING_SIZE, HIDDEN, bidirectional=True)
        self.dropout = nn.Dropout(0.4)
        self.output = nn.Linear(2 * HIDDEN, labels)

    def forward(self, parts: Tensor, codes: Tensor, types: Tensor, lengths: list[int]) -> Tensor:
        """parts [tokens, 4]; codes [types, characters]; types [tokens]. Returns [tokens, labels]."""
        used, index = types.unique(return_inverse=True)
        letters = pack_padded_sequence(self.characters(codes[used]), (codes[used] > 0).sum(1), True, False)
        spelled = self.speller(letters)[1][0].transpose(0, 1).flatten(1)
        kept = parts * (torch.rand(parts.shape) > PART_DROPOUT * self.training)
        words = self.dropout(torch.cat([self.parts(kept).sum(1), spelled[index]], 1))
        states = unpack_sequence(self.reader(pack_sequence(list(words.split(lengths)), False))[0])
        scores: Tensor = self.output(self.dropout(torch.cat(states)))
        return scores


def _inputs(batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
    codes = [(character_codes(form) + [0] * MAX_CHARACTERS)[:MAX_CHARACTERS] for form in batch.forms]
    parts = torch.stack([networks.buckets(batch, view, BUCKETS) for view in PARTS], 1)
    return parts, torch.tensor(codes), torch.from_numpy(batch.types)


class Lstm(OfflineTagger):
    def _start_warm(self) -> bool:
        """Takes over the last training's weights, with the output rows of the tags that it knew."""
        with suppress(InputError):
            last, weights = unpack(self.setup.warm_start, "warm start"), networks.weights_of(self.network)
            shared = [tag for tag in self.labels if tag in last["labels"]]
            ours, theirs = ([labels.index(tag) for tag in shared] for labels in (self.labels, last["labels"]))
            for name, array in last["weights"].items():
                if name.startswith("output"):
                    weights[name][ours] = array[theirs]
                else:
                    weights[name][:] = array
            return True
        return False

    def _fit(self, gold: Batch) -> None:
        torch.manual_seed(0)
        self.network = network = _Network(len(self.labels))
        epochs = WARM_EPOCHS if self._start_warm() else EPOCHS
        optimizer = torch.optim.Adam(network.parameters(), 0.008, fused=True)
        (parts, codes, types), labels = _inputs(gold), torch.from_numpy(self.label_ids(gold))
        for group in networks.groups(gold, epochs, STEP_SENTENCES, self.setup.pulse):
            rows = spread(gold.offsets[group], gold.lengths[group])
            scores = network(parts[rows], codes, types[rows], gold.lengths[group].tolist())
            optimizer.zero_grad()
            torch.autograd.backward(
                nn.functional.cross_entropy(scores, labels[rows], ignore_index=UNLABELLED)
            )
            optimizer.step()
        network.eval()

    @torch.no_grad()
    def decode(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        (parts, codes, types), found = _inputs(batch), []
        for first in range(0, len(batch.lengths), 256):
            lengths = batch.lengths[first : first + 256].tolist()
            rows = slice(batch.offsets[first], batch.offsets[first] + sum(lengths))
            found.append(self.network(parts[rows], codes, types[rows], lengths).softmax(1).numpy())
        probabilities = np.concatenate(found)
        return probabilities, probabilities.argmax(1)

    def _weights(self) -> State:
        return networks.weights_of(self.network)

    def _set_weights(self, weights: State) -> None:
        self.network = _Network(len(self.labels))
        networks.load_weights(self.network, weights)
