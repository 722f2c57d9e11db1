"""Three ever coarser views of a form, for models and search only."""

import re
import tomllib
import unicodedata
from functools import lru_cache
from pathlib import Path

import regex

CACHED_FORMS = 1 << 16

_RULES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_ALLOGRAPHS = str.maketrans(_RULES["allographs"])
_EXPANSIONS = str.maketrans(_RULES["expansions"])
_FOLDS: dict[str, str] = _RULES["folds"]
_FOLDED = re.compile("|".join(sorted(_FOLDS, key=len, reverse=True)))
# Diacritics only: the vowel signs of Indic scripts are combining marks too, and must stay.
_MARKS = re.compile("[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\ufe20-\ufe2f]")
_DOUBLED = re.compile(r"(.)\1+")
_LETTER = regex.compile(r"[\p{L}\p{N}\p{Co}]")


@lru_cache(CACHED_FORMS)
def simplify(form: str) -> str:
    """Lower case, with one shape for each letter. Accents and abbreviation marks stay."""
    # NFC only: NFKC would also flatten superscript letters, which abbreviate.
    return unicodedata.normalize("NFC", form.lower().translate(_ALLOGRAPHS))


@lru_cache(CACHED_FORMS)
def plain(form: str) -> str:
    """The simplified form in bare letters, with abbreviation marks spelled out."""
    letters = unicodedata.normalize("NFD", simplify(form)).translate(_EXPANSIONS)
    return _MARKS.sub("", letters) or form


@lru_cache(CACHED_FORMS)
def skeleton(form: str) -> str:
    """What most spellings of one word share: `vnnd` and `unt` are both `und`."""
    return _DOUBLED.sub(r"\1", _FOLDED.sub(lambda match: _FOLDS[match[0]], plain(form)))


@lru_cache(CACHED_FORMS)
def is_word(form: str) -> bool:
    return bool(_LETTER.search(form))


@lru_cache(CACHED_FORMS)
def shape(form: str) -> str:
    if not is_word(form):
        return "."
    if any(c.isdigit() for c in form):
        return "0"
    if form[0].isupper():
        return "AA" if len(form) > 1 and form.isupper() else "Aa"
    return "a"
