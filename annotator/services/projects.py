"""Creating a project and changing its settings."""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from annotator import media
from annotator.jobs import scheduling
from annotator.live.setup import OWN_STARTER
from annotator.models import Attachment, Membership, ModelVersion, Project, Role, Tag
from annotator.services.recording import lock, void_models
from tagging import tagsets
from tagging.document import LAYERS
from tagging.errors import InputError, naming
from tagging.formats.bundle import File
from tagging.formats.lists import read_words
from tagging.starters.starter import Starter

# The settings that a model depends on.
MODEL_SETTINGS = ("language", "layers", "starter", "method")


def _in_order(layers: list[str]) -> list[str]:
    return [layer for layer in LAYERS if layer in layers]


@transaction.atomic
def create_project(
    *,
    user: User,
    name: str,
    language: str,
    layers: list[str],
    tagset: str,
    tags: dict[str, str] | None = None,
) -> Membership:
    project = Project.objects.create(name=name, language=language, layers=_in_order(layers), tagset=tagset)
    definitions = (tagsets.definitions(tagset) if tagset else {}) | (tags or {})
    Tag.objects.bulk_create(
        Tag(project=project, name=tag, definition=text) for tag, text in definitions.items()
    )
    return Membership.objects.create(project=project, user=user, role=Role.LEAD)


def _attach(project: Project, kind: str, file: File | None) -> None:
    project.attachments.filter(kind=kind).delete()
    if file:
        project.attachments.create(kind=kind, name=file[0], data=file[1])


def update_project(
    *,
    project: Project,
    starter_file: File | None = None,
    word_list: File | None = None,
    drop_words: bool = False,
    **settings: Any,
) -> None:
    if starter_file:
        with naming(starter_file[0]):
            Starter(starter_file[1]).check()
        settings["starter"] = OWN_STARTER
    if word_list:
        read_words(word_list[1], word_list[0])
    if "layers" in settings:
        settings["layers"] = _in_order(settings["layers"])
    with transaction.atomic():
        lock(project)
        project.refresh_from_db()
        if starter_file:
            _attach(project, Attachment.Kind.STARTER, starter_file)
        if (
            settings.get("starter") == OWN_STARTER
            and not project.attachments.filter(kind=Attachment.Kind.STARTER).exists()
        ):
            raise InputError(_("Choose the starter file that you want to upload."))
        if word_list or drop_words:
            _attach(project, Attachment.Kind.WORDS, word_list)
        changed = any(
            name in settings and settings[name] != getattr(project, name) for name in MODEL_SETTINGS
        )
        if "pos" in settings.get("layers", ()) and "pos" not in project.layers:
            used = set(project.tokens.exclude(pos="").order_by().values_list("pos", flat=True).distinct())
            missing = used - set(project.tags.values_list("name", flat=True))
            Tag.objects.bulk_create(Tag(project=project, name=name) for name in missing)
        if settings.get("sweep_precision", project.sweep_precision) != project.sweep_precision:
            scheduling.retrain(project, at_once=True)  # It is the worker that fills Sweep.
        Project.objects.filter(pk=project.pk).update(**settings)
        project.refresh_from_db()
        if changed or starter_file or word_list or drop_words:
            void_models(project)


@transaction.atomic
def pin_model(*, project: Project, version: ModelVersion | None) -> None:
    """None lets the project follow the newest model again."""
    project.versions.update(pinned=False)
    if version and not project.versions.filter(pk=version.pk, generation=project.generation).exclude(
        file=""
    ).update(pinned=True):
        raise InputError(_("This version is no longer kept, or it was made with other settings."))


def delete_project(*, project: Project) -> None:
    Project.objects.filter(pk=project.pk).delete()
    media.remove_all(project)
