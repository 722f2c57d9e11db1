"""Accounts, the links that lead to them, and personal API tokens."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator.models import ApiToken, Invitation, Membership, Role
from tagging.errors import InputError

INVITATION_DAYS, RESET_DAYS = 14, 2


def digest(secret: str) -> str:
    # The secrets are long and random, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def _link(days: int, **fields: object) -> str:
    secret = secrets.token_urlsafe(24)
    Invitation.objects.create(digest=digest(secret), expires=timezone.now() + timedelta(days), **fields)
    return reverse("join", args=[secret])


def first_account_link() -> str | None:
    """A fresh link, for as long as there is no account."""
    return None if User.objects.filter(is_active=True).exists() else _link(INVITATION_DAYS)


def invite(*, lead: Membership, role: int) -> str:
    return _link(INVITATION_DAYS, project=lead.project, role=role, by=lead.user)


def may_reset(by: User, user: User) -> bool:
    """A new password opens all of a person's projects, so the one who gives it must lead them all."""
    led = by.memberships.filter(role=Role.LEAD).values("project")
    return by.is_superuser or not (user.is_superuser or user.memberships.exclude(project__in=led).exists())


def reset_link(*, lead: Membership, user: User) -> str:
    if not may_reset(lead.user, user):
        raise InputError(
            _("%(name)s also works in a project that you do not lead. Ask whoever runs this server.")
            % {"name": user.username}
        )
    return _link(RESET_DAYS, resets=user, by=lead.user)


def find_invitation(secret: str) -> Invitation | None:
    found = Invitation.objects.filter(digest=digest(secret), expires__gt=timezone.now()).first()
    if found is None:
        return None
    if found.resets and found.by:
        valid = may_reset(found.by, found.resets)
    elif found.project:
        valid = found.project.memberships.filter(user=found.by, role=Role.LEAD).exists()
    else:
        valid = not User.objects.filter(is_active=True).exists()
    return found if valid else None


@transaction.atomic
def redeem(*, invitation: Invitation, user: User) -> None:
    """`user` may be new, or have a new password. It is saved only if the link is still unused."""
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise InputError(_("This link has already been used."))
    user.is_superuser |= not (invitation.project or invitation.resets)
    user.save()
    if invitation.project and invitation.role:
        invitation.project.memberships.get_or_create(user=user, defaults={"role": invitation.role})


def create_token(*, user: User, name: str) -> str:
    secret = secrets.token_urlsafe(32)
    ApiToken.objects.create(user=user, name=name, digest=digest(secret))
    return secret


def revoke_token(*, user: User, token_id: int) -> None:
    user.api_tokens.filter(pk=token_id).delete()
