import itertools

import numpy as np
import pytest

from tagging import queues
from tagging.batch import Batch, Ranking, strings
from tagging.calibration import Calibration
from tagging.choosers.concord import Concord
from tagging.document import Sentence
from tagging.options import make_setup
from tagging.pipeline import Pipeline
from tagging.starters.starter import GERMAN
from tagging.taggers import chain
from tagging.taggers.precedents import Precedents
from tests import texts


def best(pipeline, text, layer):
    return pipeline.suggest([Sentence(text.split())])[layer].best.tolist()


def lesson(text, **layers):
    return Sentence(text.split(), {layer: values.split("|") for layer, values in layers.items()})


def test_crf_arithmetic_matches_all_paths_enumerated():
    random = np.random.default_rng(0)
    scores, moves = (
        random.normal(size=(4, 3)).astype(np.float32),
        random.normal(size=(3, 3)).astype(np.float32),
    )
    paths = np.array(list(itertools.product(range(3), repeat=4)))
    weights = np.exp(scores[range(4), paths].sum(1) + moves[paths[:, :-1], paths[:, 1:]].sum(1))

    def expected(weights):
        return np.einsum("p,ptl->tl", weights / weights.sum(), np.eye(3)[paths])

    offsets, fits = np.array([0, 4]), (paths[:, 0] == 2) & (paths[:, 3] == 1)
    assert np.allclose(chain.marginals(scores.copy(), offsets, moves), expected(weights), atol=1e-4)
    assert (chain.viterbi(scores, offsets, moves) == paths[weights.argmax()]).all()
    slope = chain.gradients(scores.copy(), offsets, moves, np.array([2, -1, -1, 1]))[0]
    assert np.allclose(slope, expected(weights) - expected(weights * fits), atol=1e-4)


@pytest.mark.parametrize(
    ("tagset", "tags"),
    [("stts", "ART NN VVFIN"), ("hits", "DDART NA VVFIN"), ("shits", "DD NA VV"), ("upos", "DET NOUN VERB")],
)
@pytest.mark.parametrize("language", ["de", "gmh"])
def test_german_starter_tags_in_every_built_in_tagset(language, tagset, tags):
    pipeline = Pipeline(make_setup(language=language, tagset=tagset, layers=["pos"]))
    assert best(pipeline, "do ſprach der ritter : der hunt lief", "pos")[-3:] == tags.split()


@pytest.mark.parametrize(
    ("language", "norm", "lemma"), [("de", "und", "sprechen"), ("gmh", "unde", "sprëchen")]
)
def test_german_starter_knows_every_layer_in_both_conventions(language, norm, lemma):
    found = Pipeline(make_setup(language=language)).suggest([Sentence(["er", "kam", "vnde", "ſprach"])])
    assert (found["norm"].best[2], found["lemma"].best[3]) == (norm, lemma)
    assert "past" in found["morph"].best[3].lower()


def test_starter_stays_within_its_size():
    assert GERMAN.stat().st_size <= 30_000_000


def test_starter_serves_a_tagset_of_ones_own_after_a_sentence():
    gold = [lesson("der hunt lief", pos="d|n|v")]
    assert best(
        Pipeline(make_setup(gold, language="gmh", layers=["pos"])).fit(gold), "die vrouwe ſprach", "pos"
    ) == ["d", "n", "v"]


@pytest.mark.parametrize("language", ["", "de"])
def test_one_correction_holds_in_the_next_sentence(language):
    pipeline = Pipeline(make_setup(language=language, tagset="stts", layers=texts.LAYERS)).fit(
        texts.sentences(20 * (not language))
    )
    pipeline.learn(lesson("er ſoltu nit gehn", norm="er|sollst du|nit|gehn", pos="PPER|NEW|ADV|VVINF"))
    assert best(pipeline, "das ſoltu nit thun", "norm")[1:3] == ["sollst du", "nit"]
    assert best(pipeline, "das ſoltu nit thun", "pos")[1:3] == ["NEW", "ADV"]


def test_correction_carries_over_to_the_spelling_pattern_even_outside_the_lexicon():
    gold = [lesson("czeit czorn czu", norm="zeit|zorn|zu")]
    assert best(
        Pipeline(make_setup(gold, language="de", starter="none")).fit(gold), "czunge czeitritter", "norm"
    ) == ["zunge", "zeitritter"]


