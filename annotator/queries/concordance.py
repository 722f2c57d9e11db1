"""Hits in their context: sorted, counted and set out."""

from dataclasses import dataclass

import numpy as np
from django.urls import reverse

from annotator.live.corpus import Corpus
from annotator.live.survey import corpus_of
from annotator.models import Project
from annotator.queries.search import Search, find
from annotator.queries.states import STATES, states_at
from tagging.formats.running_text import running

CONTEXT = 7
# How much each neighbour counts towards two contexts being alike.
LIKENESS = {-1: 3, 1: 3, -2: 1, 2: 1}


@dataclass
class Hit:
    token: int
    sentence: int
    document: int
    left: str
    form: str
    right: str
    # By layer: the value, and its state.
    values: dict[str, tuple[str, str]]
    url: str


def hits_at(corpus: Corpus, project: Project, rows: np.ndarray) -> list[Hit]:
    # Reversing it for each hit would take longer than the search.
    url = reverse("sentence", args=[project.pk, 0]).removesuffix("0/")
    values = {layer: corpus.words.text(corpus.shown(layer, rows)) for layer in project.layers}
    states = {layer: states_at(corpus, layer, rows).tolist() for layer in project.layers}
    hits = []
    for i, row in enumerate(rows.tolist()):
        token, sentence = int(corpus.tokens["id"][row]), int(corpus.sentences["id"][corpus.sentence_of[row]])
        document, low, high = int(corpus.document_of[row]), max(0, row - CONTEXT), row + CONTEXT + 1
        forms = corpus.words.text(
            corpus.tokens["form"][low:high] * (corpus.document_of[low:high] == document)
        )
        left, right = (
            running(list(filter(None, side))) for side in (forms[: row - low], forms[row - low + 1 :])
        )
        shown = {layer: (values[layer][i], STATES[states[layer][i]]) for layer in project.layers}
        hits.append(
            Hit(
                token,
                sentence,
                document,
                left,
                forms[row - low],
                right,
                shown,
                f"{url}{sentence}/?token={token}",
            )
        )
    return hits


def hits_for_tokens(project: Project, token_ids: list[int]) -> dict[int, Hit]:
    corpus = corpus_of(project)
    rows = corpus.find_tokens(token_ids)
    return {hit.token: hit for hit in hits_at(corpus, project, rows[rows >= 0])}


class Concordance:
    """A sequence of hits that are set out only when a page asks for them."""

    def __init__(self, project: Project, search: Search, order: str = "", like: int | None = None) -> None:
        self.project, self.corpus, self.layer = project, corpus_of(project), search.layer
        self.rows, before, after = find(project, self.corpus, search)
        model = self.corpus.find_tokens([like or 0])[0]
        if order in ("left", "right"):
            offsets = [-before - n for n in (1, 2, 3)] if order == "left" else [after + n for n in (1, 2, 3)]
            self._sort([self._near("form", offset) for offset in offsets])
        elif order == "value":
            self._sort([self._near(search.layer, 0), self._near("form", 0)])
        elif model >= 0:
            self._sort_by_likeness(model)

    def _near(self, column: str, offset: int, rows: np.ndarray | None = None) -> np.ndarray:
        at = np.clip((self.rows if rows is None else rows) + offset, 0, len(self.corpus) - 1)
        return self.corpus.shown(column, at)

    def _sort(self, columns: list[np.ndarray]) -> None:
        keys = self.corpus.words.view("plain")
        used = np.flatnonzero(np.bincount(np.concatenate(columns), minlength=1))
        ranks, key = np.zeros(len(keys), np.int64), np.zeros(len(self.rows), np.int64)
        ranks[sorted(used.tolist(), key=keys.__getitem__)] = np.arange(len(used))
        for column in columns:
            key = key * len(used) + ranks[column]
        self.rows = self.rows[np.argsort(key, kind="stable")]

    def _sort_by_likeness(self, model: int) -> None:
        self.rows = self.rows[self.rows != model]
        likeness = sum(
            weight * (self._near(column, offset) == self._near(column, offset, np.array([model])))
            for offset, weight in LIKENESS.items()
            for column in ("form", "pos")
        )
        self.rows = self.rows[np.argsort(-likeness, kind="stable")]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, span: slice) -> list[Hit]:
        return hits_at(self.corpus, self.project, self.rows[span])

    def token_ids(self) -> list[int]:
        return list(self.corpus.tokens["id"][self.rows].tolist())

    def counts(self, column: str, limit: int = 12) -> list[tuple[str, int]]:
        counts = np.bincount(self._near(column, 0), minlength=1)
        used = np.flatnonzero(counts)
        return [
            (self.corpus.words.words[i], int(counts[i]))
            for i in used[np.argsort(-counts[used], kind="stable")[:limit]]
        ]
