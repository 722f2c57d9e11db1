"""What a starter is built from."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tagging.document import Sentence, mark_absent_morph
from tagging.errors import InputError, naming
from tagging.formats import read_bytes, read_file
from tagging.formats.decoding import decode

# What a starter calls a tagset that is not built in.
OWN_TAGSET = "own"
GERMAN_RECIPE = Path(__file__).parent / "german" / "recipe.toml"


def head_name(layer: str, language: str, tagset: str) -> str:
    """Tags follow a tagset; the other layers follow the conventions of a language."""
    return f"{layer}:{tagset if layer == 'pos' else language}"


@dataclass
class Corpus:
    texts: list[list[Sentence]]
    language: str
    tagset: str
    credit: str = ""


@dataclass
class Recipe:
    name: str
    corpora: list[Corpus]
    licence: str = ""
    epochs: int = 30
    hidden: int = 128
    # Pairs of a spelling and what a scribe may write instead.
    noise: list[list[str]] = field(default_factory=list)


def read_recipe(path: Path, folder: Path, only: str = "") -> Recipe:
    """A recipe file, whose corpora lie in `folder`. `only` picks those of one subfolder."""
    data = read_bytes(path)
    with naming(str(path)):
        try:
            fields = tomllib.loads(decode(data, ""))
            corpora = [_corpus(folder, **c) for c in fields.pop("corpora") if c["files"].startswith(only)]
            return Recipe(corpora=corpora, **fields)
        except (tomllib.TOMLDecodeError, KeyError, TypeError) as error:
            raise InputError(f"this is not a recipe: {error}") from error


def _corpus(
    folder: Path, files: str, replace: dict[str, dict[str, str]] | None = None, **rest: Any
) -> Corpus:
    texts = [read_file(path).sentences for path in sorted(folder.glob(files))]
    if not texts:
        raise InputError(f"no file in {folder} matches {files}")
    for text in texts:
        for sentence in text:
            columns = sentence.columns
            for layer, changes in (replace or {}).items():
                if layer in columns:
                    columns[layer] = [changes.get(value, value) for value in columns[layer]]
            if "norm" in columns:  # Some corpora write a norm of two words with an underscore.
                columns["norm"] = [norm.replace("_", " ").strip() for norm in columns["norm"]]
        mark_absent_morph(text)
    return Corpus(texts, **rest)
