"""Open notes, and among them the values struck out in Sweep.

The editor offers other values in place of one struck out. Until there is gold, all else shows a blank.
"""

from collections.abc import Iterable

from django.db.models import QuerySet

from annotator.bulk_sql import prepared
from annotator.models import Note, Project
from annotator.models.work import about_value, layer_and_value
from tagging.document import LAYERS

# By token and layer.
Struck = dict[tuple[int, str], set[str]]

_NOTES = Note.objects.filter(kind=Note.Kind.STRUCK, open=True).values_list("token", "text")
_IN_SENTENCE = prepared(lambda sentence: _NOTES.filter(token__sentence=sentence))


def still_open(project: Project) -> QuerySet[Note]:
    """A value struck out is dealt with once its token has gold."""
    notes = project.notes.filter(open=True, token__document__visible=True)
    for layer in LAYERS:
        notes = notes.exclude(
            kind=Note.Kind.STRUCK, text__startswith=about_value(layer, ""), **{f"token__{layer}__gt": ""}
        )
    return notes


def _gathered(notes: Iterable[tuple[int, str]]) -> Struck:
    struck: Struck = {}
    for token, text in notes:
        layer, value = layer_and_value(text)
        struck.setdefault((token, layer), set()).add(value)
    return struck


def struck_in(sentence_ids: Iterable[int]) -> Struck:
    return _gathered(note for pk in sentence_ids for note in _IN_SENTENCE(pk))


def all_struck(project: Project) -> Struck:
    return _gathered(_NOTES.filter(project=project))
