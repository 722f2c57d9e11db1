"""Joining, and one's own account."""

from typing import cast

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.access import UserRequest
from annotator.forms.accounts import NewAccountForm, TokenForm
from annotator.forms.rendering import valid
from annotator.services import accounts

login = LoginView.as_view(
    template_name="accounts/login.html",
    extra_context={"has_accounts": User.objects.filter(is_active=True).exists},
)


@login_not_required
def join(request: HttpRequest, secret: str) -> HttpResponse:
    if (invitation := accounts.find_invitation(secret)) is None:
        raise Http404
    data = request.POST if request.method == "POST" else None
    known = request.user if isinstance(request.user, User) and invitation.project else None
    form = (
        None
        if known
        else SetPasswordForm(invitation.resets, data)
        if invitation.resets
        else NewAccountForm(data)
    )
    if data is not None and (form is None or form.is_valid()):
        user = form.save(commit=False) if form else cast(User, known)
        accounts.redeem(invitation=invitation, user=user)
        auth.login(request, user, "django.contrib.auth.backends.ModelBackend")
        return redirect(invitation.project or "home")
    return render(request, "accounts/join.html", {"invitation": invitation, "form": form})


def _account_page(request: UserRequest, **context: object) -> HttpResponse:
    blank = {
        "form": PasswordChangeForm(request.user),
        "token_form": TokenForm(),
        "tokens": request.user.api_tokens.order_by("pk"),
    }
    return render(request, "accounts/account.html", blank | context)


def account(request: UserRequest) -> HttpResponse:
    if request.method != "POST":
        return _account_page(request)
    form = PasswordChangeForm(request.user, request.POST)
    if not form.is_valid():
        return _account_page(request, form=form)
    auth.update_session_auth_hash(request, form.save())
    messages.success(request, _("Your password has been changed."))
    return redirect("account")


@require_POST
def create_token(request: UserRequest) -> HttpResponse:
    return _account_page(
        request, secret=accounts.create_token(user=request.user, **valid(TokenForm(request.POST)))
    )


@require_POST
def revoke_token(request: UserRequest, token_id: int) -> HttpResponse:
    accounts.revoke_token(user=request.user, token_id=token_id)
    return redirect("account")
