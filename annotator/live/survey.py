"""Keeps this process's corpus up to date: from the worker's survey file, then from the log."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
from django.db.models import Max, QuerySet

from annotator import media
from annotator.bulk_sql import chunks, prepared, raw_rows
from annotator.live.cache import Cache
from annotator.live.corpus import Corpus, Finder, Table, layer_bits
from annotator.live.vocabulary import Vocabulary
from annotator.models import Change, Project, Sentence, Token
from tagging.document import LAYERS
from tagging.errors import InputError

FILE = "survey"
MARKS = [f"{layer}_mark" for layer in LAYERS]
TOKEN_COLUMNS = ["id", "sentence", "position", "unsure", "form", *LAYERS, *MARKS]
SENTENCE_COLUMNS = {
    "id": np.int64,
    "document": np.int64,
    "position": float,
    "review": np.int8,
    "confirmed": np.uint8,
}

CHANGES_SINCE = prepared(
    lambda project, last: Change.objects.filter(project=project, pk__gt=last).values_list(
        "pk", "sweeping", "documents", "sentences"
    )
)

CORPORA: Cache[tuple[int, Corpus]] = Cache(6)


def _read(
    queries: list[tuple[QuerySet[Sentence], QuerySet[Token]]], words: Vocabulary, marks: Vocabulary
) -> Corpus:
    def column(name: str, values: tuple[Any, ...]) -> np.ndarray:
        if name in MARKS:
            return marks.number(values)
        return (
            words.number(values)
            if name in ("form", *LAYERS)
            else np.array(values, bool if name == "unsure" else np.int64)
        )

    found, blocks = [], [[column(name, ()) for name in TOKEN_COLUMNS]]
    for sentence_query, token_query in queries:
        found += [
            (*row[:-1], layer_bits(row[-1].split())) for row in sentence_query.values_list(*SENTENCE_COLUMNS)
        ]
        for rows in raw_rows(token_query.order_by().values_list(*TOKEN_COLUMNS)):
            blocks.append(
                [column(*pair) for pair in zip(TOKEN_COLUMNS, zip(*rows, strict=True), strict=True)]
            )
    found.sort(key=lambda row: row[1:3])
    sentences: Table = {
        name: np.array([row[i] for row in found], kind)
        for i, (name, kind) in enumerate(SENTENCE_COLUMNS.items())
    }
    tokens: Table = dict(zip(TOKEN_COLUMNS, map(np.concatenate, zip(*blocks, strict=True)), strict=True))
    # A change between the two queries can leave strays. Its entry in the log will mend them.
    owner = Finder(sentences["id"])(tokens.pop("sentence"))
    order = np.lexsort((tokens.pop("position"), owner))[(owner < 0).sum() :]
    sentences["length"] = np.bincount(owner[order], minlength=len(found))
    sentences = {name: values[sentences["length"] > 0] for name, values in sentences.items()}
    corpus = Corpus({name: values[order] for name, values in tokens.items()}, sentences, words, marks)
    # An imported sentence is done on a layer if every word has a value.
    is_word = words.view("is_word")[corpus.tokens["form"]].astype(bool)
    sentences["done"] = sentences["confirmed"].copy()
    for layer in LAYERS:
        given = corpus.tokens[layer] > 0
        whole = (corpus.per_sentence(is_word & ~given) == 0) & (corpus.per_sentence(given) > 0)
        sentences["done"][whole] |= layer_bits([layer])
    return corpus


def _from_database(project: Project) -> Corpus:
    last = project.changes.aggregate(last=Max("pk"))["last"] or 0
    corpus = _read([(project.sentences, project.tokens)], Vocabulary(), Vocabulary())
    corpus.change_id = last
    return corpus


def _caught_up(project: Project, corpus: Corpus) -> Corpus:
    changes = CHANGES_SINCE(project.pk, corpus.change_id)
    if not changes:
        return corpus
    documents = sorted({d for _, sweeping, ids, _ in changes if sweeping for d in ids})
    sentences = sorted({s for *_, ids in changes for s in ids})
    if documents:
        part = _read(
            [
                (
                    project.sentences.filter(document__in=documents),
                    project.tokens.filter(document__in=documents),
                )
            ],
            corpus.words,
            corpus.marks,
        )
        corpus = corpus.with_part(part, np.flatnonzero(np.isin(corpus.sentences["document"], documents)))
    if sentences:
        queries = [
            (
                Sentence.objects.filter(pk__in=ids, document__visible=True),
                Token.objects.filter(sentence__in=ids),
            )
            for ids in chunks(sentences)
        ]
        rows = corpus.find_sentences(sentences)
        corpus = corpus.with_part(_read(queries, corpus.words, corpus.marks), rows[rows >= 0])
    corpus.change_id = max(pk for pk, *_ in changes)
    return corpus


@contextmanager
def _current(project: Project) -> Iterator[Corpus]:
    file = media.path(project, FILE)
    with CORPORA.locked(project.key) as slot:
        stamp, corpus = slot.value or (0, None)
        with suppress(OSError, InputError):  # With no survey, or a damaged one, there is still the gold.
            if (modified := file.stat().st_mtime_ns) != stamp:
                stamp = modified
                corpus = Corpus.load(file.read_bytes())
        corpus = _caught_up(project, _from_database(project) if corpus is None else corpus)
        slot.value = stamp, corpus
        yield corpus


def corpus_of(project: Project) -> Corpus:
    with _current(project) as corpus:
        return corpus


def private_corpus(project: Project) -> Corpus:
    """A copy that later saves leave alone."""
    with _current(project) as corpus:
        return corpus.copy()


def publish(project: Project, corpus: Corpus) -> None:
    media.store(project, FILE, corpus.save())
