"""The editor's side panel for one token, and the palette."""

import unicodedata

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from annotator.access import MemberRequest, member_with
from annotator.forms.editor import CommentForm
from annotator.forms.rendering import valid
from annotator.models import Note, Role
from annotator.queries import editor, history, word_list
from annotator.queries.search import quoted
from annotator.services import notes
from annotator.views.responses import go, url


@member_with(Role.VIEWER)
def panel(request: MemberRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(request.project.tokens, pk=token_id)
    context = {
        "token": token,
        "place": editor.place_of(token),
        "kept": {name: value for name, value in token.extra.items() if name[0] != "\t"},
        "elsewhere": editor.elsewhere(request.project, token),
        "occurrences": url(request, "concordance", q=f"form:{quoted(token.form)}", like=token.pk),
        "struck": token.notes.filter(kind=Note.Kind.STRUCK, open=True),
        "events": history.events_of(token),
        "comments": token.notes.filter(kind=Note.Kind.COMMENT, open=True)
        .select_related("user")
        .order_by("pk"),
    }
    return render(request, "editor/token.html", context)


@require_POST
@member_with(Role.ANNOTATOR)
def comment(request: MemberRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(request.project.tokens, pk=token_id)
    notes.comment(member=request.member, token=token, **valid(CommentForm(request.POST)))
    return go(request, "token", token_id)


@member_with(Role.VIEWER)
def aids(request: MemberRequest) -> HttpResponse:
    """What the editor loads once: the palette, and each tag's guideline."""
    characters = [
        (c, "◌" * unicodedata.category(c).startswith("M") + c, unicodedata.name(c, f"U+{ord(c):04X}").lower())
        for c in word_list.palette(request.project)
    ]
    guidelines = dict(request.project.tags.exclude(guideline="").values_list("name", "guideline"))
    return render(request, "editor/aids.html", {"characters": characters, "guidelines": guidelines})
