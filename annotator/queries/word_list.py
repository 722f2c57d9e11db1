"""Forms by frequency, so that one decision can settle many tokens."""

from dataclasses import dataclass

import numpy as np

from annotator.live.survey import corpus_of
from annotator.models import Project
from annotator.queries.search import quoted


@dataclass
class Entry:
    form: str
    count: int
    open: int
    # The values that its tokens show, confirmed or suggested, with their shares.
    values: list[tuple[str, float]]

    @property
    def pattern(self) -> str:
        return quoted(self.form)


class WordList:
    """The forms that still have open tokens, those with the most first."""

    def __init__(self, project: Project, layer: str) -> None:
        self.corpus, self.layer = corpus_of(project), layer
        self.open = np.bincount(self.corpus.tokens["form"][self.corpus.is_open(layer)], minlength=1)
        self.forms = np.argsort(-self.open, kind="stable")[: np.count_nonzero(self.open)]

    def __len__(self) -> int:
        return len(self.forms)

    def __getitem__(self, span: slice) -> list[Entry]:
        corpus, entries = self.corpus, []
        rows = np.flatnonzero(np.isin(corpus.tokens["form"], self.forms[span]))
        forms, shown = corpus.tokens["form"][rows], corpus.shown(self.layer, rows)
        for form in self.forms[span]:
            values, counts = np.unique(shown[forms == form], return_counts=True)
            shares = [
                (corpus.words.words[values[i]], counts[i] / counts.sum())
                for i in np.argsort(-counts)[:3]
                if values[i]
            ]
            entries.append(Entry(corpus.words.words[form], int(counts.sum()), int(self.open[form]), shares))
        return entries


def open_tokens(project: Project, layer: str, form: str) -> list[int]:
    corpus = corpus_of(project)
    wanted = (corpus.tokens["form"] == corpus.words.ids.get(form, -1)) & corpus.is_open(layer)
    return list(corpus.tokens["id"][wanted].tolist())


def palette(project: Project, size: int = 48) -> list[str]:
    """The characters of the project's text and values that a plain keyboard lacks."""
    text = "".join(word for word in corpus_of(project).words.words if not word.isascii())
    codes, counts = np.unique(np.frombuffer(text.encode("utf-32-le"), np.uint32), return_counts=True)
    return sorted([chr(codes[i]) for i in np.argsort(-counts) if codes[i] > ord("~")][:size])
