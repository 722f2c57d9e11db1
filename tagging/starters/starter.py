"""A starter: a frozen encoder, and tables of what its corpora say about each word."""

import threading
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tagging.errors import InputError
from tagging.starters.recipe import head_name
from tagging.storage import State, unpack
from tagging.tagsets import RECOGNIZED
from tagging.translation import gettext

if TYPE_CHECKING:
    from tagging.starters.encoder import Encoder

GERMAN = Path(__file__).parent / "german" / "german.starter"
GERMAN_LANGUAGES = ("de", "gmh")
NONE = "none"
# Beside the heads: each token in its context, as a vector of unit length.
VECTORS = "vectors"


class Starter:
    def __init__(self, data: bytes) -> None:
        state = unpack(data, "starter")
        if not state.keys() >= {"card", "heads", "parts"}:
            raise InputError(gettext("this is not a starter file"))
        self.card: State = state["card"]
        self.heads: dict[str, list[str]] = state["heads"]
        # Packed a second time, so that a project unpacks only the parts that it uses.
        self._parts: dict[str, np.ndarray] = state["parts"]
        self._unpacked: dict[str, State] = {}
        self._lock = threading.Lock()
        self._read_one = lru_cache(64)(lambda forms, heads: self._read([forms], heads))

    @property
    def tag_heads(self) -> dict[str, list[str]]:
        return {head: labels for head, labels in self.heads.items() if head.startswith("pos:")}

    def convention(self, language: str) -> tuple[str, str]:
        """The language and tagset that serve a project. With no language named, the first."""
        tagsets: dict[str, str] = self.card["tagsets"]
        if not language or "" in tagsets:
            language = next(iter(tagsets))
        return language, tagsets.get(language, "")

    def tagset_for(self, language: str, tags: Sequence[str]) -> str:
        """The starter's own tagset, if the project's tags so far are its tags."""
        tagset = self.convention(language)[1]
        own = set(self.heads.get(f"pos:{tagset}", ()))
        return tagset if sum(tag in own for tag in tags) >= RECOGNIZED * len(tags) else ""

    def head(self, layer: str, language: str) -> str | None:
        name = head_name(layer, *self.convention(language))
        return name if name in self.heads else None

    def check(self) -> None:
        """Unpacks everything, so that a damaged file is refused before a project relies on it."""
        try:
            self._read([["a"]], tuple(self.heads))
            for head in self.heads.keys() - self.tag_heads.keys():
                self.part(head)
        except (KeyError, TypeError, ValueError, RuntimeError) as error:
            raise InputError(gettext("this starter is damaged")) from error

    def part(self, name: str) -> State:
        with self._lock:
            if name not in self._unpacked:
                self._unpacked[name] = unpack(self._parts[name].tobytes(), "starter")
            return self._unpacked[name]

    @cached_property
    def encoder(self) -> "Encoder":
        from tagging.starters.encoder import Encoder  # noqa: PLC0415 (torch takes a second)

        return Encoder.restore(unpack(self._parts["encoder"].tobytes(), "starter"))

    def read(self, sentences: Sequence[Sequence[str]], heads: tuple[str, ...]) -> dict[str, np.ndarray]:
        """Log probabilities [tokens, labels] for each head, and the VECTORS."""
        if len(sentences) == 1:  # The editor comes back to a sentence: to refresh it, to learn it.
            return dict(self._read_one(tuple(sentences[0]), heads))
        return self._read(sentences, heads)

    def _read(self, sentences: Sequence[Sequence[str]], heads: tuple[str, ...]) -> dict[str, Any]:
        return self.encoder.predict(sentences, heads)


@lru_cache(4)
def _load(path: Path, modified: float) -> Starter:
    return Starter(path.read_bytes())


def find_starter(name: str, language: str) -> Starter | None:
    """A starter by name or path. With no name, the German one for its languages."""
    if name == NONE or (not name and language not in GERMAN_LANGUAGES):
        return None
    path = GERMAN if name in ("", "german") else Path(name)
    if not path.is_file():
        raise InputError(f"{name}: there is no such starter. Give a file, 'german' or 'none'")
    try:
        return _load(path, path.stat().st_mtime)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
