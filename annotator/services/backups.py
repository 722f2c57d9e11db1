"""A copy of the whole installation, which can be restored on SQLite and on PostgreSQL alike."""

import json
import zipfile
from pathlib import Path

from django.conf import settings
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from annotator import bulk_sql
from annotator.services import tables
from annotator.services.tables import MANIFEST
from tagging.errors import InputError, naming
from tagging.formats import replacing

FORMAT_VERSION = 1
# These are made again, or describe files that a backup does not hold.
LEFT_OUT = {"job", "modelversion", "heartbeat", "claim"}
Migration = tuple[str, str]


def _models(loader: MigrationLoader, applied: list[Migration]) -> list[type[models.Model]]:
    """The tables as they were after these migrations, which today's classes may not describe."""
    apps = loader.project_state([key for key in applied if key in loader.graph.nodes]).apps
    found = [m for m in apps.get_models() if m._meta.app_label == "annotator" or m._meta.label == "auth.User"]
    return [model for model in found if model._meta.model_name not in LEFT_OUT]


def _refuse_newer(loader: MigrationLoader, applied: list[Migration], what: str) -> None:
    if any(app == "annotator" and (app, name) not in loader.disk_migrations for app, name in applied):
        raise InputError(
            f"{what} was made by a newer version of Glossator. Upgrade this one; nothing was changed"
        )


def write_backup(path: Path) -> None:
    loader = MigrationLoader(connection)
    applied = list(loader.applied_migrations)
    if not any(app == "annotator" for app, _ in applied):
        raise InputError(f"there is no installation in {settings.DATA} to back up")
    _refuse_newer(loader, applied, "the database")
    with replacing(path) as partial, naming(str(path)), tables.snapshot():
        partial.chmod(0o600)
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
            archive.writestr(
                MANIFEST, json.dumps({"kind": "backup", "format": FORMAT_VERSION, "migrations": applied})
            )
            for model in _models(loader, applied):
                tables.write_table(archive, model._default_manager.all())


def automatic_backup(reason: str) -> Path:
    path = settings.DATA / "backups" / f"{timezone.now():%Y-%m-%d-%H%M%S}-before-{reason}.zip"
    path.parent.mkdir(parents=True, exist_ok=True)
    write_backup(path)
    return Path(path)


def before_migrating() -> Path | None:
    """Refuses a newer database, and backs up an older one."""
    executor = MigrationExecutor(connection)
    applied = list(executor.loader.applied_migrations)
    _refuse_newer(executor.loader, applied, "the database")
    if any(app == "annotator" for app, _ in applied) and executor.migration_plan(
        executor.loader.graph.leaf_nodes()
    ):
        return automatic_backup("migration")
    return None


def restore_backup(path: Path) -> None:
    """Into an installation that has no data yet. The caller migrates afterwards."""
    executor = MigrationExecutor(connection)
    present = _models(executor.loader, list(executor.loader.applied_migrations))
    if any(
        model._default_manager.exists() for model in present if model._meta.model_name in ("user", "project")
    ):
        raise InputError(
            "this installation already has data. "
            "Restore into a new GLOSSATOR_DATA folder or an empty database"
        )
    try:
        with naming(str(path)), zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            applied = [(app, name) for app, name in manifest["migrations"]]
            _refuse_newer(executor.loader, applied, "this backup")
            latest = dict(sorted(key for key in applied if key in executor.loader.graph.nodes))
            executor.migrate(list(latest.items()))
            _fill(archive, _models(executor.loader, applied))
    except InputError:
        raise
    except (zipfile.BadZipFile, KeyError, ValueError) as error:
        raise InputError(f"{path}: this is not a backup of Glossator, or it is damaged") from error


@transaction.atomic
def _fill(archive: zipfile.ZipFile, found: list[type[models.Model]]) -> None:
    with connection.cursor() as cursor:
        for model in found:
            model._default_manager.all().delete()
        for model in found:
            for rows in bulk_sql.chunks(tables.read_table(archive, model)):
                tables.insert_rows(model, rows, keep_ids=True)
        for statement in connection.ops.sequence_reset_sql(no_style(), found):
            cursor.execute(statement)
