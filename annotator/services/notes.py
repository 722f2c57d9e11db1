"""Comments, skipped sentences, and likely mistakes that are none."""

from annotator.models import Membership, Note, Sentence, Token


def comment(*, member: Membership, token: Token, text: str) -> None:
    member.project.notes.create(token=token, user=member.user, kind=Note.Kind.COMMENT, text=text)


def skip(*, member: Membership, sentence: Sentence, queue: str) -> None:
    """Queues no longer offer it to this person. Others can still get it."""
    member.project.notes.get_or_create(
        token=sentence.tokens.first(), user=member.user, kind=Note.Kind.SKIP, open=True, text=queue
    )


def dismissal(layer: str, value: str) -> str:
    return f"{layer} {value}"


def dismiss(*, member: Membership, token: Token, layer: str) -> None:
    text = dismissal(layer, token.value(layer))
    member.project.notes.create(
        token=token, user=member.user, kind=Note.Kind.DISMISSED, text=text, open=False
    )


def close(*, member: Membership, note_id: int) -> None:
    member.project.notes.filter(pk=note_id).update(open=False)
