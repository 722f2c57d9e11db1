"""From rows to files."""

import json
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from io import BytesIO
from itertools import groupby, islice

from django.utils.text import slugify
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from annotator.bulk_sql import chunks, raw_rows
from annotator.jobs import scheduling
from annotator.live.model import model_of
from annotator.live.setup import active_tags
from annotator.models import Document, Job, Membership, Note, Project, Token
from annotator.models.texts import UNSETTLED
from annotator.queries.notes import all_struck, still_open
from tagging import document as plain
from tagging import formats
from tagging.batch import opening
from tagging.document import ANNOTATION_COLUMNS, LAYERS, LINE, PAGE, confidence_column
from tagging.errors import InputError
from tagging.formats.bundle import merged

# Up to so many tokens, an export is made before the answer comes: without the model, and with it.
AT_ONCE_TOKENS = {False: 200_000, True: 3000}
# The model is held for one slice at a time.
SLICE_TOKENS = 20_000
ONE_FILE = ("tsv", "csv", "xlsx", "vertical", "word-tag", "text", "docx")


@dataclass
class Export:
    name: str
    data: bytes
    notes: list[str]


def _load(project: Project, document: Document, by_id: dict[int, plain.Sentence]) -> plain.Document:
    """It also enters each sentence in `by_id`."""
    tokens = Token.objects.filter(sentence__document=document).order_by(
        "sentence__position", "sentence", "position"
    )
    rows = [
        row for batch in raw_rows(tokens.values_list("sentence", "form", "extra", *LAYERS)) for row in batch
    ]
    sources = dict(document.sentences.exclude(source={}).values_list("pk", "source"))
    ids, forms, kept, *values = map(list, zip(*rows, strict=True)) if rows else [[]] * (3 + len(LAYERS))
    columns = {
        k: column for k, column in zip(LAYERS, values, strict=True) if k in project.layers or any(column)
    }
    columns |= {name: [""] * len(forms) for name in document.columns if name not in ANNOTATION_COLUMNS}
    for i, extra in enumerate(json.loads(f"[{','.join(kept)}]")):
        for name, value in extra.items():
            if name not in columns:
                columns[name] = [""] * len(forms)
            columns[name][i] = value
    whole, sentences, end = plain.Sentence(forms, columns), [], 0
    for pk, group in groupby(ids):
        by_id[pk] = sentence = whole[end : (end := end + len(list(group)))]
        sentence.source = sources.get(pk, {})
        sentences.append(sentence)
    source = bytes(document.source.data) if document.source else b""
    return plain.Document(sentences, source, plain.ReadOptions(**document.options))


def complete(
    project: Project, sentences: list[plain.Sentence], progress: Callable[[float], None] = lambda done: None
) -> None:
    """Fill what nobody has confirmed with suggestions, each marked with its confidence."""
    done, allowed = 0, active_tags(project)
    while part := sentences[done : done + len(opening(islice(sentences, done, None), SLICE_TOKENS))]:
        with model_of(project) as pipeline:
            pipeline.allow(allowed)
            pipeline.complete(part)
        progress((done := done + len(part)) / len(sentences))


def _withdraw_refused(project: Project, by_id: dict[int, plain.Sentence]) -> None:
    """Takes a suggestion back where someone has confirmed a blank, or has struck a value out."""

    def withdraw(sentence: plain.Sentence, layer: str, span: slice) -> None:
        values, marks = sentence.column(layer), sentence.column(confidence_column(layer))
        for i in range(len(sentence))[span]:
            if marks[i]:
                values[i] = marks[i] = ""

    for pk, confirmed in project.sentences.exclude(confirmed="").values_list("pk", "confirmed"):
        for layer in confirmed.split() if pk in by_id else ():
            withdraw(by_id[pk], layer, slice(None))
    for cells in chunks(all_struck(project)):
        tokens = Token.objects.in_bulk([pk for pk, _layer in cells])
        for pk, layer in cells:
            if sentence := by_id.get(tokens[pk].sentence_id or 0):
                withdraw(sentence, layer, slice(tokens[pk].position, tokens[pk].position + 1))


def _left_out(project: Project, documents: list[int], completed: bool) -> list[str]:
    """What the project knows about these texts and no file shows."""
    unsettled = project.sentences.filter(document__in=documents, review__in=UNSETTLED)
    unsure = project.tokens.filter(document__in=documents, unsure=True)
    struck = still_open(project).filter(kind=Note.Kind.STRUCK, token__document__in=documents)
    counts = {
        _("Sentences without their values, as double annotation is not over: %(count)s."): unsettled.count(),
        _("Tokens flagged as unsure, which are exported like any other: %(count)s."): unsure.count(),
        _("Values struck out in Sweep and left blank (see Notes): %(count)s."): completed and struck.count(),
    }
    return [text % {"count": count} for text, count in counts.items() if count]


def _file_name(title: str, kind: str) -> str:
    return (slugify(title, allow_unicode=True)[:80] or "text") + formats.FORMATS[kind].suffixes[0]


def _add_places(sentences: Iterable[plain.Sentence], title: str) -> None:
    for sentence in sentences:
        sentence.columns.setdefault("text", [title] * len(sentence))
        for name, place in ("page", PAGE), ("line", LINE):
            if place in sentence.columns:
                sentence.columns.setdefault(name, sentence.columns[place])


def export(
    *,
    project: Project,
    format: str,
    document: int | None = None,
    completed: bool = False,
    places: bool = False,
    progress: Callable[[float], None] = lambda done: None,
) -> Export:
    """Several texts give one table or reading text, but a ZIP of editions."""
    rows = project.documents.filter(pk=document) if document else project.documents
    by_id: dict[int, plain.Sentence] = {}
    documents = [(row.title, _load(project, row, by_id)) for row in rows]
    if not any(len(loaded) for _title, loaded in documents):
        raise InputError(_("There is no text to export yet."))
    if completed:
        complete(project, list(by_id.values()), progress)
        _withdraw_refused(project, by_id)
        for sentence in by_id.values():  # A layer that the model cannot fill yet still has its column.
            for layer in project.layers:
                sentence.columns.setdefault(confidence_column(layer), [""] * len(sentence))
    for title, loaded in documents if places and format in ONE_FILE else []:
        _add_places(loaded.sentences, title)
    if len(documents) > 1 and format in ONE_FILE:
        documents = [(project.name, merged([loaded for _title, loaded in documents]))]
    files = [(_file_name(title, format), formats.write(loaded, format)) for title, loaded in documents]
    left_out = _left_out(project, [row.pk for row in rows], completed)
    if len(files) == 1:
        return Export(*files[0], left_out + documents[0][1].notes)
    output = BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, (name, data) in enumerate(files, 1):
            archive.writestr(f"{number:03}-{name}", data)
    notes = [f"{title}: {note}" for title, loaded in documents for note in loaded.notes]
    return Export(f"{_file_name(project.name, format)}.zip", output.getvalue(), left_out + notes)


def start_export(
    *,
    member: Membership,
    format: str,
    document: int | None = None,
    completed: bool = False,
    places: bool = False,
) -> Job:
    sentences = member.project.sentences.filter(document=document) if document else member.project.sentences
    small = (
        sum(sentences.values_list("length", flat=True))
        <= AT_ONCE_TOKENS[completed or format in ("xlsx", "docx")]
    )
    parameters = {"format": format, "document": document, "completed": completed, "places": places}
    parameters["language"] = get_language()  # The worker words its notes for this person.
    return scheduling.start(member.project, Job.Kind.EXPORT, member.user, parameters, here=small)
