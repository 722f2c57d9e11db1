"""The jobs that take a file in or hand one out."""

from django.conf import settings
from django.db import transaction
from django.utils import translation
from django.utils.text import slugify
from django.utils.translation import gettext as _

from annotator import media
from annotator.jobs.running import Run
from annotator.models import Role
from annotator.services import archive, exporting, importing, revising, starters, uploads
from tagging.document import ReadOptions
from tagging.errors import InputError

MAX_NOTES = 500
STARTER_SECONDS = 600


def run_import(task: Run) -> None:
    job, parameters = task.job, task.job.parameters
    member = task.project.memberships.filter(user=job.user, role=Role.LEAD).first()
    if member is None:
        raise InputError(_("Only a lead can import."))
    documents = uploads.documents_of(job, ReadOptions(**parameters["options"]))
    if parameters["revises"]:
        document = task.project.documents.filter(pk=parameters["revises"]).first()
        if document is None:
            raise InputError(_("The text that this revises has been removed."))
        with transaction.atomic():
            revising.revise(member=member, document=document, revised=documents[0][1])
            task.finish({"documents": [document.pk]})
    else:
        importing.import_documents(
            member=member,
            documents=documents,
            choices=importing.ImportChoices(**parameters["choices"]),
            importer=job.pk,
            progress=task.progress,
            on_publish=lambda ids: task.finish({"documents": ids}),
        )
    media.remove(task.project, job.file)


def _hand_out(task: Run, name: str, data: bytes, notes: list[str]) -> None:
    if len(notes) > MAX_NOTES:
        notes = [*notes[:MAX_NOTES], _("… and %(count)s more.") % {"count": len(notes) - MAX_NOTES}]
    task.finish({"name": name, "notes": notes}, media.store(task.project, f"download-{task.job.pk}", data))


def _name(task: Run) -> str:
    return slugify(task.project.name, allow_unicode=True)[:80] or "project"


def run_export(task: Run) -> None:
    options = dict(task.job.parameters)
    with translation.override(options.pop("language", settings.LANGUAGE_CODE)):
        export = exporting.export(project=task.project, progress=task.progress, **options)
        _hand_out(task, export.name, export.data, export.notes)


def run_archive(task: Run) -> None:
    _hand_out(task, f"{_name(task)}.glossator", archive.write_archive(task.project), [])


def build_starter(task: Run) -> None:
    from tagging.starters import build  # noqa: PLC0415 (torch takes a second)

    data = build.build_starter(starters.recipe_of(task.project), STARTER_SECONDS, task.progress)
    _hand_out(task, f"{_name(task)}.starter", data, [])
