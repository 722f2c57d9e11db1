"""Methods side by side under Monte Carlo cross-validation."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from evaluation.metrics import hits, known_words, share
from evaluation.significance import accuracy_interval, mcnemar
from tagging.document import Sentence
from tagging.model import Setup
from tagging.pipeline import Pipeline

TEST_SHARE = 0.2
# These split their gold into a training and a development set.
WITH_DEVELOPMENT = ("crf-self", "mlp-self", "stacked")

# Gold and test sentences.
Split = tuple[list[Sentence], list[Sentence]]


def monte_carlo(sentences: Sequence[Sentence], count: int) -> list[Split]:
    shuffles = [random.Random(seed).sample(sentences, len(sentences)) for seed in range(count)]
    size = max(1, round(TEST_SHARE * len(sentences)))
    return [(shuffle[size:], shuffle[:size]) for shuffle in shuffles]


@dataclass
class Comparison:
    splits: Sequence[Split]
    # By method, the hits on each split.
    hits: dict[str, list[np.ndarray]] = field(default_factory=dict)

    def summary(self) -> dict[str, Any]:
        known = np.concatenate([known_words(gold, test, "pos") for gold, test in self.splits])
        sizes = np.array([n for s in self.splits[0][1] if (n := sum(map(bool, s.gold("pos"))))])
        rows = []
        for method, runs in self.hits.items():
            scores, pooled = [run.mean() for run in runs], np.concatenate(runs)
            by_sentence = np.add.reduceat(runs[0].astype(int), sizes.cumsum() - sizes)
            low, high = np.array(accuracy_interval(by_sentence, sizes)) - scores[0] + np.mean(scores)
            rows.append({
                "method": method,
                "mean": float(np.mean(scores)),
                "deviation": float(np.std(scores, ddof=len(scores) > 1)),
                "interval": [max(0.0, float(low)), min(1.0, float(high))],
                "known": share(pooled[known]),
                "unknown": share(pooled[~known]),
                # The splits overlap, so pooling them would count a token several times.
                "p": [float(np.median(list(map(mcnemar, runs, others)))) for others in self.hits.values()],
            })  # fmt: skip
        return {"methods": rows}


def compare(
    setup: Setup,
    methods: Sequence[str],
    splits: Sequence[Split],
    raw: Sequence[Sentence],
    progress: Callable[[float], None],
    training_sentences: int | None = None,
) -> Comparison:
    """With `training_sentences`, a method gets that many, and as many again if it needs a development set."""
    comparison = Comparison(splits)
    for method in methods:
        size = training_sentences and training_sentences * (2 if method in WITH_DEVELOPMENT else 1)
        for gold, test in splits:
            pipeline = Pipeline(replace(setup, method=method)).fit(gold[:size], raw)
            comparison.hits.setdefault(method, []).append(hits(pipeline, test, "pos"))
            progress(sum(map(len, comparison.hits.values())) / (len(methods) * len(splits)))
    return comparison
