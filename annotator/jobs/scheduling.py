"""Asking for work. A job is a row; huey only wakes a worker for it."""

import logging
from datetime import timedelta
from functools import cache, partial
from pkgutil import resolve_name
from typing import Any

import huey
from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from annotator.bulk_sql import prepared
from annotator.models import Heartbeat, Job, Project
from annotator.models.jobs import ACTIVE

# Saves put a retraining off, but not for longer than this many of their pauses.
MAX_POSTPONED = 8
SILENCE = timedelta(seconds=20)
WAITING_RETRAININGS = prepared(
    lambda project: Job.objects.filter(
        project=project, kind=Job.Kind.RETRAIN, state=Job.State.WAITING
    ).values_list("pk", "created", "due")
)

logger = logging.getLogger(__name__)


def _run(job_id: int) -> None:
    # By name, because the jobs use the very services that schedule them.
    resolve_name("annotator.jobs.running:run")(job_id)


@cache
def _task() -> Any:
    if settings.REDIS_URL:
        queue = huey.RedisHuey("glossator", url=settings.REDIS_URL, results=False)
    elif settings.DATABASE_URL.startswith("postgres"):
        queue = huey.PostgresHuey("glossator", dsn=settings.DATABASE_URL, results=False)
    else:
        queue = huey.SqliteHuey("glossator", filename=str(settings.DATA / "queue.sqlite3"), results=False)
    return queue.task(name="run")(_run)


def job_queue() -> Any:
    return _task().huey


def wake(job_id: int) -> None:
    try:
        _task()(job_id)
    except Exception:  # The row is safe, and the worker looks for overdue ones.
        logger.exception("The job queue cannot be reached")


def dispatch(job: Job, here: bool = False) -> None:
    if here:
        _run(job.pk)
    else:
        transaction.on_commit(partial(wake, job.pk))


def start(
    project: Project,
    kind: str,
    user: User | None = None,
    parameters: dict[str, Any] | None = None,
    here: bool = False,
) -> Job:
    """If the same job is already under way, that is the one returned."""
    fields = {"kind": kind, "user": user, "parameters": parameters or {}}
    job = project.jobs.filter(state__in=ACTIVE, **fields).first() or project.jobs.create(**fields)
    dispatch(job, here)
    job.refresh_from_db()
    return job


def retrain(project: Project, at_once: bool = False) -> None:
    """Debounced: one retraining follows a run of saves."""
    now, pause = timezone.now(), timedelta(seconds=0 if at_once else settings.RETRAIN_SECONDS)
    found = WAITING_RETRAININGS(project.pk)
    if not found:
        project.jobs.create(kind=Job.Kind.RETRAIN, due=now + pause)
    for pk, created, due in found:
        if at_once or due > now:
            waiting = Job.objects.filter(pk=pk, state=Job.State.WAITING)
            waiting.update(due=min(now + pause, created + MAX_POSTPONED * pause))


def when_idle(project: Project, kind: str) -> None:
    due = timezone.now() + timedelta(seconds=settings.IDLE_SECONDS)
    if not project.jobs.filter(kind=kind, state__in=ACTIVE).exists():
        project.jobs.create(kind=kind, due=due)


def cancel(job: Job) -> None:
    """A running job stops at its next report of progress."""
    Job.objects.filter(pk=job.pk, state__in=(*ACTIVE, Job.State.DRAFT)).update(state=Job.State.CANCELLED)


def worker_is_alive() -> bool:
    return Heartbeat.objects.filter(when__gt=timezone.now() - SILENCE).exists()
