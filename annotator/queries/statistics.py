"""The figures behind the dashboard, the quality report and the API."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import combinations, groupby
from typing import Any

import numpy as np
from django.utils import timezone

from annotator.live.survey import corpus_of
from annotator.models import Annotation, Audit, Change, How, Project, Queue
from annotator.queries.records import Records, records_of, undone_changes
from annotator.services.answers import answers_of
from annotator.services.review import HANDED
from evaluation import agreement, audit, forecast, metrics

# A longer gap between two saves is a break, not work.
BREAK = timedelta(minutes=5)
MIN_SECONDS = 60


@dataclass
class Progress:
    confirmed: int
    swept: int
    open: int

    @property
    def total(self) -> int:
        return self.confirmed + self.swept + self.open

    @property
    def share(self) -> float:
        return (self.confirmed + self.swept) / max(1, self.total)


@dataclass
class Pace:
    by_day: dict[date, int]
    per_hour: float | None


@dataclass
class Agreement:
    people: str
    values: int
    observed: float
    kappa: float | None
    alpha: float | None


def document_progress(project: Project) -> dict[int, Progress]:
    """In tokens of the sentences that are done on all layers."""
    corpus = corpus_of(project)
    ids, index = np.unique(corpus.sentences["document"], return_inverse=True)
    totals, done = (
        np.bincount(index, weights, len(ids)).astype(int).tolist()
        for weights in (corpus.lengths, corpus.lengths * corpus.done(project.layers))
    )
    return {
        pk: Progress(finished, 0, total - finished)
        for pk, total, finished in zip(ids.tolist(), totals, done, strict=True)
    }


class Statistics:
    def __init__(
        self, project: Project, layer: str, document: int | None = None, person: int | None = None
    ) -> None:
        self.project, self.layer, self.document, self.person = project, layer, document, person
        self.corpus = corpus_of(project)

    @cached_property
    def progress(self) -> Progress:
        corpus = self.corpus
        inside = corpus.document_of == self.document if self.document else np.ones(len(corpus), bool)
        # An imported sentence is done though its punctuation has no value.
        settled = ~corpus.is_open(self.layer) | np.repeat(corpus.done([self.layer]), corpus.lengths)
        own = inside & (corpus.author(self.layer) == self.person) if self.person else inside
        swept = corpus.came(self.layer, How.SWEPT)
        return Progress(
            *(
                int(np.count_nonzero(mask))
                for mask in (own & settled & ~swept, own & swept, inside & ~settled)
            )
        )

    @cached_property
    def pace(self) -> Pace:
        changes = self.project.changes.filter(
            kind__in=(Change.Kind.SAVE, Change.Kind.SWEEP, Change.Kind.BULK, Change.Kind.SETTLE)
        )
        changes = changes.filter(user=self.person) if self.person else changes
        changes = changes.filter(documents=[self.document]) if self.document else changes
        by_day, last, undone, zone = (
            Counter[date](),
            dict[int, datetime](),
            undone_changes(self.project),
            timezone.get_current_timezone(),
        )
        tokens = seconds = 0.0
        for pk, user, when, size in changes.order_by("pk").values_list("pk", "user", "when", "size"):
            size = 0 if pk in undone else size
            by_day[when.astimezone(zone).date()] += size
            if user in last and when - last[user] < BREAK:
                tokens, seconds = tokens + size, seconds + (when - last[user]).total_seconds()
            last[user] = when
        return Pace(dict(by_day), 3600 * tokens / seconds if tokens and seconds >= MIN_SECONDS else None)

    @property
    def hours_left(self) -> float | None:
        return self.progress.open / self.pace.per_hour if self.pace.per_hour else None

    @cached_property
    def records(self) -> Records:
        records = records_of(self.project, self.layer)
        columns = records.columns
        columns["place"] = np.arange(1, len(columns["token"]) + 1)
        rows = self.corpus.find_tokens(columns["token"])
        records, rows = records.where(rows >= 0), rows[rows >= 0]
        if self.document:
            records = records.where(self.corpus.document_of[rows] == self.document)
        return records.where(records.authors == self.person) if self.person else records

    def in_queue(self, *queues: str) -> Records:
        return self.records.where(
            np.isin(self.records.columns["queue"], [self.records.labels.ids.get(q, -1) for q in queues])
        )

    @cached_property
    def curves(self) -> dict[str, list[tuple[float, float]]]:
        """By queue, because Teach picks the hard sentences."""
        parts = {
            queue: self.in_queue(queue, *[""] * (queue == Queue.READ))
            for queue in (Queue.READ, Queue.TEACH, Queue.AUDIT)
        }
        return {
            queue: metrics.running_accuracy(part.right, part.columns["place"])
            for queue, part in parts.items()
            if len(part.right)
        }

    @property
    def by_novelty(self) -> dict[str, tuple[float | None, int]]:
        right, known = self.records.right, self.records.columns["known"]
        return {
            name: (metrics.share(right[mask]), int(mask.sum()))
            for name, mask in (("known", known), ("unknown", ~known))
        }

    @cached_property
    def per_value(self) -> list[tuple[str, int, float | None, float]]:
        scores = metrics.per_label(self.records.columns["answer"], self.records.columns["suggested"])
        return [(self.records.labels.words[score.label], *score[1:]) for score in scores[:200]]

    @cached_property
    def confusions(self) -> dict[tuple[str, str], int]:
        """By confirmed and suggested value."""
        words, columns = self.records.labels.words, self.records.columns
        return {
            (words[a], words[b]): count
            for (a, b), count in metrics.confusions(columns["answer"], columns["suggested"]).items()
        }

    @property
    def calibration(self) -> list[tuple[float, float, int]]:
        return metrics.reliability(self.records.columns["confidence"], self.records.right)

    @cached_property
    def audited(self) -> np.ndarray:
        """Right and judged values [sentences, 2]."""
        audits = Audit.objects.filter(
            valid=True, sentence__document__project=self.project, sentence__document__visible=True
        )
        audits = audits.filter(sentence__document=self.document) if self.document else audits
        audits = audits.filter(user=self.person) if self.person else audits
        return np.array(
            [s[self.layer] for s in audits.values_list("scores", flat=True) if self.layer in s], int
        ).reshape(-1, 2)

    @property
    def audited_values(self) -> int:
        return int(self.audited[:, 1].sum())

    @cached_property
    def estimate(self) -> audit.Estimate | None:
        documents = self.corpus.sentences["document"]
        return audit.estimate(
            self.audited[:, 0],
            self.audited[:, 1],
            int((documents == self.document).sum()) if self.document else len(documents),
        )

    @property
    def errors_left(self) -> tuple[int, int] | None:
        """In the tokens that no audit has read. Those that one has are right, or have a comment."""
        inside = self.corpus.document_of == self.document if self.document else np.ones(len(self.corpus))
        size, found = max(0, int(np.count_nonzero(inside)) - self.audited_values), self.estimate
        return (round(size * (1 - found.high)), round(size * (1 - found.low))) if found else None

    @cached_property
    def pairs(self) -> dict[str, list[tuple[str, str]]]:
        """For each two people, the values that they gave to the same tokens."""
        rows = Annotation.objects.filter(
            sentence__document__project=self.project, sentence__document__visible=True
        )
        rows = rows.filter(sentence__document=self.document) if self.document else rows
        pairs: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for _, group in groupby(
            rows.select_related("user").order_by("sentence", "user"), lambda row: row.sentence_id
        ):
            for one, other in combinations([row for row in group if row.answers], 2):
                if self.person in (None, one.user_id, other.user_id):
                    first, second = answers_of(one), answers_of(other)
                    pairs[f"{one.user} – {other.user}"] += [
                        (a.value, second[key].value)
                        for key, a in first.items()
                        if key[1] == self.layer and key in second and not a.how == second[key].how == HANDED
                    ]
        return {people: values for people, values in pairs.items() if values}

    @cached_property
    def agreements(self) -> list[Agreement]:
        return [
            Agreement(
                people,
                len(pairs),
                sum(a == b for a, b in pairs) / len(pairs),
                agreement.cohens_kappa(pairs),
                agreement.krippendorffs_alpha(pairs),
            )
            for people, pairs in self.pairs.items()
        ]

    @property
    def alpha(self) -> float | None:
        return agreement.krippendorffs_alpha([pair for pairs in self.pairs.values() for pair in pairs])

    @property
    def divisive(self) -> list[tuple[str, int]]:
        return Counter(
            " / ".join(sorted(v or "–" for v in pair))
            for pairs in self.pairs.values()
            for pair in pairs
            if pair[0] != pair[1]
        ).most_common(10)

    @cached_property
    def gain(self) -> tuple[float, float] | None:
        """From the queue with the most evidence, since their levels differ."""
        part = max(
            self.in_queue(Queue.READ, Queue.AUDIT, ""),
            self.in_queue(Queue.TEACH),
            key=lambda records: len(records.right),
        )
        gold, last = (
            int(np.count_nonzero(self.corpus.teaching(self.layer))),
            self.records.columns["place"].max(initial=0),
        )
        head_start = max(0, gold - last)
        return forecast.expected_gain(part.right, part.columns["place"] + head_start, int(last + head_start))

    def as_data(self) -> dict[str, Any]:
        return {
            "layer": self.layer,
            "progress": vars(self.progress)
            | {"tokens_per_hour": self.pace.per_hour, "hours_left": self.hours_left},
            "model": {
                "curves": self.curves,
                "accuracy": {name: accuracy for name, (accuracy, _) in self.by_novelty.items()},
                "values": [
                    dict(zip(("value", "uses", "precision", "recall"), row, strict=True))
                    for row in self.per_value
                ],
                "confusions": [[*pair, count] for pair, count in list(self.confusions.items())[:200]],
                "calibration": self.calibration,
            },
            "audit": {
                "sentences": len(self.audited),
                "estimate": self.estimate and vars(self.estimate),
                "errors_left": self.errors_left,
            },
            "agreement": {
                "alpha": self.alpha,
                "pairs": [vars(row) for row in self.agreements],
                "divisive": self.divisive,
            },
            "expected_gain": self.gain,
        }
