"""The Models page: versions, challengers and the comparison of methods."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from annotator.access import MemberRequest, member_with
from annotator.jobs.scheduling import worker_is_alive
from annotator.live.model import current_version
from annotator.models import Job, Role
from annotator.queries.mistakes import last_result
from annotator.queries.status import model_status
from annotator.services import projects
from annotator.views.responses import as_id, go, page_of


@member_with(Role.VIEWER)
def versions(request: MemberRequest) -> HttpResponse:
    project = request.project
    latest = (
        project.jobs.filter(kind=kind).order_by("pk").last()
        for kind in (Job.Kind.RETRAIN, Job.Kind.CHALLENGE, Job.Kind.COMPARE)
    )
    context = {
        "page": page_of(request, project.versions.order_by("-pk"), 20),
        "current": current_version(project),
        "status": model_status(project),
        "jobs": [job for job in latest if job and (job.active or job.error)],
        "worker": worker_is_alive(),
        "comparison": last_result(project, Job.Kind.COMPARE),
    }
    return render(request, "projects/models.html", context)


@require_POST
@member_with(Role.LEAD)
def pin(request: MemberRequest) -> HttpResponse:
    wanted = as_id(request.POST.get("version"))
    projects.pin_model(
        project=request.project,
        version=get_object_or_404(request.project.versions, pk=wanted) if wanted else None,
    )
    return go(request, "models")
