"""A whole project in one file, for another installation."""

import json
import zipfile
from io import BytesIO
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, models, transaction
from django.utils.translation import gettext as _

from annotator import bulk_sql
from annotator.models import (
    Annotation,
    Attachment,
    Audit,
    Change,
    Document,
    Edit,
    Membership,
    Note,
    Project,
    Role,
    Sentence,
    Tag,
    Token,
)
from annotator.models.history import author_of, how_of, mark_of
from annotator.models.projects import SETTINGS
from annotator.services import fields, tables
from annotator.services.recording import void_models
from annotator.services.tables import MANIFEST, Row
from tagging import methods, tagsets
from tagging.document import LAYERS
from tagging.errors import InputError
from tagging.formats.limits import opened_zip

FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 4_000_000_000
# In an order in which each table refers only to those before it, with its way to the project.
TABLES: dict[type[models.Model], str] = {
    Tag: "project",
    Attachment: "project",
    Document: "project",
    Sentence: "document__project",
    Token: "document__project",
    Annotation: "sentence__document__project",
    Audit: "sentence__document__project",
    Note: "project",
    Change: "project",
    Edit: "change__project",
}


def _rows(model: type[models.Model], project: Project) -> "models.QuerySet[Any]":
    return model._default_manager.filter(**{TABLES[model]: project})


def write_archive(project: Project) -> bytes:
    output = BytesIO()
    with tables.snapshot(), zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        ids = {*project.changes.values_list("user", flat=True), *project.notes.values_list("user", flat=True)}
        people = list(User.objects.filter(pk__in=ids).values_list("pk", "username"))
        settings = {name: getattr(project, name) for name in SETTINGS}
        archive.writestr(
            MANIFEST,
            json.dumps({"kind": "project", "format": FORMAT_VERSION, "settings": settings, "people": people}),
        )
        for model in TABLES:
            tables.write_table(archive, _rows(model, project))
    return output.getvalue()


class _Renumbering:
    """Gives every id in a row its new value. One that the archive lacks raises a KeyError."""

    def __init__(self, project: Project, people: dict[int, int]) -> None:
        self.project = project
        self.ids: dict[str, dict[int, int]] = {"user": people}

    def mark(self, mark: str) -> str:
        return mark and mark_of(how_of(mark), self.ids["user"][author_of(mark)])

    def value(self, field: str, value: Any) -> Any:
        if field == fields.LAYOUT:
            return [self.ids["token"][token] for token in value]
        if field == "annotation.answers":
            return [[self.ids["token"][row[0]], *row[1:]] for row in value]
        return value and self.ids["attachment"][value] if field == "document.source_id" else value

    def row(self, model: type[models.Model], row: Row) -> Row:
        for field in model._meta.concrete_fields:
            if field.related_model is Project:
                row[field.attname] = self.project.pk
            elif field.name == "undoes":  # Filled in once all changes are there.
                row[field.attname] = None
            elif field.is_relation and row[field.attname] is not None:
                row[field.attname] = self.ids[field.related_model.__name__.lower()][row[field.attname]]  # type: ignore[union-attr]
            elif field.name.endswith("_mark"):
                row[field.name] = self.mark(row[field.name])
        if model is Annotation:
            row["answers"] = self.value("annotation.answers", row["answers"])
        elif model is Change:
            row |= {
                f"{name}s": [self.ids[name][pk] for pk in row[f"{name}s"]]
                for name in ("sentence", "document")
            }
        elif model is Edit:
            name = row["field"]
            if name not in LAYERS and name not in fields.COLUMNS:
                raise KeyError(name)
            row["target"] = self.ids[fields.model_name(name)][row["target"]]
            if name not in LAYERS:
                row |= {side: json.dumps(self.value(name, json.loads(row[side]))) for side in ("old", "new")}
        return row


def _stand_in(name: str) -> User:
    """The archive's people keep their names in the history, but nobody can log in as them."""
    base = name.removesuffix(" (archive)")[:130]
    return User.objects.get_or_create(
        username=f"{base} (archive)", defaults={"is_active": False, "password": "!"}
    )[0]


def _new_project(settings: dict[str, Any]) -> Project:
    project = Project(**{name: settings[name] for name in SETTINGS if name in settings})
    project.full_clean()
    known = (
        project.method in methods.METHODS
        and project.tagset in ("", *tagsets.TITLES)
        and project.starter in ("", "none", "german", "own")
    )
    if not (known and set(project.layers) <= set(LAYERS)):
        raise ValueError(settings)
    project.save()
    return project


def _fill(archive: zipfile.ZipFile, numbers: _Renumbering) -> None:
    for model in TABLES:
        old_ids = []
        for rows in bulk_sql.chunks(tables.read_table(archive, model)):
            old_ids += [row["id"] for row in rows]
            with transaction.atomic():
                tables.insert_rows(model, [numbers.row(model, row) for row in rows], keep_ids=False)
        new_ids = _rows(model, numbers.project).order_by("pk").values_list("pk", flat=True)
        numbers.ids[model.__name__.lower()] = dict(zip(old_ids, new_ids, strict=True))
    changes = numbers.ids["change"]
    undone = [
        (changes[row["undoes_id"]], changes[row["id"]])
        for row in tables.read_table(archive, Change)
        if row["undoes_id"]
    ]
    with transaction.atomic():
        bulk_sql.update(Change, ["undoes_id"], undone)


def import_archive(*, user: User, data: bytes) -> Project:
    """The project has no member, and so cannot be seen, until all of it is there."""
    with opened_zip(data, _("a Glossator project archive"), MAX_UNPACKED_BYTES) as archive:
        manifest = json.loads(archive.read(MANIFEST))
        if manifest["kind"] != "project":
            raise KeyError(manifest["kind"])
        if manifest["format"] > FORMAT_VERSION:
            raise InputError(
                _("This archive comes from a newer version of Glossator. Upgrade this one first.")
            )
        project = None
        try:
            project = _new_project(manifest["settings"])
            _fill(archive, _Renumbering(project, {pk: _stand_in(name).pk for pk, name in manifest["people"]}))
        except BaseException as error:
            if project:
                project.delete()
            if isinstance(error, IntegrityError | DataError | ValidationError):
                raise ValueError from error
            raise
    with transaction.atomic():
        Membership.objects.create(project=project, user=user, role=Role.LEAD)
        void_models(project)
    return project
