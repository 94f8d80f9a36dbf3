import base64
import io
import re
from html.parser import HTMLParser

import numpy as np
import pytest
from matplotlib.image import imread
from scipy.sparse import csr_array

from slatersolve.relation import Relation
from slatersolve.report import build_report
from slatersolve.report.shapes import heat_map
from tests.analysis.brute import from_arcs
from tests.oracles import KINDS, random_matrix

AWKWARD = ["NA", "007", "=1+1", "[red]", "<b>", '"><script>alert(1)</script>', "a&amp;b", "$x^$"]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)


def test_users_text_stays_text():
    relation = Relation(random_matrix("valued", 8, 0), AWKWARD)
    page = Page(build_report(relation, first=AWKWARD[5]).html("</title><script>\x1b"))
    assert {*AWKWARD, "</title><script>\\x1b"} <= set(page.texts)
    assert "script" not in {tag for tag, _ in page.tags}


def test_the_page_refers_to_nothing_outside_itself():
    text = build_report(random_matrix("valued", 6, 0)).html()
    addresses = [a[key] for _, a in Page(text).tags for key in ("href", "src") if key in a]
    assert [address[:5] for address in addresses] == ["data:"]
    assert not re.search(r"url\(|@import|https?:", text)


def test_the_picture_marks_exactly_the_upsets():
    matrix = random_matrix("ties", 9, 2)
    made = build_report(matrix)
    encoded = re.search(r'base64,([^"]+)', made.html())[1]
    pixels = imread(io.BytesIO(base64.b64decode(encoded)))
    wins = (matrix > matrix.T)[np.ix_(made.result.order, made.result.order)]
    redness = pixels[..., 0] - pixels[..., 2]
    assert np.tril(wins).any()
    assert np.array_equal(redness > 0.1, np.tril(wins))
    assert np.array_equal(redness < -0.1, np.triu(wins))


def test_a_large_sparse_relation_gets_a_small_picture():
    size = 30_000
    chain = csr_array((np.ones(size - 1), (range(size - 1), range(1, size))), (size, size))
    assert len(heat_map(Relation(chain), np.arange(size))) <= 1000
    assert "The first 5,000 items are shown" in build_report(chain).html()


@pytest.mark.parametrize(
    ("arcs", "phrase"),
    [
        ("ab bc ca", "There are 3 optimal rankings, and the choice among them is arbitrary"),
        ("ab cd", "2 groups that were never compared"),
        ("ab", "There is no cycle"),
        ("a", "only one optimal ranking"),
    ],
)
def test_the_status_in_plain_words(arcs, phrase):
    assert phrase in build_report(from_arcs(arcs)).html()


def test_an_unproven_ranking_is_not_called_optimal():
    text = build_report(random_matrix("binary", 60, 0), time_limit=0).html()
    assert "Not proven optimal" in text
    assert "Proven optimal" not in text


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_every_coordinate_is_a_number(kind, scale):
    page = Page(build_report(random_matrix(kind, 6, 1) * scale).html())
    drawn = [value for _, found in page.tags for key, value in found.items() if key != "href"]
    assert not re.search("nan|inf", " ".join(drawn))
