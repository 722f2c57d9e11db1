"""When nobody annotates, slower methods try to beat the current one on gold that neither has seen."""

from dataclasses import replace
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from annotator import media
from annotator.jobs import retraining, scheduling
from annotator.jobs.running import Run
from annotator.live import survey
from annotator.models import ModelVersion, Project
from evaluation.metrics import hits
from evaluation.significance import mcnemar
from tagging.document import Sentence
from tagging.errors import InputError
from tagging.methods import CHALLENGERS
from tagging.pipeline import MAX_RAW_TOKENS, Pipeline

# Every fifth sentence by id, so that a warm start has never seen it either.
HELD_OUT = 5
MIN_HELD_OUT_TOKENS = 40
SIGNIFICANCE = 0.05


def _trial(
    task: Run, method: str, gold: list[Sentence], held_out: list[Sentence], raw: list[Sentence]
) -> np.ndarray:
    setup = replace(retraining.prepared_setup(task, method), layers=("pos",))
    pipeline = Pipeline(setup).fit(gold, raw, lambda done: task.progress())
    if weights := pipeline.models["pos"].warm_start():
        media.store(task.project, retraining.WARM_START, weights)
    return hits(pipeline, held_out, "pos")


def challenge(task: Run) -> None:
    project, corpus = task.project, survey.private_corpus(task.project)
    rows, sentences = corpus.gold(["pos"])
    unseen = (corpus.sentences["id"][rows] % HELD_OUT == 0).tolist()
    gold, held_out = (
        [s for s, held in zip(sentences, unseen, strict=True) if held == side] for side in (False, True)
    )
    if "pos" not in project.layers or not gold or sum(map(len, held_out)) < MIN_HELD_OUT_TOKENS:
        raise InputError(
            _("There are too few confirmed tags to judge other methods by. Confirm a few hundred first.")
        )
    raw, holder = corpus.raw(MAX_RAW_TOKENS), project.champion or project.method
    standard = _trial(task, holder, gold, held_out, raw)
    rivals = [method for method in ("default", *CHALLENGERS) if method != holder]
    trials: dict[str, dict[str, Any]] = {}
    for number, method in enumerate(rivals):
        task.progress((number + 1) / (len(rivals) + 2))
        right = _trial(task, method, gold, held_out, raw)
        figures = {
            "accuracy": float(right.mean()),
            "standard": float(standard.mean()),
            "p": mcnemar(right, standard),
        }
        trials[method] = figures | {
            "holder": holder,
            "tokens": len(right),
            "tagged": int(np.count_nonzero(corpus.teaching("pos"))),
        }
    better = [m for m, t in trials.items() if t["accuracy"] > t["standard"] and t["p"] < SIGNIFICANCE]
    winner = (
        max(better, key=lambda method: trials[method]["accuracy"], default="")
        if project.method == "default"
        else ""
    )
    for method in (method for method in trials if method != winner):
        project.versions.create(
            generation=project.generation,
            method=method,
            verdict=ModelVersion.Verdict.REJECTED,
            change_id=corpus.change_id,
            gold_tokens=sum(map(len, gold)),
            trial=trials[method],
        )
    if winner:
        retraining.train(
            task,
            corpus,
            winner,
            ModelVersion.Verdict.PROMOTED,
            lambda done: task.progress(),
            trial=trials[winner],
        )
        Project.objects.filter(pk=project.pk, generation=project.generation).update(champion=winner)
        scheduling.retrain(project)
    task.finish({"winner": winner})
