"""What has happened to one token."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from annotator.filters import layer_name
from annotator.models import Change, Edit, How, Token
from annotator.models.history import how_of
from annotator.services.fields import Step
from tagging.document import LAYERS


@dataclass
class Event:
    when: datetime
    who: str
    what: str
    value: str
    how: str
    suggested: str = ""


def _event(edit: Edit) -> Event:
    change, how = edit.change, how_of(edit.new_mark)
    if edit.field not in LAYERS:
        value = Step(edit.field, edit.target, edit.old, edit.new).parsed().new
        what, value = (
            (_("form"), value)
            if edit.field == "token.form"
            else (_("unsure"), _("yes") if value else _("no"))
        )
        return Event(change.when, change.user.username, what, value, change.get_kind_display())
    by_kind = not how or change.kind in (Change.Kind.UNDO, Change.Kind.TAGS)
    label = change.get_kind_display() if by_kind else str(How(how).label)
    return Event(
        change.when,
        change.user.username,
        layer_name(edit.field),
        edit.new,
        label,
        edit.suggested if edit.suggested != edit.new else "",
    )


def events_of(token: Token) -> list[Event]:
    """The latest first. An import logs no single values, so those are read off their marks."""
    edits = list(
        Edit.objects.filter(target=token.pk, field__in=[*LAYERS, "token.form", "token.unsure"])
        .select_related("change__user")
        .order_by("-pk")
    )
    events = [_event(edit) for edit in edits]
    first = {layer: (token.value(layer), token.mark(layer)) for layer in LAYERS} | {
        edit.field: (edit.old, edit.old_mark) for edit in edits
    }
    if imported := {layer: value for layer, (value, mark) in first.items() if how_of(mark) == How.IMPORTED}:
        change = (
            Change.objects.filter(edits__field="document.visible", edits__target=token.document_id)
            .select_related("user")
            .earliest("pk")
        )
        events += [
            Event(change.when, change.user.username, layer_name(k), value, str(How.IMPORTED.label))
            for k, value in imported.items()
        ]
    return events
