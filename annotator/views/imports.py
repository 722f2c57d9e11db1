"""Uploading texts, and their preview."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from annotator.access import MemberRequest, member_with
from annotator.forms.files import DROP_TAG, ReadingForm, UploadForm
from annotator.forms.projects import contents
from annotator.live.setup import active_tags
from annotator.models import Job, Role
from annotator.queries.preview import preview_of
from annotator.services import uploads
from annotator.views.responses import as_id, go
from tagging.document import LAYERS
from tagging.formats.table import header_score

MAX_MAPPED_TAGS = 150


@member_with(Role.LEAD)
def upload(request: MemberRequest) -> HttpResponse:
    form = UploadForm(*(request.POST, request.FILES) if request.method == "POST" else ())
    revises = request.project.documents.filter(pk=as_id(request.GET.get("revises"))).first()
    if form.is_valid():
        text, title = form.cleaned_data["text"], form.cleaned_data["title"]
        files = [file for upload in form.cleaned_data["uploads"] if (file := contents(upload))]
        if text.strip():
            header = text.lstrip().splitlines()[0]
            is_table = header.strip() == "form" or ("\t" in header and header_score(header.split("\t")))
            files.append((_("Pasted text") + (".tsv" if is_table else ".txt"), text.encode()))
        job = uploads.stash(
            member=request.member, files=files, title=title, revises=revises.pk if revises else None
        )
        return go(request, "preview", job.pk)
    return render(request, "files/upload.html", {"form": form, "revises": revises})


@member_with(Role.LEAD)
def preview(request: MemberRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(request.project.jobs, pk=job_id, kind=Job.Kind.IMPORT)
    if job.state != Job.State.DRAFT:
        return go(request, "job", job.pk)
    form = ReadingForm(request.POST)
    if "start" in request.POST:
        job = uploads.start_import(job=job, options=form.options(), choices=form.choices(request.POST))
        if job.state != Job.State.DONE:
            return go(request, "job", job.pk)
        messages.success(request, _("The text has been imported."))
        return go(request, "project")
    found, chosen = preview_of(job, form.options()), form.choices(request.POST).tag_map
    context = {
        "form": form,
        "job": job,
        "preview": found,
        "sample": [
            [[s.forms[i], *(s.column(k)[i] for k in found.layers)] for i in range(len(s))]
            for s in found.sample
        ],
        "unused_layers": [layer for layer in found.layers if layer not in request.project.layers],
        "unknown_tags": [
            (tag, count, chosen.get(tag)) for tag, count in found.unknown_tags[:MAX_MAPPED_TAGS]
        ],
        "tags": active_tags(request.project),
        "roles": ("form", *LAYERS),
        "drop": DROP_TAG,
    }
    return render(request, "files/preview.html", context)
