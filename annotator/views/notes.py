"""What is open: comments, skipped sentences and unsure tokens."""

import numpy as np
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from annotator.access import MemberRequest, member_with
from annotator.live.survey import corpus_of
from annotator.models import Role
from annotator.queries.concordance import hits_for_tokens
from annotator.queries.notes import still_open
from annotator.services import notes
from annotator.views.responses import back, page_of

SHOWN_UNSURE = 50


@member_with(Role.VIEWER)
def open_notes(request: MemberRequest) -> HttpResponse:
    project, corpus = request.project, corpus_of(request.project)
    page = page_of(request, still_open(project).select_related("user", "token").order_by("-pk"))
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
