"""The likely mistakes that are still open."""

from typing import Any

from annotator.models import Job, Note, Project
from annotator.models.work import about_value
from annotator.queries.concordance import hits_for_tokens


def last_result(project: Project, kind: str) -> Job | None:
    return project.jobs.filter(kind=kind, state=Job.State.DONE).order_by("pk").last()


def open_mistakes(project: Project, job: Job | None) -> list[dict[str, Any]]:
    """Without those that have been fixed or dismissed since the search."""
    found = job.result["mistakes"] if job else []
    hits = hits_for_tokens(project, [mistake["token"] for mistake in found])
    dismissed = set(project.notes.filter(kind=Note.Kind.DISMISSED).values_list("token", "text"))
    return [
        mistake | {"hit": hit}
        for mistake in found
        if (hit := hits.get(mistake["token"]))
        and hit.values.get(mistake["layer"]) == (mistake["value"], "confirmed")
        and (hit.token, about_value(mistake["layer"], mistake["value"])) not in dismissed
    ]
