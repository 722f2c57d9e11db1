"""What is open: comments, skipped sentences and unsure tokens."""

import numpy as np
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from annotator.access import MemberRequest, member_with
from annotator.live.survey import corpus_of
from annotator.models import Note, Role
from annotator.queries.concordance import hits_for_tokens
from annotator.services import notes
from annotator.views.responses import back, page_of
from tagging.document import LAYERS

SHOWN_UNSURE = 50


@member_with(Role.VIEWER)
def open_notes(request: MemberRequest) -> HttpResponse:
    project, corpus = request.project, corpus_of(request.project)
    found = project.notes.filter(open=True, token__document__visible=True)
    for layer in LAYERS:  # A value struck out is dealt with once its token has gold.
        found = found.exclude(
            kind=Note.Kind.STRUCK, text__startswith=f"{layer} ", **{f"token__{layer}__gt": ""}
        )
    page = page_of(request, found.select_related("user", "token").order_by("-pk"))
    unsure = corpus.tokens["id"][np.flatnonzero(corpus.tokens["unsure"])].tolist()
    hits = hits_for_tokens(project, [note.token_id for note in page])
    context = {
        "page": page,
        "notes": [(note, hits.get(note.token_id)) for note in page],
        "unsure": hits_for_tokens(project, unsure[:SHOWN_UNSURE]).values(),
        "unsure_count": len(unsure),
    }
    return render(request, "texts/notes.html", context)


@require_POST
@member_with(Role.ANNOTATOR)
def close(request: MemberRequest, note_id: int) -> HttpResponse:
    notes.close(member=request.member, note_id=note_id)
    return back(request, "notes")
