"""Tables as lines of JSON in a ZIP, which any database can be written to and filled from."""

import base64
import datetime
import json
import uuid
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from typing import Any

from django.db import connection, models

from annotator import bulk_sql

Row = dict[str, Any]
MANIFEST = "manifest.json"


@contextmanager
def snapshot() -> Iterator[None]:
    """All reads see one moment, and no writer has to wait for them."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute(
            "BEGIN DEFERRED" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ"
        )
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _as_json(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return value.isoformat()
    return str(value) if isinstance(value, uuid.UUID) else base64.b64encode(value).decode()  # type: ignore[arg-type]


def _member(model: type[models.Model]) -> str:
    return f"{model._meta.label_lower}.jsonl"


def write_table(archive: zipfile.ZipFile, rows: "models.QuerySet[Any]") -> None:
    """The first line names the columns."""
    names = [field.attname for field in rows.model._meta.concrete_fields]
    encode = json.JSONEncoder(default=_as_json, ensure_ascii=False, separators=(",", ":")).encode
    with TextIOWrapper(
        archive.open(_member(rows.model), "w", force_zip64=True), "utf-8", newline="\n"
    ) as file:
        file.write(encode(names) + "\n")
        file.writelines(encode(row) + "\n" for row in rows.order_by("pk").values_list(*names).iterator(2000))


def read_table(archive: zipfile.ZipFile, model: type[models.Model]) -> Iterator[Row]:
    with TextIOWrapper(archive.open(_member(model)), "utf-8", newline="\n") as file:
        names = json.loads(next(file, "null"))
        yield from (dict(zip(names, json.loads(line), strict=True)) for line in file)


def insert_rows(model: type[models.Model], rows: list[Row], keep_ids: bool) -> None:
    """A column that the rows lack, because they are older than it, gets its default."""
    fields = [field for field in model._meta.concrete_fields if keep_ids or not field.primary_key]

    def column(field: "models.Field[Any, Any]") -> list[Any]:
        values = [row[field.attname] if field.attname in row else field.get_default() for row in rows]
        if isinstance(field, models.JSONField):
            return list(map(json.dumps, values))
        if isinstance(field, models.DateTimeField | models.BinaryField | models.UUIDField):
            return [field.get_db_prep_save(field.to_python(value), connection) for value in values]
        return values

    bulk_sql.insert(
        model, [str(field.column) for field in fields], list(zip(*map(column, fields), strict=True))
    )