def test_capitals_follow_the_projects_manner():
    gold = [lesson("der hund vnd die frau", norm="der|Hund|und|die|Frau", pos="ART|NN|KON|ART|NN")] * 2
    assert (
        best(Pipeline(make_setup(gold, language="de")).fit(gold), "er ſah den ritter", "norm")[-1] == "Ritter"
    )


def test_lemma_and_morph_generalize_to_unseen_words():
    pipeline = Pipeline(make_setup(gold := texts.sentences(40))).fit(gold)
    assert [best(pipeline, "der hvnd fragt .", layer)[2] for layer in ("lemma", "morph")] == [
        "fragen",
        "3.Sg",
    ]


def test_precedents_vote_on_doubtful_tokens_only_and_never_for_a_retired_tag():
    precedents, vectors = Precedents(needed=1), np.eye(3, dtype=np.float32)
    precedents.add(vectors, np.array([1, 0, -1]))
    before = np.array([[0.55, 0.45], [0.97, 0.03], [0.55, 0.45]], np.float32)
    for allowed, best in ([True, True], [1, 0, 0]), ([True, False], [0, 0, 0]):
        precedents.vote(vectors[[0, 0, 2]], marginals := before.copy(), np.array(allowed))
        assert marginals.argmax(1).tolist() == best
        assert marginals[1].tolist() == before[1].tolist()
        assert np.allclose(marginals.sum(1), 1)


def test_precedents_past_their_capacity_vote_alike_after_loading():
    random, precedents, loaded = np.random.default_rng(0), Precedents(2000), Precedents(2000)
    for _ in range(3):
        precedents.add(random.normal(size=(9000, 8)).astype(np.float32) / 6, random.integers(2, size=9000))
    loaded.add(**precedents.state())
    vectors, votes = random.normal(size=(20, 8)).astype(np.float32) / 6, np.full((2, 20, 2), 0.5, np.float32)
    for model, marginals in zip((precedents, loaded), votes, strict=True):
        model.vote(vectors, marginals, np.ones(2, bool))
    assert np.allclose(*votes)
    assert not np.allclose(votes, 0.5)


def test_doubtful_case_follows_that_of_the_article():
    def batch(*morphs):
        made = Batch([Sentence(["a", "b"]) for _ in morphs[::2]])
        made.chosen = {"pos": strings(["ART", "NN"] * (len(morphs) // 2))}
        return made

    concord, gold = Concord(), ["Case=Nom", "Case=Nom|Number=Sing", "Case=Acc", "Case=Acc|Number=Sing"] * 10
    concord.observe(batch(*gold), strings(gold))
    values = np.array([["Case=Acc", ""], ["Case=Nom|Number=Plur", "Case=Acc|Number=Plur"]], object)
    ranking = Ranking(values, np.array([[1, 0], [0.6, 0.4]], np.float32))
    concord.rerank(batch("", ""), ranking)
    assert ranking.best.tolist() == ["Case=Acc", "Case=Acc|Number=Plur"]
    assert ranking.probabilities.sum(1) == pytest.approx([1, 1])


def test_overconfidence_is_calibrated_away_and_sweep_holds_its_target():
    random = np.random.default_rng(0)
    odds = random.uniform(-2, 14, 8000)
    right = random.random(8000) < 1 / (1 + np.exp(-odds / 2))
    signals = np.column_stack([odds, np.zeros((8000, 2)), np.ones(8000), np.zeros((8000, 2))])
    calibration = Calibration(np.array([1.0, 1, 0, 0, 0, 0]))
    calibration.record(signals[:4000], right[:4000])
    confidence = 1 / (1 + np.exp(-signals[4000:] @ calibration.weights))
    assert abs(confidence.mean() - right[4000:].mean()) < 0.015
    swept = confidence >= calibration.bar(0.98)
    assert (right[4000:][swept].mean() >= 0.98, swept.mean() > 0.4) == (True, True)


def test_teach_avoids_near_duplicates():
    priority = queues.teach_priority(
        np.array([0, 1, 0, 1, 2, 3]), np.array([0.9, 0.9, 0.9, 0.9, 0.6, 0.6]), np.array([2, 2, 2])
    )
    assert priority[2] > priority[:2].min()
