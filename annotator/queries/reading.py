"""A document as running text."""

from dataclasses import dataclass

import numpy as np

from annotator.live.corpus import Corpus
from annotator.live.survey import corpus_of
from annotator.models import Document, Project, Token
from annotator.queries.states import STATES, states_at
from tagging.document import GAP, LINE, NO_SPACE, PAGE, SPACE
from tagging.document import Sentence as PlainSentence
from tagging.formats.running_text import tight

PAGE_SENTENCES = 80
CONFIDENCE_BANDS = (0.5, 0.75, 0.95)


@dataclass
class Run:
    """The part of a sentence that lies on one line. Each word is text, shade and what follows."""

    sentence: int
    first: bool
    words: list[tuple[str, str, str]]


@dataclass
class Line:
    page: str  # Only where a page begins.
    number: str
    runs: list[Run]


def sentence_ids(project: Project, document: Document) -> list[int]:
    sentences = corpus_of(project).sentences
    return list(sentences["id"][sentences["document"] == document.pk].tolist())


def page_of(project: Project, document: Document, sentence_id: int) -> int:
    ids = sentence_ids(project, document) if sentence_id else []
    return ids.index(sentence_id) // PAGE_SENTENCES + 1 if sentence_id in ids else 1


def _shades(corpus: Corpus, layers: list[str], rows: np.ndarray, by_confidence: bool) -> list[str]:
    """By each token's least settled value. In a sentence that is done, blanks do not count."""
    is_open = np.array([corpus.is_open(layer, rows) for layer in layers])
    ignored = is_open & corpus.done(layers)[corpus.sentence_of[rows]]
    states = np.where(ignored, len(STATES) - 1, [states_at(corpus, layer, rows) for layer in layers]).min(0)
    least = np.where(is_open, [corpus.tokens[f"{layer}_conf"][rows] for layer in layers], 1).min(0)
    banded = by_confidence & (is_open & ~ignored).any(0)
    bands = np.searchsorted(CONFIDENCE_BANDS, least)
    return [f"sure-{b}" if yes else STATES[s] for s, b, yes in zip(states, bands, banded, strict=True)]


def lines_of(project: Project, ids: list[int], norms: bool, by_confidence: bool) -> list[Line]:
    corpus = corpus_of(project)
    sentences = corpus.find_sentences(ids)
    sentences = sentences[sentences >= 0]
    rows = corpus.rows_of(sentences)
    extras = dict(Token.objects.filter(sentence__in=ids).values_list("pk", "extra"))
    kept = [extras.get(pk, {}) for pk in corpus.tokens["id"][rows].tolist()]
    forms = texts = corpus.words.text(corpus.tokens["form"][rows])
    if norms and "norm" in project.layers:
        shown = corpus.words.text(corpus.shown("norm", rows))
        texts = [norm or form for norm, form in zip(shown, forms, strict=True)]
    shades = _shades(corpus, project.layers, rows, by_confidence)
    close = (
        [extra.get(SPACE) == NO_SPACE for extra in kept]
        if any(SPACE in e for e in kept)
        else tight(PlainSentence(forms))
    )
    lines, place, page = list[Line](), None, ""
    for row, text, shade, extra, no_space in zip(rows.tolist(), texts, shades, kept, close, strict=True):
        sentence = corpus.sentence_of[row]
        first, sentence_id = row == corpus.starts[sentence], int(corpus.sentences["id"][sentence])
        # A text with no lines of its own is set a sentence a line.
        here = extra.get(PAGE, ""), extra.get(LINE, ""), LINE in extra or sentence_id
        if here != place:
            lines.append(Line(here[0] if here[0] != page else "", here[1], []))
            place, page = here, here[0]
        if first or not lines[-1].runs:
            lines[-1].runs.append(Run(sentence_id, first, []))
        if GAP in extra:
            lines[-1].runs[-1].words.append(("[…]", "gap", " "))
        lines[-1].runs[-1].words.append((text, shade, "" if no_space else " "))
    return lines
