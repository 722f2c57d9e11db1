"""The dashboard, its downloads, and the quality report."""

from collections import Counter
from itertools import product

from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render

from annotator.access import MemberRequest, member_with
from annotator.forms.filters import FilterForm
from annotator.live.model import current_version
from annotator.live.setup import starter_of
from annotator.models import Role
from annotator.queries.charts import CHARTS
from annotator.queries.search import quoted
from annotator.queries.statistics import Statistics
from annotator.views.responses import download, url
from evaluation.audit import MIN_SENTENCES, MIN_VALUES
from tagging import tagsets
from tagging.formats.csv_file import spreadsheet

MATRIX_SIZE = 10


def _matrix(request: MemberRequest, figures: Statistics) -> dict[str, object]:
    """Of the values that are confused most. Each cell leads to its tokens."""
    answers, suggestions = Counter[str](), Counter[str]()
    for (answer, suggested), count in figures.confusions.items():
        answers[answer] += count
        suggestions[suggested] += count
    rows, columns = ([value for value, _ in side.most_common(MATRIX_SIZE)] for side in (answers, suggestions))
    shown = figures.confusions.keys() & product(rows, columns)
    rows = [value for value in rows if any(value == answer for answer, _ in shown)]
    columns = [value for value in columns if any(value == suggested for _, suggested in shown)]

    def cell(answer: str, suggested: str) -> tuple[int, str]:
        count, query = (
            figures.confusions.get((answer, suggested), 0),
            f"{figures.layer}:{quoted(answer)}&was:{quoted(suggested)}",
        )
        return count, url(
            request,
            "concordance",
            q=query,
            layer=figures.layer,
            document=figures.document,
            person=figures.person,
        ) if count else ""

    return {
        "columns": columns,
        "rows": [(answer, [cell(answer, s) for s in columns]) for answer in rows],
    }


def _section(figures: Statistics) -> dict[str, object]:
    charts = {name: make(figures) for name, make in CHARTS.items()}
    return {
        "figures": figures,
        "charts": charts,
        "least_sentences": MIN_SENTENCES,
        "least_values": MIN_VALUES,
    }


@member_with(Role.VIEWER)
def dashboard(request: MemberRequest) -> HttpResponse:
    form = FilterForm(request.project, request.GET)
    figures = form.statistics()
    return render(
        request,
        "quality/dashboard.html",
        _section(figures) | {"form": form, "matrix": _matrix(request, figures)},
    )


@member_with(Role.VIEWER)
def chart(request: MemberRequest, name: str, suffix: str) -> HttpResponseBase:
    found = CHARTS[name](FilterForm(request.project, request.GET).statistics()) if name in CHARTS else None
    if found is None or suffix not in ("svg", "csv"):
        raise Http404
    return download(
        f"{name}.{suffix}",
        found.svg.encode() if suffix == "svg" else spreadsheet([found.header, *found.rows]),
    )


@member_with(Role.VIEWER)
def report(request: MemberRequest) -> HttpResponse:
    project, starter = request.project, starter_of(request.project)
    context = {
        "sections": [_section(Statistics(project, layer)) for layer in project.layers],
        "version": current_version(project),
        "starter": starter.card if starter else None,
        "tagset": tagsets.TITLES.get(project.tagset),
        "members": project.memberships.filter(role__gte=Role.ANNOTATOR)
        .select_related("user")
        .order_by("-role", "user__username"),
    }
    return render(request, "quality/report.html", context)
