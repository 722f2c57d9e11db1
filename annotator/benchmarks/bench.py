"""What every group gets: real text of a given size, and a way to report."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle
from pathlib import Path

from tagging import formats
from tagging.batch import opening
from tagging.document import LAYERS, Document, Sentence
from tagging.errors import InputError

MANAGE = [sys.executable, "-m", "annotator"]


@dataclass
class Bench:
    data: Path
    size: int
    folder: Path
    peer: Path | None

    @cached_property
    def text(self) -> list[Sentence]:
        """`size` tokens. A corpus that is too small is read again from its start."""
        files = sorted(self.data.rglob("*.tsv")) if self.data.is_dir() else [self.data]
        if not files:
            raise InputError(f"{self.data}: there is no TSV file here")
        return opening((s for file in cycle(files) for s in formats.read_file(file).sentences), self.size)

    def annotated(self, tokens: int, layers: tuple[str, ...] = LAYERS) -> list[Sentence]:
        return [
            Sentence(s.forms, {layer: s.gold(layer) for layer in layers}) for s in opening(self.text, tokens)
        ]

    def partly_annotated(self, tokens: int, layers: tuple[str, ...] = LAYERS) -> list[Sentence]:
        gold = self.annotated(tokens, layers)
        return gold + [sentence.bare() for sentence in self.text[len(gold) :]]

    def file(self, name: str, sentences: list[Sentence]) -> Path:
        (path := self.folder / name).write_bytes(formats.write(Document(sentences), "tsv"))
        return path

    def report(
        self, interface: str, work: str, value: float, unit: str, megabytes: float | None = None
    ) -> None:
        row = {
            "interface": interface,
            "work": work,
            "tokens": self.size,
            "value": value,
            "unit": unit,
            "peak_mb": megabytes,
        }
        print(json.dumps(row), flush=True)


def seconds(
    work: Callable[[], object], repeats: int = 1, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return statistics.median(times)
