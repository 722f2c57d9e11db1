"""Schulz and Kuhn's CRF: six features over a window of five tokens, in python-crfsuite."""

import tempfile
import zlib
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import ClassVar

import numpy as np
import pycrfsuite

from tagging.batch import Batch
from tagging.errors import InputError
from tagging.spelling import is_word
from tagging.storage import State
from tagging.taggers.chain import UNLABELLED
from tagging.taggers.offline import OfflineTagger

WINDOW = range(-2, 3)
# The features of each token of a sentence.
Features = list[list[str]]


def windowed(tokens: Sequence[Sequence[str]]) -> Features:
    return [
        [
            "bias",
            *(
                f"{d}{name}"
                for d in WINDOW
                for name in (tokens[i + d] if 0 <= i + d < len(tokens) else ["edge"])
            ),
        ]
        for i in range(len(tokens))
    ]


def _six(form: str) -> list[str]:
    word = form.lower()
    return [
        f"w{is_word(form)}",
        f"n{len(word)}",
        f"p{word[:2]}",
        f"P{word[:3]}",
        f"s{word[-2:]}",
        f"S{word[-3:]}",
    ]


class Crf(OfflineTagger):
    PARAMETERS: ClassVar[State] = {"c1": 0.1, "c2": 0.01, "max_iterations": 60}

    def features(self, batch: Batch) -> Iterator[Features]:
        return (windowed([_six(form) for form in sentence.forms]) for sentence in batch.sentences)

    def _fit(self, gold: Batch) -> None:
        trainer, labels = (
            pycrfsuite.Trainer(params=self.PARAMETERS, verbose=False),
            self.label_ids(gold).tolist(),
        )
        for start, features in zip(gold.offsets, self.features(gold), strict=False):
            pairs = zip(features, labels[start : start + len(features)], strict=True)
            # crfsuite knows no missing labels, so it gets each labelled stretch.
            for labelled, stretch in groupby(pairs, lambda pair: pair[1] != UNLABELLED):
                if labelled:
                    items, ids = zip(*stretch, strict=True)
                    trainer.append(list(items), list(map(str, ids)))
        self.setup.pulse()
        with tempfile.TemporaryDirectory() as folder:
            trainer.train(str(file := Path(folder) / "model"))
            self._open(file.read_bytes())

    def _open(self, data: bytes) -> None:
        if data[:4] != b"lCRF" or int.from_bytes(data[4:8], "little") != len(
            data
        ):  # Or crfsuite would crash.
            raise InputError("a CRF model is damaged")
        self.data, self.tagger = data, pycrfsuite.Tagger()  # crfsuite does not copy the bytes.
        self.tagger.open_inmemory(self.data)

    def decode(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        rows, path, names = [], [], [str(i) for i in range(len(self.labels))]
        for features in self.features(batch):
            path += self.tagger.tag(features)
            rows += [[self.tagger.marginal(name, i) for name in names] for i in range(len(features))]
        return np.array(rows, np.float32), np.array(path, np.int64)

    def _weights(self) -> State:
        return {"model": np.frombuffer(zlib.compress(self.data), np.uint8)}

    def _set_weights(self, weights: State) -> None:
        self._open(zlib.decompress(weights["model"].tobytes()))
