"""Comments, skipped sentences, values struck out in Sweep, and likely mistakes that are none."""

from collections.abc import Sequence

from annotator.bulk_sql import prepared
from annotator.models import Membership, Note, Sentence, Token
from annotator.models.work import about_value
from annotator.services.answers import Answer, cleaned

_SKIPS = prepared(
    lambda sentence: Note.objects.filter(
        kind=Note.Kind.SKIP, open=True, token__sentence=sentence
    ).values_list("pk")
)


def comment(*, member: Membership, token: Token, text: str) -> None:
    member.project.notes.create(token=token, user=member.user, kind=Note.Kind.COMMENT, text=text)


def skip(*, member: Membership, sentence: Sentence, queue: str) -> None:
    """Queues no longer offer it to this person. Others can still get it."""
    member.project.notes.get_or_create(
        token=sentence.tokens.first(), user=member.user, kind=Note.Kind.SKIP, open=True, text=queue
    )


def strike_out(*, member: Membership, answers: Sequence[Answer]) -> None:
    project = member.project
    for answer in answers:
        if answer.layer in project.layers and (token := project.tokens.filter(pk=answer.token).first()):
            text = about_value(answer.layer, cleaned(answer.value))
            project.notes.get_or_create(
                token=token, user=member.user, kind=Note.Kind.STRUCK, open=True, text=text
            )


def end_skips(sentence: Sentence) -> None:
    if found := _SKIPS(sentence.pk):
        Note.objects.filter(pk__in=[pk for (pk,) in found]).update(open=False)


def dismiss(*, member: Membership, token: Token, layer: str) -> None:
    text = about_value(layer, token.value(layer))
    member.project.notes.create(
        token=token, user=member.user, kind=Note.Kind.DISMISSED, text=text, open=False
    )


def close(*, member: Membership, note_id: int) -> None:
    member.project.notes.filter(pk=note_id).update(open=False)
