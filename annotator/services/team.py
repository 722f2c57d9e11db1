"""Roles and assignments."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from annotator.models import Assignment, Document, Membership, Project, Role
from annotator.services.recording import lock
from tagging.errors import InputError


@transaction.atomic
def set_role(*, membership: Membership, role: int | None) -> None:
    """None removes the member. Their work stays, under their name."""
    project = membership.project
    lock(project)
    if (
        role != Role.LEAD
        and not project.memberships.filter(role=Role.LEAD).exclude(pk=membership.pk).exists()
    ):
        raise InputError(_("A project needs a lead. Make someone else one first."))
    if role is None or role < Role.ANNOTATOR:
        Assignment.objects.filter(document__project=project, user=membership.user).delete()
        project.claims.filter(user=membership.user).delete()
    if role is None:
        membership.delete()
    else:
        project.memberships.filter(pk=membership.pk).update(role=role)


def assign(*, document: Document, user: User, first: int | None = None, last: int | None = None) -> None:
    """`first` and `last` count the document's sentences from 1."""
    if not (first or last):
        Assignment.objects.create(document=document, user=user)
        return
    sentences = document.sentences.filter(length__gt=0).order_by("position")
    count = sentences.count()
    first, last = first or 1, last or count
    if not first <= last <= count:
        raise InputError(_("This text has the sentences 1 to %(count)s.") % {"count": count})
    tokens = sentences[first - 1].tokens.first(), sentences[last - 1].tokens.last()
    Assignment.objects.create(
        document=document, user=user, first=tokens[0], last=tokens[1], label=f"{first}–{last}"
    )


def unassign(*, project: Project, assignment_id: int) -> None:
    Assignment.objects.filter(document__project=project, pk=assignment_id).delete()


def withdraw_invitation(*, project: Project, invitation_id: int) -> None:
    project.invitations.filter(pk=invitation_id).delete()
