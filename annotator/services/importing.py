"""From documents to rows. Short batches fill hidden documents, and one last step shows them all."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import repeat
from typing import Any

from django.db import transaction

from annotator import bulk_sql
from annotator.models import Attachment, Change, Document, How, Membership, Project, Sentence, Token
from annotator.models.history import mark_of
from annotator.services import tags
from annotator.services.answers import cleaned
from annotator.services.recording import recording
from annotator.services.text_edits import LONGEST_SENTENCE
from tagging import document as plain
from tagging.document import ANNOTATION_COLUMNS, LAYERS
from tagging.sentences import workable

# A transaction of this many tokens keeps a save waiting for some 30 ms.
BATCH_TOKENS = 4000
LONGEST_IMPORTED = 120
TOKEN_COLUMNS = [
    "document_id",
    "sentence_id",
    "position",
    "form",
    "original",
    "unsure",
    "extra",
    *LAYERS,
    *(f"{k}_mark" for k in LAYERS),
]
SENTENCE_COLUMNS = ["document_id", "position", "length", "revision", "confirmed", "review", "source"]


def guess_column(layer: str) -> str:
    """Where a token keeps another tool's guess. It is offered as a candidate, and is never gold."""
    return f"\tguess {layer}"


@dataclass
class ImportChoices:
    guesses: bool = False
    # What each unknown tag becomes. "" drops it, and one that is not listed joins the tagset.
    tag_map: dict[str, str] = field(default_factory=dict)


def sentences_to_import(document: plain.Document) -> list[plain.Sentence]:
    # CoNLL-U's syntax depends on its sentences, so they are divided only as a last resort.
    return workable(
        document.sentences, LONGEST_SENTENCE if document.options.format == "conllu" else LONGEST_IMPORTED
    )


def separate(
    sentence: plain.Sentence, choices: ImportChoices
) -> tuple[dict[str, list[str]], list[dict[str, str]]]:
    """Each layer's gold, and what else each token keeps."""
    gold = {
        layer: sentence.gold(layer) for layer in LAYERS if layer in sentence.columns and not choices.guesses
    }
    others = {name: values for name, values in sentence.columns.items() if name not in ANNOTATION_COLUMNS}
    for layer in sentence.columns.keys() & LAYERS:
        if gold.get(layer) != sentence.columns[layer]:
            pairs = zip(sentence.columns[layer], gold.get(layer, repeat("")), strict=False)
            others[guess_column(layer)] = ["" if confirmed else value for value, confirmed in pairs]
    if choices.tag_map:
        for columns, name in (gold, "pos"), (others, guess_column("pos")):
            if name in columns:
                columns[name] = [choices.tag_map.get(tag, tag) for tag in columns[name]]
    if not others:
        return gold, [{}] * len(sentence)
    rows = zip(*others.values(), strict=True)
    return gold, [{name: value for name, value in zip(others, row, strict=True) if value} for row in rows]


def _token_rows(
    document_id: int, sentence_id: int, sentence: plain.Sentence, choices: ImportChoices, mark: str
) -> Iterator[tuple[Any, ...]]:
    gold, extras = separate(sentence, choices)
    values = [gold.get(layer) or repeat("") for layer in LAYERS]
    marks = [[value and mark for value in gold[layer]] if layer in gold else repeat("") for layer in LAYERS]
    kept = [json.dumps(extra) if extra else "{}" for extra in extras]
    return zip(
        repeat(document_id),
        repeat(sentence_id),
        range(len(sentence)),
        sentence.forms,
        repeat(""),
        repeat(False),
        kept,
        *values,
        *marks,
        strict=False,
    )


def _batches(sentences: Iterable[plain.Sentence]) -> Iterator[list[plain.Sentence]]:
    batch, size = [], 0
    for sentence in sentences:
        batch.append(sentence)
        if (size := size + len(sentence)) >= BATCH_TOKENS:
            yield batch
            batch, size = [], 0
    yield batch


def _fill(row: Document, document: plain.Document, choices: ImportChoices, mark: str) -> Iterator[int]:
    """Yields the number of tokens after each batch."""
    done = 0
    for batch in _batches(sentences_to_import(document)):
        # Rows are made between the transactions, which leaves gaps for the annotators' saves.
        rows = [(row.pk, done + i, len(s), 0, "", 0, json.dumps(s.source)) for i, s in enumerate(batch)]
        with transaction.atomic():
            bulk_sql.insert(Sentence, SENTENCE_COLUMNS, rows)
        ids = row.sentences.filter(position__gte=done).order_by("position").values_list("pk", flat=True)
        pairs = zip(ids, batch, strict=True)
        tokens = [token for pk, s in pairs for token in _token_rows(row.pk, pk, s, choices, mark)]
        with transaction.atomic():
            bulk_sql.insert(Token, TOKEN_COLUMNS, tokens)
        done += len(batch)
        yield len(tokens)


def keep_source(project: Project, title: str, document: plain.Document) -> Attachment | None:
    return (
        project.attachments.create(kind=Attachment.Kind.SOURCE, name=title, data=document.source)
        if document.source
        else None
    )


def remove_leftovers(project: Project, importer: int, **which: Any) -> None:
    for document in project.document_set.filter(importer=importer, **which):
        for ids in bulk_sql.chunks(
            Token.objects.filter(document=document).order_by().values_list("pk", flat=True)
        ):
            Token.objects.filter(pk__in=ids).delete()
        project.attachments.filter(pk=document.source_id or 0).delete()
        document.delete()


def new_tags(project: Project, documents: Iterable[plain.Document], choices: ImportChoices) -> dict[str, str]:
    if choices.guesses or "pos" not in project.layers:
        return {}
    used = {
        choices.tag_map.get(tag, tag)
        for tag in {t for d in documents for s in d.sentences for t in s.gold("pos")}
    }
    return dict.fromkeys(sorted(used - {"", *project.tags.values_list("name", flat=True)}), "")


def import_documents(
    *,
    member: Membership,
    documents: Sequence[tuple[str, plain.Document]],
    choices: ImportChoices,
    importer: int = 0,
    progress: Callable[[float], None] = lambda done: None,
    on_publish: Callable[[list[int]], None] = lambda ids: None,
) -> list[Document]:
    """All or nothing. `importer` names the job, so that a second attempt can clear up after the first."""
    project, mark = member.project, mark_of(How.IMPORTED, member.user_id)
    rows, total, done = list[Document](), sum(len(document) for _, document in documents), 0
    remove_leftovers(project, importer)
    try:
        for title, document in documents:
            with transaction.atomic():
                source = keep_source(project, title, document)
                rows.append(
                    project.document_set.create(
                        title=cleaned(title[:200]),
                        importer=importer,
                        source=source,
                        options=asdict(document.options),
                        columns=document.column_names,
                    )
                )
            for count in _fill(rows[-1], document, choices, mark):
                progress((done := done + count) / total)
        summary, unknown = (
            ", ".join(row.title for row in rows)[:120],
            new_tags(project, (d for _, d in documents), choices),
        )
        with recording(project, member.user, Change.Kind.IMPORT, summary=summary, size=total) as record:
            tags.add(record, unknown)
            project.document_set.filter(importer=importer).update(importer=None)
            for row in rows:
                record.set(row, "visible", True)
            on_publish([row.pk for row in rows])
    except BaseException:
        # Only this attempt's: if its lease ran out, another may be under way.
        remove_leftovers(project, importer, pk__in=[row.pk for row in rows])
        raise
    return rows
