"""A revised transcription over an old one. Annotations stay on the tokens that are unchanged."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import groupby, islice

from rapidfuzz.distance import Indel

from annotator.models import Change, Document, Membership, Sentence, Token
from annotator.services.fields import LAYOUT, Step
from annotator.services.importing import ImportChoices, keep_source, sentences_to_import, separate
from annotator.services.recording import Recording, recording
from tagging import document as plain
from tagging.batch import distinct
from tagging.document import ANCHOR

# Tokens are compared in windows of this size, which keeps the time linear.
WINDOW = 20_000
CONTEXT = 4


def _matches(old: list[str], new: list[str]) -> dict[int, int]:
    """The index of the old token for each new one that is unchanged."""
    numbers = distinct(old + new)[1].tolist()
    left, right = numbers[: len(old)], numbers[len(old) :]
    found: dict[int, int] = {}
    i = j = 0
    while i < len(left) and j < len(right):
        last = max(len(left) - i, len(right) - j) <= WINDOW
        blocks = Indel.opcodes(left[i : i + WINDOW], right[j : j + WINDOW]).as_matching_blocks()
        pairs = [(j + b.b + k, i + b.a + k) for b in blocks for k in range(b.size)]
        # Towards a window's end the alignment is a guess, so that part is compared again.
        pairs = pairs if last else pairs[: len(pairs) // 2 + 1]
        found.update(pairs)
        if last:
            break
        j, i = (pairs[-1][0] + 1, pairs[-1][1] + 1) if pairs else (j + WINDOW, i + WINDOW)
    return found


@dataclass
class Difference:
    before: str
    old: str
    new: str
    after: str


def _tokens(document: Document) -> list[Token]:
    tokens = Token.objects.filter(document=document, sentence__isnull=False)
    return list(
        tokens.only("form", "original", "sentence", "extra").order_by("sentence__position", "position")
    )


def _gaps(old: list[str], new: list[str]) -> Iterator[tuple[slice, slice]]:
    """The stretches of each side that differ."""
    next_new = next_old = 0
    for j, i in [*_matches(old, new).items(), (len(new), len(old))]:
        if (j, i) != (next_new, next_old):
            yield slice(next_old, i), slice(next_new, j)
        next_new, next_old = j + 1, i + 1


def _with_corrections(old: list[Token], revised: plain.Document) -> list[plain.Sentence]:
    """Where the file still reads as first imported, what was corrected, split or joined here stays."""
    sentences = sentences_to_import(revised)
    if not any(token.original for token in old):
        return sentences
    places = [[sentence.token(i)] for sentence in sentences for i in range(len(sentence))]
    forms = [place[0]["form"] for place in places]
    for was, now in _gaps([token.form for token in old], forms):
        first = " ".join(original for original, _ in groupby(token.original for token in old[was]))
        if first and first == " ".join(forms[now]):
            given = [place.pop() for place in places[now]]
            if len(given) != len(old[was]):
                given = [given[0] | {ANCHOR: " ".join(t.get(ANCHOR, "") for t in given).strip()}] * len(
                    old[was]
                )
            places[now.start] += [
                own | {"form": token.form} for own, token in zip(given, old[was], strict=True)
            ]
    rest = iter(places)
    mended = [
        plain.Sentence.of([t for place in islice(rest, len(s)) for t in place], s.source) for s in sentences
    ]
    return [sentence for sentence in mended if sentence.forms]


def differences(document: Document, revised: plain.Document) -> list[Difference]:
    tokens = _tokens(document)
    old, new = (
        [t.form for t in tokens],
        [form for s in _with_corrections(tokens, revised) for form in s.forms],
    )
    parts = (
        (new[max(0, now.start - CONTEXT) : now.start], old[was], new[now], new[now.stop : now.stop + CONTEXT])
        for was, now in _gaps(old, new)
    )
    return [Difference(*map(" ".join, four)) for four in parts]


def _owners(old: list[Token], matches: dict[int, int], sentences: list[plain.Sentence]) -> list[int]:
    """Each new token's sentence: an old one's id, or below 0 for a sentence that is wholly new."""
    owners: list[int] = []
    for number, sentence in enumerate(sentences, 1):
        known = [
            old[matches[j]].sentence_id if j in matches else None
            for j in range(len(owners), len(owners) + len(sentence))
        ]
        owner = next(filter(None, known), -number)
        for own in known:
            owners.append(owner := own or owner)
    # New sentences in the middle of an old one become part of it.
    last = {owner: i for i, owner in enumerate(owners)}
    for i in range(1, len(owners)):
        if owners[i] < 0 and last[owners[i - 1]] > i and owners[i - 1] > 0:
            owners[i] = owners[i - 1]
    return owners


def _lay_out(
    record: Recording,
    document: Document,
    old: list[Token],
    runs: list[tuple[int, list[Token], dict[str, str]]],
) -> None:
    rows = {row.pk: row for row in document.sentences.filter(length__gt=0)}
    layouts = {
        key: [token.pk for token in group]
        for key, group in groupby(old, lambda token: token.sentence_id or 0)
    }
    position = min(row.position for row in rows.values()) - 1
    for is_new, group in groupby(enumerate(runs), lambda pair: pair[1][0] < 0):
        members = list(group)
        after = members[-1][0] + 1
        step = (
            ((rows[runs[after][0]].position - position) / (len(members) + 1) if after < len(runs) else 1)
            if is_new
            else 0
        )
        for _, (owner, tokens, source) in members:
            row = (
                Sentence.objects.create(document=document, position=position + step, length=0)
                if is_new
                else rows[owner]
            )
            position, before, ids = row.position, layouts.pop(owner, []), [token.pk for token in tokens]
            record.set_layout(row, before, ids)
            record.set(row, "source", source)
            if ids != before:
                record.set(row, "confirmed", "")
    record.steps += [Step(LAYOUT, key, ids, []) for key, ids in layouts.items()]


def revise(*, member: Membership, document: Document, revised: plain.Document) -> None:
    """The changed tokens go back into the queues. The file's own labels are kept as guesses."""
    with recording(member.project, member.user, Change.Kind.REVISE, summary=document.title) as record:
        old = _tokens(document)
        sentences = _with_corrections(old, revised)
        forms = [form for s in sentences for form in s.forms]
        extras = [extra for s in sentences for extra in separate(s, ImportChoices(guesses=True))[1]]
        sources = [{} if i else s.source for s in sentences for i in range(len(s))]
        matches = _matches([token.form for token in old], forms)
        tokens = [
            old[matches[j]]
            if j in matches
            else Token(document=document, position=0, form=form, extra=extras[j])
            for j, form in enumerate(forms)
        ]
        Token.objects.bulk_create([token for token in tokens if token.pk is None], 2000)
        for token, extra in zip(tokens, extras, strict=True):
            record.set(token, "extra", extra)
        owners = _owners(old, matches, sentences)
        groups = [(owner, list(group)) for owner, group in groupby(range(len(tokens)), owners.__getitem__)]
        _lay_out(
            record,
            document,
            old,
            [(owner, [tokens[j] for j in run], sources[run[0]]) for owner, run in groups],
        )
        source = keep_source(member.project, document.title, revised)
        record.set(document, "source_id", source.pk if source else None)
        record.set(document, "options", asdict(revised.options) | {"columns": list(revised.options.columns)})
        record.change.size = len(forms) - len(matches)
