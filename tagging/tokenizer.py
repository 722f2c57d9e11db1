"""Finds the tokens in running text, and keeps scribes' letters and marks inside their words."""

from collections.abc import Iterator

import regex

# Readers mark layout with these. A word may run on over LINE_END after a hyphen, and always
# runs on over JOINT.
LINE_END, VERSE_END, PARAGRAPH_END, JOINT = "\n", "\v", "\f", "\x01"

# \w would miss MUFI's private-use letters, and abbreviation marks that count as symbols.
_LETTER = r"[\p{L}\p{M}\p{N}\p{Co}\u200c\u200d\u00ad⁊⹒¯˜˘˙˚´^°]"
_HYPHEN = r"[-‐⸗¬=\u00ad]"
_BREAK = rf"{_HYPHEN}?[ \t\n]*{JOINT}[ \t\n{JOINT}]*|{_HYPHEN}[ \t]*\n[ \t\n]*"
_RUN = rf"{_LETTER}++"
_INSIDE = rf"{_BREAK}|(?<=\u00ad)[ \t]*\n[ \t]*|[-‐⸗='’]|(?<=\d)[.,:/](?=\d)"
_SUPPLIED = rf"\[{_RUN}\]|\({_RUN}\)"
_TOKEN = regex.compile(
    rf"""
    (?<!\S)\.(?:[ivxlcdmjIVXLCDMJ]+|\p{{L}})\.(?!{_LETTER})   # .iij. and .G.
    | (?:(?:{_SUPPLIED}|&)(?={_LETTER}))? {_RUN} (?:(?:{_INSIDE}){_RUN} | (?:{_SUPPLIED}){_LETTER}*+)*+
    | \.\.+ | [^\s{JOINT}\u200b\ufeff]\p{{M}}*
    """,
    regex.VERBOSE,
)
_BREAKS = regex.compile(rf"(?<hyphen>{_HYPHEN})?[ \t]*[\n{JOINT}][ \t\n{JOINT}]*(?=(?<next>.?))")
_STARTS_WITH_LETTER = regex.compile(_LETTER).match


def spans(text: str) -> Iterator[tuple[int, int]]:
    """An apostrophe after a word belongs to it, as in `d'`, unless it closes a quotation."""
    quoting, taken = False, 0
    for match in _TOKEN.finditer(text):
        start, end = match.span()
        if start < taken:
            continue
        if text[start] in "'‘’‚":
            quoting = not quoting and bool(_STARTS_WITH_LETTER(text, end))
        elif text[end : end + 1] in ("'", "’") and not quoting and _STARTS_WITH_LETTER(text, end - 1):
            taken = end = end + 1
        yield start, end


def unbroken(form: str) -> str:
    """A word without its line breaks. A hyphen before a capital is part of the word."""
    if form.isalpha():
        return form
    return _BREAKS.sub(
        lambda m: m["hyphen"] or "" if m["next"].isupper() and not form.isupper() else "", form
    )
