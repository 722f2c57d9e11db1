"""The contract that every method keeps."""

import numpy as np
import pytest

from evaluation.metrics import hits
from tagging.document import Sentence
from tagging.methods import METHODS
from tagging.model import Setup
from tagging.pipeline import Pipeline
from tests import texts

GOLD, TEST = texts.sentences(30), texts.sentences(10, seed=1)
BARE = [sentence.bare() for sentence in TEST]
# These do not learn their tags from the gold.
LEAST = {"clusters": 0.4, "transfer-nhg": 0.7, "transfer-mhg": 0.2, "normalize-then-tag": 0.7}


@pytest.fixture(params=METHODS)
def setup(request):
    return Setup(tuple(METHODS[request.param]) or texts.LAYERS, tagset="stts", method=request.param)


def test_learns_a_tiny_set_and_survives_save_and_load(setup):
    pipeline = Pipeline(setup).fit(GOLD, BARE)
    loaded = Pipeline.load(pipeline.save(), setup)
    for each in pipeline, loaded:
        each.learn(TEST[0])
    for layer, ranking in pipeline.suggest(BARE, 3).items():
        assert hits(pipeline, TEST, layer).mean() >= LEAST.get(setup.method, 0.9)
        assert (ranking.probabilities >= 0).all()
        assert (ranking.probabilities.sum(1) <= 1.001).all()
        assert (np.diff(ranking.probabilities) <= 1e-6).all()
        again = loaded.suggest(BARE, 3)[layer]
        assert (again.best == ranking.best).all()
        assert np.allclose(again.confidence, ranking.confidence, atol=1e-3)


@pytest.mark.parametrize(
    "gold", [[], [Sentence(["a", "b"], {"pos": ["", "NN"], "norm": ["x", ""]})]], ids=["none", "partial"]
)
def test_copes_with_hardly_any_gold_new_labels_and_empty_input(setup, gold):
    pipeline = Pipeline.load(Pipeline(setup).fit(gold, BARE).save(), setup)
    pipeline.learn(Sentence(["c"], {layer: ["NEW"] for layer in texts.LAYERS}))
    odd = [Sentence([]), Sentence(["\uf1a7", "λόγος", "x" * 300, "\u0304", "_", "a b"])]
    for layer in setup.layers:
        assert len(pipeline.suggest([])[layer].best) == 0
        assert len(pipeline.suggest(odd)[layer].best) == 6
