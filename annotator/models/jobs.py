"""Work in the background and the models that come of it. All of it can be made again."""

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotator.models.projects import Project


class Job(models.Model):
    """huey forgets a task whose worker was killed, so the job itself is a row with a lease."""

    class Kind(models.TextChoices):
        RETRAIN = "retrain", _("Retraining")
        CHALLENGE = "challenge", _("Trying other methods")
        COMPARE = "compare", _("Comparing methods")
        MISTAKES = "mistakes", _("Looking for likely mistakes")
        STARTER = "starter", _("Building a starter")
        IMPORT = "import", _("Importing")
        EXPORT = "export", _("Exporting")
        ARCHIVE = "archive", _("Archiving the project")

    class State(models.TextChoices):
        DRAFT = "draft", _("in preview")
        WAITING = "waiting", _("waiting")
        RUNNING = "running", _("running")
        DONE = "done", _("done")
        FAILED = "failed", _("failed")
        CANCELLED = "cancelled", _("cancelled")

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    parameters = models.JSONField(default=dict)
    result = models.JSONField(default=dict)
    # The upload of an import, or the product of an export, in the media storage.
    file = models.TextField(blank=True)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)
    # While waiting, when it may start. While running, when its worker counts as dead.
    due = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.get_kind_display()

    @property
    def active(self) -> bool:
        return self.state in ACTIVE


ACTIVE = (Job.State.WAITING, Job.State.RUNNING)


METHOD_NAMES = {
    "default": _("Glossator’s own"),
    "default+embeddings": _("with word likenesses from your texts"),
    "default+lstm": _("with a network that reads whole sentences"),
    "default+stack": _("with two other taggers as advisers"),
    "default+self": _("learning from its own sure tags"),
    "default+tri": _("learning where two other taggers agree"),
}


class ModelVersion(models.Model):
    class Verdict(models.TextChoices):
        RETRAINED = "retrained", _("retrained on all confirmed work")
        PROMOTED = "promoted", _("took over: better on sentences that it had not seen")
        REJECTED = "rejected", _("tried, but not clearly better")
        DAMAGED = "damaged", _("its file was damaged, so it was rebuilt")

    project = models.ForeignKey(Project, models.CASCADE, related_name="versions")
    generation = models.PositiveIntegerField()
    method = models.CharField(max_length=40)
    verdict = models.CharField(max_length=10, choices=Verdict)
    # The last change that it has learned.
    change_id = models.BigIntegerField()
    gold_tokens = models.PositiveIntegerField()
    # By layer, accuracy on gold that it had not seen; and for a challenger, the trial's figures.
    scores = models.JSONField(default=dict)
    trial = models.JSONField(default=dict)
    # In the media storage. Empty once it has been cleared away.
    file = models.TextField(blank=True)
    pinned = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.method} #{self.pk}"


class Heartbeat(models.Model):
    """When any worker last showed a sign of life."""

    when = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.when)
