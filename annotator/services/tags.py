"""Changing the tagset of a running project."""

from django.utils.translation import gettext as _

from annotator.models import Annotation, Change, Membership, Project, Tag, Token
from annotator.models.texts import UNSETTLED
from annotator.services.answers import cleaned
from annotator.services.fields import Step
from annotator.services.recording import Recording, recording
from tagging.errors import InputError
from tagging.formats.lists import MAX_TAG_LENGTH, MAX_TAGS


def _checked(name: str) -> str:
    name = cleaned(name)
    if not 0 < len(name) <= MAX_TAG_LENGTH or name == "_":
        raise InputError(
            _("“%(name)s” cannot be a tag. A tag has from 1 to %(count)s characters.")
            % {"name": name[:80], "count": MAX_TAG_LENGTH}
        )
    return name


def add(record: Recording, definitions: dict[str, str]) -> None:
    """A tag that is already there becomes active, and takes the definition if one is given."""
    project = record.change.project
    present = {tag.name: tag for tag in project.tags}
    definitions = {_checked(name): definition for name, definition in definitions.items()}
    if len(present.keys() | definitions.keys()) > MAX_TAGS:
        raise InputError(
            _("A tagset can have at most %(count)s tags. Is this column really the tag?")
            % {"count": MAX_TAGS}
        )
    for name, definition in definitions.items():
        tag = present.get(name) or Tag.objects.create(project=project, name=name, state=Tag.State.REMOVED)
        record.set(tag, "state", Tag.State.ACTIVE)
        record.set(tag, "definition", definition or tag.definition)


def add_tags(*, member: Membership, definitions: dict[str, str]) -> None:
    with recording(
        member.project, member.user, Change.Kind.TAGS, summary=f"+ {' '.join(definitions)}"[:120]
    ) as record:
        add(record, definitions)


def merge_target(project: Project, tag: Tag, name: str) -> Tag | None:
    return project.tags.filter(name=cleaned(name)).exclude(pk=tag.pk).first()


def change_tag(
    *, member: Membership, tag_id: int, name: str, definition: str, guideline: str, retired: bool
) -> None:
    """Giving a tag the name of another merges it into that one."""
    project, name = member.project, _checked(name)
    with recording(project, member.user, Change.Kind.TAGS) as record:
        tag = project.tags.filter(pk=tag_id).first()
        if tag is None:
            raise InputError(_("This tag is no longer in the tagset."))
        record.change.summary = name if name == tag.name else f"{tag.name} → {name}"
        if name != tag.name:
            _retag(record, tag.name, name)
        if merge_target(project, tag, name):
            record.set(tag, "state", Tag.State.REMOVED)
            return
        state = Tag.State.RETIRED if retired else Tag.State.ACTIVE
        for column, value in {
            "name": name,
            "definition": definition,
            "guideline": guideline,
            "state": state,
        }.items():
            record.set(tag, column, value)


def _retag(record: Recording, old: str, new: str) -> None:
    """The values keep their authors. Tokens that an undo could bring back are changed too."""
    project = record.change.project
    rows = Token.objects.filter(document__project=project, pos=old).order_by().values_list("pk", "pos_mark")
    record.steps += [Step("pos", pk, old, new, mark, mark) for pk, mark in rows]
    waiting = Annotation.objects.filter(sentence__document__project=project, sentence__review__in=UNSETTLED)
    for annotation in waiting:
        record.set(
            annotation,
            "answers",
            [[*row[:2], new, *row[3:]] if row[1:3] == ["pos", old] else row for row in annotation.answers],
        )
