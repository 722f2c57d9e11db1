"""Finds gold values that look wrong."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tagging.batch import Batch
from tagging.document import Sentence
from tagging.model import Setup
from tagging.pipeline import Pipeline
from tagging.spelling import skeleton

FOLDS = 5
DEPTH = 5
MIN_SCORE = 0.6


class Mistake(NamedTuple):
    score: float
    token: int
    layer: str
    value: str
    better: str
    # "model", or "context" if the same word between the same neighbours has another value.
    reason: str


def _disagreements(
    setup: Setup, gold: Sequence[Sentence], progress: Callable[[float], None]
) -> Iterator[Mistake]:
    whole = Batch(gold)
    for fold in range(FOLDS):
        rows = np.flatnonzero(np.repeat(np.arange(len(gold)) % FOLDS == fold, whole.lengths))
        held_out = [sentence.bare() for sentence in gold[fold::FOLDS]]
        pipeline = Pipeline(setup).fit([s for i, s in enumerate(gold) if i % FOLDS != fold], held_out)
        for layer, ranking in pipeline.suggest(held_out, DEPTH).items():
            values = whole.gold(layer)[rows]
            support = (ranking.probabilities * (ranking.values == values[:, None])).sum(1)
            for i in np.flatnonzero((values != "") & (ranking.best != "") & (values != ranking.best)):
                if values[i].lower() != ranking.best[i].lower():
                    yield Mistake(
                        float(ranking.confidence[i] - support[i]),
                        int(rows[i]),
                        layer,
                        values[i],
                        ranking.best[i],
                        "model",
                    )
        progress((fold + 1) / FOLDS)


def _inconsistencies(gold: Sequence[Sentence], layer: str) -> Iterator[Mistake]:
    batch = Batch(gold)
    words, values = batch.each(skeleton), batch.gold(layer)
    groups = defaultdict(list)
    for token, context in enumerate(
        zip(batch.shifted(words, -1, ""), words, batch.shifted(words, 1, ""), strict=True)
    ):
        if values[token]:
            groups[context].append(token)
    for tokens in (tokens for tokens in groups.values() if len(tokens) > 1):
        counts = Counter(values[tokens].tolist())
        usual, most = counts.most_common(1)[0]
        for token in tokens:
            rival = (
                usual
                if values[token] != usual
                else next((v for v, n in counts.items() if v != usual and n == most), usual)
            )
            if rival.lower() != values[token].lower():
                yield Mistake(
                    max(MIN_SCORE, most / (len(tokens) + 0.5)), token, layer, values[token], rival, "context"
                )


def likely_mistakes(
    setup: Setup, gold: Sequence[Sentence], progress: Callable[[float], None] = lambda done: None
) -> list[Mistake]:
    """The likeliest first. Tokens are numbered through all sentences."""
    found = {mistake[1:3]: mistake for mistake in _disagreements(setup, gold, progress)}
    for mistake in (m for layer in setup.layers for m in _inconsistencies(gold, layer)):
        model = found.get(mistake[1:3])
        # Two independent signs: it is right only if both are wrong.
        found[mistake[1:3]] = mistake._replace(
            score=1 - (1 - mistake.score) * (1 - (model.score if model else 0))
        )
    return sorted((mistake for mistake in found.values() if mistake.score >= MIN_SCORE), reverse=True)
