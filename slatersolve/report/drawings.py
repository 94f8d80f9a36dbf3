"""The page's charts, as inline SVG."""

from __future__ import annotations

import base64
import math
import struct
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slatersolve.analysis.comparisons import strongest
from slatersolve.analysis.wording import amount, brief
from slatersolve.arrays import Floats
from slatersolve.relation import Relation
from slatersolve.report.markup import Markup, tag, visible
from slatersolve.report.shapes import heat_map, ring_points
from slatersolve.result import Result

_NAMED = 70  # items; past this the heat map has rank numbers for labels
_NUMBERED = 14  # items; up to this its cells show their margins
_SIDE = 460


def matrix_drawing(relation: Relation, result: Result) -> Markup:
    size, pixels = len(relation), heat_map(relation, result.order)
    side = min(_SIDE, 80 * size)
    cell = side / size
    font = min(13.0, cell * 1.05) if size <= _NAMED else 12.0
    ranks = range(1, size + 1) if size <= _NAMED else [1, *map(int, _ticks(size / 10, size))]
    names = [
        f"{visible(result.ranking[r - 1], 22)} #{r}" if size <= _NAMED else f"#{r:,}" for r in ranks
    ]
    left = 12 + 0.62 * font * max(map(len, names))
    parts = [
        tag(
            "image.crisp" if len(pixels) <= side else "image",
            href=_png(pixels),
            width=side,
            height=side,
        )
    ]
    for rank, name in zip(ranks, names, strict=True):
        middle = (rank - 0.5) * cell
        parts.append(tag("text.end", name, x=-6, y=middle, font_size=font))
        if size <= 15 or size > _NAMED or rank % 5 == 0:
            parts.append(
                tag("text.middle", f"#{rank:,}", x=middle, y=-10, font_size=max(font, 10.0))
            )
    if size <= _NAMED:
        parts += _cells(relation, result, cell, pixels)
    parts.append(tag("path.diagonal", d=f"M0 0L{side} {side}"))
    box = (-left, -22, left + side + 30, side + 30)
    return _svg("svg.matrix", box, "Margins between the items, in ranking order", parts)


def _cells(
    relation: Relation, result: Result, cell: float, pixels: NDArray[np.uint8]
) -> Iterator[Markup]:
    place = {label: number for number, label in enumerate(result.ranking)}
    for pair in strongest(relation, relation.margin_arcs()):
        row, column = place[pair.winner], place[pair.loser]
        x, y, score = (
            column * cell,
            row * cell,
            f"{amount(pair.support)} to {amount(pair.opposition)}",
        )
        tip = tag("title", f"{pair.winner} over {pair.loser}: {score}")
        yield tag(f"rect.{_side(row, column)}", tip, x=x, y=y, width=cell, height=cell)
        if len(place) <= _NUMBERED:
            text, ink = (
                brief(pair.margin, 3),
                "light" if pixels[row, column].mean() < 150 else "dark",
            )
            font = min(15.0, 1.5 * cell / len(text))
            yield tag(f"text.middle.{ink}", text, x=x + cell / 2, y=y + cell / 2, font_size=font)


def cycle_drawing(ranks: Sequence[int], margins: Sequence[float]) -> Markup:
    """A ring of items, each shown by its rank."""
    points = ring_points(len(ranks)) * [62, -62]
    roomy = len(ranks) <= 8
    radius = 15.0 if roomy else 100 / len(ranks)
    parts = []
    for step, (rank, margin) in enumerate(zip(ranks, margins, strict=True)):
        following = (step + 1) % len(ranks)
        start, end, side = points[step], points[following], _side(rank, ranks[following])
        parts += [
            _arrow(start, end, radius, side),
            tag("circle", cx=start[0], cy=start[1], r=radius),
        ]
        if len(ranks) <= 5:
            x, y = (start + end) * (0.5 + np.array([24, 13]) / np.hypot(*(start + end)))
            parts.append(tag(f"text.middle.{side}", brief(margin, 3), x=x, y=y, font_size=12))
        if roomy:
            font = min(12.0, 38 / len(f"#{rank}"))
            parts.append(
                tag("text.middle.dark", f"#{rank}", x=start[0], y=start[1], font_size=font)
            )
    return _svg("svg.cycle", (-110, -82, 220, 164), f"A cycle of {len(ranks)} items", parts)


def _arrow(start: Floats, end: Floats, radius: float, side: str) -> Markup:
    along = (end - start) / np.hypot(*(end - start))
    head = min(8.0, radius / 2)
    tip, across = end - along * radius * 1.1, along[::-1] * [head / 2, -head / 2]
    base = tip - along * head
    corners = [start, base, base + across, tip, base - across, base]
    return tag(f"polyline.{side}", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in corners))


def progress_drawing(result: Result) -> Markup:
    """Cost and bound against time, as step lines."""
    width, height = 420, 170
    seconds, costs, bounds, _ = np.array(result.history).T
    low, high, end = bounds.min(), costs.max(), seconds[-1] or 1.0
    margin = 0.05 * (high - low) or 0.05 * high or 1.0
    low, high = max(0.0, low - margin), high + margin
    parts, levels = [], _ticks(low, high)
    for level in levels:
        y = height * (high - level) / (high - low)
        parts += [
            tag("path.grid", d=f"M0 {y:.1f}h{width}"),
            tag("text.end", amount(level), x=-6, y=y),
        ]
    for moment in _ticks(0, end):
        parts.append(tag("text.middle", f"{moment:g} s", x=width * moment / end, y=height + 14))
    for values, kind in ((bounds, "upheld"), (costs, "upset")):
        xs, ys = width * seconds / end, height * (high - values) / (high - low)
        steps = "".join(f"H{x:.1f}V{y:.1f}" for x, y in zip(xs, ys, strict=True))
        parts.append(tag(f"path.{kind}", d=f"M{xs[0]:.1f} {ys[0]:.1f}{steps}"))
        parts.append(tag(f"circle.{kind}", cx=xs[-1], cy=ys[-1], r=5 if kind == "upheld" else 3))
    left = 12 + 8 * max((len(amount(level)) for level in levels), default=2)
    box = (-left, -10, left + width + 30, height + 36)
    return _svg("svg.progress", box, "Cost and lower bound during the solve", parts)


def _svg(name: str, box: tuple[float, ...], description: str, parts: list[Markup]) -> Markup:
    view, widest = " ".join(f"{edge:.0f}" for edge in box), f"max-width:{1.25 * box[2]:.0f}px"
    return tag(name, *parts, viewBox=view, style=widest, role="img", aria_label=description)


def _side(winner_place: int, loser_place: int) -> str:
    return "upset" if winner_place > loser_place else "upheld"


def _ticks(low: float, high: float) -> list[float]:
    """A few round numbers from `low` to `high`."""
    rough = (high - low) / 5
    decade = 10.0 ** math.floor(math.log10(rough))
    step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= rough)
    return [step * k for k in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _png(pixels: Any) -> str:
    """An RGB array as a data address, without a dependency on an imaging library."""
    height, width, _ = pixels.shape
    rows = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0)))  # a row starts with its filter, 0
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    data = b"\x89PNG\r\n\x1a\n"
    for chunk in (b"IHDR" + header, b"IDAT" + zlib.compress(rows.tobytes()), b"IEND"):
        data += struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return "data:image/png;base64," + base64.b64encode(data).decode()
