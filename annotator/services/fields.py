"""Reads and writes the fields that the log can name, for doing and undoing alike."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.db import models

from annotator import bulk_sql
from annotator.models import Annotation, Audit, Document, Sentence, Tag, Token
from tagging.document import LAYERS

# A sentence's token ids in order. The one field that is not a column.
LAYOUT = "sentence.tokens"
MODELS: dict[str, type[models.Model]] = {
    m.__name__.lower(): m for m in (Token, Sentence, Document, Tag, Annotation, Audit)
}
# The other fields that a change can set.
COLUMNS = {
    LAYOUT,
    *(f"token.{column}" for column in ("form", "original", "extra", "unsure")),
    *(f"sentence.{column}" for column in ("confirmed", "review", "source")),
    *(f"document.{column}" for column in ("visible", "source_id", "options")),
    *(f"tag.{column}" for column in ("name", "definition", "guideline", "state")),
    "annotation.answers",
    "audit.valid",
}


class Step(NamedTuple):
    """An `Edit` before it is stored."""

    field: str
    target: int
    old: Any
    new: Any
    old_mark: str = ""
    new_mark: str = ""
    suggested: str = ""
    confidence: float | None = None
    known: bool = False

    def reversed(self) -> "Step":
        return Step(self.field, self.target, self.new, self.old, self.new_mark, self.old_mark)

    def stored(self) -> "Step":
        return (
            self
            if self.field in LAYERS
            else self._replace(old=json.dumps(self.old), new=json.dumps(self.new))
        )

    def parsed(self) -> "Step":
        return (
            self
            if self.field in LAYERS
            else self._replace(old=json.loads(self.old), new=json.loads(self.new))
        )


def model_name(field: str) -> str:
    return "token" if field in LAYERS else field.partition(".")[0]


def by_field(steps: Iterable[Step]) -> dict[str, list[Step]]:
    groups = defaultdict(list)
    for step in steps:
        groups[step.field].append(step)
    return groups


def current(field: str, targets: Sequence[int]) -> dict[int, tuple[Any, str]]:
    """Each target's value and mark."""
    found: dict[int, tuple[Any, str]] = {}
    for ids in bulk_sql.chunks(targets):
        if field == LAYOUT:
            found |= {sentence: ([], "") for sentence in ids}
            for sentence, token in Token.objects.filter(sentence__in=ids).values_list("sentence", "pk"):
                found[sentence][0].append(token)
        elif field in LAYERS:
            rows = Token.objects.filter(pk__in=ids).values_list("pk", field, f"{field}_mark")
            found |= {pk: (value, mark) for pk, value, mark in rows}
        else:
            name, column = field.split(".")
            pairs = MODELS[name]._default_manager.filter(pk__in=ids).values_list("pk", column)
            found |= {pk: (value, "") for pk, value in pairs}
    return found


def write(field: str, steps: list[Step]) -> None:
    if field in LAYERS:
        bulk_sql.update(Token, [field, f"{field}_mark"], [(s.new, s.new_mark, s.target) for s in steps])
    elif field == LAYOUT:
        bulk_sql.update(Token, ["sentence_id"], [(None, token) for s in steps for token in s.old])
        rows = [(s.target, i, token) for s in steps for i, token in enumerate(s.new)]
        bulk_sql.update(Token, ["sentence_id", "position"], rows)
        bulk_sql.update(Sentence, ["length"], [(len(s.new), s.target) for s in steps])
    else:
        name, column = field.split(".")
        is_json = isinstance(MODELS[name]._meta.get_field(column), models.JSONField)
        bulk_sql.update(
            MODELS[name], [column], [(json.dumps(s.new) if is_json else s.new, s.target) for s in steps]
        )
