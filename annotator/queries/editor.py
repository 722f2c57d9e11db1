"""A sentence as the editor and the API show it."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotator.bulk_sql import prepared
from annotator.filters import layer_name
from annotator.live.corpus import Corpus
from annotator.live.setup import active_tags
from annotator.live.survey import corpus_of
from annotator.models import Edit, How, Membership, Project, Queue, Review, Sentence, Token
from annotator.models.history import how_of
from annotator.models.texts import is_open_value
from annotator.queries.sentences import tokens_of
from annotator.queries.states import STATES, state_of
from annotator.queries.suggestions import Offer, suggest
from annotator.services.answers import answers_of, own_annotation, revision_of
from tagging.document import LAYERS, LINE, PAGE
from tagging.formats.running_text import running
from tagging.spelling import is_word, skeleton

# A sentence's id and text.
Neighbour = tuple[int, str]

CONTEXT_TOKENS = 30
MAX_OFFERS = 3
SET_BY_HAND = prepared(
    lambda project, change: (
        Edit.objects.filter(change=change, change__project=project, field__in=LAYERS)
        .exclude(new_mark__startswith=How.ACCEPTED)
        .values_list("target", "field", "new", "old", "suggested")
    )
)


@dataclass
class Value:
    layer: str
    value: str
    state: str
    offer: Offer | None
    name: str = ""


@dataclass
class Word:
    token: Token
    values: list[Value]
    # Whether a sentence probably begins here.
    opens: bool = False


@dataclass
class Sheet:
    sentence: Sentence
    revision: int
    words: list[Word]
    tags: dict[str, str]
    before: Neighbour | None = None
    after: Neighbour | None = None
    number: int = 0
    total: int = 0
    runs_on: bool = False
    counts: dict[int, int] = field(default_factory=dict)

    @property
    def place(self) -> str:
        return place_of(self.words[0].token)

    @property
    def splits(self) -> bool:
        return any(word.opens for word in self.words)


def place_of(token: Token) -> str:
    page, line = token.extra.get(PAGE), token.extra.get(LINE)
    return ", ".join(
        filter(
            None, [page and _("page %(page)s") % {"page": page}, line and _("line %(line)s") % {"line": line}]
        )
    )


def _value(token: Token, layer: str, own: str | None, offer: Offer | None, confirmed: str) -> Value:
    """`own` is this person's reading in a double annotation."""
    if own is not None:
        return Value(layer, own, "confirmed", offer)
    is_open, swept = (
        is_open_value(token.value(layer), layer, confirmed),
        how_of(token.mark(layer)) == How.SWEPT,
    )
    state = STATES[state_of(is_open, swept, offer.confidence if offer else 0)]
    return Value(layer, offer.value if offer and is_open else token.value(layer), state, offer)


def sheet_of(member: Membership, sentence: Sentence, blind: bool = False) -> Sheet:
    project, tokens, own = member.project, tokens_of(sentence.pk), own_annotation(sentence, member.user_id)
    mine = {key: answer.value for key, answer in answers_of(own).items()} if sentence.unsettled else {}
    tags = active_tags(project)
    if blind:
        words = [
            Word(token, [Value(layer, "", "doubtful", None) for layer in project.layers]) for token in tokens
        ]
    else:
        offers = suggest(project, tokens, mine, tags)
        words = [
            Word(
                t,
                [
                    _value(t, k, mine.get((t.pk, k)), offers.get((t.pk, k)), sentence.confirmed)
                    for k in project.layers
                ],
            )
            for t in tokens
        ]
    names = {layer: layer_name(layer) for layer in project.layers}
    for value in (value for word in words for value in word.values):
        value.name = names[value.layer]
    sheet = Sheet(sentence, revision_of(sentence, own), words, tags)
    _set_in_context(sheet, corpus_of(project))
    return sheet


def surroundings(corpus: Corpus, sentence_id: int) -> tuple[Neighbour | None, Neighbour | None]:
    """The sentences before and after, within the document."""
    row, documents = int(corpus.find_sentences([sentence_id])[0]), corpus.sentences["document"]

    def neighbour(other: int, span: slice) -> Neighbour | None:
        if row < 0 or not 0 <= other < len(documents) or documents[other] != documents[row]:
            return None
        forms = corpus.tokens["form"][corpus.starts[other] :][: corpus.lengths[other]]
        return int(corpus.sentences["id"][other]), running(corpus.words.text(forms[span]))

    return neighbour(row - 1, slice(-CONTEXT_TOKENS, None)), neighbour(row + 1, slice(CONTEXT_TOKENS))


