"""The dashboard's charts by name. One that has nothing to show is None."""

from collections.abc import Callable

from django.utils.translation import gettext as _

from annotator.models import Queue
from annotator.queries.statistics import Statistics
from evaluation.charts import Chart, bar_chart, line_chart

SHOWN = 12


def _rounded(share: float | None) -> float | None:
    return None if share is None else round(float(share), 3)


def progress(figures: Statistics) -> Chart | None:
    counts = figures.progress
    bars = [(_("confirmed"), counts.confirmed), (_("swept"), counts.swept), (_("model only"), counts.open)]
    return (
        bar_chart(_("Tokens by state"), bars, [_("state"), _("tokens")], bars, share=False)
        if counts.total
        else None
    )


def pace(figures: Statistics) -> Chart | None:
    days = [(day.isoformat(), count) for day, count in sorted(figures.pace.by_day.items())]
    return (
        bar_chart(_("Tokens per day"), days[-SHOWN:], [_("day"), _("tokens")], days, share=False)
        if days
        else None
    )


def curve(figures: Statistics) -> Chart | None:
    series = {str(Queue(queue).label): points for queue, points in figures.curves.items()}
    return (
        line_chart(_("How often the suggestion was right"), series, _("values confirmed"), _("right"))
        if series
        else None
    )


def novelty(figures: Statistics) -> Chart | None:
    names = {"known": _("seen before"), "unknown": _("new to the project")}
    found = [
        (names[name], accuracy, count)
        for name, (accuracy, count) in figures.by_novelty.items()
        if accuracy is not None
    ]
    rows = [(name, _rounded(accuracy), count) for name, accuracy, count in found]
    return (
        bar_chart(
            _("Known and unknown words"),
            [row[:2] for row in found],
            [_("words"), _("right"), _("tokens")],
            rows,
        )
        if found
        else None
    )


def values(figures: Statistics) -> Chart | None:
    bars = [(value, recall) for value, _uses, _precision, recall in figures.per_value[:SHOWN]]
    rows = [
        (value, uses, _rounded(precision), _rounded(recall))
        for value, uses, precision, recall in figures.per_value
    ]
    header = [_("value"), _("tokens"), _("precision"), _("recall")]
    return bar_chart(_("How often each frequent value was found"), bars, header, rows) if bars else None


def confusions(figures: Statistics) -> Chart | None:
    rows = [(*pair, count) for pair, count in figures.confusions.items()][:200]
    bars = [(f"{suggested} → {answer}", count) for answer, suggested, count in rows[:SHOWN]]
    return (
        bar_chart(
            _("The commonest corrections"),
            bars,
            [_("confirmed"), _("suggested"), _("tokens")],
            rows,
            share=False,
        )
        if rows
        else None
    )


def calibration(figures: Statistics) -> Chart | None:
    if not (bins := figures.calibration):
        return None
    series = {_("measured"): [row[:2] for row in bins], _("ideal"): [(0.0, 0.0), (1.0, 1.0)]}
    chart = line_chart(
        _("Does confidence mean what it says?"), series, _("confidence"), _("right"), x_share=True
    )
    chart.header, chart.rows = (
        [_("confidence"), _("right"), _("tokens")],
        [(_rounded(a), _rounded(b), n) for a, b, n in bins],
    )
    return chart


def audit(figures: Statistics) -> Chart | None:
    if not (found := figures.estimate):
        return None
    bars = [(_("at least"), found.low), (_("measured"), found.accuracy), (_("at most"), found.high)]
    return bar_chart(
        _("Accuracy, with its 95 percent interval"),
        bars,
        ["", _("right")],
        [(name, _rounded(v)) for name, v in bars],
    )


def agreement(figures: Statistics) -> Chart | None:
    rows = [
        (row.people, row.values, *map(_rounded, (row.observed, row.kappa, row.alpha)))
        for row in figures.agreements
    ]
    bars = [(row.people, row.observed) for row in figures.agreements]
    return (
        bar_chart(
            _("How often two people gave the same value"),
            bars,
            [_("people"), _("tokens"), _("same"), "κ", "α"],
            rows,
        )
        if rows
        else None
    )


def divisive(figures: Statistics) -> Chart | None:
    bars = figures.divisive
    return (
        bar_chart(_("The values that divide people"), bars, [_("values"), _("tokens")], bars, share=False)
        if bars
        else None
    )


def gain(figures: Statistics) -> Chart | None:
    if not figures.gain:
        return None
    rows = [
        (name, round(100 * share, 1))
        for name, share in zip((_("at least"), _("at most")), figures.gain, strict=True)
    ]
    bars = [(name, 10 * points) for name, points in rows]
    return bar_chart(
        _("Errors saved in every 1,000 tokens"), bars, ["", _("percentage points")], rows, share=False
    )


CHARTS: dict[str, Callable[[Statistics], Chart | None]] = {
    chart.__name__: chart
    for chart in (
        progress,
        pace,
        curve,
        novelty,
        values,
        confusions,
        calibration,
        audit,
        agreement,
        divisive,
        gain,
    )
}
