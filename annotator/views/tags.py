"""The tagset and the guidelines."""

import numpy as np
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.access import MemberRequest, member_with
from annotator.forms.projects import ChangeTagForm, FileForm, GuidelinesForm, TagForm, contents
from annotator.forms.rendering import valid
from annotator.live.survey import corpus_of
from annotator.models import Project, Role, Tag
from annotator.services import projects, tags
from annotator.views.responses import go
from tagging.formats.lists import read_tagset


def _uses(project: Project) -> dict[str, int]:
    corpus = corpus_of(project)
    counts = np.bincount(corpus.tokens["pos"], minlength=1)
    return {corpus.words.words[i]: int(counts[i]) for i in np.flatnonzero(counts)}


@member_with(Role.VIEWER, to_post=Role.LEAD)
def tagset(request: MemberRequest) -> HttpResponse:
    project = request.project
    if request.method == "POST":
        data = valid(TagForm(request.POST))
        tags.add_tags(member=request.member, definitions={data["name"]: data["definition"]})
        return go(request, "tagset")
    uses = _uses(project)
    forms = {
        "form": TagForm(),
        "file_form": FileForm(),
        "guidelines_form": GuidelinesForm(initial={"guidelines": project.guidelines}),
    }
    return render(
        request,
        "projects/tagset.html",
        forms | {"tags": [(tag, uses.get(tag.name, 0)) for tag in project.tags]},
    )


@member_with(Role.LEAD)
def change(request: MemberRequest, tag_id: int) -> HttpResponse:
    """A new name, and retiring, are shown with their effect before they are applied."""
    tag = get_object_or_404(request.project.tags, pk=tag_id)
    retired = tag.state == Tag.State.RETIRED
    form = ChangeTagForm(
        request.POST or None,
        initial={
            "name": tag.name,
            "definition": tag.definition,
            "guideline": tag.guideline,
            "retired": retired,
        },
    )
    context = {"tag": tag, "form": form, "uses": _uses(request.project).get(tag.name, 0)}
    if form.is_valid():
        name, retiring = form.cleaned_data["name"], form.cleaned_data["retired"] and not retired
        if request.POST.get("previewed") == name or not (name != tag.name or retiring):
            tags.change_tag(member=request.member, tag_id=tag.pk, **form.cleaned_data)
            return go(request, "tagset")
        context |= {
            "previewed": name,
            "merging": tags.merge_target(request.project, tag, name),
            "retiring": retiring,
        }
    return render(request, "projects/tag.html", context)


@require_POST
@member_with(Role.LEAD)
def import_tags(request: MemberRequest) -> HttpResponse:
    name, data = contents(valid(FileForm(request.POST, request.FILES))["file"]) or ("", b"")
    tags.add_tags(member=request.member, definitions=(found := read_tagset(data, name)))
    messages.success(
        request,
        _("Tags read from the file: %(count)s. You can undo this under History.") % {"count": len(found)},
    )
    return go(request, "tagset")


@require_POST
@member_with(Role.LEAD)
def guidelines(request: MemberRequest) -> HttpResponse:
    projects.update_project(project=request.project, **valid(GuidelinesForm(request.POST)))
    return go(request, "tagset")
