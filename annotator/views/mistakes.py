"""Confirmed values that look wrong."""

import json

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from annotator.access import MemberRequest, member_with
from annotator.jobs.scheduling import worker_is_alive
from annotator.models import Job, Role
from annotator.queries.mistakes import last_result, open_mistakes
from annotator.services import notes
from annotator.services.answers import check_layer
from annotator.views.responses import back, page_of


@member_with(Role.VIEWER)
def mistakes(request: MemberRequest) -> HttpResponse:
    project = request.project
    found = last_result(project, Job.Kind.MISTAKES)
    page = page_of(request, open_mistakes(project, found))
    for mistake in page:
        mistake["seen"] = json.dumps([[mistake["token"], mistake["value"]]])
    latest = project.jobs.filter(kind=Job.Kind.MISTAKES).order_by("pk").last()
    return render(
        request,
        "texts/mistakes.html",
        {"found": found, "page": page, "job": latest, "worker": worker_is_alive()},
    )


@require_POST
@member_with(Role.ANNOTATOR)
def dismiss(request: MemberRequest, token_id: int) -> HttpResponse:
    check_layer(request.project, layer := request.POST.get("layer", ""))
    notes.dismiss(
        member=request.member, token=get_object_or_404(request.project.tokens, pk=token_id), layer=layer
    )
    return back(request, "mistakes")
