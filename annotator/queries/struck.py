"""The values struck out in Sweep, by token and layer.

The editor offers other values for such a token. Until it has gold, everything else shows a blank.
"""

from collections.abc import Iterable

from annotator.bulk_sql import prepared
from annotator.models import Note, Project

Struck = dict[tuple[int, str], set[str]]

_NOTES = Note.objects.filter(kind=Note.Kind.STRUCK, open=True).values_list("token", "text")
_IN_SENTENCE = prepared(lambda sentence: _NOTES.filter(token__sentence=sentence))


def _gathered(notes: Iterable[tuple[int, str]]) -> Struck:
    struck: Struck = {}
    for token, text in notes:
        layer, _, value = text.partition(" ")
        struck.setdefault((token, layer), set()).add(value)
    return struck


def struck_in(sentence_ids: Iterable[int]) -> Struck:
    return _gathered(note for pk in sentence_ids for note in _IN_SENTENCE(pk))


def all_struck(project: Project) -> Struck:
    return _gathered(_NOTES.filter(project=project))
