"""The database. Only `annotator.services` and `annotator.jobs` write to it."""

from annotator.models.accounts import ApiToken, Invitation
from annotator.models.history import Change, Edit, How, Queue
from annotator.models.jobs import Heartbeat, Job, ModelVersion
from annotator.models.projects import LAYER_NAMES, Attachment, Membership, Project, Role, Tag
from annotator.models.texts import Document, Review, Sentence, Token
from annotator.models.work import Annotation, Assignment, Audit, Claim, Note

__all__ = [
    "LAYER_NAMES",
    "Annotation",
    "ApiToken",
    "Assignment",
    "Attachment",
    "Audit",
    "Change",
    "Claim",
    "Document",
    "Edit",
    "Heartbeat",
    "How",
    "Invitation",
    "Job",
    "Membership",
    "ModelVersion",
    "Note",
    "Project",
    "Queue",
    "Review",
    "Role",
    "Sentence",
    "Tag",
    "Token",
]
