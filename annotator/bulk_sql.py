"""For where the ORM is too slow: it writes only 25,000 rows a second, and takes 0.5 ms to build a query."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import Any, TypeVar

from django.db import connection, models

T = TypeVar("T")
M = TypeVar("M", bound=models.Model)
# Fits every database's limit on the parameters of one query.
CHUNK = 5000
_MARKER = 2_000_000_000


def chunks(items: Iterable[T], size: int = CHUNK) -> Iterator[list[T]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def insert(model: type[models.Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Values go in as they are, so JSON has to be text already."""
    quote = connection.ops.quote_name
    start = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))}) VALUES "
    places = f"({','.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        # Not executemany: it gives the interpreter away after each row, with the database still locked.
        for chunk in chunks(rows, CHUNK // len(columns)):
            cursor.execute(start + ",".join([places] * len(chunk)), list(chain.from_iterable(chunk)))


def update(model: type[models.Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Each row has the new values and then the id. Of two rows for one id, the later counts."""
    quote = connection.ops.quote_name
    settings = ", ".join(f"{quote(column)} = %s" for column in columns)
    start = f"UPDATE {quote(model._meta.db_table)} SET {settings} WHERE id"
    ids_by_values = defaultdict(list)
    for pk, values in {row[-1]: tuple(row[:-1]) for row in rows}.items():
        ids_by_values[values].append(pk)
    with connection.cursor() as cursor:
        for shared, all_ids in ids_by_values.items():
            for ids in chunks(all_ids):
                cursor.execute(f"{start} IN ({','.join(['%s'] * len(ids))})", [*shared, *ids])


def raw_rows(query: "models.QuerySet[Any, Any]") -> Iterator[list[tuple[Any, ...]]]:
    """A `values_list` in batches, as the database gives it: JSON stays text."""
    with connection.cursor() as cursor:
        cursor.execute(*query.query.sql_with_params())
        while rows := cursor.fetchmany(4 * CHUNK):
            yield rows


def prepared(build: Callable[..., "models.QuerySet[Any, Any]"]) -> Callable[..., list[tuple[Any, ...]]]:
    """A `values_list` over whole numbers that is compiled once, as the ORM takes longer than the query."""

    @cache
    def compiled(count: int) -> tuple[str, tuple[Any, ...], Any, Any]:
        query = build(*range(_MARKER, _MARKER + count))
        compiler = query.query.get_compiler(query.db)
        sql, parameters = compiler.as_sql()
        return sql, parameters, compiler, compiler.get_converters([column for column, *_ in compiler.select])

    def run(*numbers: int) -> list[tuple[Any, ...]]:
        sql, parameters, compiler, converters = compiled(len(numbers))
        given = dict(enumerate(numbers, _MARKER))
        with connection.cursor() as cursor:
            cursor.execute(sql, [given.get(parameter, parameter) for parameter in parameters])
            return list(map(tuple, compiler.apply_converters(cursor.fetchall(), converters)))

    return run


def prepared_rows(model: type[M], related: str = "", **conditions: Any) -> Callable[..., list[M]]:
    """The same for whole rows, with one `related` row each. A condition set to ... takes a number."""
    names = [field.attname for field in model._meta.concrete_fields]
    other: Any = model._meta.get_field(related).related_model if related else None
    others = [field.attname for field in other._meta.concrete_fields] if related else []
    open_conditions = [name for name, value in conditions.items() if value is ...]
    fetch = prepared(
        lambda *numbers: model._default_manager.filter(
            **conditions | dict(zip(open_conditions, numbers, strict=True))
        ).values_list(*names, *(f"{related}__{name}" for name in others))
    )

    def whole(values: tuple[Any, ...]) -> M:
        row = model.from_db(connection.alias, names, values[: len(names)])
        if related:
            setattr(row, related, other.from_db(connection.alias, others, values[len(names) :]))
        return row

    return lambda *numbers: list(map(whole, fetch(*numbers)))
