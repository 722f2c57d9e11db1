"""Matches today's tokens with those of the imported file, and names what that file cannot take."""

from dataclasses import dataclass

from tagging import formats
from tagging.document import ANCHOR, Document
from tagging.translation import gettext

Token = dict[str, str]


@dataclass
class Match:
    """Tokens of the file and what has become of them. A joined token lists several anchors."""

    old: list[Token]
    new: list[Token]

    def note(self) -> str:
        old, new = (" ".join(token["form"] for token in side) for side in (self.old, self.new))
        note = gettext("The file keeps '{old}', which is now '{new}'. It has the values of '{first}'.")
        return note.format(old=old, new=new, first=self.new[0]["form"])

    @property
    def unchanged(self) -> bool:
        return len(self.old) == len(self.new) == 1 and self.old[0]["form"] == self.new[0]["form"]


def has_source(document: Document, kind: str) -> bool:
    return bool(document.source) and document.options.format == kind


def matches(document: Document, original: Document | None = None) -> list[Match]:
    original = original or formats.read(document.source, "source", document.options)
    left = {t[ANCHOR]: t for s in original.sentences for t in map(s.token, range(len(s)))}
    found: list[Match] = []
    for sentence in document.sentences:
        for token in map(sentence.token, range(len(sentence))):
            anchors = token.get(ANCHOR, "").split()
            fresh = [left.pop(anchor) for anchor in anchors if anchor in left]
            if found and anchors and anchors[0] == found[-1].old[-1][ANCHOR]:
                found[-1].old += fresh
                found[-1].new.append(token)
            elif fresh:
                found.append(Match(fresh, [token]))
            else:
                note = gettext("The inserted token '{form}' after '{before}' is not in the file.")
                before = found[-1].new[-1]["form"] if found else "…"
                document.notes.append(note.format(form=token["form"], before=before))
    document.notes += [
        gettext("The deleted token '{form}' is still in the file.").format(form=t["form"])
        for t in left.values()
    ]
    # By the first token of the file that each sentence has, which splits and joins leave alone.
    starts = [{s.column(ANCHOR)[0].partition(" ")[0] for s in d.sentences} for d in (document, original)]
    if len(document.sentences) != len(original.sentences) or starts[0] - {""} - starts[1]:
        document.notes.append(gettext("The file keeps its own division into sentences."))
    return found


def values_by_anchor(document: Document) -> dict[str, Token]:
    """For formats whose tokens stay as they are."""
    found = matches(document)
    document.notes += [match.note() for match in found if not match.unchanged]
    return {match.old[0][ANCHOR]: match.new[0] for match in found}
