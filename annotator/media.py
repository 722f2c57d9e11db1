"""Files that all processes share and that can be made again: models, uploads, exports."""

import shutil
from pathlib import Path

from django.conf import settings

from annotator.models import Project
from tagging.formats import replacing


def path(project: Project, name: str) -> Path:
    return Path(settings.MEDIA_ROOT) / project.key.hex / name


def store(project: Project, name: str, data: bytes) -> str:
    target = path(project, name)
    target.parent.mkdir(parents=True, exist_ok=True)
    with replacing(target) as partial:
        partial.write_bytes(data)
    return name


def remove(project: Project, name: str) -> None:
    if name:
        path(project, name).unlink(missing_ok=True)


def remove_all(project: Project) -> None:
    shutil.rmtree(path(project, ""), ignore_errors=True)
