"""Divides tokens into sentences. No text ever becomes one endless sentence."""

from collections.abc import Sequence
from itertools import pairwise

from tagging.document import Sentence
from tagging.spelling import is_word

MODES = ("punctuation", "line", "length")
# What follows a token in the source.
NOTHING, LINE_BREAK, FIRM_BREAK = range(3)
LONGEST, USUAL, SHORTEST = 60, 20, 4
STOPS = frozenset([".", "!", "?", "…", "...", "¶", "\u037e", "։", "।", "۔", "؟", "。", "።"])
PAUSES = frozenset(["/", ";", ":", "·", "⸫", "⹎", "⹌", "\\", "|"])
CLOSERS = frozenset([")", "]", "”", "’", "»", "«", "“", "›", '"', "'"])


def likeliest_mode(forms: Sequence[str], breaks: Sequence[int]) -> str:
    if sum(form in STOPS or form in PAUSES for form in forms) * 50 >= len(forms):
        return "punctuation"
    lines = sum(map(bool, breaks))
    return "line" if lines > 1 and 2 <= len(forms) / lines <= 16 else "length"


def _punctuation_ends(forms: Sequence[str], breaks: Sequence[int]) -> set[int]:
    # Where full stops are rare, the virgule and its kin do their work.
    patience = USUAL if sum(form in STOPS for form in forms) * 40 >= len(forms) else SHORTEST
    ends, start, pending = set(), 0, False
    for i, form in enumerate(forms[:-1]):
        following = forms[i + 1]
        if form in STOPS:
            previous = forms[i - 1]
            shortened = (len(previous) == 1 and previous.isalpha()) or (
                previous.isdigit() and len(previous) < 3
            )
            pending = pending or form != "." or not shortened
        elif form in PAUSES:
            pending = pending or i + 1 - start >= patience
        closes = (
            following in CLOSERS
            and not breaks[i]
            and (
                following in ")]”’"
                or sum(f in CLOSERS or f == "„" for f in forms[max(start, i - LONGEST) : i]) % 2
            )
        )
        if pending and following not in STOPS and not closes and i > start:
            ends.add(start := i + 1)
            pending = False
    return ends


def _cut(forms: Sequence[str], breaks: Sequence[int], start: int, end: int, longest: int) -> list[int]:
    """Ends that bring a stretch below `longest`: after punctuation or a line if there is one."""
    ends = []
    while end - start > longest:
        places = range(start + USUAL // 2, min(start + longest, end - SHORTEST) + 1)
        ideal = start + min(longest * 2 // 3, (end - start) // 2)
        start = max(
            places,
            key=lambda i: (is_word(forms[i]), not is_word(forms[i - 1]), breaks[i - 1], -abs(i - ideal)),
        )
        ends.append(start)
    return [*ends, end]


def divide(text: Sentence, breaks: Sequence[int], mode: str = "") -> list[Sentence]:
    forms = text.forms
    mode = mode or likeliest_mode(forms, breaks)
    least = LINE_BREAK if mode == "line" else FIRM_BREAK
    ends = {i for i, kind in enumerate(breaks, 1) if kind >= least} | {0, len(forms)}
    if mode == "punctuation":
        ends |= _punctuation_ends(forms, breaks)
    longest = USUAL * 3 // 2 if mode == "length" else LONGEST
    cuts = [cut for a, b in pairwise(sorted(ends)) for cut in _cut(forms, breaks, a, b, longest)]
    return [text[a:b] for a, b in pairwise([0, *cuts])]


def workable(sentences: Sequence[Sentence], longest: int) -> list[Sentence]:
    """The sentences, with those divided that are too long to annotate on one screen."""
    return [part for s in sentences for part in ([s] if len(s) <= longest else divide(s, [NOTHING] * len(s)))]
