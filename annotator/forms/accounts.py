"""Accounts and teams."""

from typing import Any

from django import forms
from django.contrib.auth.forms import UserCreationForm
from django.utils.translation import gettext_lazy as _

from annotator.models import Project, Role


class NewAccountForm(UserCreationForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].help_text = _("Your colleagues see it beside your work. No spaces.")
        self.fields["password1"].help_text = _("At least 8 characters.")
        self.fields["password2"].help_text = ""


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What is it for?"), max_length=100)


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(label=_("Role"), choices=Role.choices, coerce=int, initial=Role.ANNOTATOR)


class AssignmentForm(forms.Form):
    member: "forms.ModelChoiceField[Any]" = forms.ModelChoiceField(None, label=_("Person"), empty_label=None)
    document: "forms.ModelChoiceField[Any]" = forms.ModelChoiceField(None, label=_("Text"), empty_label=None)
    first = forms.IntegerField(label=_("From sentence"), min_value=1, required=False)
    last = forms.IntegerField(label=_("To sentence"), min_value=1, required=False)

    def __init__(self, project: Project, *args: Any) -> None:
        super().__init__(*args)
        members = project.memberships.filter(role__gte=Role.ANNOTATOR).select_related("user")
        fields: dict[str, Any] = self.fields
        fields["member"].queryset, fields["document"].queryset = members, project.documents


class DoubleShareForm(forms.Form):
    share = forms.IntegerField(label=_("Percent of sentences to annotate twice"), min_value=0, max_value=100)
