"""Builds a starter file from a recipe."""

import numpy as np

from tagging.document import LAYERS
from tagging.errors import InputError
from tagging.starters.encoder import Encoder
from tagging.starters.recipe import Recipe
from tagging.starters.tables import count_tables
from tagging.starters.training import Report, train_encoder
from tagging.storage import State, pack

MIN_TOKENS = 100


def build_starter(recipe: Recipe, seconds: float, report: Report) -> bytes:
    sentences = [s for corpus in recipe.corpora for text in corpus.texts for s in text]
    labelled = sum(any(values) for s in sentences for values in zip(*map(s.gold, LAYERS), strict=True))
    if labelled < MIN_TOKENS:
        raise InputError(f"a starter needs at least {MIN_TOKENS} annotated tokens, and there are {labelled}")
    return assemble(recipe, train_encoder(recipe, seconds, report))


def assemble(recipe: Recipe, encoder: Encoder) -> bytes:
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
