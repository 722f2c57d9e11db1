"""Changing tokens and sentence boundaries. What is replaced stays in the database, for undo."""

from collections.abc import Callable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from annotator.models import Change, Membership, Sentence, Token
from annotator.services.answers import ConflictError, cleaned, own_annotation, revision_of, sentence_to_change
from annotator.services.recording import Recording, recording
from tagging.document import ANCHOR, LINE, NO_SPACE, PAGE, SPACE
from tagging.errors import InputError

LONGEST_SENTENCE = 400


@dataclass
class _Place:
    record: Recording
    sentence: Sentence
    tokens: list[Token]
    at: int

    @property
    def token(self) -> Token:
        return self.tokens[self.at]

    def new_token(self, form: str, original: str, extra: dict[str, str]) -> Token:
        return Token.objects.create(
            document_id=self.sentence.document_id,
            position=0,
            form=cleaned(form),
            original=original,
            extra=extra,
        )

    def replace(self, count: int, new: list[Token]) -> None:
        ids = [token.pk for token in self.tokens]
        layout = ids[: self.at] + [token.pk for token in new] + ids[self.at + count :]
        _check_length(len(layout))
        self.record.set_layout(self.sentence, ids, layout)
        if any(token not in self.tokens for token in new):
            self.record.set(self.sentence, "confirmed", "")


def _check_length(length: int) -> None:
    if length > LONGEST_SENTENCE:
        raise InputError(
            _("A sentence can have at most %(count)s tokens. Split it first.") % {"count": LONGEST_SENTENCE}
        )


def _check_settled(*sentences: Sentence) -> None:
    if any(sentence.unsettled for sentence in sentences):
        raise InputError(_("This boundary can be moved once the double annotation beside it is settled."))


def _words(text: str) -> list[str]:
    if not (words := cleaned(text).split()):
        raise InputError(_("Type a form. To remove the token, delete it."))
    return words


def _place_only(token: Token) -> dict[str, str]:
    return {key: value for key, value in token.extra.items() if key in (PAGE, LINE, ANCHOR, SPACE)}


def _correct(place: _Place, text: str) -> str:
    token, form = place.token, " ".join(_words(text))
    summary = f"{token.form} → {form}"
    if form != token.form:
        first = token.original or token.form
        place.record.set(token, "original", "" if form == first else first)
        place.record.set(token, "form", form)
    return summary


def _split(place: _Place, text: str) -> str:
    token, words = place.token, _words(text)
    if len(words) < 2:
        raise InputError(_("Put a space where the token is to be split."))
    extras = [token.extra, *[_place_only(token)] * (len(words) - 1)]
    extras = [extra | {SPACE: NO_SPACE} for extra in extras[:-1]] + extras[-1:]
    place.replace(
        1, [place.new_token(w, token.original or token.form, e) for w, e in zip(words, extras, strict=True)]
    )
    return f"{token.form} → {' '.join(words)}"


def _join(place: _Place, text: str) -> str:
    if place.at + 1 == len(place.tokens):
        raise InputError(_("This is the sentence’s last token. Join the sentences first."))
    first, second = pair = place.tokens[place.at : place.at + 2]
    anchors = " ".join(dict.fromkeys(a for token in pair for a in token.extra.get(ANCHOR, "").split()))
    extra = second.extra | first.extra | {ANCHOR: anchors, SPACE: second.extra.get(SPACE, "")}
    originals = " ".join(token.original or token.form for token in pair)
    if first.original and first.original == second.original:
        originals = first.original
    place.replace(
        2, [place.new_token(first.form + second.form, originals, {k: v for k, v in extra.items() if v})]
    )
    return f"{first.form} {second.form} → {first.form}{second.form}"


def _insert(place: _Place, text: str, before: bool = False) -> str:
    extra = {key: value for key, value in place.token.extra.items() if key in (PAGE, LINE)}
    new = [place.new_token(word, "", extra) for word in _words(text)]
    place.replace(1, [*new, place.token] if before else [place.token, *new])
    return f"+ {text}"


def _delete(place: _Place, text: str) -> str:
    if len(place.tokens) == 1:
        _check_settled(place.sentence)
    place.replace(1, [])
    return f"− {place.token.form}"


def following(sentence: Sentence) -> Sentence | None:
    later = Sentence.objects.filter(
        document=sentence.document_id, position__gt=sentence.position, length__gt=0
    )
    return later.order_by("position").first()


def _split_sentence(place: _Place, text: str) -> str:
    sentence, ids = place.sentence, [token.pk for token in place.tokens]
    _check_settled(sentence)
    if not place.at:
        raise InputError(_("A sentence already starts at this token."))
    after = following(sentence)
    # In proportion to the tokens, so that the gaps between positions never run out.
    gap = (after.position - sentence.position if after else 1) * place.at / len(ids)
    second = Sentence.objects.create(
        document_id=sentence.document_id,
        position=sentence.position + gap,
        length=0,
        confirmed=sentence.confirmed,
    )
    place.record.set_layout(sentence, ids, ids[: place.at])
    place.record.set_layout(second, [], ids[place.at :])
    return f"{place.tokens[place.at - 1].form} ‖ {place.token.form}"


def _join_sentences(place: _Place, text: str) -> str:
    sentence, second = place.sentence, following(place.sentence)
    if second is None:
        raise InputError(_("This is the last sentence of its text."))
    _check_settled(sentence, second)
    _check_length(sentence.length + second.length)
    ids, moved = [token.pk for token in place.tokens], list(second.tokens.all())
    place.record.set_layout(sentence, ids, ids + [token.pk for token in moved])
    place.record.set_layout(second, [token.pk for token in moved], [])
    place.record.set(
        sentence,
        "confirmed",
        " ".join(k for k in sentence.confirmed.split() if k in second.confirmed.split()),
    )
    return f"{place.tokens[-1].form} ⁀ {moved[0].form}"


def _toggle_unsure(place: _Place, text: str) -> str:
    place.record.change.kind = Change.Kind.DOUBT
    place.record.set(place.token, "unsure", not place.token.unsure)
    return place.token.form


ACTIONS: dict[str, Callable[[_Place, str], str]] = {
    "correct": _correct,
    "split": _split,
    "join": _join,
    "insert": _insert,
    "insert-before": lambda place, text: _insert(place, text, before=True),
    "delete": _delete,
    "split-sentence": _split_sentence,
    "join-sentences": _join_sentences,
    "unsure": _toggle_unsure,
}


def edit_text(
    *, member: Membership, sentence_id: int, revision: int, token_id: int, action: str, text: str = ""
) -> Change | None:
    with recording(member.project, member.user, Change.Kind.TEXT) as record:
        sentence = sentence_to_change(member.project, sentence_id)
        tokens = list(sentence.tokens.all())
        ids = [token.pk for token in tokens]
        if token_id not in ids or revision != revision_of(sentence, own_annotation(sentence, member.user_id)):
            raise ConflictError
        record.change.summary = ACTIONS[action](_Place(record, sentence, tokens, ids.index(token_id)), text)
    return record.change if record.steps else None
