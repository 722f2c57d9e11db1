"""Who may do what in a project. Pages and the API both ask here."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase

from annotator.bulk_sql import prepared_rows
from annotator.models import Membership, Project, Role

View = Callable[..., HttpResponseBase]
MEMBERSHIPS = prepared_rows(Membership, "project", project=..., user=...)


class UserRequest(HttpRequest):
    user: User


class MemberRequest(UserRequest):
    member: Membership
    project: Project


def membership(user: User, project_id: int, role: Role) -> Membership:
    """To those outside it, a project does not exist."""
    if (member := next(iter(MEMBERSHIPS(project_id, user.pk)), None)) is None:
        raise Http404
    if member.role < role:
        raise PermissionDenied
    member.user = user
    return member


def member_with(role: Role, to_post: Role | None = None) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: MemberRequest, project_id: int, **arguments: Any) -> HttpResponseBase:
            request.member = membership(
                request.user, project_id, to_post or role if request.method == "POST" else role
            )
            request.project = request.member.project
            return view(request, **arguments)

        return guarded

    return decorate
