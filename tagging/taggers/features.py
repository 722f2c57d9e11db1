"""What the default tagger sees of a word and of its neighbours."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain, repeat

import numpy as np

from tagging.batch import Batch, distinct
from tagging.spelling import plain, shape, simplify, skeleton

TRIGRAMS = 8
Features = tuple[str, ...]


@lru_cache(1 << 16)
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


def neighbour(offset: int) -> Callable[[str], Features]:
    def features(form: str) -> Features:
        word = f"{offset}k{skeleton(form)}"
        if abs(offset) > 1:
            return (word,)
        return word, f"{offset}s{plain(form)[-2:]}", f"{offset}c{shape(form)}"

    return features


def of_norm(norm: str) -> Features:
    norm = norm.lower()
    return (f"Nw{norm}", f"Ns{norm[-2:]}", f"Ns{norm[-3:]}") if norm else ("", "", "")


NEIGHBOURS = {offset: neighbour(offset) for offset in (-1, 1, -2, 2)}
WIDTH = len(own("")) + len(of_norm("")) + sum(len(f("")) for f in NEIGHBOURS.values()) + 1


class FeatureIds:
    """Numbers the features that gold has shown. All others get 0."""

    def __init__(self, names: Sequence[str] = ("",)) -> None:
        self.ids = {name: i for i, name in enumerate(names)}

    def _table(self, rows: Sequence[Features], grow: bool) -> np.ndarray:
        ids = self.ids
        if grow:
            flat = [ids.setdefault(name, len(ids)) for row in rows for name in row]
        else:
            flat = list(map(ids.get, chain.from_iterable(rows), repeat(0)))
        return np.array(flat, np.int32).reshape(len(rows), -1)

    def of(self, batch: Batch, grow: bool = False) -> np.ndarray:
        """Feature ids [tokens, WIDTH]."""
        blocks = [self._table([own(form) for form in batch.forms], grow)[batch.types]]
        norms, index = distinct(batch.chosen["norm"]) if "norm" in batch.chosen else ([""], 0 * batch.types)
        blocks.append(self._table([of_norm(norm) for norm in norms], grow)[index])
        for offset, features in NEIGHBOURS.items():
            table = self._table([features(form) for form in [*batch.forms, ""]], grow)
            blocks.append(table[batch.shifted(batch.types, offset, -1)])
        # A capital says less at the start of a sentence.
        cases = [(f"i{start}{shape(form)}",) for form in batch.forms for start in (0, 1)]
        blocks.append(self._table(cases, grow)[2 * batch.types + (batch.position == 0)])
        return np.hstack(blocks)
