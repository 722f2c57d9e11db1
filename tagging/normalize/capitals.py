"""Gives a norm the capitals that the project would."""

from tagging.choosers.memory import Memory, top
from tagging.spelling import shape

# The manners that projects have. Whichever has fitted the gold best is used.
AS_WRITTEN, BY_WORD, BY_WORD_AND_START, LOWER = MANNERS = range(4)


def _like(form: str, norm: str) -> str:
    case = shape(form)
    return norm.upper() if case == "AA" else _capital(norm) if case == "Aa" else norm


def _capital(norm: str) -> str:
    return norm[:1].title() + norm[1:]


class Capitals:
    def __init__(self, inherited: Memory, inherited_fits: list[float] | None) -> None:
        self.inherited, self.memory = inherited, Memory()
        best = max(inherited_fits or [0]) or 1
        self.fits = [fit / best / 2 for fit in inherited_fits or [0] * len(MANNERS)]
        # Late prints have modern capitals already, so "as written" fits them well but no manuscript.
        self.fits[BY_WORD_AND_START] *= 1.05

    def _by_word(self, form: str, norm: str, tag: str, starter_tag: str) -> str:
        if known := self.memory[f"w{norm}\t{tag}"]:
            return top(known, 1)[0]
        counts = self.memory[f"t{tag}"]
        if sum(counts.values()) < 3:
            counts = self.inherited[f"t{starter_tag}"] or counts
        if not counts or not (tag or starter_tag):
            return _like(form, norm) if not self.memory[f"t{tag}"] or not tag else norm
        return _capital(norm) if top(counts, 1) == ["yes"] else norm

    def _in_manner(self, manner: int, form: str, norm: str, tag: str, starter_tag: str, first: bool) -> str:
        if manner == LOWER:
            return norm
        if manner == AS_WRITTEN:
            return _like(form, norm)
        cased = self._by_word(form, norm, tag, starter_tag)
        return _capital(cased) if first and manner == BY_WORD_AND_START else cased

    def restore(self, form: str, norm: str, tag: str, starter_tag: str, first: bool) -> str:
        manner = self.fits.index(max(self.fits))
        if remembered := self.memory[f"f{form}\t{norm}\t{first:d}"]:
            return top(remembered, 1)[0]
        return self._in_manner(manner, form, norm, tag, starter_tag, first)

    def observe(self, form: str, cased: str, tag: str, starter_tag: str, first: bool) -> None:
        norm = cased.lower()
        for manner in MANNERS:
            self.fits[manner] += self._in_manner(manner, form, norm, tag, starter_tag, first) == cased
        self.memory.add(f"f{form}\t{norm}\t{first:d}", cased)
        if not first:
            self.memory.add(f"w{norm}\t{tag}", cased)
            self.memory.add(f"t{tag}", "yes" if cased != norm else "no")
