"""The project that an empty installation offers."""

from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from annotator.models import Project
from annotator.services.importing import ImportChoices, import_documents
from annotator.services.projects import create_project
from tagging import formats

DEMO = Path(__file__).parent.parent / "demo"


@transaction.atomic
def create_demo(*, user: User) -> Project:
    member = create_project(
        user=user,
        name=_("Demo: The miller and the scribe"),
        language="de",
        layers=["norm", "pos"],
        tagset="stts",
    )
    member.project.credits = _(
        "The text was composed for this demo in the manner of the sixteenth century. "
        "Its opening is model-labelled."
    )
    member.project.save()
    document = formats.read_file(DEMO / "opening.tsv")
    document.sentences += formats.read_file(DEMO / "rest.txt").sentences
    import_documents(
        member=member,
        documents=[("Vom Müller vnd dem Schreiber (model-labelled)", document)],
        choices=ImportChoices(),
    )
    return member.project
