"""Keyword in context, and the word list."""

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _

from annotator.access import MemberRequest, member_with
from annotator.forms.filters import FilterForm, SearchForm
from annotator.forms.rendering import valid
from annotator.live.setup import active_tags
from annotator.models import Role
from annotator.queries.word_list import WordList
from annotator.views.responses import download, page_of
from tagging.errors import InputError
from tagging.formats.csv_file import spreadsheet

MAX_DOWNLOADED = 200_000


@member_with(Role.VIEWER)
def search(request: MemberRequest) -> HttpResponse:
    form = SearchForm(request.project, request.GET)
    context: dict[str, object] = {"form": form, "tags": active_tags(request.project)}
    if any(request.GET.get(name) for name in ("q", "state", "person")):
        try:
            hits = form.concordance()
            context |= {
                "page": page_of(request, hits, 40),
                "layer": hits.layer,
                "counts": hits.counts(hits.layer),
                "spellings": hits.counts("form"),
            }
        except InputError as error:
            context["problem"] = error
    return render(request, "texts/concordance.html", context)


@member_with(Role.VIEWER)
def download_hits(request: MemberRequest) -> HttpResponseBase:
    hits, layers = SearchForm(request.project, request.GET).concordance(), request.project.layers
    if len(hits) > MAX_DOWNLOADED:
        raise InputError(_("These are too many hits for one table. Narrow the search, or export the texts."))
    titles = dict(request.project.documents.values_list("pk", "title"))
    header = [
        "text",
        "sentence",
        "left",
        "form",
        "right",
        *(name for layer in layers for name in (layer, f"{layer}_state")),
    ]
    rows = (
        [
            titles.get(h.document),
            h.sentence,
            h.left,
            h.form,
            h.right,
            *(part for k in layers for part in h.values[k]),
        ]
        for h in hits[:]
    )
    return download("concordance.csv", spreadsheet([header, *rows]))


@member_with(Role.VIEWER)
def words(request: MemberRequest) -> HttpResponse:
    form = FilterForm(request.project, request.GET)
    layer = valid(form)["layer"]
    context = {
        "form": form,
        "layer": layer,
        "page": page_of(request, WordList(request.project, layer), 40),
        "tags": active_tags(request.project),
    }
    return render(request, "texts/words.html", context)
