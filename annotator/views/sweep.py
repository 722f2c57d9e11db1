"""Sweep: the surest suggestions, many sentences to a screen."""

from itertools import groupby

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from annotator.access import MemberRequest, member_with
from annotator.models import Queue, Role
from annotator.queries.suggestions import suggest, sweep_bars
from annotator.services import bulk, queues
from annotator.services.answers import Answer
from annotator.views.responses import as_id, go

SENTENCES = 10


def _accept(request: MemberRequest) -> HttpResponse:
    cells = [[*text.split(":", 2), "", ""] for text in request.POST.getlist("accept")]
    outcome = bulk.sweep(
        member=request.member, answers=[Answer(as_id(cell[0]), cell[1], cell[2]) for cell in cells]
    )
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
    offers, bars = suggest(project, tokens), sweep_bars(project)
    sure = {cell: offer.value for cell, offer in offers.items() if offer.confidence >= bars[cell[1]]}
    sentences = [
        (pk, [(t, [(k, t.value(k), sure.get((t.pk, k))) for k in project.layers]) for t in group])
        for pk, group in groupby(tokens, lambda token: token.sentence_id)
    ]
    return render(request, "editor/sweep.html", {"sentences": sentences, "queue": Queue.SWEEP})
