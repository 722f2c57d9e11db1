"""The methods that `--method` and a project's settings choose from."""

from pkgutil import resolve_name

from tagging.model import Model, Setup

DEFAULTS = {
    "pos": "tagging.taggers.online:OnlineTagger",
    "norm": "tagging.normalize.normalizer:Normalizer",
    "morph": "tagging.choosers.morph:Morphology",
    "lemma": "tagging.choosers.lemma:Lemmatizer",
}
# By name, so that torch, gensim and crfsuite are imported only by the method that needs them.
METHODS: dict[str, dict[str, str]] = {"default": {}}


def create(layer: str, setup: Setup) -> Model:
    model: Model = resolve_name((DEFAULTS | METHODS[setup.method])[layer])(setup)
    return model
