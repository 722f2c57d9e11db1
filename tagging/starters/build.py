"""Builds a starter file from a recipe."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tagging.document import LAYERS
from tagging.errors import InputError
from tagging.normalize import judge, judge_training
from tagging.starters.recipe import GERMAN_RECIPE, Recipe, read_recipe
from tagging.starters.tables import count_tables
from tagging.starters.training import Report, train_encoder
from tagging.storage import State, pack
from tagging.taggers import outside
from tagging.translation import gettext

MIN_TOKENS = 100


def build_starter(recipe: Recipe, seconds: float, report: Report) -> bytes:
    sentences = [s for corpus in recipe.corpora for text in corpus.texts for s in text]
    labelled = sum(any(values) for s in sentences for values in zip(*map(s.gold, LAYERS), strict=True))
    if labelled < MIN_TOKENS:
        raise InputError(
            gettext(
                "a starter needs at least {min_tokens} annotated tokens, and there are {labelled}"
            ).format(min_tokens=MIN_TOKENS, labelled=labelled)
        )
    encoder = train_encoder(recipe, seconds, report)
    parts: dict[str, State] = count_tables(recipe) | {"encoder": encoder.state()}
    card = {
        "name": recipe.name,
        "licence": recipe.licence,
        "tagsets": {corpus.language: corpus.tagset for corpus in recipe.corpora},
        "credits": [corpus.credit for corpus in recipe.corpora if corpus.credit],
        "tokens": sum(len(s) for corpus in recipe.corpora for text in corpus.texts for s in text),
    }
    packed = {name: np.frombuffer(pack(part, "starter"), np.uint8) for name, part in parts.items()}
    return pack({"card": card, "heads": encoder.layout.heads, "parts": packed}, "starter")


def rebuilt_judge(recipe: Recipe) -> Iterator[tuple[Path, bytes]]:
    yield judge.WEIGHTS, judge_training.train_judge(judge_training.play(recipe))


def rebuilt_outside(folder: Path) -> Iterator[tuple[Path, bytes]]:
    for name, (subfolder, _) in outside.SOURCES.items():
        texts = read_recipe(GERMAN_RECIPE, folder, subfolder).corpora[0].texts
        yield outside.path_of(name), outside.build([sentence for text in texts for sentence in text])
