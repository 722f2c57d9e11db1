"""Trains a starter's encoder within a number of epochs and a time budget."""

import time
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from tagging.starters.encoder import Encoder
from tagging.starters.examples import IGNORED, Examples
from tagging.starters.recipe import Recipe

LOSS_WEIGHTS = {"pos": 1.0, "morph": 0.6, "norm": 0.8, "lemma": 0.5}
# The softmax of a wide head costs as much as the LSTM, so it sees only every nth token.
STRIDES = {"pos": 1, "morph": 1, "norm": 2, "lemma": 3}
DROPOUT = 0.2
PART_DROPOUT = 0.15
WARM_UP = 0.01
# Share of the run over which the learning rate falls to nothing.
COOL_DOWN = 0.7
MAX_BATCH_TOKENS, MIN_STEPS_PER_EPOCH = 4096, 40

Report = Callable[[float], None]


def train_encoder(recipe: Recipe, seconds: float, report: Report, seed: int = 0) -> Encoder:
    """`report` gets the share that is done. A run that ends in time repeats exactly."""
    started = time.monotonic()
    torch.manual_seed(seed)
    examples = Examples(recipe, seed)
    encoder = Encoder(examples.layout, DROPOUT)
    parts, codes = encoder.spell(examples.forms)
    optimizers = _optimizers(encoder)
    rates = [(group, group["lr"]) for o in optimizers for group in o.param_groups]
    size = len(examples.words)
    batch_tokens = int(np.clip(size // MIN_STEPS_PER_EPOCH, 64, MAX_BATCH_TOKENS))
    ready, seen, done = time.monotonic(), 0, 0.0
    seconds = max(seconds - (ready - started), seconds / 2)
    while done < 1:
        for step in examples.epoch(batch_tokens):
            for group, rate in rates:
                group["lr"] = rate * min(1, done / WARM_UP + 0.05, (1 - done) / COOL_DOWN)
            for words, labels in step:
                unique, index = np.unique(words, return_inverse=True)
                kept = examples.random.random(parts[unique].shape) > PART_DROPOUT
                with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
                    vectors = encoder.embed(parts[unique] * kept, codes[unique])
                    inputs = torch.nn.functional.embedding(torch.from_numpy(index), vectors)
                    loss = _loss(encoder, inputs, torch.from_numpy(labels)) / batch_tokens
                torch.autograd.backward(loss)
                seen += words.size
            for optimizer in optimizers:
                optimizer.step()
                optimizer.zero_grad()
            done = max(seen / (size * recipe.epochs), (time.monotonic() - ready) / seconds)
            report(min(done, 1.0))
            if done >= 1:
                break
    return encoder.eval()


def _optimizers(encoder: Encoder) -> list[torch.optim.Optimizer]:
    matrices: list[Tensor] = [p for p in encoder.lstms.parameters() if p.ndim == 2]
    matrices += [encoder.filters.weight, encoder.projection.weight]
    taken = {id(p) for p in [*matrices, encoder.parts.weight]}
    rest = [p for p in encoder.parameters() if id(p) not in taken]
    return [
        torch.optim.AdamW(matrices, lr=3e-3, betas=(0.9, 0.98), fused=True),
        torch.optim.AdamW(rest, lr=4e-3, betas=(0.9, 0.98), weight_decay=0.02, fused=True),
        torch.optim.SparseAdam([encoder.parts.weight], lr=8e-3),
    ]


def _loss(encoder: Encoder, words: Tensor, labels: Tensor) -> Tensor:
    states, projected = encoder(words)
    loss = states.sum() * 0
    for head, name in enumerate(encoder.layout.heads):
        layer = name.partition(":")[0]
        rows = torch.nonzero(labels[:, head] != IGNORED)[:, 0]
        rows = rows[torch.rand(len(rows)) * STRIDES[layer] < 1]
        if len(rows):
            logits = encoder.logits(head, states, projected, rows)
            error = torch.nn.functional.cross_entropy(logits, labels[rows, head], reduction="sum")
            loss = loss + LOSS_WEIGHTS[layer] * error
    return loss
