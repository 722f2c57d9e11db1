"""The models, called from Python, against python-crfsuite with the same features."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from annotator.benchmarks.bench import Bench, seconds
from tagging import queues
from tagging.batch import Batch, distinct, opening
from tagging.options import make_setup
from tagging.pipeline import Pipeline
from tagging.spelling import skeleton
from tagging.taggers import features
from tagging.taggers.crf import Crf, Features
from tagging.warming import compile_everything

GOLD_TOKENS, PEER_TOKENS = 10_000, 100_000


class Peer(Crf):
    PARAMETERS = {"c2": 0.3, "max_iterations": 50}

    def features(self, batch: Batch) -> Iterator[Features]:
        own, as_neighbour = cache(features.own), cache(features.as_neighbour)
        for sentence in batch.sentences:
            padded = ["", "", *sentence.forms, "", ""]
            yield [
                [
                    *filter(None, own(form)),
                    *(n for d, span in features.OFFSETS.items() for n in as_neighbour(padded[i + d])[span]),
                ]
                for i, form in enumerate(sentence.forms, 2)
            ]


def run(bench: Bench) -> None:
    compile_everything()
    gold, bare = bench.annotated(GOLD_TOKENS, ("pos",)), [sentence.bare() for sentence in bench.text]
    setup = make_setup(gold, starter="none")
    pipeline, peer, sample = Pipeline(setup), Peer(setup), opening(bare, PEER_TOKENS)
    bench.report("Python", "retrain tags on 10,000 tokens", seconds(lambda: pipeline.fit(gold, bare)), "s")
    peer_training = seconds(lambda: peer.fit(gold))
    peer_rate = sum(map(len, sample)) / seconds(lambda: peer.decode(Batch(sample)))
    # A loaded copy has no features cached, and leaves the other as the worker has it after retraining.
    cold = Pipeline.load(pipeline.save(), setup)
    rate = bench.size / seconds(lambda: cold.suggest(bare))
    bench.report("Python", "tag with all marginals", rate, "tokens/s")
    bench.report("Python", "tag with all marginals", rate / peer_rate, "× crfsuite")
    # The worker has these from its survey.
    whole = Batch(bare)
    words = distinct(whole.each(skeleton))[1]

    def rank() -> np.ndarray:
        return queues.teach_priority(words, 1 - pipeline.suggest(bare)["pos"].confidence, whole.lengths)

    bench.report("Python", "re-rank the corpus", bench.size / seconds(rank) / peer_rate, "× crfsuite")
    lessons = iter(gold[::-1] * 50)
    step = seconds(lambda: pipeline.learn(next(lessons)), 50)
    bench.report("Python", "learn one sentence", 1000 * step, "ms")
    bench.report("Python", "learn one sentence", peer_training / step, "× crfsuite retrain")
    normalizer = Pipeline(make_setup(language="gmh", layers=["norm"]))
    bench.report(
        "Python",
        "normalize, starter on",
        bench.size / seconds(lambda: normalizer.fit([], bare).suggest(bare)),
        "tokens/s",
    )
