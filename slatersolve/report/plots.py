"""The report's charts on a matplotlib Axes. Each call makes a new figure if given none."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from slatersolve.analysis import Cycle, Optima
from slatersolve.analysis.wording import amount
from slatersolve.extras import require
from slatersolve.procedures import Ranked
from slatersolve.relation import as_relation
from slatersolve.report.markup import visible
from slatersolve.report.shapes import NEUTRAL, UPHELD, UPSET, heat_map, ring_points
from slatersolve.result import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NAMED = 60  # items; past this an axis shows ranks and not names


def plot_matrix(relation: Any, ranking: Iterable[Hashable], ax: Axes | None = None) -> Axes:
    """The margins as a heat map in the order of `ranking`, with the upsets below the diagonal.

    >>> plot_matrix([[0, 3], [1, 0]], [0, 1]).get_ylabel()
    'winner'
    """
    ax, relation, ranking = _axes(ax), as_relation(relation), list(ranking)
    pixels, far = heat_map(relation, relation.order_of(ranking)), len(ranking) + 0.5
    ax.imshow(pixels, extent=(0.5, far, far, 0.5))
    ax.plot([0.5, far], [0.5, far], color=NEUTRAL, linewidth=0.7)
    _name_ranks(ax.yaxis, ranking)
    _name_ranks(ax.xaxis, ranking, rotation=90)
    ax.set(xlabel="loser", ylabel="winner")
    return ax


def plot_rank_ranges(tied: Optima, ax: Axes | None = None) -> Axes:
    """Each item's rank, and its range over the optimal rankings.

    >>> from slatersolve.analysis import optima
    >>> plot_rank_ranges(optima([[0, 1], [1, 0]])).get_xlabel()
    'rank over all optima'
    """
    ax, ranks = _axes(ax), np.arange(1, len(tied.rank_ranges) + 1)
    best, worst = np.array(list(tied.rank_ranges.values())).T
    width = min(6.0, 200 / len(ranks))
    ax.hlines(ranks, best, worst, color=UPHELD, alpha=0.35, linewidth=width)
    ax.plot(ranks, ranks, "o", color=UPHELD, markersize=max(1.0, width))
    ax.locator_params(axis="x", integer=True)
    _name_ranks(ax.yaxis, tied.result.ranking)
    scope = "all optima" if tied.exact else "the ties found"
    ax.set(xlabel=f"rank over {scope}", ylim=(len(ranks) + 0.5, 0.5))
    return ax


def plot_cycle(cycle: Cycle, ranking: Iterable[Hashable] = (), ax: Axes | None = None) -> Axes:
    """One of a diagnosis's cycles with its margins, marking those that `ranking` overrules.

    >>> [text.get_text() for text in plot_cycle(Cycle(list("abc"), [3, 2, 1])).texts][:3]
    ['', '3', 'a']
    """
    ax, points = _axes(ax), ring_points(len(cycle.items))
    place = {label: number for number, label in enumerate(ranking)}
    box = {"boxstyle": "round", "facecolor": "white", "edgecolor": NEUTRAL}
    for step, (label, margin) in enumerate(zip(*cycle, strict=True)):
        following = (step + 1) % len(points)
        upset = place.get(label, 0) > place.get(cycle.items[following], 0)
        start, end, colour = points[step], points[following], UPSET if upset else UPHELD
        arrow = {"arrowstyle": "-|>", "color": colour, "shrinkA": 16, "shrinkB": 16}
        ax.annotate("", tuple(end), tuple(start), arrowprops=arrow)
        x, y = (start + end) * (0.5 + 0.15 / np.hypot(*(start + end)))
        ax.text(x, y, amount(margin), color=colour, ha="center", va="center")
        name = visible(label, 22)
        ax.text(start[0], start[1], name, ha="center", va="center", bbox=box, parse_math=False)
    ax.set(xlim=(-1.4, 1.4), ylim=(-1.2, 1.2), aspect="equal")
    ax.set_axis_off()
    return ax


def plot_procedures(procedures: Sequence[Ranked], ax: Axes | None = None) -> Axes:
    """The cost of each procedure's ranking.

    >>> from slatersolve.procedures import rank
    >>> plot_procedures([rank([[0, 3], [1, 0]], by) for by in ("slater", "vote")]).get_xlabel()
    'cost'
    """
    ax, costs = _axes(ax), [ranked.cost for ranked in procedures]
    bars = ax.barh([ranked.procedure.upper() for ranked in procedures], costs, color=UPHELD)
    ax.bar_label(bars, [amount(cost) for cost in costs], padding=3)
    ax.margins(x=0.15)
    ax.set(xlabel="cost", ylim=(len(costs) - 0.4, -0.6))
    return ax


def plot_progress(result: Result, ax: Axes | None = None) -> Axes:
    """The best cost and the lower bound in the course of a solve.

    >>> from slatersolve.solver.solve import solve
    >>> [line.get_label() for line in plot_progress(solve([[0, 3], [1, 0]])).lines]
    ['cost', 'lower bound']
    """
    ax = _axes(ax)
    history = result.history or [(result.seconds, result.cost, result.lower_bound, result.gap)]
    seconds, costs, bounds, _ = np.array(history).T
    for values, name, colour in ((costs, "cost", UPSET), (bounds, "lower bound", UPHELD)):
        ax.step(seconds, values, "o-", where="post", markevery=[-1], color=colour, label=name)
    ax.set_xlabel("seconds")
    ax.legend()
    return ax


def _axes(ax: Axes | None) -> Axes:
    if ax is not None:
        return ax
    require("matplotlib", "plot")
    from matplotlib import pyplot

    return pyplot.figure(layout="constrained").add_subplot()


def _name_ranks(axis: Any, ranking: Sequence[Any], rotation: int = 0) -> None:
    if len(ranking) <= _NAMED:
        names, font = [visible(label, 22) for label in ranking], min(10, 260 / len(ranking))
        ranks = range(1, len(ranking) + 1)
        axis.set_ticks(ranks, names, fontsize=font, rotation=rotation, parse_math=False)
