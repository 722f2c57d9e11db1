"""Undoing any one change, as far as nothing has been built on it."""

from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotator import bulk_sql
from annotator.models import Change, Edit, Membership, Project, Sentence, Tag, Token
from annotator.queries.records import undone_changes
from annotator.services import fields
from annotator.services.fields import LAYOUT, Step
from annotator.services.recording import Recording, recording
from tagging.document import LAYERS
from tagging.errors import InputError

# These are undone all together or not at all.
STRUCTURE = {
    LAYOUT,
    "token.form",
    "token.original",
    "token.extra",
    "document.visible",
    "document.source_id",
    "document.options",
    "annotation.answers",
    "sentence.review",
}
FOR_LEADS = (Change.Kind.TAGS, Change.Kind.IMPORT, Change.Kind.REVISE, Change.Kind.REMOVE)


@dataclass
class Undone:
    change: Change
    # Descriptions of what has changed since and was left as it is.
    left: list[str]


def may_undo(member: Membership, change: Change) -> bool:
    while change.undoes:
        if change.user_id != member.user_id and not member.reviews:
            return False
        change = change.undoes
    if change.kind in FOR_LEADS:
        return member.leads
    return member.reviews or (member.annotates and change.user_id == member.user_id)


def last_change(member: Membership) -> Change | None:
    """What Ctrl+Z takes back: the person's own last piece of work in the editor."""
    kinds = (Change.Kind.SAVE, Change.Kind.TEXT, Change.Kind.DOUBT, Change.Kind.SETTLE)
    own = member.project.changes.filter(user=member.user, kind__in=kinds)
    return own.exclude(pk__in=undone_changes(member.project)).order_by("pk").last()


def _later(change: Change) -> QuerySet[Change]:
    """The changes since that still stand. An undo is none: it only decides which others do."""
    later = change.project.changes.filter(pk__gt=change.pk).exclude(kind=Change.Kind.UNDO)
    return later.exclude(pk__in=undone_changes(change.project))


def _blocked(change: Change, steps: list[Step]) -> set[tuple[str, int]]:
    blocked = set()
    for field, group in fields.by_field(steps).items():
        now = fields.current(field, [step.target for step in group])
        blocked |= {(field, s.target) for s in group if now.get(s.target) != (s.new, s.new_mark)}
    if appeared := {s.target for s in steps if s.field == "document.visible" and s.new}:
        worked_on = {d for documents in _later(change).values_list("documents", flat=True) for d in documents}
        blocked |= {("document.visible", document) for document in appeared & worked_on}
    layouts = [step for step in steps if step.field == LAYOUT]
    vanishing = {token for s in layouts for token in s.new} - {token for s in layouts for token in s.old}
    built_on = any(
        Edit.objects.filter(target__in=ids, field__in=LAYERS, change__in=_later(change)).exists()
        for ids in bulk_sql.chunks(vanishing)
    )
    # What was read or confirmed as one sentence stays one, and a reading stays beside its second.
    resting = ["annotation.answers", *["sentence.confirmed"] * (len(layouts) > 1)]
    if len(layouts) > 1 or any(step.field == "annotation.answers" for step in steps):
        later = _later(change).filter(edits__field__in=resting).values_list("sentences", flat=True)
        built_on |= any(set(sentences) & set(change.sentences) for sentences in later)
    if built_on or any(field in STRUCTURE for field, _target in blocked):
        return {step[:2] for step in steps}
    return blocked


def _describe(steps: list[Step]) -> list[str]:
    described = []
    for name in "document", "tag", "token":
        ids = list(dict.fromkeys(s.target for s in steps if fields.model_name(s.field) == name))
        described += [
            str(row)
            for part in bulk_sql.chunks(ids)
            for row in fields.MODELS[name]._default_manager.filter(pk__in=part)
        ]
    return described


def _keep_tags_in_use(project: Project, steps: list[Step]) -> list[str]:
    """No token may be left with a tag that the tagset no longer has."""
    names = {s.new for s in steps if s.field == "pos"} | {s.old for s in steps if s.field == "tag.name"}
    names |= set(
        Tag.objects.filter(pk__in=[s.target for s in steps if s.field == "tag.state"]).values_list(
            "name", flat=True
        )
    )
    missing = names - {"", *project.tags.values_list("name", flat=True)}
    in_use = (
        sorted(set(project.tokens.filter(pos__in=missing).values_list("pos", flat=True))) if missing else []
    )
    for name in in_use:
        last = project.tag_set.filter(name=name).order_by("pk").last() or Tag()
        project.tag_set.create(name=name, definition=last.definition, guideline=last.guideline)
    return in_use


def _clashing_tags(project: Project, steps: list[Step]) -> bool:
    tags = {pk: [name, state] for pk, name, state in project.tag_set.values_list("pk", "name", "state")}
    for step in steps:
        if step.field in ("tag.name", "tag.state"):
            tags[step.target][step.field == "tag.state"] = step.new
    names = [name for name, state in tags.values() if state != Tag.State.REMOVED]
    return len(set(names)) < len(names)


def _reopen(record: Recording) -> None:
    """Where a value is taken away, its sentence is open again on that layer: nobody confirmed the blank."""
    handled = {step.target for step in record.steps if step.field == "sentence.confirmed"}
    emptied: dict[Sentence, set[str]] = {}
    for layer in LAYERS:
        for ids in bulk_sql.chunks(s.target for s in record.steps if s.field == layer and not s.new):
            for sentence in Sentence.objects.filter(tokens__in=ids, confirmed__contains=layer).distinct():
                emptied.setdefault(sentence, set()).add(layer)
    for sentence, layers in emptied.items():
        if sentence.pk not in handled:
            record.set(
                sentence, "confirmed", " ".join(k for k in sentence.confirmed.split() if k not in layers)
            )


@transaction.atomic
def undo(*, member: Membership, change: Change) -> Undone:
    if not may_undo(member, change):
        raise PermissionDenied
    with recording(
        member.project, member.user, Change.Kind.UNDO, undoes=change, summary=change.summary
    ) as record:
        if Change.objects.filter(undoes=change).exists():
            raise InputError(_("This has already been undone."))
        steps = [Step(*row).parsed() for row in change.edits.order_by("pk").values_list(*Step._fields)]
        blocked = _blocked(change, steps)
        record.steps = [step.reversed() for step in steps if step[:2] not in blocked]
        if not record.steps or _clashing_tags(member.project, record.steps):
            raise InputError(
                _("Nothing was undone, because later changes build on this one. Undo those first.")
            )
        _reopen(record)
        left = _describe([step for step in steps if step[:2] in blocked])
    return Undone(record.change, left + _keep_tags_in_use(member.project, record.steps))


def sentence_after(change: Change) -> int | None:
    """The sentence to show once this change has been undone."""
    return (
        Token.objects.filter(sentence__in=change.sentences[:50])
        .order_by("sentence__position")
        .values_list("sentence", flat=True)
        .first()
    )
