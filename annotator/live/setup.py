"""A project's settings as the pipeline wants them."""

from functools import lru_cache
from uuid import UUID

from annotator.bulk_sql import prepared
from annotator.models import Attachment, Project, Tag
from tagging import tagsets
from tagging.formats.lists import read_words
from tagging.model import Setup
from tagging.starters.starter import Starter, find_starter

OWN_STARTER = "own"
_ACTIVE_TAGS = prepared(
    lambda project: (
        Tag.objects.filter(project=project, state=Tag.State.ACTIVE)
        .order_by("name")
        .values_list("name", "definition")
    )
)


@lru_cache(3)
def _own_starter(project_key: UUID, attachment_id: int) -> Starter:
    return Starter(bytes(Attachment.objects.get(pk=attachment_id).data))


def starter_of(project: Project) -> Starter | None:
    if project.starter != OWN_STARTER:
        return find_starter(project.starter, project.language)
    found = project.attachments.filter(kind=Attachment.Kind.STARTER).values_list("pk", flat=True).last()
    return _own_starter(project.key, found) if found else None


def active_tags(project: Project) -> dict[str, str]:
    """With their definitions."""
    return dict(_ACTIVE_TAGS(project.pk))


def setup_of(project: Project, method: str = "") -> Setup:
    starter, tags = starter_of(project), tuple(active_tags(project))
    listed = project.attachments.filter(kind=Attachment.Kind.WORDS).last()
    tagset = project.tagset or tagsets.recognize(tags)
    return Setup(
        layers=tuple(project.layers),
        language=project.language,
        tagset=tagset or (starter.tagset_for(project.language, tags) if starter and tags else ""),
        starter=starter,
        method=method or project.champion or project.method,
        words=read_words(bytes(listed.data), listed.name) if listed else {},
        tags=tags,
    )
