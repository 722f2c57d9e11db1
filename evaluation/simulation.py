"""Replays a gold text through the real pipeline and queues, with an annotator who makes no mistakes."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from evaluation.metrics import hits
from tagging import queues
from tagging.batch import Batch, Ranking, distinct
from tagging.calibration import DOUBTFUL
from tagging.document import Sentence
from tagging.errors import InputError
from tagging.model import Setup
from tagging.pipeline import Pipeline
from tagging.sentences import workable
from tagging.spelling import skeleton

POINT_TOKENS = 250
LONGEST = 120
CANDIDATES = 9


class Point(NamedTuple):
    tokens: int
    corrections: int
    keystrokes: int
    # After a retraining, and just before it, with only the quick updates since the last one.
    accuracy: float
    online_accuracy: float


def _effort(ranking: Ranking, tags: Sequence[str]) -> tuple[int, int]:
    """Corrections, and keys: Enter, a Tab for each doubt up to the last error, and each fix."""
    wrong = [i for i, tag in enumerate(tags) if tag and ranking.best[i] != tag]
    keys, at = 1, next((i for i, p in enumerate(ranking.confidence) if p < DOUBTFUL), 0)
    for i in wrong:
        doubts = int((ranking.confidence[at + 1 : i + 1] < DOUBTFUL).sum())
        keys += doubts if ranking.confidence[i] < DOUBTFUL else abs(i - at)
        keys += 1 if tags[i] in ranking.values[i] else len(tags[i])
        at = i
    return len(wrong), keys


def _order(queue: str, pipeline: Pipeline, pool: Sequence[Sentence], left: np.ndarray) -> list[int]:
    if queue == "read":
        priority = -np.arange(len(pool), dtype=float)
    elif queue == "audit":
        priority = np.random.default_rng(0).random(len(pool))
    else:
        batch = Batch(pool)
        confidence, is_open = (
            pipeline.suggest([s.bare() for s in pool])["pos"].confidence,
            np.repeat(left, batch.lengths),
        )
        if queue == "teach":
            priority = queues.teach_priority(
                distinct(batch.each(skeleton))[1], (1 - confidence) * is_open, batch.lengths
            )
        else:
            priority = queues.sweep_priority(confidence[None], is_open[None], np.zeros((1, 1)), batch.lengths)
    return [i for i in np.argsort(-priority, kind="stable").tolist() if left[i]]


def simulate(
    setup: Setup,
    text: Sequence[Sentence],
    queue: str,
    tokens: int,
    *,
    start: Sequence[Sentence] = (),
    raw: Sequence[Sentence] = (),
    progress: Callable[[int], None] = lambda tokens: None,
) -> Iterator[Point]:
    """The last fifth of the text is the test. At each point the model is retrained, as the worker does."""
    sentences = workable(text, LONGEST)
    cut = int(
        np.searchsorted(np.cumsum([len(s) for s in sentences]), 0.8 * sum(map(len, sentences)), "right")
    )
    pool, test = sentences[:cut], sentences[cut:]
    if not pool or not any(any(s.gold("pos")) for s in test):
        raise InputError("a simulation needs several tagged sentences, some of them in the text's last fifth")
    raw = [*(sentence.bare() for sentence in sentences), *raw]
    tokens, gold, left = min(tokens, sum(map(len, pool))), list(start), np.ones(len(pool), bool)
    pipeline, done, corrections, keys = Pipeline(setup).fit(gold, raw), 0, 0, 0
    while done < tokens:
        goal = min(tokens, (done // POINT_TOKENS + 1) * POINT_TOKENS)
        for index in _order(queue, pipeline, pool, left):
            sentence, left[index] = pool[index][: tokens - done], False
            wrong, pressed = _effort(
                pipeline.suggest([sentence.bare()], CANDIDATES)["pos"], sentence.gold("pos")
            )
            done, corrections, keys = done + len(sentence), corrections + wrong, keys + pressed
            pipeline.learn(sentence)
            gold.append(sentence)
            progress(done)
            if done >= goal:
                break
        online = hits(pipeline, test, "pos").mean()
        pipeline = Pipeline(setup).fit(gold, raw)
        yield Point(done, corrections, keys, float(hits(pipeline, test, "pos").mean()), float(online))
