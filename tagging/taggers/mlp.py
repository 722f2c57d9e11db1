"""A window network on word embeddings, trained on whole sentences and decoded with Viterbi."""

import numpy as np
import torch
from torch import Tensor, nn

from tagging.batch import Batch, spread
from tagging.model import Setup
from tagging.spelling import plain, shape
from tagging.storage import State
from tagging.taggers import chain, networks
from tagging.taggers.contexts import WordVectors
from tagging.taggers.crf import WINDOW
from tagging.taggers.embeddings import SIZE, embed, look_up
from tagging.taggers.offline import OfflineTagger

HIDDEN, BUCKETS, TRAIT_SIZE = 128, 4096, 24
EPOCHS, STEP_SENTENCES = 25, 16
TRAITS = (shape, lambda form: f"2{plain(form)[-2:]}", lambda form: f"3{plain(form)[-3:]}")


class _Network(nn.Module):
    def __init__(self, labels: int) -> None:
        super().__init__()
        self.traits = nn.Embedding(BUCKETS, TRAIT_SIZE)
        nn.init.normal_(self.traits.weight, std=0.02)
        inputs = len(WINDOW) * (SIZE + TRAIT_SIZE)
        self.layers = nn.Sequential(
            nn.Dropout(0.3), nn.Linear(inputs, HIDDEN), nn.Hardtanh(), nn.Linear(HIDDEN, labels)
        )
        self.transitions = nn.Parameter(torch.zeros(labels, labels))

    def forward(self, vectors: Tensor, traits: Tensor, windows: Tensor) -> Tensor:
        """`windows` [tokens, 5] names rows of the other two, whose last row is padding."""
        scores: Tensor = self.layers(
            torch.cat([vectors[windows], self.traits(traits[windows]).sum(2)], 2).flatten(1)
        )
        return scores


class Mlp(OfflineTagger):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.vectors = WordVectors()

    def _inputs(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        vectors = torch.from_numpy(np.pad(look_up(self.vectors, batch), ((0, 1), (0, 0))))
        traits = torch.stack([networks.buckets(batch, view, BUCKETS) for view in TRAITS], 1)
        windows = np.column_stack([batch.shifted(np.arange(len(batch)), offset, -1) for offset in WINDOW])
        return vectors, nn.functional.pad(traits, (0, 0, 0, 1)), torch.from_numpy(windows)

    def _fit(self, gold: Batch) -> None:
        if not self.vectors.rows:
            self.vectors = embed(self.raw or gold.sentences, self.setup.pulse)
        torch.manual_seed(0)
        self.network = network = _Network(len(self.labels))
        optimizer = torch.optim.Adam(network.parameters(), 0.005, fused=True)
        (vectors, traits, windows), labels = self._inputs(gold), self.label_ids(gold)
        for group in networks.groups(gold, EPOCHS, STEP_SENTENCES, self.setup.pulse):
            rows, offsets = (
                spread(gold.offsets[group], gold.lengths[group]),
                np.cumsum([0, *gold.lengths[group]]),
            )
            scores = network(vectors, traits, windows[rows])
            slopes = chain.gradients(
                scores.detach().numpy().copy(), offsets, network.transitions.detach().numpy(), labels[rows]
            )
            optimizer.zero_grad()
            torch.autograd.backward(
                [scores, network.transitions], [torch.from_numpy(slope) for slope in slopes]
            )
            optimizer.step()
        network.eval()

    @torch.no_grad()
    def decode(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        vectors, traits, windows = self._inputs(batch)
        scores = torch.cat([self.network(vectors, traits, part) for part in windows.split(10_000)]).numpy()
        transitions = self.network.transitions.detach().numpy()
        path = chain.viterbi(scores, batch.offsets, transitions)
        return chain.marginals(scores, batch.offsets, transitions), path

    def _weights(self) -> State:
        return {"vectors": self.vectors.state(), "network": networks.weights_of(self.network)}

    def _set_weights(self, weights: State) -> None:
        self.vectors, self.network = WordVectors(**weights["vectors"]), _Network(len(self.labels))
        networks.load_weights(self.network, weights["network"])
