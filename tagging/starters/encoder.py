"""The network that reads words in context: characters and word parts under a BiLSTM."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

import numpy as np
import torch
from torch import Tensor, nn

from tagging.spelling import plain, shape, simplify, skeleton
from tagging.starters.starter import VECTORS
from tagging.storage import State

MAX_CHARACTERS = 14
MAX_PARTS = 28
CHARACTER_CODES = 512
CHARACTER_SIZE = 32
FILTERS = 128
FILTER_WIDTH = 4
PART_SIZE = 96
# Heads with more labels than this read a narrower projection, which makes them affordable.
WIDE_HEAD = 200
PROJECTION_SIZE = 128
BATCH_TOKENS, HEAD_TOKENS = 1024, 64

# oneDNN would keep a plan for each of 1,024 shapes of input, which comes to a gigabyte.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")


def word_parts(form: str) -> list[str]:
    word, bones = plain(form), skeleton(form)
    edged = f"<{bones}>"
    parts = [f"c{shape(form)}", f"w{simplify(form)}", f"k{bones}"]
    parts += [f"s{word[-n:]}" for n in range(1, 5) if len(word) >= n]
    parts += [f"p{word[:n]}" for n in range(2, 4) if len(word) > n]
    parts += [f"g{edged[i : i + 4]}" for i in range(len(edged) - 3)]
    return parts[:MAX_PARTS]


def character_codes(form: str) -> list[int]:
    letters = unicodedata.normalize("NFD", simplify(form))
    room = MAX_CHARACTERS - 2
    if len(letters) > room:
        letters = letters[: room // 2] + letters[-room // 2 :]
    return [1, *(3 + ord(c) % (CHARACTER_CODES - 3) for c in letters), 2]


@dataclass
class Layout:
    parts: list[str]
    heads: dict[str, list[str]]  # Label 0 of each head is "", for every value not listed.
    hidden: int
    depth: int = 2


class Encoder(nn.Module):
    def __init__(self, layout: Layout, dropout: float = 0.0) -> None:
        super().__init__()
        self.layout = layout
        self.part_ids = {part: i for i, part in enumerate(layout.parts, 1)}
        self.parts = nn.EmbeddingBag(len(layout.parts) + 1, PART_SIZE, mode="sum", sparse=True)
        self.characters = nn.Embedding(CHARACTER_CODES, CHARACTER_SIZE, padding_idx=0)
        self.filters = nn.Linear(CHARACTER_SIZE * FILTER_WIDTH, FILTERS)
        self.norm = nn.LayerNorm(PART_SIZE + FILTERS)
        sizes = [PART_SIZE + FILTERS] + [2 * layout.hidden] * (layout.depth - 1)
        self.lstms = nn.ModuleList(
            nn.LSTM(size, layout.hidden, bidirectional=True, batch_first=True) for size in sizes
        )
        self.dropout = dropout
        self.projection = nn.Linear(2 * layout.hidden + PART_SIZE + FILTERS, PROJECTION_SIZE)
        self.heads = nn.ModuleList(
            nn.Linear(PROJECTION_SIZE if len(labels) > WIDE_HEAD else 2 * layout.hidden, len(labels))
            for labels in layout.heads.values()
        )
        nn.init.normal_(self.parts.weight, std=0.05)

    def spell(self, forms: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Part ids [forms, MAX_PARTS] and character codes [forms, MAX_CHARACTERS], 0-padded."""
        parts = np.zeros((len(forms), MAX_PARTS), np.int32)
        codes = np.zeros((len(forms), MAX_CHARACTERS), np.int32)
        for row, form in enumerate(forms):
            ids = [self.part_ids.get(part, 0) for part in word_parts(form)]
            parts[row, : len(ids)] = ids
            letters = character_codes(form)
            codes[row, : len(letters)] = letters
        return parts, codes

    def embed(self, parts: np.ndarray, codes: np.ndarray) -> Tensor:
        """One vector for each row of what `spell` returned."""
        known = parts > 0
        offsets = np.concatenate([[0], known.sum(1).cumsum()[:-1]]).astype(np.int32)
        bag = self.parts(torch.from_numpy(parts[known]), torch.from_numpy(offsets))
        windows = torch.from_numpy(codes).unfold(1, FILTER_WIDTH, 1)
        filtered = self.filters(self.characters(windows).flatten(2)).max(1).values
        vectors: Tensor = self.norm(torch.cat([bag, filtered.float()], 1))
        return vectors

    def forward(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """[sentences, length, size] to states [tokens, 2 × hidden] and their projection."""
        states = words
        for depth, lstm in enumerate(self.lstms):
            output = lstm(self._drop(states))[0]
            states = states + output if depth else output
        states = self._drop(states).flatten(0, 1)
        return states, self.projection(torch.cat([states, words.flatten(0, 1).to(states)], 1))

    def _drop(self, values: Tensor) -> Tensor:
        # One mask for a whole sentence: drawing one for each token takes a tenth of the run.
        if not self.training:
            return values
        mask = values.new_ones(len(values), 1, values.shape[2])
        return values * nn.functional.dropout(mask, self.dropout)

    def logits(self, head: int, states: Tensor, projected: Tensor, rows: Tensor) -> Tensor:
        layer = self.heads[head]
        inputs = projected if len(list(self.layout.heads.values())[head]) > WIDE_HEAD else states
        scores: Tensor = layer(inputs.index_select(0, rows))
        return scores

    @torch.inference_mode()
    def read(self, sentences: Sequence[Sequence[str]]) -> tuple[Tensor, Tensor]:
        """States and projections for all tokens, in text order."""
        rows: dict[str, int] = {}
        tokens = np.array([rows.setdefault(f, len(rows)) for s in sentences for f in s])
        words = self.embed(*self.spell(list(rows)))
        states = torch.empty(len(tokens), 2 * self.layout.hidden)
        projected = torch.empty(len(tokens), PROJECTION_SIZE)
        lengths = np.array([len(s) for s in sentences])
        for positions in equal_lengths(lengths.cumsum() - lengths, lengths, BATCH_TOKENS):
            flat = torch.from_numpy(positions.ravel())
            states[flat], projected[flat] = self(words[torch.from_numpy(tokens[positions])])
        return states, projected

    @torch.inference_mode()
    def predict(self, sentences: Sequence[Sequence[str]], heads: Sequence[str]) -> dict[str, np.ndarray]:
        """Log probabilities [tokens, labels] for each of these heads, and the VECTORS."""
        states, projected = self.read(sentences)
        names, sizes = list(self.layout.heads), [len(self.layout.heads[head]) for head in heads]
        # One block, filled in small steps. Many large temporary ones would fragment the memory.
        blocks = np.split(np.empty((len(states), sum(sizes)), np.float32), np.cumsum(sizes)[:-1], 1)
        for start in range(0, len(states), HEAD_TOKENS):
            rows = torch.arange(start, min(start + HEAD_TOKENS, len(states)))
            for head, block in zip(heads, blocks, strict=True):
                logits = self.logits(names.index(head), states, projected, rows)
                block[start : start + HEAD_TOKENS] = logits.log_softmax(1).numpy()
        both_ways = nn.functional.normalize(states.unflatten(1, (2, -1)).sum(1))
        return dict(zip(heads, blocks, strict=True)) | {VECTORS: both_ways.numpy()}

    def state(self) -> State:
        """Matrices are stored as bytes with a scale for each row: a quarter of the size."""
        weights = {}
        for name, tensor in self.state_dict().items():
            array = tensor.numpy()
            if array.ndim == 2:
                scale = np.abs(array).max(1, keepdims=True) / 127 + 1e-12
                weights[name] = [np.round(array / scale).astype(np.int8), scale]
            else:
                weights[name] = [array, np.ones(1, np.float32)]
        return {"layout": asdict(self.layout), "weights": weights}

    @classmethod
    def restore(cls, state: State) -> "Encoder":
        encoder = cls(Layout(**state["layout"]))
        weights = state["weights"].items()
        encoder.load_state_dict({k: torch.from_numpy(v * scale) for k, (v, scale) in weights})
        return encoder.eval()


def equal_lengths(starts: np.ndarray, lengths: np.ndarray, tokens: int) -> Iterator[np.ndarray]:
    """Token positions [spans, length] in batches that need no padding."""
    groups = defaultdict(list)
    for start, length in zip(starts.tolist(), lengths.tolist(), strict=True):
        if length:
            groups[length].append(start)
    for length, group in groups.items():
        for batch in np.array_split(group, min(len(group), -(-len(group) * length // tokens))):
            yield batch[:, None] + np.arange(length)
