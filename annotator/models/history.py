"""The log of everything that people did. History, undo, statistics and learning all read it."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotator.models.projects import Project


class Queue(models.TextChoices):
    READ = "read", _("Read")
    TEACH = "teach", _("Teach")
    SWEEP = "sweep", _("Sweep")
    AUDIT = "audit", _("Audit")


class How(models.TextChoices):
    TYPED = "typed", _("typed")
    PICKED = "picked", _("picked")
    ACCEPTED = "accepted", _("accepted")
    SWEPT = "swept", _("swept")
    BULK = "bulk", _("applied in bulk")
    IMPORTED = "imported", _("imported")
    AGREED = "agreed", _("agreed by two")
    SETTLED = "settled", _("settled in review")


def mark_of(how: str, user_id: int) -> str:
    return f"{how}:{user_id}"


def how_of(mark: str) -> str:
    return mark.partition(":")[0]


def author_of(mark: str) -> int:
    return int(mark.partition(":")[2] or 0)


def undone_among(changes: Iterable[tuple[int, int | None]]) -> set[int]:
    """Each is an id and what it undoes, the latest first. A change whose undoing was undone stands again."""
    undone: set[int] = set()
    for pk, undoes in changes:
        if undoes and pk not in undone:
            undone.add(undoes)
    return undone


class Change(models.Model):
    """One action, which is undone as a whole."""

    class Kind(models.TextChoices):
        SAVE = "save", _("confirmed a sentence")
        SWEEP = "sweep", _("swept")
        BULK = "bulk", _("corrected in bulk")
        SETTLE = "settle", _("settled a disagreement")
        TEXT = "text", _("changed the text")
        DOUBT = "doubt", _("changed an unsure flag")
        TAGS = "tags", _("changed the tagset")
        IMPORT = "import", _("imported")
        REVISE = "revise", _("imported a revised transcription")
        REMOVE = "remove", _("removed a text")
        UNDO = "undo", _("undid a change")

    project = models.ForeignKey(Project, models.CASCADE, related_name="changes", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=8, choices=Kind)
    when = models.DateTimeField(default=timezone.now)
    summary = models.TextField(blank=True)
    queue = models.CharField(max_length=8, blank=True)
    size = models.PositiveIntegerField(default=0)
    sentences = models.JSONField(default=list)
    documents = models.JSONField(default=list)
    # Whether whole documents came or went, so that `sentences` does not list what is affected.
    sweeping = models.BooleanField(default=False)
    # The sentences as they then stood, so that every process learns the same from them.
    lessons = models.JSONField(default=list)
    undoes = models.OneToOneField("self", models.DO_NOTHING, null=True, related_name="undone_by")

    class Meta:
        indexes = (models.Index(fields=["project", "id"]),)

    def __str__(self) -> str:
        return self.summary

    @property
    def origin(self) -> "Change":
        """Itself, or what it undoes or redoes."""
        return self.undoes.origin if self.undoes else self


class Edit(models.Model):
    """One value within a change."""

    change = models.ForeignKey(Change, models.CASCADE, related_name="edits")
    # A layer, whose values stand as they are, or "model.column", whose values are JSON.
    field = models.CharField(max_length=24)
    target = models.BigIntegerField(db_index=True)
    old = models.TextField()
    new = models.TextField()
    old_mark = models.TextField(blank=True)
    new_mark = models.TextField(blank=True)
    # What the model said before the answer was known, and whether gold had the form by then.
    suggested = models.TextField(blank=True)
    confidence = models.FloatField(null=True)
    known = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.field}: {self.old} → {self.new}"
