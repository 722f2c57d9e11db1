"""How far annotators agree beyond chance. None where that is undefined, as with a single label."""

from collections import Counter
from collections.abc import Sequence

Pairs = Sequence[tuple[str, str]]


def cohens_kappa(pairs: Pairs) -> float | None:
    first, second = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    chance = sum(count * second[label] for label, count in first.items())
    if chance == len(pairs) ** 2:
        return None
    return (sum(a == b for a, b in pairs) * len(pairs) - chance) / (len(pairs) ** 2 - chance)


def krippendorffs_alpha(pairs: Pairs) -> float | None:
    """For nominal values, two to a token, from any annotators."""
    counts, total = Counter(label for pair in pairs for label in pair), 2 * len(pairs)
    expected = total**2 - sum(count**2 for count in counts.values())
    return 1 - (total - 1) * 2 * sum(a != b for a, b in pairs) / expected if expected else None
