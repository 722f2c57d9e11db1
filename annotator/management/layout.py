"""Tables for the terminal."""

from collections.abc import Sequence


def aligned(rows: Sequence[Sequence[object]]) -> list[str]:
    cells = [
        ["-" if cell is None else f"{cell:,.1f}" if isinstance(cell, float) else str(cell) for cell in row]
        for row in rows
        if row
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(
            cell.rjust(width) if i else cell.ljust(width)
            for i, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in cells
    ]
