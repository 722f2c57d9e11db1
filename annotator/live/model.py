"""This process's model of a project: the last snapshot, taught the changes since in their order."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.db import connection

from annotator import media
from annotator.bulk_sql import prepared
from annotator.jobs import scheduling
from annotator.live.cache import Cache
from annotator.live.setup import setup_of
from annotator.models import Change, ModelVersion, Project
from annotator.models.history import undone_among
from tagging.document import Sentence
from tagging.errors import InputError
from tagging.pipeline import Pipeline

# With no worker for a long time, only so many of the latest saves are learned on starting.
MAX_REPLAYED = 200

logger = logging.getLogger(__name__)


@dataclass
class Live:
    pipeline: Pipeline
    origin: tuple[int, int, bool]  # The project's generation, the version, and whether it is pinned.
    base_change: int
    last_change: int


MODELS: Cache[Live] = Cache(8)
LATEST_CHANGES = prepared(
    lambda project, last: (
        Change.objects.filter(project=project, pk__gt=last)
        .order_by("-pk")
        .values_list("pk", "undoes", "lessons")[:MAX_REPLAYED]
    )
)
CURRENT = prepared(
    lambda project, generation: (
        ModelVersion.objects.filter(project=project, generation=generation)
        .exclude(file="")
        .order_by("-pinned", "-pk")
        .values_list("pk", "pinned")[:1]
    )
)


def _origin(project: Project) -> tuple[int, int, bool]:
    version, pinned = next(iter(CURRENT(project.pk, project.generation)), (0, False))
    return project.generation, version, pinned


def current_version(project: Project) -> ModelVersion | None:
    return project.versions.filter(pk=_origin(project)[1]).first()


def _load(project: Project) -> Live:
    origin = _origin(project)
    version = project.versions.filter(pk=origin[1]).first()
    if version is None:
        # The slower methods know nothing until the worker has trained them.
        pipeline, base = Pipeline(setup_of(project, "default")), project.learns_since
    else:
        setup, base = setup_of(project, version.method), version.change_id
        try:
            pipeline = Pipeline.load(media.path(project, version.file).read_bytes(), setup)
        except (FileNotFoundError, InputError):
            logger.warning("The model %s of %s is damaged and will be rebuilt", version, project)
            project.versions.filter(pk=version.pk).update(
                file="", verdict=ModelVersion.Verdict.DAMAGED, pinned=False
            )
            media.remove(project, version.file)
            scheduling.retrain(project, at_once=True)
            return _load(project)
    return Live(pipeline, origin, base, base)


def catch_up(project: Project, pipeline: Pipeline, last_change: int) -> int:
    """Teaches the changes since `last_change`, and returns the id of the last of them."""
    return _teach(pipeline, LATEST_CHANGES(project.pk, last_change), last_change)


def _teach(pipeline: Pipeline, news: list[tuple[Any, ...]], last_change: int) -> int:
    undone = undone_among(change[:2] for change in news)
    for pk, _, lessons in reversed(news):
        for lesson in [] if pk in undone else lessons:
            pipeline.learn(Sentence(lesson.pop("form"), lesson))
    return news[0][0] if news else last_change


@contextmanager
def model_of(project: Project) -> Iterator[Pipeline]:
    """The pipeline, for this thread alone until the block ends."""
    with MODELS.locked(project.key) as slot:
        live = slot.value
        slot.value = None  # Should learning fail half-way, the next request starts afresh.
        if live is None or live.origin != _origin(project):
            live = _load(project)
        news = [] if live.origin[2] else LATEST_CHANGES(project.pk, live.last_change)
        # A lesson cannot be taken back, but the snapshot can be taught again without it.
        if any(live.base_change < (undoes or 0) <= live.last_change for _, undoes, _ in news):
            live = _load(project)
            news = LATEST_CHANGES(project.pk, live.last_change)
        live.last_change = _teach(live.pipeline, news, live.last_change)
        slot.value = live
        yield live.pipeline


def warm_up(project: Project) -> None:
    """Loads the model in the background, while its annotator is still on another page."""

    def load() -> None:
        try:
            with model_of(project) as pipeline:
                pipeline.suggest([Sentence(["vnnd", "xyz"])])
        finally:
            connection.close()

    if project.key not in MODELS and not connection.in_atomic_block:
        threading.Thread(target=load, daemon=True).start()
