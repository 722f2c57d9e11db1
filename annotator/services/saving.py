"""Confirming a sentence."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from annotator.live.setup import active_tags
from annotator.models import Audit, Change, How, Membership, Note, Queue, Sentence, Token
from annotator.models.history import how_of
from annotator.models.texts import is_open_value
from annotator.queries.notes import struck_in
from annotator.queries.sentences import tokens_of
from annotator.queries.suggestions import suggest
from annotator.services import notes, queues, review, tags
from annotator.services.accepting import accept
from annotator.services.answers import (
    Answer,
    ConflictError,
    answers_of,
    check_layer,
    check_tags,
    cleaned,
    own_annotation,
    revision_of,
    sentence_to_change,
)
from annotator.services.recording import Recording, recording
from tagging.errors import InputError
from tagging.formats.running_text import running


def with_suggestions(member: Membership, sentence: Sentence, answers: Sequence[Answer]) -> list[Answer]:
    """For answers given without seeing the model's: adds what it would have said."""
    offers = suggest(member.project, tokens_of(sentence.pk), guesses=False)
    return [
        answer._replace(suggested=offer.value, confidence=offer.confidence, known=offer.known)
        if (offer := offers.get((answer.token, answer.layer)))
        else answer
        for answer in answers
    ]


def confirm(
    *,
    member: Membership,
    sentence_id: int,
    revision: int,
    answers: Sequence[Answer],
    queue: str = "",
    add_tags: bool = False,
) -> Change | None:
    """Returns None if there was nothing new, as when the same save is sent twice."""
    project = member.project
    answers = [a._replace(value=cleaned(a.value), suggested=cleaned(a.suggested)) for a in answers]
    for layer in {answer.layer for answer in answers}:
        check_layer(project, layer)
    if len({answer[:2] for answer in answers}) < len(answers):
        raise InputError(_("A token has two values for one layer."))
    with recording(project, member.user, Change.Kind.SAVE, queue=queue) as record:
        sentence = sentence_to_change(project, sentence_id)
        tokens = {token.pk: token for token in tokens_of(sentence.pk)}
        if any(answer.token not in tokens for answer in answers):
            raise ConflictError
        own = own_annotation(sentence, member.user_id)
        held = {key: answer.value for key, answer in answers_of(own).items()} if sentence.unsettled else {}
        if revision != revision_of(sentence, own):
            repeated = all(a.value == held.get(a[:2], tokens[a.token].value(a.layer)) for a in answers)
            if repeated or (
                queue == Queue.AUDIT and sentence.audits.filter(valid=True, user=member.user).exists()
            ):
                return None
            raise ConflictError
        new_tags = {a.value for a in answers if a.layer == "pos" and a.value != tokens[a.token].pos} - {""}
        allowed = active_tags(project) if new_tags else {}
        if add_tags and member.leads:
            tags.add(record, dict.fromkeys(new_tags - allowed.keys(), ""))
        else:
            check_tags(new_tags, allowed)
        record.change.summary = running([token.form for token in tokens.values()])[:120]
        record.touched[sentence.pk] = sentence.document_id
        if queue == Queue.AUDIT:
            if not queues.is_drawn(member, sentence.pk):
                raise InputError(_("This sentence cannot be audited now. Go on to the next one."))
            _audit(record, sentence, tokens, answers)
        elif review.is_double(project, sentence):
            review.submit(record, sentence, tokens, answers)
        else:
            accept(record, sentence, tokens, answers)
        notes.end_skips(sentence)
    return record.change if record.steps else None


def _audit(
    record: Recording, sentence: Sentence, tokens: dict[int, Token], answers: Sequence[Answer]
) -> None:
    """Scores what an export would have held. A colleague's value is questioned, not overwritten."""
    change = record.change
    if not any(answer.value for answer in answers):
        raise InputError(_("Fill in the values before you confirm, or skip the sentence."))
    scores: dict[str, list[int]] = {}
    accepted, struck = [], struck_in([sentence.pk])
    for answer in answers:
        token, layer = tokens[answer.token], answer.layer
        if answer.value and not token.unsure:
            score = scores.setdefault(layer, [0, 0])
            filled = is_open_value(token.value(layer), layer, sentence.confirmed) and answer[:2] not in struck
            score[0] += answer.value == (answer.suggested if filled else token.value(layer))
            score[1] += 1
        if answer.value and (not token.value(layer) or how_of(token.mark(layer)) == How.SWEPT):
            accepted.append(answer)
        elif answer.value not in ("", token.value(layer)):
            text = _("The audit read %(new)s where %(old)s was confirmed.") % {
                "new": answer.value,
                "old": token.value(layer),
            }
            Note.objects.create(
                project=change.project, token=token, user=change.user, kind=Note.Kind.COMMENT, text=text
            )
    accept(record, sentence, tokens, accepted)
    record.set(Audit.objects.create(sentence=sentence, user=change.user, scores=scores), "valid", True)
