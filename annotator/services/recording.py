"""The one way in which texts, gold and tags change: as steps that go into the log."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.auth.models import User
from django.db import connection, models, transaction
from django.db.models import F

from annotator import bulk_sql
from annotator.jobs import scheduling
from annotator.models import Change, Edit, How, Project, Sentence, Token
from annotator.models.history import how_of, mark_of
from annotator.services import fields
from annotator.services.fields import LAYOUT, Step
from tagging.document import LAYERS

# Of a larger change, this many sentences are learned at once. The retraining learns the rest.
MAX_LESSONS = 3
FORMS = bulk_sql.prepared(lambda pk: Token.objects.filter(sentence=pk).values_list("pk", "form", "unsure"))


def lock(project: Project) -> None:
    """One writer a project, so that the log's order is the order of commits. SQLite has only one."""
    if connection.features.has_select_for_update:
        list(Project.objects.select_for_update(no_key=True).filter(pk=project.pk).values_list("pk"))


def void_models(project: Project) -> None:
    """After a change of settings or tags, nothing learned so far can be used."""
    last = project.changes.order_by("pk").values_list("pk", flat=True).last() or 0
    Project.objects.filter(pk=project.pk).update(
        generation=F("generation") + 1, learns_since=last, champion=""
    )
    project.refresh_from_db()
    scheduling.retrain(project, at_once=True)


class Recording:
    def __init__(self, change: Change) -> None:
        self.change = change
        self.steps: list[Step] = []
        # Sentences that change, by id, with their documents.
        self.touched: dict[int, int] = {}

    def set(self, row: models.Model, column: str, value: Any) -> None:
        if (old := getattr(row, column)) != value:
            self.steps.append(Step(f"{type(row).__name__.lower()}.{column}", row.pk, old, value))
            setattr(row, column, value)

    def set_gold(self, token: Token, layer: str, value: str, how: str, *suggestion: Any, by: int = 0) -> None:
        """`suggestion` is what the model had said: value, confidence, and whether it knew the form."""
        mark = mark_of(how, by or self.change.user_id) if value else ""
        self.steps.append(
            Step(layer, token.pk, token.value(layer), value, token.mark(layer), mark, *suggestion)
        )
        setattr(token, layer, value)
        setattr(token, f"{layer}_mark", mark)

    def set_layout(self, sentence: Sentence, old: list[int], new: list[int]) -> None:
        if old != new:
            self.steps.append(Step(LAYOUT, sentence.pk, old, new))

    def _find_touched(self) -> None:
        targets: dict[str, set[int]] = {"token": set(), "sentence": set()}
        for step in self.steps:
            targets.get(fields.model_name(step.field), set()).add(step.target)
        for ids in bulk_sql.chunks(targets["token"]):
            self.touched |= dict(
                Token.objects.filter(pk__in=ids, sentence__isnull=False)
                .order_by()
                .values_list("sentence", "document")
            )
        for ids in bulk_sql.chunks(targets["sentence"] - self.touched.keys()):
            self.touched |= dict(Sentence.objects.filter(pk__in=ids).values_list("pk", "document"))

    def _lessons(self, sentences: list[int]) -> list[dict[str, list[str]]]:
        """Only the values that this change sets, so that nothing is learned twice."""
        taught = {
            (s.target, s.field): s.new
            for s in self.steps
            if s.field in LAYERS and how_of(s.new_mark) != How.SWEPT
        }
        layers, lessons = {layer for _, layer in taught}, []
        for sentence in sentences if taught else []:
            tokens = FORMS(sentence)
            values = {
                k: ["" if unsure else taught.get((pk, k), "") for pk, _, unsure in tokens]
                for k in sorted(layers)
            }
            lessons.append({"form": [form for _, form, _ in tokens]} | values)
        return lessons

    def commit(self) -> None:
        change, groups = self.change, fields.by_field(self.steps)
        for field, steps in groups.items():
            fields.write(field, steps)
        self._find_touched()
        whole = {step.target for step in groups.get("document.visible", [])}
        change.sentences, change.documents = sorted(self.touched), sorted({*self.touched.values(), *whole})
        change.sweeping = bool(whole)
        change.size = change.size or len({s.target for s in self.steps if s.field in LAYERS})
        change.lessons = [] if change.undoes else self._lessons(change.sentences[:MAX_LESSONS])
        change.save()
        bulk_sql.insert(
            Edit, ["change_id", *Step._fields], [(change.pk, *step.stored()) for step in self.steps]
        )
        # A reading that waits for its second must not turn that second one's save into a conflict.
        if groups.keys() - {"annotation.answers", "sentence.review"} or change.undoes:
            for ids in bulk_sql.chunks(change.sentences):
                Sentence.objects.filter(pk__in=ids).update(revision=F("revision") + 1)
        merged = groups.keys() >= {"tag.state", "pos"} and change.origin.kind == Change.Kind.TAGS
        if merged or "tag.name" in groups:
            void_models(change.project)
        else:
            scheduling.retrain(change.project, at_once=change.sweeping or bool(change.undoes))


@contextmanager
def recording(project: Project, user: User, kind: str, **details: Any) -> Iterator[Recording]:
    """Read what you build on inside the block. If no step is taken, nothing is logged."""
    with transaction.atomic():
        lock(project)
        record = Recording(Change(project=project, user=user, kind=kind, **details))
        yield record
        if record.steps:
            record.commit()
