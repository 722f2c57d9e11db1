"""Runs one job under a lease, and deals with those whose worker has died."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pkgutil import resolve_name
from typing import Any

from django.conf import settings
from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator import media
from annotator.failures import storage_failure
from annotator.models import Job
from annotator.services.importing import remove_leftovers
from annotator.services.recording import lock
from tagging.errors import InputError

LEASE = timedelta(seconds=settings.LEASE_SECONDS)
REPORT_SECONDS = 0.3
MAX_ATTEMPTS = 3
KEPT = timedelta(days=2)
HANDLERS = {
    Job.Kind.RETRAIN: "retraining:retrain",
    Job.Kind.CHALLENGE: "challenging:challenge",
    Job.Kind.COMPARE: "studies:compare",
    Job.Kind.MISTAKES: "studies:find_mistakes",
    Job.Kind.STARTER: "files:build_starter",
    Job.Kind.IMPORT: "files:run_import",
    Job.Kind.EXPORT: "files:run_export",
    Job.Kind.ARCHIVE: "files:run_archive",
}
# Of these, each project runs one at a time.
EXCLUSIVE = (Job.Kind.RETRAIN, Job.Kind.CHALLENGE)

# The jobs that this process runs. Their worker is alive, however late a lease is renewed.
_running_here: set[int] = set()

logger = logging.getLogger(__name__)


class StoppedError(Exception):
    """The job was cancelled, or given to another worker."""


class YieldedError(Exception):
    """The job makes way for annotators, and starts again when they rest."""


class Run:
    def __init__(self, job: Job) -> None:
        self.job, self.project = job, job.project
        self._reported = time.monotonic()

    @property
    def row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, state=Job.State.RUNNING, attempts=self.job.attempts)

    def progress(self, done: float | None = None) -> None:
        self.job.progress = self.job.progress if done is None else done
        if time.monotonic() - self._reported >= REPORT_SECONDS:
            self._reported = time.monotonic()
            if not self.row.update(progress=self.job.progress, due=timezone.now() + LEASE):
                raise StoppedError
            if (
                self.job.kind == Job.Kind.CHALLENGE
                and self.project.changes.filter(when__gt=self.job.due - LEASE).exists()
            ):
                raise YieldedError

    def finish(self, result: dict[str, Any], file: str = "") -> None:
        """A job that publishes something calls this in the same transaction, and so never runs twice."""
        if not self.row.update(state=Job.State.DONE, progress=1, result=result, file=file):
            raise StoppedError


def _claim(job_id: int) -> Job | None:
    now = timezone.now()
    with transaction.atomic():
        job = (
            Job.objects.select_related("project")
            .filter(pk=job_id, state=Job.State.WAITING, due__lte=now)
            .first()
        )
        if job is None:
            return None
        lock(job.project)
        if job.kind in EXCLUSIVE and job.project.jobs.filter(kind=job.kind, state=Job.State.RUNNING).exists():
            return None
        if not Job.objects.filter(pk=job_id, state=Job.State.WAITING).update(
            state=Job.State.RUNNING, due=now + LEASE, attempts=F("attempts") + 1
        ):
            return None
    job.refresh_from_db()
    return job


@contextmanager
def _leased(task: Run) -> Iterator[None]:
    over = threading.Event()

    def renew() -> None:
        while not over.wait(LEASE.total_seconds() / 5):
            with suppress(DatabaseError):
                task.row.update(due=timezone.now() + LEASE)
        connection.close()

    threading.Thread(target=renew, daemon=True).start()
    _running_here.add(task.job.pk)
    try:
        yield
    finally:
        _running_here.discard(task.job.pk)
        over.set()


def run(job_id: int) -> None:
    if (job := _claim(job_id)) is None:
        return
    task = Run(job)
    try:
        with _leased(task):
            resolve_name(f"annotator.jobs.{HANDLERS[Job.Kind(job.kind)]}")(task)
    except StoppedError:
        pass
    except YieldedError:
        task.row.update(
            state=Job.State.WAITING, attempts=0, due=timezone.now() + timedelta(seconds=settings.IDLE_SECONDS)
        )
    except InputError as error:
        task.row.update(state=Job.State.FAILED, error=str(error))
    except Exception as error:
        logger.exception("Job %s (%s) failed", job.pk, job.kind)
        unexpected = _("Something unexpected went wrong. The server’s log has the details.")
        task.row.update(
            state=Job.State.FAILED,
            error=storage_failure() if isinstance(error, OSError | OperationalError) else unexpected,
        )


def overdue() -> list[int]:
    """The jobs that should be running now, after those of dead workers have been put back."""
    now = timezone.now()
    for job in Job.objects.filter(state=Job.State.RUNNING, due__lt=now).exclude(pk__in=_running_here.copy()):
        if job.attempts < MAX_ATTEMPTS:
            Run(job).row.filter(due__lt=now).update(state=Job.State.WAITING)
        else:
            Run(job).row.update(
                state=Job.State.FAILED, error=_("The worker stopped three times during this job.")
            )
            remove_leftovers(job.project, job.pk)
    return list(
        Job.objects.filter(state=Job.State.WAITING, due__lte=now).order_by("due").values_list("pk", flat=True)
    )


def tidy() -> None:
    """Old uploads, exports and jobs go. The results that a page still shows stay."""
    old = Job.objects.filter(created__lt=timezone.now() - KEPT).exclude(
        state__in=(Job.State.WAITING, Job.State.RUNNING)
    )
    for job in old.exclude(kind__in=(Job.Kind.COMPARE, Job.Kind.MISTAKES)).select_related("project"):
        remove_leftovers(job.project, job.pk)
        media.remove(job.project, job.file)
        job.delete()
