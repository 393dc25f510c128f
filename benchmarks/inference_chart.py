"""Draw the replay benchmark's chart as SVG."""

import math
from typing import NamedTuple

WIDTH, HEIGHT = 720, 430
LEFT, RIGHT, TOP, BOTTOM = 70, 690, 50, 370
LEAST_SHARE = 0.3


class Series(NamedTuple):
    name: str
    colour: str
    points: list[tuple[float, float]]  # The share of answers bought, and the accuracy.


def _text(x: float, y: float, words: str, anchor: str = "middle", extra: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {extra}>{words}</text>'


def draw(title: str, series: list[Series], baseline: float, default: tuple[float, float]) -> str:
    """Plot each series, with a line at the `baseline` accuracy and a ring round the `default` rule."""
    accuracies = [accuracy for each in series for _, accuracy in each.points]
    low, high = math.floor(min(accuracies) * 50), math.ceil(max(accuracies) * 50)

    def x(share: float) -> float:
        return round(LEFT + (share - LEAST_SHARE) / (1 - LEAST_SHARE) * (RIGHT - LEFT), 1)

    def y(accuracy: float) -> float:
        return round(BOTTOM - (accuracy * 50 - low) / (high - low) * (BOTTOM - TOP), 1)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" '
        'font-family="sans-serif" font-size="13" fill="#222">',
        f"<title>{title}</title>",
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>',
        _text(WIDTH / 2, 26, title, extra='font-size="15" font-weight="bold"'),
        _text((LEFT + RIGHT) / 2, HEIGHT - 14, "Answers bought, as a share of ten a task"),
        _text(-(TOP + BOTTOM) / 2, 20, "Accuracy", extra='transform="rotate(-90)"'),
    ]
    for tick in range(low, high + 1):
        parts.append(f'<path d="M{LEFT} {y(tick / 50)}H{RIGHT}" stroke="#e4e4e4"/>')
        parts.append(_text(LEFT - 8, y(tick / 50) + 4, f"{tick / 50:.2f}", "end"))
    for tick in range(round(LEAST_SHARE * 10), 11):
        parts.append(f'<path d="M{x(tick / 10)} {TOP}V{BOTTOM}" stroke="#e4e4e4"/>')
        parts.append(_text(x(tick / 10), BOTTOM + 20, f"{tick * 10}%"))
    parts.append(f'<path d="M{LEFT} {y(baseline)}H{RIGHT}" stroke="#666" stroke-dasharray="5 4"/>')
    parts.append(_text(RIGHT - 6, y(baseline) - 7, "GLAD, ten answers", "end"))
    for number, (name, colour, points) in enumerate(series):
        line = " ".join(f"{x(share)},{y(accuracy)}" for share, accuracy in points)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{x(a)}" cy="{y(b)}" r="3" fill="{colour}"/>' for a, b in points]
        row = BOTTOM - 20 * (len(series) - number)
        parts.append(f'<path d="M{RIGHT - 200} {row}h26" stroke="{colour}" stroke-width="3"/>')
        parts.append(_text(RIGHT - 166, row + 4, name, "start"))
    parts.append(f'<circle cx="{x(default[0])}" cy="{y(default[1])}" r="7" fill="none" stroke="#222"/>')
    parts.append(_text(x(default[0]) - 10, y(default[1]) - 10, "Default", "end"))
    return "\n".join([*parts, "</svg>", ""])
