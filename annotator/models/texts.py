"""Texts and their gold. Rows are never deleted singly, so that every change can be undone."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotator.models.projects import Attachment, Project
from tagging.document import GAP


class Document(models.Model):
    project = models.ForeignKey(Project, models.CASCADE)
    title = models.TextField()
    # False while it is being imported, and once it has been removed.
    visible = models.BooleanField(default=False)
    # The job that is still importing it.
    importer = models.BigIntegerField(null=True)
    source = models.ForeignKey(Attachment, models.SET_NULL, null=True, related_name="+")
    # How the source was read: the fields of tagging.document.ReadOptions.
    options = models.JSONField(default=dict)
    # The file's columns in their order, which the tokens alone do not tell.
    columns = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.title


class Review(models.IntegerChoices):
    """Where a sentence stands in double annotation."""

    SINGLE = 0, _("annotated once")
    WAITING = 1, _("waits for a second annotator")
    DISPUTED = 2, _("waits for a reviewer")
    SETTLED = 3, _("settled")


UNSETTLED = (Review.WAITING, Review.DISPUTED)


def is_open_value(gold: str, layer: str, confirmed: str) -> bool:
    """In a sentence that is `confirmed` on a layer, a blank is gold too."""
    return not gold and layer not in confirmed.split()


class Sentence(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="sentences", db_index=False)
    position = models.FloatField()
    # 0 once it has been joined to another.
    length = models.PositiveIntegerField()
    revision = models.PositiveIntegerField(default=0)
    # The layers on which a person has confirmed it, between spaces.
    confirmed = models.CharField(max_length=40, blank=True)
    review = models.PositiveSmallIntegerField(choices=Review, default=Review.SINGLE)
    source = models.JSONField(default=dict)

    class Meta:
        indexes = (models.Index(fields=["document", "position"]),)

    def __str__(self) -> str:
        return f"sentence {self.pk}"

    @property
    def unsettled(self) -> bool:
        return self.review in UNSETTLED


class Token(models.Model):
    """A form and its gold. Suggestions are never stored here.

    A value's mark says how it came and from whom, as in "typed:12". The log has the rest.
    """

    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    # None once it has been split, joined or deleted.
    sentence = models.ForeignKey(Sentence, models.DO_NOTHING, null=True, related_name="tokens")
    position = models.PositiveIntegerField()
    form = models.TextField()
    # The form as first written, if it has been changed.
    original = models.TextField(blank=True)
    # Its place in the source, and the columns that Glossator only keeps.
    extra = models.JSONField(default=dict)
    unsure = models.BooleanField(default=False)
    norm = models.TextField(blank=True)
    pos = models.TextField(blank=True)
    lemma = models.TextField(blank=True)
    morph = models.TextField(blank=True)
    norm_mark = models.TextField(blank=True)
    pos_mark = models.TextField(blank=True)
    lemma_mark = models.TextField(blank=True)
    morph_mark = models.TextField(blank=True)

    class Meta:
        ordering = ("position",)

    def __str__(self) -> str:
        return self.form

    @property
    def follows_gap(self) -> bool:
        return GAP in self.extra

    def value(self, layer: str) -> str:
        return str(getattr(self, layer))

    def mark(self, layer: str) -> str:
        return str(getattr(self, f"{layer}_mark"))
