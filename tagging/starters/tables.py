"""The counts that a starter hands on, gathered by the very code that learns in a project."""

from tagging import methods
from tagging.batch import Batch
from tagging.choosers.chooser import Chooser
from tagging.document import layers_of
from tagging.model import Setup
from tagging.normalize.normalizer import Normalizer
from tagging.starters.recipe import Recipe, head_name
from tagging.storage import State


def count_tables(recipe: Recipe) -> dict[str, State]:
    """For each head but the tags'."""
    models: dict[str, Chooser] = {}
    for corpus in recipe.corpora:
        for text in corpus.texts:
            batch, layers = Batch(text), layers_of(text)
            batch.chosen = {layer: batch.gold(layer) for layer in layers}
            for layer in (layer for layer in layers if layer != "pos"):
                name = head_name(layer, corpus.language, corpus.tagset)
                model = models.get(name) or methods.create(layer, Setup())
                assert isinstance(model, Chooser)
                models[name] = model
                model.memorize(model.words(batch), model.gold(batch))
                # A text in lower case throughout says nothing about the language's capitals.
                if isinstance(model, Normalizer) and (model.gold(batch) != batch.gold("norm")).any():
                    model.observe_capitals(batch)
    return {name: model.legacy() for name, model in models.items()}
