"""Experiments on a project's own gold."""

from dataclasses import replace

from django.utils.translation import gettext as _

from annotator.jobs.retraining import prepared_setup
from annotator.jobs.running import Run
from annotator.live.survey import private_corpus
from evaluation import experiments, mistakes
from tagging.errors import InputError
from tagging.methods import PAPER_TAGGERS

MIN_SENTENCES = 12
COMPARED_SENTENCES, COMPARED_RAW_TOKENS, SPLITS = 400, 50_000, 5
KEPT_MISTAKES = 1000


def _enough(count: int) -> None:
    if count < MIN_SENTENCES:
        raise InputError(_("This needs at least %(count)s confirmed sentences.") % {"count": MIN_SENTENCES})


def compare(task: Run) -> None:
    corpus = private_corpus(task.project)
    gold = corpus.gold(["pos"])[1][:COMPARED_SENTENCES]
    _enough(len(gold))
    setup = replace(prepared_setup(task), layers=("pos",), warm_start=b"")
    # The outside taggers know German, and only tagsets that theirs map to.
    outside = setup.tagset and setup.language in ("de", "gmh")
    methods = [
        "default",
        *(m for m in PAPER_TAGGERS if outside or not m.startswith(("transfer", "tri", "stack"))),
    ]
    splits = experiments.monte_carlo(gold, SPLITS)
    comparison = experiments.compare(setup, methods, splits, corpus.raw(COMPARED_RAW_TOKENS), task.progress)
    task.finish(comparison.summary() | {"sentences": len(gold), "splits": SPLITS})


def find_mistakes(task: Run) -> None:
    corpus = private_corpus(task.project)
    rows, gold = corpus.gold(task.project.layers)
    _enough(len(gold))
    ids = corpus.tokens["id"][corpus.rows_of(rows)].tolist()
    found = mistakes.likely_mistakes(prepared_setup(task, "default"), gold, task.progress)[:KEPT_MISTAKES]
    task.finish({"mistakes": [mistake._replace(token=ids[mistake.token])._asdict() for mistake in found]})
    task.project.jobs.filter(kind=task.job.kind, pk__lt=task.job.pk).delete()
