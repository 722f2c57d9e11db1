"""What the default tagger sees of a word and of its neighbours."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, repeat

import numpy as np

from tagging.batch import Batch, distinct
from tagging.spelling import CACHED_FORMS, plain, shape, simplify, skeleton

TRIGRAMS = 8
Features = tuple[str, ...]


@lru_cache(1 << 12)
def own(form: str) -> Features:
    """The word itself comes first. "" is no feature."""
    word, bones = plain(form), skeleton(form)
    edged = f"<{bones}>"
    return (
        f"w{simplify(form)}",
        f"k{bones}",
        "bias",
        f"c{shape(form)}",
        f"n{min(len(word), 8)}",
        *[f"s{word[-n:]}" if len(word) > n else "" for n in (1, 2, 3, 4)],
        *[f"p{word[:n]}" if len(word) > n else "" for n in (1, 2, 3, 4)],
        *[f"S{bones[-n:]}" if len(bones) > n else "" for n in (2, 3, 5)],
        *[f"P{bones[:n]}" if len(bones) > n else "" for n in (2, 3, 5)],
        f"e{bones[:2]} {bones[-1:]}" if len(bones) > 4 else "",
        *[f"g{edged[i : i + 3]}" if i < len(bones) else "" for i in range(TRIGRAMS)],
    )


@lru_cache(1 << 12)
def as_neighbour(form: str) -> Features:
    """What a word says about the tokens around it, in the order of OFFSETS."""
    word, ending, case = skeleton(form), plain(form)[-2:], shape(form)
    return (
        f"-1k{word}",
        f"-1s{ending}",
        f"-1c{case}",
        f"1k{word}",
        f"1s{ending}",
        f"1c{case}",
        f"-2k{word}",
        f"2k{word}",
    )


def of_norm(norm: str) -> Features:
    norm = norm.lower()
    return (f"Nw{norm}", f"Ns{norm[-2:]}", f"Ns{norm[-3:]}") if norm else ("", "", "")


# Where a neighbour stands, and which of its features then count.
OFFSETS = {-1: slice(0, 3), 1: slice(3, 6), -2: slice(6, 7), 2: slice(7, 8)}
WIDTH = len(own("")) + len(of_norm("")) + len(as_neighbour("")) + 1


class FeatureIds:
    """Numbers the features that gold has shown. All others get 0."""

    def __init__(self, names: Sequence[str] = ("",)) -> None:
        self.ids = {name: i for i, name in enumerate(names)}
        # Each form's ids, its own and as a neighbour, until new features are numbered.
        self._rows: dict[str, bytes] = {}

    def _table(self, rows: Sequence[Features], grow: bool) -> np.ndarray:
        ids = self.ids
        if grow:
            self._rows = {}
            flat = [ids.setdefault(name, len(ids)) for row in rows for name in row]
        else:
            flat = list(map(ids.get, chain.from_iterable(rows), repeat(0)))
        return np.array(flat, np.int32).reshape(len(rows), -1)

    def _by_form(self, forms: list[str], grow: bool) -> np.ndarray:
        if grow:
            return self._table([own(form) + as_neighbour(form) for form in forms], grow)
        if len(self._rows) > CACHED_FORMS:
            self._rows = {}
        if new := [form for form in forms if form not in self._rows]:
            table = self._table([own(form) + as_neighbour(form) for form in new], grow)
            self._rows.update(zip(new, map(bytes, table), strict=True))
        return np.frombuffer(b"".join(map(self._rows.__getitem__, forms)), np.int32).reshape(len(forms), -1)

    def of(self, batch: Batch, grow: bool = False) -> np.ndarray:
        """Feature ids [tokens, WIDTH]."""
        table, near = np.split(self._by_form([*batch.forms, ""], grow), [len(own(""))], axis=1)
        blocks = [table[batch.types]]
        norms, index = distinct(batch.chosen["norm"]) if "norm" in batch.chosen else ([""], 0 * batch.types)
        blocks.append(self._table([of_norm(norm) for norm in norms], grow)[index])
        blocks += [near[batch.shifted(batch.types, offset, -1), span] for offset, span in OFFSETS.items()]
        # A capital says less at the start of a sentence.
        shapes, index = distinct(map(shape, batch.forms))
        cases = self._table([(f"i{start}{case}",) for case in shapes for start in (0, 1)], grow)
        blocks.append(cases[2 * index[batch.types] + (batch.position == 0)])
        return np.hstack(blocks)