def _set_in_context(sheet: Sheet, corpus: Corpus) -> None:
    row, documents = int(corpus.find_sentences([sheet.sentence.pk])[0]), corpus.sentences["document"]
    if row < 0 or corpus.lengths[row] != len(sheet.words):  # It has just been changed.
        return
    first, end = np.searchsorted(documents, [documents[row], documents[row] + 1]).tolist()
    sheet.number, sheet.total, start = row - first + 1, end - first, corpus.starts[row]
    sheet.before, sheet.after = surroundings(corpus, sheet.sentence.pk)
    if sheet.after and not sheet.sentence.confirmed:
        sheet.runs_on = 0 <= corpus.tokens["opens"][start + len(sheet.words)] < 0.05
    for i, word in enumerate(sheet.words):
        word.opens = bool(i and not sheet.sentence.confirmed and corpus.tokens["opens"][start + i] > 0.5)
        sheet.counts[word.token.pk] = int(corpus.form_counts[corpus.tokens["form"][start + i]])


def reason(sheet: Sheet, queue: str) -> str:
    """Why the queue has proposed this sentence."""
    if queue == Queue.AUDIT:
        return _("Drawn at random. It is shown without suggestions, so that it can measure the corpus.")
    if sheet.sentence.review == Review.WAITING:
        return _("This sentence is annotated twice. Neither of you sees the other’s values.")
    if sheet.sentence.review == Review.DISPUTED:
        return _("Two annotators differ on this sentence. It waits for a reviewer.")
    doubted = [word.token for word in sheet.words if any(value.state == "doubtful" for value in word.values)]
    if all(value.state == "confirmed" for word in sheet.words for value in word.values):
        return _("This sentence is confirmed. You can still change it.")
    if queue != Queue.TEACH or not doubted:
        return (
            _("Next in the order of the text.")
            if queue == Queue.READ
            else _("The next open sentence. The model has no doubts here.")
        )
    token = max(doubted, key=lambda token: (is_word(token.form), sheet.counts.get(token.pk, 0)))
    count = sheet.counts.get(token.pk, 1)
    return ngettext(
        "Proposed because the model is unsure of %(doubts)s of its words, such as “%(form)s”.",
        "Proposed because the model is unsure of %(doubts)s of its words, such as “%(form)s”, "
        "which occurs %(count)s times.",
        count,
    ) % {"doubts": len(doubted), "form": token.form, "count": count}


def _same_word(corpus: Corpus, form: str) -> np.ndarray:
    return np.flatnonzero((corpus.words.view("skeleton") == skeleton(form))[corpus.tokens["form"]])


def elsewhere(project: Project, token: Token) -> list[tuple[list[str], int]]:
    """How this word, in any spelling, has been confirmed in other places, and how often."""
    corpus = corpus_of(project)
    rows = _same_word(corpus, token.form)
    rows = rows[corpus.tokens["id"][rows] != token.pk]
    layers = [k for k in project.layers if k != "morph"] or ["morph"]  # The panel has no room for all.
    values = [corpus.tokens[k][rows] * ~corpus.came(k, How.SWEPT, rows) for k in layers]
    table = np.column_stack([corpus.tokens["form"][rows], *values])
    counts = Counter(map(tuple, table[table[:, 1:].any(1)].tolist()))
    return [(corpus.words.text(np.array(ids)), count) for ids, count in counts.most_common(6)]


@dataclass
class Correction:
    token: int
    form: str
    layer: str
    value: str
    others: int


def corrections_to_offer(project: Project, change_id: int) -> list[Correction]:
    """What a save has corrected, where the same form still shows another value."""
    corrected = [
        row for row in SET_BY_HAND(project.pk, change_id) if row[2] and (row[3] or row[4]) not in ("", row[2])
    ]
    if not corrected:
        return []
    corpus, found = corpus_of(project), {}
    for (token, layer, value, *_rest), row in zip(
        corrected[:8], corpus.find_tokens([edit[0] for edit in corrected[:8]]), strict=True
    ):
        if row >= 0:
            form = corpus.tokens["form"][row]
            if others := np.count_nonzero(
                corpus.tokens[layer][corpus.tokens["form"] == form] != corpus.tokens[layer][row]
            ):
                found[form, layer] = Correction(token, corpus.words.words[form], layer, value, int(others))
    return list(found.values())[:MAX_OFFERS]
