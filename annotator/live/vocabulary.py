"""Numbers strings, so that a corpus can be held in arrays."""

import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from annotator.models.history import author_of, how_of
from tagging.batch import strings
from tagging.spelling import is_word, plain, skeleton

VIEWS: dict[str, Callable[[str], Any]] = {
    "text": str,
    "plain": plain,
    "skeleton": skeleton,
    "is_word": is_word,
    "how": how_of,
    "author": author_of,
}


class Vocabulary:
    """It only grows, and 0 is the empty string."""

    def __init__(self, words: Sequence[str] = ("",), views: dict[str, list[Any]] | None = None) -> None:
        self.words = list(words)
        self.ids = dict(zip(self.words, range(len(self.words)), strict=True))
        self.views = {name: strings(values) for name, values in (views or {}).items()}
        self._lock = threading.Lock()

    def number(self, values: Sequence[str]) -> np.ndarray:
        with self._lock:
            for value in dict.fromkeys(values):
                if value not in self.ids:
                    self.ids[value] = len(self.words)
                    self.words.append(value)
        return np.fromiter(map(self.ids.__getitem__, values), np.int32, len(values))

    def view(self, name: str) -> np.ndarray:
        """A function of every string, by its number."""
        with self._lock:
            done = self.views.get(name, strings([]))
            if len(done) < len(self.words):
                done = np.concatenate([done, strings([VIEWS[name](w) for w in self.words[len(done) :]])])
                self.views[name] = done
            return done

    def text(self, numbers: np.ndarray) -> list[str]:
        return list(map(self.words.__getitem__, numbers.tolist()))
