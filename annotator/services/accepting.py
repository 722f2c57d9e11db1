"""Turning answers into gold, whether one person gave them, two agreed or a reviewer ruled."""

from collections.abc import Sequence

from annotator.models import How, Sentence, Token
from annotator.models.history import how_of
from annotator.services.answers import Answer
from annotator.services.recording import Recording
from tagging.document import LAYERS


def accept(
    record: Recording,
    sentence: Sentence,
    tokens: dict[int, Token],
    answers: Sequence[Answer],
    agreed_with: int = 0,
) -> None:
    """A layer is confirmed once every token has an answer on it, even an empty one."""
    for answer in answers:
        token, layer = tokens[answer.token], answer.layer
        if answer.value != token.value(layer) or how_of(token.mark(layer)) == How.SWEPT:
            # Only a first answer tells how good the model is.
            suggestion = () if token.value(layer) else (answer.suggested, answer.confidence, answer.known)
            by = agreed_with if answer.how == How.AGREED else 0
            record.set_gold(token, layer, answer.value, answer.how, *suggestion, by=by)
    answered, before = {answer[:2] for answer in answers}, sentence.confirmed.split()
    done = [k for k in LAYERS if k in before or all((pk, k) in answered for pk in tokens)]
    record.set(sentence, "confirmed", " ".join(done))
