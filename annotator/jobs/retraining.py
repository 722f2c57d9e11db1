"""Retraining from all gold, and surveying the corpus with the new model."""

from collections.abc import Callable
from typing import Any

import numpy as np
from django.db import transaction

from annotator import media
from annotator.jobs import scheduling
from annotator.jobs.running import Run
from annotator.live import survey
from annotator.live.corpus import Corpus
from annotator.live.model import catch_up, current_version
from annotator.live.setup import setup_of
from annotator.models import Job, ModelVersion, Project
from annotator.queries.notes import all_struck
from tagging import boundaries, queues
from tagging.batch import distinct
from tagging.model import Setup
from tagging.pipeline import MAX_RAW_TOKENS, Pipeline

# After each retraining so many tokens get new suggestions, the stalest first, beside all that have none.
RESURVEYED_TOKENS = 150_000
SLICE_TOKENS = 50_000
KEPT_FILES, KEPT_VERSIONS = 8, 60
CATCH_UP_ROUNDS = 4
MIN_CHALLENGE_TOKENS = 500
WARM_START = "warm-start"


def prepared_setup(task: Run, method: str = "") -> Setup:
    setup, warm = setup_of(task.project, method), media.path(task.project, WARM_START)
    setup.pulse = task.progress
    setup.warm_start = warm.read_bytes() if warm.exists() else b""
    return setup


def train(
    task: Run, corpus: Corpus, method: str, verdict: str, progress: Callable[[float], None], **fields: Any
) -> Pipeline:
    """Trains on all gold and publishes the model."""
    project, setup = task.project, prepared_setup(task, method)
    gold = corpus.gold(project.layers)[1]
    pipeline = Pipeline(setup).fit(gold, corpus.raw(MAX_RAW_TOKENS), progress)
    # What was saved meanwhile is learned here, or an annotator would wait while the web process does it.
    last_change, scores = corpus.change_id, pipeline.accuracies()
    for _ in range(CATCH_UP_ROUNDS):
        last_change = catch_up(project, pipeline, last_change)
    name = media.store(project, f"model-{task.job.pk}-{task.job.attempts}-{setup.method}", pipeline.save())
    with transaction.atomic():
        project.versions.create(
            generation=project.generation,
            method=setup.method,
            verdict=verdict,
            change_id=last_change,
            gold_tokens=int(np.any([corpus.teaching(layer) for layer in project.layers], axis=0).sum()),
            scores=scores,
            file=name,
            **fields,
        )
        _clear_away(project)
    return pipeline


def _clear_away(project: Project) -> None:
    versions = project.versions.filter(pinned=False).order_by("-pk")
    for version in versions.exclude(file="")[KEPT_FILES:]:
        media.remove(project, version.file)
        versions.filter(pk=version.pk).update(file="")
    retrained = versions.filter(verdict=ModelVersion.Verdict.RETRAINED, file="")
    versions.filter(pk__in=list(retrained.values_list("pk", flat=True)[KEPT_VERSIONS:])).delete()


def _suggest(task: Run, corpus: Corpus, pipeline: Pipeline) -> None:
    layers, surveyed = task.project.layers, corpus.sentences["surveyed"]
    rows = np.flatnonzero(~corpus.done(layers))
    rows = rows[np.argsort(surveyed[rows], kind="stable")]
    never = surveyed[rows] < task.project.learns_since
    rows = np.sort(rows[never | ((corpus.lengths[rows] * ~never).cumsum() <= RESURVEYED_TOKENS)])
    slices = np.array_split(rows, corpus.lengths[rows].sum() // SLICE_TOKENS + 1)
    for number, which in enumerate(slices):
        at = corpus.rows_of(which)
        sentences = corpus.as_sentences(which, {layer: corpus.tokens[layer] for layer in layers})
        for layer, ranking in pipeline.suggest(sentences, progress=lambda _: task.progress()).items():
            corpus.tokens[f"{layer}_guess"][at] = corpus.words.number(ranking.best.tolist())
            corpus.tokens[f"{layer}_conf"][at] = ranking.confidence
        surveyed[which] = corpus.change_id
        task.progress(0.5 + 0.5 * (number + 1) / len(slices))


def _withdraw_struck(project: Project, corpus: Corpus) -> None:
    cells = list(all_struck(project))
    for (_, layer), row in zip(cells, corpus.find_tokens([token for token, _ in cells]), strict=True):
        if row >= 0:
            corpus.tokens[f"{layer}_guess"][row] = corpus.tokens[f"{layer}_conf"][row] = 0


def _rank(project: Project, corpus: Corpus, pipeline: Pipeline) -> None:
    tokens, unfinished = corpus.tokens, ~corpus.done(project.layers)
    open_values = (
        np.array([corpus.is_open(layer) for layer in project.layers]) & unfinished[corpus.sentence_of]
    )
    confidence = np.array([tokens[f"{layer}_conf"] for layer in project.layers])
    words = distinct(corpus.words.view("skeleton"))[1][tokens["form"]]
    corpus.sentences["teach"][:] = queues.teach_priority(
        words, ((1 - confidence) * open_values).sum(0), corpus.lengths
    )
    bars = np.array([[pipeline.sweep_bar(layer, project.sweep_precision)] for layer in project.layers])
    corpus.sentences["sweep"][:] = queues.sweep_priority(confidence, open_values, bars, corpus.lengths)
    tags = corpus.shown("pos")
    is_word = corpus.words.view("is_word").astype(bool)[tokens["form"]]
    tokens["opens"][:] = boundaries.chances(
        words, tags, is_word, corpus.lengths, corpus.sentences["confirmed"] > 0
    )


def retrain(task: Run) -> None:
    project = task.project
    corpus, last = survey.private_corpus(project), current_version(project)
    pipeline = train(task, corpus, "", ModelVersion.Verdict.RETRAINED, lambda done: task.progress(done / 2))
    if last and last.pinned:
        pipeline = Pipeline.load(media.path(project, last.file).read_bytes(), setup_of(project, last.method))
    if len(corpus):
        _suggest(task, corpus, pipeline)
        _withdraw_struck(project, corpus)
        _rank(project, corpus, pipeline)
    survey.publish(project, corpus)
    project.jobs.filter(kind=Job.Kind.RETRAIN, state__in=(Job.State.DONE, Job.State.FAILED)).delete()
    task.finish({})
    tagged = np.count_nonzero(corpus.teaching("pos"))
    tried = (
        project.versions.filter(generation=project.generation)
        .exclude(trial={})
        .values_list("trial", flat=True)
        .last()
    )
    # Another trial is worth its time once the gold has grown by a quarter.
    if (
        project.method == "default"
        and "pos" in project.layers
        and tagged >= max(MIN_CHALLENGE_TOKENS, 1.25 * tried["tagged"] if tried else 0)
    ):
        scheduling.when_idle(project, Job.Kind.CHALLENGE)
