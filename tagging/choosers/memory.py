"""Counts of which values went with which keys."""

Counts = dict[str, float]
NOTHING: Counts = {}


class Memory:
    def __init__(self, table: dict[str, Counts] | None = None) -> None:
        self.table = {} if table is None else table
        self._leading: dict[str, tuple[Counts, float]] = {}

    def add(self, key: str, value: str, weight: float = 1) -> None:
        counts = self.table.setdefault(key, {})
        counts[value] = counts.get(value, 0) + weight
        self._leading.pop(key, None)

    def __getitem__(self, key: str) -> Counts:
        return self.table.get(key, NOTHING)

    def shares(self, key: str, doubt: float = 0.5) -> Counts:
        """Relative frequencies, held back by `doubt` where the evidence is thin."""
        counts = self.table.get(key)
        if not counts:
            return NOTHING
        total = sum(counts.values()) + doubt
        return {value: count / total for value, count in counts.items()}

    def leading(self, key: str, count: int, doubt: float) -> tuple[Counts, float]:
        """Witten–Bell shares of a key's commonest values, and the share left for broader keys.

        Large tables are cached, so each key must always be asked in the same way.
        """
        if key in self._leading:
            return self._leading[key]
        counts = self[key]
        total = sum(counts.values()) + doubt * len(counts) or 1
        found = {v: counts[v] / total for v in top(counts, count)}, doubt * len(counts) / total or 1
        if len(counts) > 3:
            self._leading[key] = found
        return found

    def prune(self, keep: str, least: float) -> None:
        """Drop rare keys, except those whose first character is in `keep`."""
        self.table = {k: c for k, c in self.table.items() if k[0] in keep or sum(c.values()) >= least}


def top(scores: Counts, count: int) -> list[str]:
    return sorted(scores, key=scores.__getitem__, reverse=True)[:count]
