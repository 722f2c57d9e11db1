"""Disagreements, side by side."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from annotator.access import MemberRequest, member_with
from annotator.live.setup import active_tags
from annotator.live.survey import corpus_of
from annotator.models import Review, Role
from annotator.queries.editor import place_of, surroundings
from annotator.services import review
from annotator.services.answers import answers_of, as_in_tagset
from annotator.views.responses import as_id, go


@member_with(Role.REVIEWER)
def next_dispute(request: MemberRequest) -> HttpResponse:
    project = request.project
    disputed = project.sentences.filter(review=Review.DISPUTED).order_by("document", "position")
    ids, skipped = list(disputed.values_list("pk", flat=True)), as_id(request.GET.get("after"))
    context: dict[str, object] = {
        "disputed": len(ids),
        "waiting": project.sentences.filter(review=Review.WAITING).count(),
    }
    place = (ids.index(skipped) + 1) % len(ids) if skipped in ids else 0
    if ids and (sentence := disputed.filter(pk=ids[place]).first()):
        tokens, annotations = list(sentence.tokens.all()), review.readings(sentence)
        sides, cells = (
            [answers_of(annotation) for annotation in annotations],
            review.disagreements(project, tokens, annotations),
        )
        by_id = {token.pk: token for token in tokens}
        context |= {
            "sentence": sentence,
            "place": place_of(tokens[0]),
            "around": surroundings(corpus_of(project), sentence.pk),
            "after": skipped,
            "revision": review.review_revision(sentence, annotations),
            "people": [annotation.user for annotation in annotations],
            "words": [
                (t, [((t.pk, k) in cells, review.reading_of(t, k, sides[0]).value) for k in project.layers])
                for t in tokens
            ],
            "rows": [
                (by_id[pk], layer, [review.reading_of(by_id[pk], layer, side).value for side in sides])
                for pk, layer in cells
            ],
        }
    return render(request, "editor/review.html", context)


@require_POST
@member_with(Role.REVIEWER)
def settle(request: MemberRequest, sentence_id: int) -> HttpResponse:
    """A value typed into `other:TOKEN:LAYER` goes before the one chosen in `pick:TOKEN:LAYER`."""
    rulings, tags = {}, active_tags(request.project)
    for kind in "pick", "other":
        for name, value in request.POST.dict().items():
            prefix, token, layer, *_ = [*name.split(":"), "", ""]
            if prefix == kind and (kind == "pick" or str(value).strip()):
                typed_tag = kind == "other" and layer == "pos"
                rulings[as_id(token), layer] = (
                    as_in_tagset(str(value).strip(), tags) if typed_tag else str(value)
                )
    review.settle(
        member=request.member,
        sentence_id=sentence_id,
        revision=as_id(request.POST.get("revision")),
        rulings=rulings,
    )
    return go(request, "review", after=as_id(request.POST.get("after")))
