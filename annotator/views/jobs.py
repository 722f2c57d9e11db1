"""Exports, and watching a job."""

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_POST

from annotator.access import MemberRequest, member_with
from annotator.forms.files import ExportForm
from annotator.jobs import scheduling
from annotator.jobs.access import STARTABLE, file_of, own_job, start_job
from annotator.models import Job, Role
from annotator.services import exporting
from annotator.views.responses import as_id, back, go


@member_with(Role.VIEWER)
def export(request: MemberRequest) -> HttpResponse:
    document = request.project.documents.filter(pk=as_id(request.GET.get("document"))).first()
    initial = {
        "document": document,
        "format": document.options.get("format") if document and document.source_id else "tsv",
    }
    form = ExportForm(request.project, request.POST or None, initial=initial)
    if form.is_valid():
        choices = form.cleaned_data | {
            "document": form.cleaned_data["document"] and form.cleaned_data["document"].pk
        }
        return go(request, "job", exporting.start_export(member=request.member, **choices).pk)
    return render(request, "files/export.html", {"form": form})


@require_POST
@member_with(Role.ANNOTATOR)
def start(request: MemberRequest, kind: str) -> HttpResponse:
    job = start_job(request.member, kind)
    screen = STARTABLE[Job.Kind(kind)][1]
    return go(request, screen) if screen else go(request, "job", job.pk)


@member_with(Role.VIEWER)
def watch(request: MemberRequest, job_id: int) -> HttpResponse:
    context = {"job": own_job(request.member, job_id), "worker": scheduling.worker_is_alive()}
    return render(request, "files/job.html", context)


@member_with(Role.VIEWER)
def progress(request: MemberRequest, job_id: int) -> HttpResponse:
    """The bar alone. When the job has ended, the page around it is loaded again."""
    job = request.project.jobs.filter(pk=job_id).first()
    if job is None or not job.active:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "parts/job.html", {"job": job, "worker": scheduling.worker_is_alive()})


@require_POST
@member_with(Role.VIEWER)
def cancel(request: MemberRequest, job_id: int) -> HttpResponse:
    scheduling.cancel(own_job(request.member, job_id))
    return back(request, "project")


@member_with(Role.VIEWER)
def fetch(request: MemberRequest, job_id: int) -> HttpResponseBase:
    return file_of(own_job(request.member, job_id))
