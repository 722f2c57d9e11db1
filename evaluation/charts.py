"""Charts as SVG, each with the table behind it. Colours are attributes, so a download stands alone."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 560, 250, 52, 20, 34, 46
ROW, LABELS = 24, 150
INK, RULE = "#5c5549", "#d9d2c3"
# Series differ in their dashes too, for those who cannot tell the colours apart.
STYLES = (("#9a2f1f", ""), ("#27587a", "7 4"), ("#5b6b2a", "2 4"), ("#7a5a8c", "10 3 2 3"))

Points = Sequence[tuple[float, float]]


@dataclass
class Chart:
    title: str
    svg: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | int | float | None]]


def _svg(title: str, height: int, parts: Sequence[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" role="img" class="chart" '
        f'font-family="Junicode, Georgia, serif" font-size="14" fill="{INK}"><title>'
        f"{escape(title)}</title>{''.join(parts)}</svg>"
    )


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'


def _ticks(low: float, high: float) -> list[float]:
    rough = max(high - low, 1e-6) / 4
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    return [i * step for i in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)]


def _label(value: float, share: bool) -> str:
    return f"{100 * value:.0f}\u202f%" if share else f"{value:,.0f}".replace(",", "\u202f")


def line_chart(
    title: str,
    series: Mapping[str, Points],
    x_name: str,
    y_name: str,
    *,
    x_share: bool = False,
    y_share: bool = True,
) -> Chart:
    xs, ys = ([point[axis] for points in series.values() for point in points] for axis in (0, 1))
    x_ticks = _ticks(0, 1 if x_share else max(4, *xs))
    y_ticks = _ticks(min(0.95, *ys), 1) if y_share else _ticks(0, max(4, *ys))

    def x(value: float) -> float:
        return LEFT + (WIDTH - LEFT - RIGHT) * value / x_ticks[-1]

    def y(value: float) -> float:
        return HEIGHT - BOTTOM - (HEIGHT - BOTTOM - TOP) * (value - y_ticks[0]) / (y_ticks[-1] - y_ticks[0])

    parts = [f'<path class="rule" d="M{LEFT} {y(t):.1f}H{WIDTH - RIGHT}" stroke="{RULE}"/>' for t in y_ticks]
    parts += [_text(LEFT - 8, y(t) + 4, _label(t, y_share), "end") for t in y_ticks]
    parts += [_text(x(t), HEIGHT - BOTTOM + 19, _label(t, x_share)) for t in x_ticks]
    parts.append(_text((LEFT + WIDTH - RIGHT) / 2, HEIGHT - 6, x_name))
    for i, (name, points) in enumerate(series.items()):
        (colour, dashes), left = STYLES[i % len(STYLES)], LEFT + i * (WIDTH - LEFT) // max(3, len(series))
        line = "L".join(f"{x(a):.1f} {y(b):.1f}" for a, b in points)
        dots = "".join(
            f'<circle cx="{x(a):.1f}" cy="{y(b):.1f}" r="2" fill="currentColor"/>' for a, b in points
        )
        path = f'<path d="M{left} 11h26M{line}" stroke-dasharray="{dashes or "none"}" fill="none"/>'
        parts += [
            f'<g class="series-{i}" color="{colour}" stroke="currentColor" stroke-width="1.8">'
            f"{path}{dots}</g>",
            _text(left + 32, 15, name, "start"),
        ]
    rows = [
        (name, round(a, 3) if x_share else round(a), round(b, 3) if y_share else round(b))
        for name, points in series.items()
        for a, b in points
    ]
    return Chart(title, _svg(title, HEIGHT, parts), ["", x_name, y_name], rows)


def bar_chart(
    title: str,
    bars: Sequence[tuple[str, float]],
    header: Sequence[str],
    rows: Sequence[Sequence[str | int | float | None]],
    *,
    share: bool = True,
) -> Chart:
    longest, parts = 1 if share else max(1, *(value for _, value in bars)), []
    for i, (name, value) in enumerate(bars):
        width, top = max(0, (WIDTH - LABELS - 70) * value / longest), 6 + i * ROW
        parts.append(_text(LABELS - 10, top + 12, name if len(name) < 22 else f"{name[:20]}…", "end"))
        parts.append(
            f'<rect class="series-1" color="{STYLES[1][0]}" fill="currentColor" x="{LABELS}" '
            f'y="{top + 2}" width="{width:.1f}" height="11"/>'
        )
        parts.append(_text(LABELS + width + 7, top + 12, _label(value, share), "start"))
    return Chart(title, _svg(title, 6 + ROW * len(bars), parts), header, rows)
