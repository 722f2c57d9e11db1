"""Who works on what, and what they have to say beside the gold."""

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotator.models.projects import Project
from annotator.models.texts import Document, Sentence, Token


class Annotation(models.Model):
    """One person's reading of a sentence that was drawn for double annotation."""

    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="annotations")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    # Rows of the fields of services.answers.Answer. Empty once undone.
    answers = models.JSONField(default=list)
    revision = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = (models.UniqueConstraint("sentence", "user", name="one_annotation"),)

    def __str__(self) -> str:
        return f"{self.user} on {self.sentence}"


class Audit(models.Model):
    """How a blind reading of a random sentence compared with what an export would have held."""

    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="audits")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    when = models.DateTimeField(default=timezone.now)
    # By layer: how many values were right, and out of how many.
    scores = models.JSONField()
    valid = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"audit of {self.sentence}"


class Assignment(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="assignments")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    # The range's first and last tokens, which outlast new sentence boundaries. None for all.
    first = models.ForeignKey(Token, models.DO_NOTHING, null=True, related_name="+")
    last = models.ForeignKey(Token, models.DO_NOTHING, null=True, related_name="+")
    label = models.CharField(max_length=40, blank=True)

    def __str__(self) -> str:
        return f"{self.document} {self.label}"


class Claim(models.Model):
    """The sentences that a queue has handed to someone and keeps from the others for a while."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="claims")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    sentences = models.JSONField(default=list)
    until = models.DateTimeField()

    class Meta:
        constraints = (models.UniqueConstraint("project", "user", name="one_claim"),)

    def __str__(self) -> str:
        return f"claim of {self.user}"


def about_value(layer: str, value: str) -> str:
    """The text of a note about one value."""
    return f"{layer} {value}"


def layer_and_value(text: str) -> tuple[str, str]:
    layer, _space, value = text.partition(" ")
    return layer, value


class Note(models.Model):
    class Kind(models.TextChoices):
        COMMENT = "comment", _("comment")
        SKIP = "skip", _("skipped")
        # The text of these two is `about_value`. The second is a likely mistake that is none.
        STRUCK = "struck", _("struck out")
        DISMISSED = "dismissed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="notes")
    # A skipped sentence is known by its first token, and its text is the queue.
    token = models.ForeignKey(Token, models.DO_NOTHING, related_name="notes")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=9, choices=Kind)
    text = models.TextField(blank=True)
    when = models.DateTimeField(default=timezone.now)
    open = models.BooleanField(default=True)

    def __str__(self) -> str:
        return self.text

    @property
    def value(self) -> str:
        return layer_and_value(self.text)[1]
