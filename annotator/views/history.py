"""The log, and undoing from it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.access import MemberRequest, member_with
from annotator.models import Change, Role
from annotator.services import undo
from annotator.views.responses import back, page_of

NAMED = 12


def report_undo(request: HttpRequest, undone: undo.Undone) -> None:
    origin = undone.change.undoes or undone.change
    what = origin.get_kind_display() + (f" ({origin.summary})" if origin.summary else "")
    messages.success(request, _("Undone: %(what)s") % {"what": what})
    if undone.left:
        named = ", ".join(undone.left[:NAMED]) + " …" * (len(undone.left) > NAMED)
        messages.warning(
            request,
            _("Left as they are, because they have changed since (%(count)s): %(named)s")
            % {"count": len(undone.left), "named": named},
        )


@member_with(Role.VIEWER)
def history(request: MemberRequest) -> HttpResponse:
    changes = (
        request.project.changes.select_related("user", "undone_by")
        .defer("lessons", "undone_by__lessons")
        .order_by("-pk")
    )
    kind = request.GET.get("kind", "")
    page = page_of(request, changes.filter(kind=kind) if kind else changes)
    rows = [(change, undo.may_undo(request.member, change)) for change in page]
    return render(
        request,
        "texts/history.html",
        {"page": page, "rows": rows, "kinds": Change.Kind.choices, "kind": kind},
    )


@require_POST
@member_with(Role.ANNOTATOR)
def undo_change(request: MemberRequest, change_id: int) -> HttpResponse:
    report_undo(
        request,
        undo.undo(member=request.member, change=get_object_or_404(request.project.changes, pk=change_id)),
    )
    return back(request, "history")
