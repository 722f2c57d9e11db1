"""The words of a language with their frequencies, and how word-like any other string is."""

import math
import re
from collections import Counter
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from tagging.caching import cached
from tagging.choosers.memory import Counts, top
from tagging.normalize.search import SEPARATORS, Trie

MAX_WORDS = 250_000
ORDER = 4
SEPARATOR = re.compile(f"[{SEPARATORS}]")
LETTER_MODEL_WORDS = 15_000
# In German, ß follows a diphthong or a long vowel. The long vowels are known by their stems.
_DIPHTHONGS = r"(?<=ie|eu|äu)ss(?![cpt][^e])|(?<=ei)ss(?![cp]|ag)|(?<=au)ss(?=e[nr])"
_LONG_STEMS = (
    r"(?<=gr[oö]|bl[oö]|st[oö])ss|(?<=[^lz][fb][uü])ss(?!t)|(?<=\b[fb][uü])ss|(?<=gr[uü]|spa|fra|efä)ss"
    r"|(?<=sü|mä)ss(?!i[rv])|(?<=stra)ss|(?<=ma|sa)ss(?=$|es?t?$|nah|stä?a?b)|(?<=[rh]ma|nma|esa)ss"
    r"|(?<=\bsa)ss|(?<=verga)ss|(?<=\ba)ss(?=(en)?$)"
)
# By language: the letters that a word must have, where they were folded, and what they were.
UNFOLDINGS = {
    "de": ("ss", re.compile(f"{_DIPHTHONGS}|{_LONG_STEMS}"), "ß"),
    "el": ("σ", re.compile(r"σ\b"), "ς"),
}


def common_words(language: str) -> Counts:
    """Frequencies from wordfreq, or none for a language that it lacks."""
    if not language:
        return {}
    import wordfreq  # noqa: PLC0415 (slow to import, and many projects have no use for it)

    # wordfreq would answer for a related language, which spells differently.
    path = wordfreq.available_languages("best").get(language)
    bands = enumerate(wordfreq.read_cBpack(path) if path else [])
    words = ((word, 10 ** (-band / 100)) for band, words in bands for word in words if "0" not in word)
    common = dict(islice(words, MAX_WORDS))
    # wordfreq folds letter case, which turns ß into ss and a final sigma into the other.
    if language in UNFOLDINGS:
        folded, pattern, letter = UNFOLDINGS[language]
        return {pattern.sub(letter, word) if folded in word else word: f for word, f in common.items()}
    return common


def shares(counts: Counts) -> Counts:
    total = sum(counts.values())
    return {word: count / total for word, count in counts.items()}


class Description(NamedTuple):
    frequency: float
    # The log probability under a model of the lexicon's letter sequences.
    likeness: float
    is_several: bool
    is_compound: bool


class Lexicon:
    def __init__(self, common: Counts, attested: Counts) -> None:
        """`attested` are norms proper, from a starter or a word list. `common` is only a prior."""
        self.common, self.attested = common, attested
        self.describe = cached(self._describe, 1 << 14)
        self._letter_score = cached(self._last_letter, 1 << 16)

    def frequency(self, word: str) -> float:
        common = self.common.get(word) or self.common.get(word.casefold(), 0) / 20
        return common + self.attested.get(word, 0)

    def _is_compound(self, word: str) -> bool:
        known = self.common
        return any(
            known.get(word[cut:], 0) > 3e-7 and known.get(word[:cut], 0) > 3e-7
            for cut in range(3, len(word) - 3)
        )

    @cached_property
    def trie(self) -> Trie:
        return Trie(self.common | {word: self.frequency(word) for word in self.attested})

    @cached_property
    def _grams(self) -> Counter[str]:
        words = [*top(self.attested, LETTER_MODEL_WORDS), *islice(self.common, LETTER_MODEL_WORDS)]
        text = f"{' ' * ORDER}{' '.join(words)} "
        grams = Counter(text[i : i + ORDER] for i in range(len(text) - ORDER + 1))
        for gram, count in list(grams.items()):
            for length in range(ORDER):
                grams[gram[:length]] += count
        return grams

    def _last_letter(self, gram: str) -> float:
        """Its log probability after the letters before it."""
        grams, chance = self._grams, 1 / 40
        for start in reversed(range(len(gram))):
            chance = (grams.get(gram[start:], 0) + 8 * chance) / (grams.get(gram[start:-1], 0) + 8)
        return math.log(chance)

    def _describe(self, norm: str) -> Description:
        words, text = SEPARATOR.split(norm), f" {norm} "
        grams = [text[max(0, end - ORDER) : end] for end in range(2, len(text) + 1)]
        return Description(
            max(math.prod(map(self.frequency, words)), self.frequency(norm)),
            sum(map(self._letter_score, grams)),
            len(words) > 1,
            self._is_compound(norm),
        )
