"""The editor. A save answers with a redirect, which brings the next sentence."""

import json
from typing import Any

from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.access import MemberRequest, member_with
from annotator.forms.editor import AnswersForm, PlaceForm, SaveForm, TextEditForm
from annotator.forms.rendering import valid
from annotator.models import Edit, Queue, Role, Sentence
from annotator.queries import editor, suggestions
from annotator.queries.search import quoted
from annotator.queries.sentences import find_sentence, tokens_of
from annotator.queries.status import model_status
from annotator.services import notes, queues, saving, text_edits, undo
from annotator.services.answers import ConflictError, UnknownTagError, cleaned
from annotator.services.fields import LAYOUT
from annotator.views.history import report_undo
from annotator.views.responses import go, url
from tagging.calibration import DOUBTFUL
from tagging.errors import InputError

EDITOR_QUEUES = (Queue.READ, Queue.TEACH, Queue.AUDIT)


def _find(request: MemberRequest, sentence_id: int) -> Sentence | None:
    """A link to a sentence that has been joined to another leads to that one."""
    if (sentence := find_sentence(request.project, sentence_id)) is None:
        raise Http404
    if sentence.length:
        return sentence
    last = Edit.objects.filter(field=LAYOUT, target=sentence.pk).order_by("pk").last()
    token = request.project.tokens.filter(pk__in=json.loads(last.old) if last else []).first()
    return token.sentence if token else text_edits.following(sentence)


def _render(
    request: MemberRequest, sentence: Sentence | None, queue: str, status: int = 200, **context: Any
) -> HttpResponse:
    if sentence:
        sheet = editor.sheet_of(request.member, sentence, blind=queue == Queue.AUDIT)
        offers = {
            f"{w.token.pk}:{v.layer}": v.offer._asdict() for w in sheet.words for v in w.values if v.offer
        }
        context |= {
            "sheet": sheet,
            "reason": editor.reason(sheet, queue),
            "data": {"offers": offers, "tags": sheet.tags, "doubtful": DOUBTFUL},
        }
    if not (swapping := "HX-Request" in request.headers):
        context["status"] = model_status(request.project)
    response = render(
        request,
        "editor/sentence.html" if swapping else "editor/page.html",
        context | {"queue": queue},
        status=status,
    )
    response["HX-Push-Url"] = (
        url(request, "sentence", sentence.pk, queue=queue) if sentence else url(request, "queue", queue)
    )
    return response


def _offers(request: MemberRequest, change_id: int | None) -> list[tuple[editor.Correction, str]]:
    corrections = editor.corrections_to_offer(request.project, change_id) if change_id else []
    return [
        (
            c,
            url(
                request,
                "concordance",
                q=f"form:{quoted(c.form)}",
                exact=1,
                layer=c.layer,
                like=c.token,
                value=c.value,
            ),
        )
        for c in corrections
    ]


@member_with(Role.ANNOTATOR)
def next_in_queue(request: MemberRequest, queue: str) -> HttpResponse:
    if queue not in EDITOR_QUEUES:
        raise Http404
    place = valid(PlaceForm(request.GET))
    taken = queues.take(member=request.member, queue=queue, after=place["after"])
    if taken and "HX-Request" not in request.headers:
        return go(request, "sentence", taken[0], queue=queue)
    return _render(
        request, _find(request, taken[0]) if taken else None, queue, offers=_offers(request, place["saved"])
    )


@member_with(Role.ANNOTATOR)
def look_ahead(request: MemberRequest, sentence_id: int) -> HttpResponse:
    """While this sentence is being read, the model gets ready for the next."""
    queue = valid(PlaceForm(request.GET))["queue"] or Queue.READ
    # A tab that is merely open must not push other people's projects out of memory.
    if suggestions.is_idle(request.project):
        for following in queues.likely_next(request.member, queue, sentence_id):
            suggestions.anticipate(request.project, tokens_of(following))
    return HttpResponse(status=204)


