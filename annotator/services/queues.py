"""Which sentence comes next, and keeping it from the others meanwhile."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import chain

import numpy as np
from django.db import transaction
from django.utils import timezone

from annotator.bulk_sql import prepared
from annotator.live.corpus import Corpus
from annotator.live.survey import CHANGES_SINCE, corpus_of
from annotator.models import (
    Annotation,
    Assignment,
    Audit,
    Claim,
    How,
    Membership,
    Note,
    Project,
    Queue,
    Review,
)
from annotator.services.recording import lock

CLAIM = timedelta(minutes=15)
# How far an import or a colleague may have pushed an open audit sentence down the order.
AUDIT_SLACK = 5
SKIPPED = prepared(
    lambda project, user: Note.objects.filter(
        project=project, user=user, kind=Note.Kind.SKIP, open=True, token__sentence__isnull=False
    ).values_list("token__sentence", "text")
)
ASSIGNMENTS = prepared(
    lambda project: Assignment.objects.filter(document__project=project).values_list(
        "user", "document", "first", "last"
    )
)
CLAIMS = prepared(
    lambda project: Claim.objects.filter(project=project).values_list("user", "until", "sentences")
)


def _assigned(corpus: Corpus, document: int, first_token: int | None, last_token: int | None) -> np.ndarray:
    within = corpus.sentences["document"] == document
    if first_token and last_token and len(corpus):
        # If a token at the edge has been replaced, its neighbour by number stands in.
        finder = corpus.find_tokens
        places = np.searchsorted(finder.sorted, [first_token, last_token + 1]) - [0, 1]
        first, last = corpus.sentence_of[finder.order[np.clip(places, 0, len(corpus) - 1)]]
        within[:first] = within[last + 1 :] = False
    return np.asarray(within)


def _without(corpus: Corpus, allowed: np.ndarray, sentence_ids: list[int]) -> None:
    rows = corpus.find_sentences(sentence_ids)
    allowed[rows[rows >= 0]] = False


def _open_to(member: Membership, corpus: Corpus, queue: str) -> list[np.ndarray]:
    """Masks of the sentences that this person may get, the most urgent kind first."""
    project, review = member.project, corpus.sentences["review"]
    waiting = review == Review.WAITING
    allowed = review != Review.DISPUTED
    # People skip the hard sentences. Those must stay in the audit's sample.
    skipped = SKIPPED(project.pk, member.user_id)
    _without(corpus, allowed, [pk for pk, where in skipped if queue != Queue.AUDIT or where == Queue.AUDIT])
    if queue == Queue.AUDIT:
        audited = Audit.objects.filter(sentence__document__project=project, valid=True)
        _without(corpus, allowed, list(audited.values_list("sentence", flat=True)))
        return [allowed & ~waiting]
    if waiting.any():
        mine = Annotation.objects.filter(user=member.user, sentence__review=Review.WAITING).exclude(
            answers=[]
        )
        _without(corpus, allowed, list(mine.values_list("sentence", flat=True)))
    fresh = allowed & ~waiting & ~corpus.done(project.layers)
    own, others = np.zeros_like(fresh), np.zeros_like(fresh)
    for user, *assignment in ASSIGNMENTS(project.pk):
        mask = own if user == member.user_id else others
        mask |= _assigned(corpus, *assignment)
    if queue == Queue.SWEEP:
        swept = np.any([corpus.came(layer, How.SWEPT) for layer in project.layers], axis=0)
        fresh &= (corpus.sentences["sweep"] > 0) & (corpus.per_sentence(swept) == 0)
        return [fresh & own, fresh & ~others]
    return [allowed & waiting, fresh & own, fresh & ~others]


def _priority(member: Membership, corpus: Corpus, queue: str, after: int | None) -> np.ndarray:
    count = len(corpus.lengths)
    if queue == Queue.AUDIT:
        # One fixed random order of all sentences, whatever has been done to them.
        mixed = (
            corpus.sentences["id"].astype(np.uint64) + np.uint64(member.project.key.int >> 96)
        ) * np.uint64(0x9E3779B97F4A7C15)
        return np.asarray(((mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)).astype(float))
    if queue in (Queue.TEACH, Queue.SWEEP):
        return corpus.sentences[queue]
    return np.roll(np.arange(count, 0, -1), corpus.find_sentences([after or 0])[0] + 1)


class _Order:
    """A queue as it stands for one person. It is worked out before the lock, for which saves wait."""

    def __init__(self, member: Membership, queue: str, after: int | None) -> None:
        self.member, self.corpus = member, corpus_of(member.project)
        self.seen = self.corpus.change_id
        self.priority = _priority(member, self.corpus, queue, after)
        self.masks = _open_to(member, self.corpus, queue)

    def first(self, count: int, but: Sequence[int] = ()) -> list[int]:
        """Of the sentences that nobody else has claimed or has just saved."""
        project_id, now = self.member.project_id, timezone.now()
        gone = [ids for user, until, ids in CLAIMS(project_id) if user != self.member.user_id and until > now]
        gone += [ids for *_, ids in CHANGES_SINCE(project_id, self.seen)]
        free = np.ones(len(self.priority), bool)
        _without(self.corpus, free, [*but, *chain.from_iterable(gone)])
        rows = next((r for mask in self.masks if len(r := np.flatnonzero(mask & free))), np.zeros(0, int))
        if count == 1 and len(rows):
            best = rows[[self.priority[rows].argmax()]]
        else:
            best = rows[np.argsort(-self.priority[rows], kind="stable")[:count]]
        return list(self.corpus.sentences["id"][best].tolist())


def take(*, member: Membership, queue: str, after: int | None = None, count: int = 1) -> list[int]:
    """The ids of the next sentences. Read goes on behind the sentence `after`."""
    project, order = member.project, _Order(member, queue, after)
    with transaction.atomic():
        lock(project)
        ids, until = order.first(count), timezone.now() + CLAIM
        if not project.claims.filter(user=member.user).update(sentences=ids, until=until):
            Claim.objects.create(project=project, user=member.user, sentences=ids, until=until)
    return ids


def likely_next(member: Membership, queue: str, after: int) -> list[int]:
    """What `take` would give once the sentence `after` is saved. Nothing is claimed."""
    return _Order(member, queue, after).first(1, but=[after])


def is_drawn(member: Membership, sentence_id: int) -> bool:
    """Whether Audit can have handed this sentence out: nobody chooses their own sample."""
    corpus = corpus_of(member.project)
    rows = np.flatnonzero(_open_to(member, corpus, Queue.AUDIT)[0])
    order = rows[np.argsort(-_priority(member, corpus, Queue.AUDIT, None)[rows])]
    ahead = sum(len(ids) for *_, ids in CLAIMS(member.project.pk)) + AUDIT_SLACK
    return bool(sentence_id in corpus.sentences["id"][order[:ahead]])


def pass_over(*, project: Project, sentence_ids: list[int]) -> None:
    """This process does not offer these in Sweep again before the next retraining."""
    corpus = corpus_of(project)
    rows = corpus.find_sentences(sentence_ids)
    corpus.sentences["sweep"][rows[rows >= 0]] = 0
