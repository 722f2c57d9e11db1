"""Bulk correction: a preview, and then the change."""

import json
from collections import Counter

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.access import MemberRequest, member_with
from annotator.forms.editor import BulkForm
from annotator.forms.filters import SearchForm
from annotator.forms.rendering import valid
from annotator.live.setup import active_tags
from annotator.models import Role
from annotator.queries.concordance import hits_for_tokens
from annotator.queries.word_list import open_tokens
from annotator.services import bulk
from annotator.services.answers import as_in_tagset, check_layer, check_tags, cleaned
from annotator.views.responses import as_id, back
from tagging.errors import InputError

SHOWN = 30


def _chosen(request: MemberRequest, layer: str) -> list[int]:
    if "form" in request.POST:
        return open_tokens(request.project, layer, request.POST["form"])
    if "all" in request.POST:
        return SearchForm(request.project, request.GET).concordance().token_ids()
    return [as_id(text) for text in request.POST.getlist("token")]


@require_POST
@member_with(Role.ANNOTATOR)
def preview(request: MemberRequest) -> HttpResponse:
    project, layer, value = (
        request.project,
        request.POST.get("layer", ""),
        cleaned(request.POST.get("value", "")),
    )
    check_layer(project, layer)
    if layer == "pos":
        check_tags([value := as_in_tagset(value, tags := active_tags(project))], tags)
    if not (ids := _chosen(request, layer)):
        raise InputError(_("Tick the hits that you want to change."))
    if len(ids) > bulk.MAX_TOKENS:
        raise InputError(
            _("One correction can change at most %(count)s tokens. Narrow the search.")
            % {"count": bulk.MAX_TOKENS}
        )
    targets = [target for target in bulk.targets(project, layer, ids) if target.value != value]
    free = [target for target in targets if not target.unsettled]
    context = {
        "layer": layer,
        "value": value,
        "count": len(free),
        "held": len(targets) - len(free),
        "others": sum(target.is_anothers(request.user.pk) for target in free),
        "replaced": Counter(target.value for target in free if target.value).most_common(10),
        "hits": hits_for_tokens(project, [target.token for target in free[:SHOWN]]).values(),
        "seen": json.dumps([target[:2] for target in free]),
        "next": request.headers.get("Referer", ""),
    }
    return render(request, "texts/bulk.html", context)


@require_POST
@member_with(Role.ANNOTATOR)
def apply(request: MemberRequest) -> HttpResponse:
    outcome = bulk.correct(member=request.member, **valid(BulkForm(request.POST)))
    messages.success(
        request, _("Tokens changed: %(count)s. You can undo this under History.") % {"count": outcome.changed}
    )
    if outcome.left:
        messages.warning(
            request,
            _(
                "Tokens left as they were, because someone else has set them, they are confirmed as blank "
                "or they have changed since: %(count)s."
            )
            % {"count": outcome.left},
        )
    return back(request, "concordance")
