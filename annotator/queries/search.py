"""Finds short sequences of tokens. docs/annotating.md describes the queries."""

import fnmatch
import re
import unicodedata
from dataclasses import dataclass

import numpy as np
from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotator.live.corpus import Corpus
from annotator.models import Project
from annotator.queries import states
from annotator.queries.records import records_of
from tagging.errors import InputError
from tagging.spelling import plain, skeleton

MAX_TERMS, MAX_LENGTH = 8, 500
COLUMNS = {"form": "form", "norm": "norm", "lemma": "lemma", "tag": "pos", "pos": "pos", "morph": "morph"}
STATES = (*reversed(states.STATES), "unsure")
STROKES = ("\u0303", "\u0304", "\u0305")
_FIELDS = "|".join([*COLUMNS, "state", "by", "was"])
_TERM = re.compile(r'(?:"[^"]+"|\S)+')
_AND = re.compile(rf"&(?=(?:{_FIELDS}):)", re.IGNORECASE)
_CONDITION = re.compile(rf"(?:({_FIELDS}):)?(.+)", re.IGNORECASE)


@dataclass
class Search:
    query: str = ""
    # Whether a form also finds the other spellings of its word.
    variants: bool = True
    # The layer that `state` and `annotator` are about, and that is counted and corrected.
    layer: str = "pos"
    state: str = ""
    annotator: int | None = None
    document: int | None = None
    # Which term of a sequence, from 1, is the keyword.
    focus: int = 1


def quoted(text: str) -> str:
    """As a pattern that stands for itself."""
    return text if '"' in text else f'"{text}"'


def _alternatives(pattern: str) -> list[tuple[str, bool]]:
    """Each with whether its * and ? are wildcards."""
    if len(pattern) > 2 and pattern[0] == pattern[-1] == '"':
        return [(pattern[1:-1], False)]
    return [(part, part != "?" and bool({"*", "?"} & set(part))) for part in pattern.split("|") if part] or [
        (pattern, False)
    ]


def _matching_words(corpus: Corpus, pattern: str, view: str) -> np.ndarray:
    keys, fold = corpus.words.view(view), {"plain": plain, "skeleton": skeleton}[view]
    found = np.zeros(len(keys), bool)
    for text, wild in _alternatives(pattern):
        if wild:
            folded = "".join(
                part if part in "*?" else fold(part).replace("[", "[[]") for part in re.split(r"([*?])", text)
            )
            found |= np.fromiter(
                map(bool, map(re.compile(fnmatch.translate(folded)).match, keys)), bool, len(keys)
            )
        else:
            found |= keys == fold(text)
            # A stroke over the last letter can stand for the word's end, as in vn̄.
            for row in np.flatnonzero(keys == fold(text)[:-1]) if view == "skeleton" else ():
                found[row] |= unicodedata.normalize("NFD", corpus.words.words[row]).endswith(STROKES)
    found[0] = pattern == "*"
    return found


def state_mask(corpus: Corpus, layer: str, state: str) -> np.ndarray:
    if state not in STATES:
        raise InputError(_("A state is one of: %(states)s.") % {"states": ", ".join(STATES)})
    if state == "unsure":
        return corpus.tokens["unsure"]
    if state == "suggested":  # With the doubtful ones.
        return corpus.is_open(layer)
    return np.asarray(states.states_at(corpus, layer) == states.STATES.index(state))


def _condition(project: Project, corpus: Corpus, search: Search, field: str, pattern: str) -> np.ndarray:
    if field == "state":
        return state_mask(corpus, search.layer, pattern.lower())
    if field == "by":
        return np.isin(
            corpus.author(search.layer),
            list(User.objects.filter(username__iexact=pattern.strip('"')).values_list("pk", flat=True)),
        )
    if field == "was":
        records = records_of(project, search.layer)
        wanted = records.labels.ids.get(_alternatives(pattern)[0][0], -1)
        return np.isin(corpus.tokens["id"], records.columns["token"][records.columns["suggested"] == wanted])
    words = _matching_words(corpus, pattern, "plain")
    if field not in ("", "form"):
        return np.asarray(words[corpus.shown(COLUMNS[field])])
    forms = words | _matching_words(corpus, pattern, "skeleton")[: len(words)] if search.variants else words
    # A bare word also finds the forms that have it as their norm.
    return np.asarray(
        forms[corpus.tokens["form"]]
        | (words[corpus.shown("norm")] if search.variants and not field else False)
    )


def find(project: Project, corpus: Corpus, search: Search) -> tuple[np.ndarray, int, int]:
    """The rows of the keywords, and how many tokens of each hit stand before and after them."""
    terms = _TERM.findall(unicodedata.normalize("NFC", search.query)) or ["*"]
    if len(terms) > MAX_TERMS or len(search.query) > MAX_LENGTH:
        raise InputError(
            _("A search has at most %(terms)s words and %(length)s characters.")
            % {"terms": MAX_TERMS, "length": MAX_LENGTH}
        )
    focus, count = min(search.focus, len(terms)) - 1, max(0, len(corpus) - len(terms) + 1)
    starts = corpus.sentence_of[:count] == corpus.sentence_of[len(terms) - 1 :]
    for offset, term in enumerate(terms):
        for condition in filter(None, _AND.split(term)):
            field, pattern = _CONDITION.findall(condition)[0]
            starts &= _condition(project, corpus, search, field.lower(), pattern)[offset : offset + count]
    rows = np.flatnonzero(starts) + focus
    if search.state:
        rows = rows[state_mask(corpus, search.layer, search.state)[rows]]
    if search.annotator:
        rows = rows[corpus.author(search.layer)[rows] == search.annotator]
    if search.document:
        rows = rows[corpus.document_of[rows] == search.document]
    return rows, focus, len(terms) - 1 - focus