@member_with(Role.VIEWER)
def show(request: MemberRequest, sentence_id: int) -> HttpResponse:
    place = valid(PlaceForm(request.GET))
    return _render(request, _find(request, sentence_id), place["queue"] or Queue.READ, focus=place["token"])


@require_POST
@member_with(Role.ANNOTATOR)
def confirm(request: MemberRequest, sentence_id: int) -> HttpResponse:
    data = valid(SaveForm(request.POST))
    if data["queue"] == Queue.AUDIT:
        data["answers"] = saving.with_suggestions(
            request.member, get_object_or_404(request.project.sentences, pk=sentence_id), data["answers"]
        )
    try:
        change = saving.confirm(member=request.member, sentence_id=sentence_id, **data)
    except UnknownTagError as error:
        # Several strangers in a standard tagset are slips of the hand, not new tags.
        if not request.member.leads or (error.count > 1 and request.project.tagset):
            raise
        again = _("Not in the tagset: %(tags)s. Press Enter again to add what you typed.") % {
            "tags": error.tags
        }
        return HttpResponse(again, "text/plain; charset=utf-8", status=422)
    except ConflictError:
        sentence = _find(request, sentence_id)
        tokens = (
            {token.pk: token for token in sentence.tokens.all()}
            if sentence and data["queue"] != Queue.AUDIT
            else {}
        )
        both = [
            (t, a.layer, t.value(a.layer), a.value)
            for a in data["answers"]
            if (t := tokens.get(a.token)) and t.value(a.layer) not in ("", a.value)
        ]
        return _render(request, sentence, data["queue"], 409, conflict=True, both=both)
    return go(
        request,
        "queue",
        data["queue"],
        after=sentence_id,
        saved=change and data["queue"] != Queue.AUDIT and change.pk,
    )


@require_POST
@member_with(Role.ANNOTATOR)
def refresh(request: MemberRequest, sentence_id: int) -> HttpResponse:
    """New suggestions, given the values that the annotator has set so far."""
    tokens = list(get_object_or_404(request.project.sentences, pk=sentence_id).tokens.all())
    given = {answer[:2]: cleaned(answer.value) for answer in valid(AnswersForm(request.POST))["answers"]}
    offers = suggestions.suggest(request.project, tokens, given)
    return JsonResponse({f"{token}:{layer}": offer._asdict() for (token, layer), offer in offers.items()})


@require_POST
@member_with(Role.ANNOTATOR)
def edit_text(request: MemberRequest, sentence_id: int) -> HttpResponse:
    data, queue = valid(TextEditForm(request.POST)), valid(PlaceForm(request.POST))["queue"]
    try:
        text_edits.edit_text(member=request.member, sentence_id=sentence_id, **data)
    except ConflictError:
        return _render(request, _find(request, sentence_id), queue or Queue.READ, 409, conflict=True)
    return go(request, "sentence", sentence_id, queue=queue)


@require_POST
@member_with(Role.ANNOTATOR)
def skip(request: MemberRequest, sentence_id: int) -> HttpResponse:
    queue = valid(PlaceForm(request.POST))["queue"] or Queue.READ
    notes.skip(
        member=request.member,
        sentence=get_object_or_404(request.project.sentences, pk=sentence_id),
        queue=queue,
    )
    return go(request, "queue", queue, after=sentence_id)


@require_POST
@member_with(Role.ANNOTATOR)
def undo_last(request: MemberRequest) -> HttpResponse:
    queue = valid(PlaceForm(request.POST))["queue"] or Queue.READ
    if (change := undo.last_change(request.member)) is None:
        raise InputError(_("There is nothing of yours to undo."))
    report_undo(request, undo.undo(member=request.member, change=change))
    sentence_id, queue = undo.sentence_after(change), change.queue or queue
    return go(request, "sentence", sentence_id, queue=queue) if sentence_id else go(request, "queue", queue)


@member_with(Role.VIEWER)
def status(request: MemberRequest) -> HttpResponse:
    return render(request, "parts/status.html", {"status": model_status(request.project)})
