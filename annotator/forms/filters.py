"""Narrowing a search or the dashboard down."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db.models import Q
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from annotator.forms.rendering import valid
from annotator.models import LAYER_NAMES, Project
from annotator.queries.concordance import Concordance
from annotator.queries.search import MAX_TERMS, Search
from annotator.queries.statistics import Statistics

STATES = [
    ("", _("any")),
    ("confirmed", _("confirmed")),
    ("swept", _("swept")),
    ("suggested", _("suggested")),
    ("doubtful", _("doubtful")),
    ("unsure", _("unsure")),
]
ORDERS = [
    ("", _("text order")),
    ("left", _("left context")),
    ("right", _("right context")),
    ("value", _("value")),
]


class FilterForm(forms.Form):
    layer = forms.ChoiceField(label=_("Layer"), required=False)
    document = forms.TypedChoiceField(label=_("Text"), required=False, coerce=int, empty_value=None)
    person = forms.TypedChoiceField(label=_("Person"), required=False, coerce=int, empty_value=None)

    def __init__(self, project: Project, data: QueryDict) -> None:
        self.project, data = project, data.copy()
        data["layer"] = data.get("layer") or ("pos" if "pos" in project.layers else project.layers[0])
        super().__init__(data)
        # Those who have left still have their work here.
        people = User.objects.filter(
            Q(pk__in=project.memberships.values("user")) | Q(pk__in=project.changes.values("user"))
        )
        choices: dict[str, list[Any]] = {
            "layer": [(layer, LAYER_NAMES[layer]) for layer in project.layers],
            "document": [("", _("all texts")), *project.documents.values_list("pk", "title")],
            "person": [("", _("everyone")), *people.order_by("username").values_list("pk", "username")],
        }
        for name, options in choices.items():
            self.fields[name].choices = options  # type: ignore[attr-defined]

    def statistics(self) -> Statistics:
        return Statistics(self.project, **valid(self))


class SearchForm(FilterForm):
    q = forms.CharField(label=_("Search for"), required=False, widget=forms.SearchInput)
    exact = forms.BooleanField(label=_("only this spelling"), required=False)
    state = forms.ChoiceField(label=_("State"), choices=STATES, required=False)
    order = forms.ChoiceField(label=_("Sort by"), choices=ORDERS, required=False)
    focus = forms.IntegerField(
        label=_("Keyword no."),
        min_value=1,
        max_value=MAX_TERMS,
        required=False,
        widget=forms.NumberInput({"placeholder": 1}),
    )
    like = forms.IntegerField(required=False, min_value=1, max_value=2**62)

    def concordance(self) -> Concordance:
        data = valid(self)
        search = Search(
            data["q"],
            not data["exact"],
            data["layer"],
            data["state"],
            data["person"],
            data["document"],
            data["focus"] or 1,
        )
        return Concordance(self.project, search, data["order"], data["like"])
