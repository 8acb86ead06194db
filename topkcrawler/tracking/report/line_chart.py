"""Lays out a trend as a line chart. All positions are in per cent, so that the chart fits any width."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from math import ceil
from typing import NamedTuple

from topkcrawler.library.brands.trend_points import TrendPoint

_STEPS = 4
_LEAST_LABEL_GAP = 30


class Dot(NamedTuple):
    x: float
    y: float
    label: str


class Line(NamedTuple):
    name: str
    dots: list[Dot]
    share: float
    """The latest."""


@dataclass(frozen=True, slots=True)
class LineChart:
    lines: list[Line]
    """The brand's, and then its rivals'."""
    levels: list[tuple[float, str]]
    days: list[tuple[float, str]]
    """The labels of the two axes, each with its position."""


def line_chart(name: str, points: Sequence[TrendPoint]) -> LineChart:
    """Of two points or more. Time runs to scale, so a pause between checks shows."""
    seconds = [datetime.fromisoformat(point.at).timestamp() for point in points]
    xs = [round(100 * (second - seconds[0]) / (seconds[-1] - seconds[0] or 1), 2) for second in seconds]
    series = [(name, [point.share for point in points])]
    series += [(rival, [point.rivals[rival] for point in points]) for rival in points[0].rivals]
    top = max(ceil(5 * max(share for _, shares in series for share in shares)), 1) / 5
    lines = [
        Line(
            name,
            [
                Dot(x, round(100 - 100 * share / top, 2), f"{name}, {point.at[:10]}: {share:.0%}")
                for x, share, point in zip(xs, shares, points, strict=True)
            ],
            shares[-1],
        )
        for name, shares in series
    ]
    levels = [(100 - 100 * step / _STEPS, f"{top * step / _STEPS:.0%}") for step in range(_STEPS + 1)]
    days = [(xs[0], points[0].at[:10])]
    for x, point in zip(xs, points, strict=True):
        if days[-1][0] + _LEAST_LABEL_GAP <= x <= 100 - _LEAST_LABEL_GAP:
            days.append((x, point.at[:10]))
    return LineChart(lines, levels, [*days, (xs[-1], points[-1].at[:10])])
