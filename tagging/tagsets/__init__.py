"""The built-in tagsets and how they map to one another.

The `shits` columns follow Table 2 of Schulz and Kuhn (2016); docs/methods.md lists how its
misprints and ambiguous rows are read.
"""

import csv
from collections.abc import Iterable
from functools import cache
from pathlib import Path

TITLES = {"stts": "STTS", "hits": "HiTS", "shits": "sHiTS", "upos": "UPOS"}
# Share of a text's tags that must belong to a tagset for it to count as that one.
RECOGNIZED = 0.95


@cache
def _rows(name: str) -> list[dict[str, str]]:
    with (Path(__file__).parent / f"{name}.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def definitions(name: str) -> dict[str, str]:
    return {row["tag"]: row["definition"] for row in _rows(name)}


@cache
def mapping(source: str, target: str) -> dict[str, list[str]]:
    """Each source tag's possible target tags. Empty where no mapping is known."""
    if source not in TITLES:
        return {}
    column = "tag" if source == target else target
    return {row["tag"]: row[column].split() for row in _rows(source) if column in row}


def recognize(tags: Iterable[str]) -> str:
    """The built-in tagset that these tags come from, or ""."""
    used = [tag for tag in tags if tag]
    shares = {name: sum(map(definitions(name).__contains__, used)) for name in TITLES}
    best = max(shares, key=shares.__getitem__)
    return best if used and shares[best] >= RECOGNIZED * len(used) else ""
