"""Who may start a job, watch it and fetch its file, on a page or through the API."""

from django.core.exceptions import PermissionDenied
from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404

from annotator import media
from annotator.jobs import scheduling
from annotator.models import Job, Membership, Role

# Who may start each kind, and the screen that shows what comes of it.
STARTABLE = {
    Job.Kind.MISTAKES: (Role.ANNOTATOR, "mistakes"),
    Job.Kind.RETRAIN: (Role.LEAD, "models"),
    Job.Kind.CHALLENGE: (Role.LEAD, "models"),
    Job.Kind.COMPARE: (Role.LEAD, "models"),
    Job.Kind.STARTER: (Role.LEAD, ""),
    Job.Kind.ARCHIVE: (Role.LEAD, ""),
}


def start_job(member: Membership, kind: str) -> Job:
    if kind not in STARTABLE:
        raise Http404
    if member.role < STARTABLE[Job.Kind(kind)][0]:
        raise PermissionDenied
    return scheduling.start(member.project, kind, member.user)


def own_job(member: Membership, job_id: int) -> Job:
    job = get_object_or_404(member.project.jobs, pk=job_id)
    if job.user_id != member.user_id and not member.leads:
        raise PermissionDenied
    return job


def file_of(job: Job) -> FileResponse:
    if "name" not in job.result or not media.path(job.project, job.file).is_file():
        raise Http404
    return FileResponse(
        media.path(job.project, job.file).open("rb"), as_attachment=True, filename=job.result["name"]
    )
