"""The list of projects, a project's first page, and its settings."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.access import MemberRequest, UserRequest, member_with
from annotator.forms.filters import FilterForm
from annotator.forms.projects import FileForm, NewProjectForm, SettingsForm
from annotator.forms.rendering import valid
from annotator.live.model import warm_up
from annotator.models import Assignment, Job, Review, Role
from annotator.models.jobs import ACTIVE
from annotator.queries import charts
from annotator.queries.statistics import Progress, document_progress
from annotator.queries.status import model_status
from annotator.services import archive, projects
from annotator.services.demo import create_demo
from annotator.views.responses import go
from tagging.errors import InputError, naming


def home(request: UserRequest) -> HttpResponse:
    memberships = request.user.memberships.select_related("project").order_by("project__name")
    return render(request, "projects/home.html", {"memberships": memberships, "archive_form": FileForm()})


def create(request: UserRequest) -> HttpResponse:
    form = NewProjectForm(request.POST or None)
    if form.is_valid():
        project = projects.create_project(user=request.user, **form.cleaned_data).project
        warm_up(project)
        return redirect("upload", project.pk)
    return render(request, "projects/new.html", {"form": form})


@require_POST
def demo(request: UserRequest) -> HttpResponse:
    return redirect(create_demo(user=request.user))


@require_POST
def from_archive(request: UserRequest) -> HttpResponse:
    upload = valid(FileForm(request.POST, request.FILES))["file"]
    with naming(upload.name):
        return redirect(archive.import_archive(user=request.user, data=upload.read()))


@member_with(Role.VIEWER)
def overview(request: MemberRequest) -> HttpResponse:
    project, progress = request.project, document_progress(request.project)
    figures = FilterForm(project, request.GET).statistics()
    warm_up(project)
    context = {
        "documents": [(document, progress.get(document.pk)) for document in project.documents],
        "progress": Progress(
            sum(p.confirmed for p in progress.values()), 0, sum(p.open for p in progress.values())
        ),
        "assignments": Assignment.objects.filter(
            user=request.user, document__in=project.documents
        ).select_related("document"),
        "figures": figures,
        "curve": charts.curve(figures),
        "disputed": int((figures.corpus.sentences["review"] == Review.DISPUTED).sum()),
        "imports": project.jobs.filter(kind=Job.Kind.IMPORT, state__in=ACTIVE, user=request.user),
        "status": model_status(project),
    }
    return render(request, "projects/overview.html", context)


@member_with(Role.LEAD)
def settings(request: MemberRequest) -> HttpResponse:
    form = SettingsForm(request.project, request.POST or None, request.FILES or None)
    if form.is_valid():
        try:
            projects.update_project(project=request.project, **form.settings())
        except InputError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, _("The settings have been saved."))
            return go(request, "settings")
    return render(request, "projects/settings.html", {"form": form})


@require_POST
@member_with(Role.LEAD)
def delete(request: MemberRequest) -> HttpResponse:
    if request.POST.get("name", "").strip() != request.project.name:
        raise InputError(_("To delete the project, type its name exactly."))
    projects.delete_project(project=request.project)
    return redirect("home")
