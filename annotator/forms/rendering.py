"""One look for all forms, and one way to refuse a bad one."""

from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting

from tagging.errors import InputError


class Renderer(TemplatesSetting):
    form_template_name = "parts/form.html"


def valid(form: forms.BaseForm) -> dict[str, Any]:
    """For forms that are not shown again with their errors."""
    if not form.is_valid():
        raise InputError(
            " ".join(
                f"{form[name].label}: {e[0]}" if name in form.fields else str(e[0])
                for name, e in form.errors.items()
            )
        )
    return form.cleaned_data
