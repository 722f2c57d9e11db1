"""Sweep: the surest suggestions, many sentences to a screen."""

from collections.abc import Iterable
from itertools import groupby

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from annotator.access import MemberRequest, member_with
from annotator.live.survey import corpus_of
from annotator.models import Queue, Role
from annotator.queries.status import model_status
from annotator.queries.suggestions import suggest, sweep_bars
from annotator.services import bulk, notes, queues
from annotator.services.answers import Answer
from annotator.views.responses import as_id, go

SENTENCES, TOKENS = 10, 200


def _answers(cells: Iterable[str]) -> list[Answer]:
    """Each is TOKEN:LAYER:VALUE."""
    rows = [[*cell.split(":", 2), "", ""] for cell in cells]
    return [Answer(as_id(row[0]), row[1], row[2]) for row in rows]


def _accept(request: MemberRequest) -> HttpResponse:
    accepted, shown = request.POST.getlist("accept"), request.POST.get("shown", "").splitlines()
    outcome = bulk.sweep(member=request.member, answers=_answers(accepted))
    notes.strike_out(member=request.member, answers=_answers(set(shown).difference(accepted)))
    queues.pass_over(
        project=request.project, sentence_ids=[as_id(text) for text in request.POST.getlist("sentence")]
    )
    messages.success(request, _("Values accepted: %(count)s.") % {"count": outcome.changed})
    return go(request, "sweep")


@member_with(Role.ANNOTATOR)
def sweep(request: MemberRequest) -> HttpResponse:
    if request.method == "POST":
        return _accept(request)
    project, ids = request.project, queues.take(member=request.member, queue=Queue.SWEEP, count=SENTENCES)
    tokens = sorted(
        project.tokens.filter(sentence__in=ids),
        key=lambda token: (ids.index(token.sentence_id or 0), token.position),
    )
    # Long sentences make a screen that nobody reads through.
    ids = list(dict.fromkeys(token.sentence_id or 0 for token in tokens[:TOKENS]))
    tokens = [token for token in tokens if token.sentence_id in ids]
    offers, bars, corpus = suggest(project, tokens), sweep_bars(project), corpus_of(project)
    rows = corpus.find_tokens([token.pk for token in tokens])
    sure = {
        (token.pk, layer): offer.value
        for layer in project.layers
        for token, is_open in zip(tokens, corpus.is_open(layer, rows), strict=True)
        if is_open and (offer := offers.get((token.pk, layer))) and offer.confidence >= bars[layer]
    }
    with_values = {token.sentence_id for token in tokens for k in project.layers if (token.pk, k) in sure}
    sentences = [
        (pk, [(t, [(k, t.value(k), sure.get((t.pk, k))) for k in project.layers]) for t in group])
        for pk, group in groupby(tokens, lambda token: token.sentence_id)
        if pk in with_values
    ]
    shown = "\n".join(f"{token}:{layer}:{value}" for (token, layer), value in sure.items())
    return render(
        request,
        "editor/sweep.html",
        {
            "sentences": sentences,
            "shown": shown,
            "passed": ids,
            "status": "" if sentences else model_status(project),
            "queue": Queue.SWEEP,
        },
    )
