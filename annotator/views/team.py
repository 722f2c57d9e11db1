"""Members, invitations and assignments."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.access import MemberRequest, member_with
from annotator.forms.accounts import AssignmentForm, DoubleShareForm, RoleForm
from annotator.forms.rendering import valid
from annotator.models import Assignment, Role
from annotator.services import accounts, projects, team
from annotator.views.responses import go


def _page(request: MemberRequest, link: str = "", **context: object) -> HttpResponse:
    project = request.project
    context |= {
        "link": link and request.build_absolute_uri(link),
        "members": project.memberships.select_related("user").order_by("-role", "user__username"),
        "roles": Role.choices,
        "invitations": project.invitations.filter(expires__gt=timezone.now()).order_by("pk"),
        "assignments": Assignment.objects.filter(document__in=project.documents)
        .select_related("user", "document")
        .order_by("pk"),
        "role_form": RoleForm(),
        "assignment_form": AssignmentForm(project),
        "share_form": DoubleShareForm(initial={"share": round(100 * project.double_share)}),
    }
    return render(request, "projects/team.html", context)


@member_with(Role.LEAD)
def members(request: MemberRequest) -> HttpResponse:
    return _page(request)


@require_POST
@member_with(Role.LEAD)
def invite(request: MemberRequest) -> HttpResponse:
    return _page(request, accounts.invite(lead=request.member, **valid(RoleForm(request.POST))))


@require_POST
@member_with(Role.LEAD)
def withdraw(request: MemberRequest, invitation_id: int) -> HttpResponse:
    team.withdraw_invitation(project=request.project, invitation_id=invitation_id)
    return go(request, "team")


@require_POST
@member_with(Role.LEAD)
def change_member(request: MemberRequest, member_id: int) -> HttpResponse:
    member = get_object_or_404(request.project.memberships, pk=member_id)
    if "reset" in request.POST:
        return _page(request, accounts.reset_link(lead=request.member, user=member.user), resets=member.user)
    team.set_role(
        membership=member, role=None if "remove" in request.POST else valid(RoleForm(request.POST))["role"]
    )
    messages.success(request, _("The team has been changed."))
    return redirect("home") if member.user_id == request.user.pk else go(request, "team")


@require_POST
@member_with(Role.LEAD)
def assign(request: MemberRequest) -> HttpResponse:
    data = valid(AssignmentForm(request.project, request.POST))
    team.assign(user=data.pop("member").user, **data)
    return go(request, "team")


@require_POST
@member_with(Role.LEAD)
def unassign(request: MemberRequest, assignment_id: int) -> HttpResponse:
    team.unassign(project=request.project, assignment_id=assignment_id)
    return go(request, "team")


@require_POST
@member_with(Role.LEAD)
def double_share(request: MemberRequest) -> HttpResponse:
    projects.update_project(
        project=request.project, double_share=valid(DoubleShareForm(request.POST))["share"] / 100
    )
    messages.success(request, _("The settings have been saved."))
    return go(request, "team")
