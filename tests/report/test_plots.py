import io

import pytest
from matplotlib.figure import Figure

from slatersolve import report
from slatersolve.relation import Relation
from slatersolve.report.shapes import UPSET
from tests.oracles import random_matrix
from tests.report.test_page import AWKWARD


@pytest.fixture(scope="module")
def made():
    return report.build_report(Relation(random_matrix("ties", 8, 1), AWKWARD))


@pytest.fixture
def ax():
    figure = Figure()
    yield figure.add_subplot()
    figure.savefig(io.BytesIO())  # fails if a label is taken for mathematics


def test_matrix(made, ax):
    assert report.plot_matrix(made.relation, made.result.ranking, ax) is ax
    assert ax.images[0].get_array().shape == (8, 8, 3)
    assert ax.get_yticklabels()[0].get_text()[:20] == made.result.ranking[0][:20]


def test_rank_ranges(made, ax):
    segments = report.plot_rank_ranges(made.optima, ax).collections[0].get_segments()
    assert [tuple(ends[:, 0]) for ends in segments] == list(made.optima.rank_ranges.values())


def test_a_cycle_has_an_overruled_arc(made, ax):
    report.plot_cycle(made.diagnosis.cycles[0], made.result.ranking, ax)
    assert UPSET in [text.get_color() for text in ax.texts]


def test_procedures(made, ax):
    bars = report.plot_procedures(made.procedures, ax).patches
    assert [bar.get_width() for bar in bars] == [ranked.cost for ranked in made.procedures]


def test_progress_ends_where_cost_and_bound_meet(made, ax):
    lines = report.plot_progress(made.result, ax).lines
    assert [line.get_ydata()[-1] for line in lines] == [made.result.cost] * 2
