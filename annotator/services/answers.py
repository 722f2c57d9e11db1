"""The values that a person sends for a sentence, and the checks that every gold value passes."""

import unicodedata
from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotator.models import Annotation, How, Project, Sentence
from annotator.queries.sentences import find_sentence
from tagging.errors import InputError
from tagging.formats.decoding import decode
from tagging.formats.limits import check_value


class Answer(NamedTuple):
    token: int
    layer: str
    value: str
    how: str = How.TYPED
    suggested: str = ""
    confidence: float | None = None
    known: bool = False


class ConflictError(InputError):
    def __init__(self) -> None:
        super().__init__(_("This sentence has changed since you opened it, so nothing was saved."))


class UnknownTagError(InputError):
    def __init__(self, tags: Collection[str]) -> None:
        self.tags, self.count = ", ".join(tags), len(tags)
        super().__init__(
            _("The tagset does not have %(tags)s. Choose another tag, or have a lead add it.")
            % {"tags": self.tags}
        )


def cleaned(value: str) -> str:
    """On one line, with composed accents and no control characters."""
    value = decode(" ".join(value.split()).encode(errors="surrogatepass"), "")
    check_value(value)
    return unicodedata.normalize("NFC", value)


def check_layer(project: Project, layer: str) -> None:
    if layer not in project.layers:
        raise InputError(_("This project does not have the layer %(layer)s.") % {"layer": layer})


def check_tags(tags: Iterable[str], allowed: Collection[str]) -> None:
    if unknown := sorted({tag for tag in tags if tag and tag not in allowed}):
        raise UnknownTagError(unknown)


def as_in_tagset(typed: str, tags: Collection[str]) -> str:
    """A tag may be typed in any letter case, where that leaves no doubt."""
    alike = [tag for tag in tags if tag.lower() == typed.lower()]
    return alike[0] if len(alike) == 1 else typed


def answers_of(annotation: Annotation | None) -> dict[tuple[int, str], Answer]:
    return {(row[0], row[1]): Answer(*row) for row in annotation.answers} if annotation else {}


def revision_of(sentence: Sentence, annotation: Annotation | None) -> int:
    """What a save has to name. It grows with the gold, and with this person's own second reading."""
    return sentence.revision + (annotation.revision if annotation else 0)


def own_annotation(sentence: Sentence, user_id: int) -> Annotation | None:
    return sentence.annotations.filter(user=user_id).first() if sentence.review else None


def sentence_to_change(project: Project, sentence_id: int) -> Sentence:
    """For use inside a recording. A sentence that has gone is a conflict."""
    sentence = find_sentence(project, sentence_id)
    if not (sentence and sentence.length):
        raise ConflictError
    return sentence
