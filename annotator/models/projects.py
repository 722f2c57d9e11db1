"""A project, its people and its conventions."""

import uuid
from typing import TYPE_CHECKING

from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from annotator.models.texts import Document, Sentence, Token

LAYER_NAMES = {
    "form": _("form"),
    "norm": _("norm"),
    "pos": _("tag"),
    "lemma": _("lemma"),
    "morph": _("morph"),
}
# The fields of a project that its lead chooses.
SETTINGS = (
    "name",
    "language",
    "layers",
    "tagset",
    "starter",
    "method",
    "sweep_precision",
    "double_share",
    "guidelines",
    "credits",
)


class Role(models.IntegerChoices):
    """Each role may do all that the ones below it may."""

    VIEWER = 1, _("viewer")
    ANNOTATOR = 2, _("annotator")
    REVIEWER = 3, _("reviewer")
    LEAD = 4, _("lead")


class Project(models.Model):
    # Names the project's files and caches. Unlike the id, it is never used again.
    key = models.UUIDField(default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=200)
    language = models.CharField(max_length=12, blank=True)
    layers = models.JSONField(default=list)
    # The built-in tagset that the tags started from, if any.
    tagset = models.CharField(max_length=12, blank=True)
    # "" for the language's usual one, "none", "german", or "own" for the attached one.
    starter = models.CharField(max_length=12, blank=True)
    method = models.CharField(max_length=40, default="default")
    # The challenger that has beaten the default method, if one has.
    champion = models.CharField(max_length=40, blank=True)
    # The last change before the settings or tags were changed so that older models are void.
    learns_since = models.BigIntegerField(default=0)
    generation = models.PositiveIntegerField(default=0)
    sweep_precision = models.FloatField(default=0.98)
    double_share = models.FloatField(default=0)
    guidelines = models.TextField(blank=True)
    credits = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.pk])

    @property
    def documents(self) -> "models.QuerySet[Document]":
        return self.document_set.filter(visible=True).order_by("pk")

    @property
    def sentences(self) -> "models.QuerySet[Sentence]":
        from annotator.models.texts import Sentence  # noqa: PLC0415 (it imports this module)

        return Sentence.objects.filter(document__project=self, document__visible=True, length__gt=0)

    @property
    def tokens(self) -> "models.QuerySet[Token]":
        from annotator.models.texts import Token  # noqa: PLC0415

        return Token.objects.filter(document__project=self, document__visible=True, sentence__isnull=False)

    @property
    def tags(self) -> "models.QuerySet[Tag]":
        return self.tag_set.exclude(state=Tag.State.REMOVED).order_by("name")


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = (models.UniqueConstraint("project", "user", name="one_role"),)

    def __str__(self) -> str:
        return self.user.username

    @property
    def annotates(self) -> bool:
        return self.role >= Role.ANNOTATOR

    @property
    def reviews(self) -> bool:
        return self.role >= Role.REVIEWER

    @property
    def leads(self) -> bool:
        return self.role >= Role.LEAD


class Tag(models.Model):
    class State(models.TextChoices):
        ACTIVE = "active"
        # Stays on the tokens that have it, but is neither suggested nor accepted.
        RETIRED = "retired"
        # Kept only so that its removal can be undone.
        REMOVED = "removed"

    project = models.ForeignKey(Project, models.CASCADE)
    name = models.TextField()
    definition = models.TextField(blank=True)
    guideline = models.TextField(blank=True)
    state = models.CharField(max_length=8, choices=State, default=State.ACTIVE)

    def __str__(self) -> str:
        return self.name


class Attachment(models.Model):
    """A file that cannot be made again, and so lives in the database with the annotations."""

    class Kind(models.TextChoices):
        SOURCE = "source"
        STARTER = "starter"
        WORDS = "words"

    project = models.ForeignKey(Project, models.CASCADE, related_name="attachments")
    kind = models.CharField(max_length=8, choices=Kind)
    name = models.TextField()
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.name
