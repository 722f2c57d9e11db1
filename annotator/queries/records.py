"""Every suggestion that was made before its answer was known, as arrays, from the log."""

from dataclasses import dataclass, field

import numpy as np
from django.db.models import Max

from annotator.bulk_sql import raw_rows
from annotator.live.cache import Cache
from annotator.live.vocabulary import Vocabulary
from annotator.models import Edit, Project
from annotator.models.history import author_of, undone_among

SOURCES = {
    "change": "change",
    "token": "target",
    "confidence": "confidence",
    "known": "known",
}
LABELS = {"mark": "new_mark", "queue": "change__queue", "answer": "new", "suggested": "suggested"}
KINDS = {"confidence": float, "known": bool}


@dataclass
class Records:
    """In the order of work. `labels` numbers the queues and the values."""

    columns: dict[str, np.ndarray] = field(
        default_factory=lambda: {n: np.zeros(0, KINDS.get(n, int)) for n in SOURCES | LABELS}
    )
    labels: Vocabulary = field(default_factory=Vocabulary)
    last_change: int = 0

    def where(self, mask: np.ndarray) -> "Records":
        return Records({name: values[mask] for name, values in self.columns.items()}, self.labels)

    @property
    def authors(self) -> np.ndarray:
        marks, index = np.unique(self.columns["mark"], return_inverse=True)
        return np.array([author_of(mark) for mark in self.labels.text(marks)], int)[index]

    @property
    def right(self) -> np.ndarray:
        return np.asarray(self.columns["answer"] == self.columns["suggested"])


RECORDS: Cache[Records] = Cache(12)


def undone_changes(project: Project) -> set[int]:
    return undone_among(project.changes.exclude(undoes=None).order_by("-pk").values_list("pk", "undoes"))


def records_of(project: Project, layer: str) -> Records:
    with RECORDS.locked((project.key, layer)) as slot:
        slot.value = records = slot.value or Records()
        last = project.changes.aggregate(last=Max("pk"))["last"] or 0
        new = Edit.objects.filter(
            change__project=project,
            change__gt=records.last_change,
            change__lte=last,
            field=layer,
            confidence__isnull=False,
        )
        blocks = [records.columns]
        for rows in raw_rows(
            new.exclude(new="").order_by("change", "pk").values_list(*(SOURCES | LABELS).values())
        ):
            pairs = zip(SOURCES | LABELS, zip(*rows, strict=True), strict=True)
            blocks.append(
                {
                    n: records.labels.number(v) if n in LABELS else np.array(v, KINDS.get(n, int))
                    for n, v in pairs
                }
            )
        records.columns, records.last_change = (
            {n: np.concatenate([b[n] for b in blocks]) for n in records.columns},
            last,
        )
        return records.where(~np.isin(records.columns["change"], list(undone_changes(project))))
