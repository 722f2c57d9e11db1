"""Setting many values at once: a bulk correction, or a sweep."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from annotator import bulk_sql
from annotator.live.setup import active_tags
from annotator.models import Change, How, Membership, Project, Queue, Token
from annotator.models.history import author_of, how_of, mark_of
from annotator.models.texts import UNSETTLED, is_open_value
from annotator.services.answers import Answer, check_layer, check_tags, cleaned
from annotator.services.fields import Step
from annotator.services.recording import recording

# A larger change would keep colleagues' saves waiting for seconds.
MAX_TOKENS = 100_000
NAMED_FORMS = 5


class Target(NamedTuple):
    token: int
    value: str
    mark: str
    review: int
    is_open: bool

    def is_anothers(self, user_id: int) -> bool:
        """A confirmed blank has no mark, so it may be anyone's."""
        return not self.is_open and author_of(self.mark) != user_id and how_of(self.mark) != How.SWEPT

    @property
    def unsettled(self) -> bool:
        return self.review in UNSETTLED


@dataclass
class Outcome:
    change: Change | None
    changed: int
    left: int


def targets(project: Project, layer: str, token_ids: Iterable[int]) -> Iterator[Target]:
    for ids in bulk_sql.chunks(token_ids):
        rows = (
            project.tokens.filter(pk__in=ids)
            .order_by()
            .values_list("pk", layer, f"{layer}_mark", "sentence__review", "sentence__confirmed")
        )
        for pk, value, mark, review, confirmed in rows:
            yield Target(pk, value, mark, review, is_open_value(value, layer, confirmed))


def _forms(steps: list[Step]) -> str:
    """The first few, for the history."""
    tokens = Token.objects.filter(pk__in=[step.target for step in steps[:200]]).order_by("pk")
    forms = list(dict.fromkeys(tokens.values_list("form", flat=True)))
    return ", ".join(forms[:NAMED_FORMS]) + " …" * (len(forms) > NAMED_FORMS)


def correct(
    *, member: Membership, layer: str, value: str, seen: dict[int, str], overwrite: bool = False
) -> Outcome:
    """`seen` has each token's gold as the preview showed it. One that has changed since is left."""
    project, value = member.project, cleaned(value)
    check_layer(project, layer)
    mark, left = mark_of(How.BULK, member.user_id) if value else "", len(seen)
    with recording(project, member.user, Change.Kind.BULK) as record:
        if layer == "pos":
            check_tags([value], active_tags(project))
        for target in targets(project, layer, seen):
            if target.value == value:
                left -= 1
            elif (
                target.value == seen[target.token]
                and not target.unsettled
                and (overwrite or not target.is_anothers(member.user_id))
            ):
                record.steps.append(Step(layer, target.token, target.value, value, target.mark, mark))
        record.change.summary = f"{_forms(record.steps)} → {value or '–'}"
    count = len(record.steps)
    return Outcome(record.change if count else None, count, left - count)


def sweep(*, member: Membership, answers: Sequence[Answer]) -> Outcome:
    """Accepts suggestions that were on the screen, where there is still no gold."""
    project, mark = member.project, mark_of(How.SWEPT, member.user_id)
    with recording(project, member.user, Change.Kind.SWEEP, queue=Queue.SWEEP) as record:
        check_tags((a.value for a in answers if a.layer == "pos"), active_tags(project))
        for layer in project.layers:
            values = {a.token: cleaned(a.value) for a in answers if a.layer == layer}
            for target in targets(project, layer, values):
                if values[target.token] and target.is_open and not target.unsettled:
                    record.steps.append(Step(layer, target.token, "", values[target.token], "", mark))
        record.change.summary = _forms(record.steps)
    count = len(record.steps)
    return Outcome(record.change if count else None, count, len(answers) - count)
