"""The four figures of "Comparison of Ranking Procedures", drawn from fresh simulations."""

from __future__ import annotations

import io
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from slatersolve.experiments.simulation import Outcome, Setting

Simulator: TypeAlias = Callable[[Sequence[Setting], Sequence[str]], Iterable[Outcome]]

_MUS = [step / 20 for step in range(10, 21)]
_LABEL_COUNTS = [2, 3, 4, 5, 6, 8, 10, 12, 15]
_STYLES = {
    "vote": ("#0072B2", "-"),
    "vote-b": ("#D55E00", "--"),
    "choice": ("#009E73", ":"),
    "slater": ("#CC79A7", "--"),
}


def paper_figures(simulator: Simulator) -> Iterator[tuple[str, bytes]]:
    """The name and content of each PNG file. `simulator` runs procedures on settings."""
    for number, draw in enumerate((_density, _binary_by_mu, _binary_by_size, _procedures_by_mu), 1):
        figure = Figure(figsize=(5.6, 3.6), dpi=110, layout="constrained")
        axes = figure.subplots()
        draw(axes, simulator)
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_ylim(bottom=0)
        figure.savefig(image := io.BytesIO(), format="png", metadata={"Software": None})
        yield f"figure{number}.png", image.getvalue()


def _density(axes: Axes, _: Simulator) -> None:
    mu, sigma, support = 0.7, 0.1, np.linspace(0, 1, 401)
    inside = (math.erf((1 - mu) / sigma / 2**0.5) + math.erf(mu / sigma / 2**0.5)) / 2
    density = np.exp(-(((support - mu) / sigma) ** 2) / 2) / (sigma * math.tau**0.5 * inside)
    axes.plot(support, density, color="black")
    axes.fill_between(support[:201], density[:201], color="#D55E00", label="wrong side of 0.5")
    axes.set(xlabel="support for the true preference", ylabel="density", xlim=(0, 1))
    axes.set_title(f"One learner: mu {mu}, sigma {sigma}")
    axes.legend(frameon=False, loc="upper left")


def _binary_by_mu(axes: Axes, simulator: Simulator) -> None:
    _curves(axes, _MUS, simulator([Setting(mu, 0.1) for mu in _MUS], ("vote", "vote-b")))
    axes.set(xlabel="mu", title="Valued and binary voting: 5 labels, sigma 0.1")


def _binary_by_size(axes: Axes, simulator: Simulator) -> None:
    for mu, sigma in ((0.8, 0.1), (0.9, 0.3)):
        outcomes = simulator([Setting(mu, sigma, m) for m in _LABEL_COUNTS], ("vote", "vote-b"))
        _curves(axes, _LABEL_COUNTS, outcomes, f"mu {mu}, sigma {sigma}")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel="labels", title="Valued and binary voting by the number of labels")


def _procedures_by_mu(axes: Axes, simulator: Simulator) -> None:
    for sigma in (0.1, 0.5):
        outcomes = simulator([Setting(mu, sigma) for mu in _MUS], ("vote", "choice", "slater"))
        _curves(axes, _MUS, outcomes, f"sigma {sigma}")
    axes.set(xlabel="mu", title="Three procedures: 5 labels")


def _curves(axes: Axes, xs: Sequence[float], outcomes: Iterable[Outcome], note: str = "") -> None:
    """A curve for each procedure, and a note above them."""
    rows, is_first = [outcome.distance for outcome in outcomes], not axes.lines
    for name in rows[0]:
        colour, dashes = _STYLES[name]
        axes.plot(xs, [row[name] for row in rows], dashes, color=colour, label=name.upper())
    anchor = (xs[-3], max(rows[-3].values()))
    axes.annotate(note, anchor, xytext=(-4, 9), textcoords="offset points")
    axes.set_ylabel("expected distance from the truth")
    if is_first:
        axes.legend(frameon=False, loc=(0.78, 0.3) if note else "upper right")
