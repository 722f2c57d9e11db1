"""A project's tokens as arrays in text order, with gold and the worker's suggestions.

Queues, search and statistics read this. It is derived from the database and never the reverse.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from annotator.live.vocabulary import Vocabulary
from annotator.models import How
from tagging.batch import spread
from tagging.document import LAYERS, Sentence
from tagging.storage import pack, unpack

Table = dict[str, np.ndarray]
Rows = np.ndarray | slice
ALL = slice(None)

# Columns that the worker fills, with their types and their values until it has.
TOKEN_SURVEY = (
    {f"{layer}_guess": (np.int32, 0) for layer in LAYERS}
    | {f"{layer}_conf": (np.float32, 0) for layer in LAYERS}
    | {"opens": (np.float32, -1)}
)
SENTENCE_SURVEY = {"teach": (np.float32, 0), "sweep": (np.float32, 0), "surveyed": (np.int64, -1)}


def layer_bits(layers: Iterable[str]) -> int:
    return sum(1 << LAYERS.index(layer) for layer in layers)


class Finder:
    """Finds the rows of ids."""

    def __init__(self, ids: np.ndarray) -> None:
        self.order = np.argsort(ids, kind="stable")
        self.sorted = ids[self.order]

    def __call__(self, ids: Sequence[int] | np.ndarray) -> np.ndarray:
        """-1 for an id that is not there."""
        if not len(self.order):
            return np.full(len(ids), -1)
        places = np.minimum(np.searchsorted(self.sorted, ids), len(self.order) - 1)
        return np.where(self.sorted[places] == ids, self.order[places], -1)


class Corpus:
    """Tokens have id, form, unsure, and for each layer its gold and its mark. Sentences have
    id, document, position, length, review, and the bits of the layers that are done.
    """

    def __init__(self, tokens: Table, sentences: Table, words: Vocabulary, marks: Vocabulary) -> None:
        self.tokens, self.sentences, self.words, self.marks = tokens, sentences, words, marks
        for table, columns in (tokens, TOKEN_SURVEY), (sentences, SENTENCE_SURVEY):
            for name, (kind, unknown) in columns.items():
                if name not in table:
                    table[name] = np.full(len(table["id"]), unknown, kind)
        self.lengths = sentences["length"]
        self.starts = self.lengths.cumsum() - self.lengths
        self.change_id = 0

    def __len__(self) -> int:
        return len(self.tokens["id"])

    @cached_property
    def find_tokens(self) -> Finder:
        return Finder(self.tokens["id"])

    @cached_property
    def find_sentences(self) -> Finder:
        return Finder(self.sentences["id"])

    @cached_property
    def sentence_of(self) -> np.ndarray:
        """Each token's row among the sentences."""
        return np.repeat(np.arange(len(self.lengths), dtype=np.int32), self.lengths)

    @cached_property
    def document_of(self) -> np.ndarray:
        return np.repeat(self.sentences["document"], self.lengths)

    @cached_property
    def form_counts(self) -> np.ndarray:
        return np.bincount(self.tokens["form"])

    def rows_of(self, sentences: np.ndarray) -> np.ndarray:
        return spread(self.starts[sentences], self.lengths[sentences])

    def per_sentence(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.sentence_of, values, len(self.lengths))

    def done(self, layers: Iterable[str]) -> np.ndarray:
        bits = layer_bits(layers)
        return np.asarray(self.sentences["done"] & bits == bits)

    def is_open(self, layer: str, rows: Rows = ALL) -> np.ndarray:
        """A token has no gold, and nobody has confirmed that it has no value."""
        unconfirmed = self.sentences["confirmed"] & layer_bits([layer]) == 0
        return np.asarray((self.tokens[layer][rows] == 0) & unconfirmed[self.sentence_of[rows]])

    def shown(self, column: str, rows: Rows = ALL) -> np.ndarray:
        """The form, or a layer's gold, or where that is open the suggestion."""
        gold = self.tokens[column][rows]
        if column not in LAYERS:
            return gold
        return np.where(self.is_open(column, rows), self.tokens[f"{column}_guess"][rows], gold)

    def came(self, layer: str, how: str, rows: Rows = ALL) -> np.ndarray:
        return np.asarray((self.marks.view("how") == how)[self.tokens[f"{layer}_mark"][rows]])

    def author(self, layer: str) -> np.ndarray:
        return np.asarray(self.marks.view("author").astype(np.int64)[self.tokens[f"{layer}_mark"]])

    def teaching(self, layer: str) -> np.ndarray:
        """The gold that models learn from. A swept value would only teach them their own guess."""
        return np.where(self.tokens["unsure"] | self.came(layer, How.SWEPT), 0, self.tokens[layer])

    def as_sentences(self, which: np.ndarray, columns: Table) -> list[Sentence]:
        rows, text = self.rows_of(which), self.words.view("text")
        forms = text[self.tokens["form"][rows]].tolist()
        values = {name: text[column[rows]].tolist() for name, column in columns.items() if column[rows].any()}
        ends = [0, *self.lengths[which].cumsum().tolist()]
        return [Sentence(forms[a:b], {name: v[a:b] for name, v in values.items()}) for a, b in pairwise(ends)]

    def gold(self, layers: Sequence[str]) -> tuple[np.ndarray, list[Sentence]]:
        """The rows of the sentences that have something to teach, and those sentences."""
        columns = {layer: self.teaching(layer) for layer in layers}
        which = np.flatnonzero(self.per_sentence(np.any(list(columns.values()), axis=0)))
        return which, self.as_sentences(which, columns)

    def raw(self, tokens: int) -> list[Sentence]:
        """About so many tokens, from all over the corpus."""
        step = max(1, round(len(self) / tokens))
        return self.as_sentences(np.arange(0, len(self.lengths), step), {})

    def with_part(self, part: "Corpus", stale: np.ndarray) -> "Corpus":
        """With the sentences of `part` in place of the `stale` rows. New values go in in place."""
        rows = self.find_sentences(part.sentences["id"])
        if len(rows) == len(stale) and (rows >= 0).all() and (self.lengths[rows] == part.lengths).all():
            at = self.rows_of(rows)
            if all((self.tokens[name][at] == part.tokens[name]).all() for name in ("id", "form")):
                for name in part.tokens.keys() - TOKEN_SURVEY.keys():
                    self.tokens[name][at] = part.tokens[name]
                for name in part.sentences.keys() - SENTENCE_SURVEY.keys():
                    self.sentences[name][rows] = part.sentences[name]
                return self
        old = self.find_tokens(part.tokens["id"])
        for name in TOKEN_SURVEY:
            part.tokens[name][old >= 0] = self.tokens[name][old[old >= 0]]
        sentences = {name: np.concatenate([v, part.sentences[name]]) for name, v in self.sentences.items()}
        order = np.lexsort((sentences["position"], sentences["document"]))
        order = order[~np.isin(order, stale)]
        lengths = sentences["length"]
        at = spread((lengths.cumsum() - lengths)[order], lengths[order])
        tokens = {name: np.concatenate([v, part.tokens[name]])[at] for name, v in self.tokens.items()}
        return Corpus(tokens, {name: v[order] for name, v in sentences.items()}, self.words, self.marks)

    def copy(self) -> "Corpus":
        tokens, sentences = (
            {k: v.copy() for k, v in table.items()} for table in (self.tokens, self.sentences)
        )
        twin = Corpus(tokens, sentences, self.words, self.marks)
        twin.change_id = self.change_id
        return twin

    def save(self) -> bytes:
        views = {name: self.words.view(name).tolist() for name in ("plain", "skeleton", "is_word")}
        words = {"words": list(self.words.words), "views": views, "marks": self.marks.words}
        return pack(
            {"tokens": self.tokens, "sentences": self.sentences, "change": self.change_id} | words, "survey"
        )

    @classmethod
    def load(cls, data: bytes) -> "Corpus":
        state = unpack(data, "survey")
        corpus = cls(
            state["tokens"],
            state["sentences"],
            Vocabulary(state["words"], state["views"]),
            Vocabulary(state["marks"]),
        )
        corpus.change_id = state["change"]
        return corpus
