"""Double annotation: two readings become gold when they agree or a reviewer settles them."""

import hashlib
from collections.abc import Iterable, Sequence

from django.db.models import F
from django.utils.translation import gettext as _

from annotator.live.setup import active_tags
from annotator.models import Annotation, Change, How, Membership, Project, Review, Role, Sentence, Token
from annotator.services.accepting import accept
from annotator.services.answers import (
    Answer,
    ConflictError,
    answers_of,
    check_tags,
    cleaned,
    sentence_to_change,
)
from annotator.services.recording import Recording, recording
from tagging.errors import InputError
from tagging.formats.running_text import running

# In a reading, a value that was gold already. Two of them are no sign of agreement.
HANDED = "handed"


def is_double(project: Project, sentence: Sentence) -> bool:
    if sentence.unsettled:
        return True
    if sentence.review != Review.SINGLE or sentence.confirmed or not project.double_share:
        return False
    lot = int.from_bytes(hashlib.blake2b(str(sentence.pk).encode(), digest_size=4).digest()) / 2**32
    return lot < project.double_share and project.memberships.filter(role__gte=Role.ANNOTATOR).count() > 1


def readings(sentence: Sentence) -> list[Annotation]:
    return [a for a in sentence.annotations.select_related("user").order_by("pk") if a.answers]


def submit(
    record: Recording, sentence: Sentence, tokens: dict[int, Token], answers: Sequence[Answer]
) -> None:
    user = record.change.user
    others = [annotation for annotation in readings(sentence) if annotation.user_id != user.pk]
    # Nor may either of the two think again, now that they know of a difference.
    if sentence.review == Review.DISPUTED:
        raise InputError(_("Two people have annotated this sentence, and it waits for a reviewer."))
    own = Annotation.objects.get_or_create(sentence=sentence, user=user)[0]
    mine = answers_of(own)
    for answer in answers:
        handed = answer.value and answer.value == tokens[answer.token].value(answer.layer)
        mine[answer[:2]] = answer._replace(how=HANDED) if handed else answer
    record.set(own, "answers", [list(answer) for answer in mine.values() if answer.token in tokens])
    if record.steps:
        Annotation.objects.filter(pk=own.pk).update(revision=F("revision") + 1)
    if not others:
        record.set(sentence, "review", Review.WAITING)
    elif disagreements(record.change.project, tokens.values(), [*others, own]):
        record.set(sentence, "review", Review.DISPUTED)
    else:
        _make_gold(record, sentence, tokens.values(), others[0], {})


def reading_of(token: Token, layer: str, answers: dict[tuple[int, str], Answer]) -> Answer:
    return answers.get((token.pk, layer)) or Answer(token.pk, layer, token.value(layer))


def disagreements(
    project: Project, tokens: Iterable[Token], annotations: Sequence[Annotation]
) -> list[tuple[int, str]]:
    sides = [answers_of(annotation) for annotation in annotations]
    return [
        (token.pk, layer)
        for token in tokens
        for layer in project.layers
        if len({reading_of(token, layer, side).value for side in sides}) > 1
    ]


def _make_gold(
    record: Recording,
    sentence: Sentence,
    tokens: Iterable[Token],
    first: Annotation,
    rulings: dict[tuple[int, str], str],
) -> None:
    by_id = {token.pk: token for token in tokens}
    answers = {key: a._replace(how=How.AGREED) for key, a in answers_of(first).items() if a.token in by_id}
    for key, value in rulings.items():
        answers[key] = answers.get(key, Answer(*key, value))._replace(value=value, how=How.SETTLED)
    accept(record, sentence, by_id, list(answers.values()), first.user_id)
    record.set(sentence, "review", Review.SETTLED)


def review_revision(sentence: Sentence, annotations: Iterable[Annotation]) -> int:
    return sentence.revision + sum(annotation.revision for annotation in annotations)


def settle(
    *, member: Membership, sentence_id: int, revision: int, rulings: dict[tuple[int, str], str]
) -> None:
    project, rulings = member.project, {key: cleaned(value) for key, value in rulings.items()}
    with recording(project, member.user, Change.Kind.SETTLE) as record:
        sentence = sentence_to_change(project, sentence_id)
        tokens, annotations = list(sentence.tokens.all()), readings(sentence)
        if not sentence.unsettled or revision != review_revision(sentence, annotations):
            raise ConflictError
        if set(disagreements(project, tokens, annotations)) != rulings.keys():
            raise InputError(_("Choose a value for every disagreement."))
        given = {
            answer.value
            for annotation in annotations
            for answer in answers_of(annotation).values()
            if answer.layer == "pos"
        }
        check_tags(
            (value for (_pk, layer), value in rulings.items() if layer == "pos"),
            {*active_tags(project), *given},
        )
        record.change.summary = running([token.form for token in tokens])[:120]
        _make_gold(record, sentence, tokens, annotations[0], rulings)
