"""Secrets that stand for a person. Only their hashes are stored."""

from django.contrib.auth.models import User
from django.db import models

from annotator.models.projects import Project, Role


class Invitation(models.Model):
    """A link that works once: into a project, to a new password, or else to the first account."""

    digest = models.CharField(max_length=64, unique=True)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role, null=True)
    resets = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"invitation {self.pk}"


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
