"""An upload waits as a draft while its preview is looked at, and then becomes an import job."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import PurePath

import numpy as np
from django.utils.translation import gettext as _

from annotator import media
from annotator.jobs import scheduling
from annotator.models import Job, Membership
from annotator.services.importing import ImportChoices
from tagging import document as plain
from tagging.errors import InputError, naming
from tagging.formats import bundle
from tagging.formats.bundle import File
from tagging.formats.limits import check_size
from tagging.storage import pack, unpack

# A smaller upload is imported before the answer comes, and a larger one by the worker.
AT_ONCE_BYTES = 300_000


def stash(*, member: Membership, files: Sequence[File], title: str = "", revises: int | None = None) -> Job:
    size = sum(len(data) for _name, data in files)
    with naming(files[0][0]):
        check_size(size)
    parameters = {"title": title, "revises": revises, "size": size}
    job = member.project.jobs.create(
        user=member.user, kind=Job.Kind.IMPORT, state=Job.State.DRAFT, parameters=parameters
    )
    state = {"files": [[name, np.frombuffer(data, np.uint8)] for name, data in files]}
    job.file = media.store(member.project, f"upload-{job.pk}", pack(state, "upload"))
    job.save(update_fields=["file"])
    return job


def files_of(job: Job) -> list[File]:
    if not job.file or not media.path(job.project, job.file).exists():
        raise InputError(_("This upload is no longer kept. Upload the file again."))
    state = unpack(media.path(job.project, job.file).read_bytes(), "upload")
    return [(name, data.tobytes()) for name, data in state["files"]]


def documents_of(job: Job, options: plain.ReadOptions) -> list[tuple[str, plain.Document]]:
    """With their titles."""
    documents = [
        (PurePath(name).stem, document) for name, document in bundle.read_all(files_of(job), options)
    ]
    if len(documents) == 1 or job.parameters["revises"]:
        return [(job.parameters["title"] or documents[0][0], bundle.merged([d for _title, d in documents]))]
    return documents


def start_import(*, job: Job, options: plain.ReadOptions, choices: ImportChoices) -> Job:
    parameters = job.parameters | {"options": asdict(options), "choices": asdict(choices)}
    # A second click finds it no longer a draft.
    if Job.objects.filter(pk=job.pk, state=Job.State.DRAFT).update(
        state=Job.State.WAITING, parameters=parameters
    ):
        scheduling.dispatch(job, here=parameters["size"] <= AT_ONCE_BYTES)
    job.refresh_from_db()
    return job
