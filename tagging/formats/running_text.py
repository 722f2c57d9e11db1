"""Running text to tokens and back, for every format that has no tokens of its own."""

from collections.abc import Sequence

from tagging import tokenizer
from tagging.document import ANCHOR, LINE, NO_SPACE, SPACE, Document, Sentence, confidence_column
from tagging.formats.limits import check_tokens, check_value
from tagging.sentences import FIRM_BREAK, LINE_BREAK, NOTHING
from tagging.spelling import is_word
from tagging.tokenizer import LINE_END, PARAGRAPH_END, VERSE_END
from tagging.translation import gettext

OPENERS = frozenset("([„‚«¿¡")


def gaps(text: str, spans: Sequence[tuple[int, int]]) -> tuple[list[int], list[str]]:
    """The kind of break after each token, and its SPACE column."""
    starts = [*(start for start, _ in spans[1:]), len(text)][: len(spans)]
    between = [text[end:start] for (_, end), start in zip(spans, starts, strict=True)]
    kinds = {
        gap: FIRM_BREAK
        if PARAGRAPH_END in gap
        else LINE_BREAK
        if LINE_END in gap or VERSE_END in gap
        else NOTHING
        for gap in set(between)
    }
    return [kinds[gap] for gap in between], ["" if gap else NO_SPACE for gap in between[:-1]] + [""] * bool(
        spans
    )


def token_spans(text: str) -> list[tuple[int, int]]:
    spans = []
    for span in tokenizer.spans(text):
        spans.append(span)
        if not len(spans) % 10_000:
            check_tokens(len(spans))
    return spans


def tokenized(text: str) -> tuple[Sentence, list[int]]:
    """All tokens as one stretch, with their line and character range, and the break after each."""
    spans = token_spans(text)
    forms, lines, line, seen = [], [], 1, 0
    for start, end in spans:
        line += text.count(LINE_END, seen, start) + text.count(PARAGRAPH_END, seen, start)
        seen = start
        forms.append(tokenizer.unbroken(text[start:end]))
        lines.append(str(line))
        check_value(forms[-1], line)
    breaks, spaces = gaps(text, spans)
    return Sentence(forms, {LINE: lines, SPACE: spaces, ANCHOR: [f"{a}:{b}" for a, b in spans]}), breaks


def tight(sentence: Sentence) -> list[bool]:
    """Whether the next token follows with no space: as in the source, or else as is usual."""
    if SPACE in sentence.columns:
        return [space == NO_SPACE for space in sentence.columns[SPACE]]
    pairs = zip(sentence.forms, [*sentence.forms[1:], "a"], strict=True)
    return [form in OPENERS or (not is_word(after) and after[0] in ".,;:!?)]") for form, after in pairs]


def spaced(words: Sequence[str], tight: Sequence[bool]) -> str:
    return "".join(word + ("" if close else " ") for word, close in zip(words, tight, strict=True)).rstrip()


def running(forms: list[str]) -> str:
    """With the usual spaces."""
    return spaced(forms, tight(Sentence(forms))) if forms else ""


def reading_text(document: Document) -> list[str]:
    """Each sentence in its norms."""
    if any(any(s.columns.get(confidence_column("norm"), ())) for s in document.sentences):
        document.notes.append(gettext("A reading text cannot mark which norms are the model's suggestions."))
    return [
        spaced([norm or form for norm, form in zip(s.column("norm"), s.forms, strict=True)], tight(s))
        for s in document.sentences
    ]
