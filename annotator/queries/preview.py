"""What an upload would become, before anything is stored."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from annotator.models import Job
from annotator.services import revising, uploads
from annotator.services.importing import sentences_to_import
from tagging import formats
from tagging.document import ReadOptions, Sentence, layers_of
from tagging.errors import InputError
from tagging.formats import bundle, table

SHOWN_SENTENCES, SHOWN_ROWS, SHOWN_DIFFERENCES = 6, 6, 200
# What UTF-8 looks like when it is read as a Western encoding.
_GARBLED = re.compile("[ÃÅÂ][\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]|[\x80-\x9f\ufffd]")


@dataclass
class Preview:
    format: str = ""
    error: str = ""
    # Title, tokens and sentences.
    documents: list[tuple[str, int, int]] = field(default_factory=list)
    sample: list[Sentence] = field(default_factory=list)
    layers: list[str] = field(default_factory=list)
    other_columns: list[str] = field(default_factory=list)
    unknown_tags: list[tuple[str, int]] = field(default_factory=list)
    # Words with letters beyond ASCII, in which a wrong encoding shows.
    accented: list[str] = field(default_factory=list)
    garbled: bool = False
    # A table's first rows, and what each column is taken for.
    rows: list[list[str]] = field(default_factory=list)
    roles: list[str] = field(default_factory=list)
    differences: list[revising.Difference] = field(default_factory=list)
    difference_count: int = 0


def _add_table(preview: Preview, data: bytes, options: ReadOptions) -> None:
    if preview.format == "xlsx":
        from tagging.formats.xlsx import split_rows  # noqa: PLC0415 (openpyxl is slow to import)

        top = split_rows(data)[: table.HEADER_WITHIN + SHOWN_ROWS]
    else:
        from tagging.formats import delimited  # noqa: PLC0415

        top = list(
            islice(delimited.split_rows(data, options, headless=True), table.HEADER_WITHIN + SHOWN_ROWS)
        )
    at = table.find_header(top)
    rows = [row for row in top[at or 0 :] if any(row)][:SHOWN_ROWS]
    width = min(max(map(len, rows), default=0), 20)
    preview.rows = [(row + [""] * width)[:width] for row in rows]
    preview.roles = list(options.columns) or ([] if at is None else table.column_names(preview.rows[0]))
    preview.roles += [""] * (width - len(preview.roles))


def preview_of(job: Job, options: ReadOptions) -> Preview:
    preview = Preview()
    with suppress(InputError):  # Reading it all, below, says what is wrong.
        name, data = next(bundle.unpacked(uploads.files_of(job)))
        preview.format = formats.identify(data, name, options)
        if preview.format in ("tsv", "csv", "xlsx"):
            _add_table(preview, data, options)
    try:
        documents = uploads.documents_of(job, options)
    except InputError as error:
        preview.error = str(error)
        return preview
    parts = [sentences_to_import(document) for _, document in documents]
    sentences = [sentence for part in parts for sentence in part]
    preview.documents = [
        (title, len(document), len(part)) for (title, document), part in zip(documents, parts, strict=True)
    ]
    preview.sample, preview.layers = sentences[:SHOWN_SENTENCES], layers_of(sentences)
    preview.other_columns = [
        name for name in bundle.merged([d for _, d in documents]).column_names if name not in table.NAMES
    ]
    known = {"", *job.project.tags.values_list("name", flat=True)}
    tags = Counter(tag for sentence in sentences for tag in sentence.columns.get("pos", ()))
    preview.unknown_tags = [
        pair for pair in tags.most_common() if pair[0] not in known and "pos" in job.project.layers
    ]
    preview.accented = list(
        dict.fromkeys(islice((f for s in sentences for f in s.forms if not f.isascii()), 200))
    )[:14]
    preview.garbled = bool(
        _GARBLED.search(" ".join(f for s in sentences[:500] for f in s.forms).replace("Ã ", "Ã"))
    )
    if document := job.project.documents.filter(pk=job.parameters["revises"] or 0).first():
        differences = revising.differences(document, documents[0][1])
        preview.differences, preview.difference_count = differences[:SHOWN_DIFFERENCES], len(differences)
    return preview
