"""The column names and words that people use, as `cells.key` spells them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from slatersolve.formats.cells import key


def _words(text: str) -> list[str]:
    return text.split()


def _pairs(text: str) -> list[tuple[str, str]]:
    return [(first, second) for first, second in (word.split("/") for word in text.split())]


# A pair of columns is a marker joined to a stem: home_team and away_team, score1 and score2.
RESULT_MARKERS = _pairs(
    "winner/loser winning/losing winners/losers w/l chosen/rejected "
    "better/worse preferred/other preferred/rejected dominant/subordinate above/below"
)
ARC_MARKERS = _pairs("source/target from/to tail/head src/dst source/destination src/dest")
LETTER_MARKERS = _pairs("u/v i/j")
SIDE_MARKERS = _pairs(
    "left/right home/away home/visitor home/visiting home/guest host/guest white/black a/b 1/2 "
    "one/two first/second x/y red/blue h/a i/j"
)
NAME_STEMS = [
    *_words("name teamname playername modelname team player model"),
    "",
    *_words("item system option candidate agent fighter side node nodeid id teamid playerid"),
]
SCORE_STEMS = _words("score goals goal points pts runs teamscore playerscore winnermodel winner")
SCORE_PAIRS = _pairs("fthg/ftag hg/ag")
OUTCOMES = _words(
    "winner result outcome ftr res winnername winningteam winnerteam winnerid won preferred "
    "preference choice chosen verdict vote label score ft"
)
WEIGHTS = _words("weight weights wt")
COUNTS = _words("count counts n freq frequency times wins votes voters")
DRAW_FLAGS = _words("draw tie isdraw istie drawn tied")
DRAWS = _words(
    "tie draw drawn tied d t x tiebothbad tiebothgood bothbad bothgood both equal neither"
)
YES = _words("true yes y 1 t")
NO = ["", *_words("false no n 0 f")]
UNPLAYED = _words("postponed cancelled canceled abandoned tbd tba scheduled noresult pp v vs")

ITEMS = _words(
    "model classifier method algorithm system item candidate team player name solver approach "
    "alternative option product contestant driver athlete estimator learner agent entry"
)
TASKS = _words("task dataset benchmark problem instance testset metric criterion event race")
VOTERS = _words(
    "voter respondent judge rater participant user ballot timestamp email emailaddress response "
    "annotator juror reviewer starttime completiontime lastmodifiedtime submittedat username"
)
PLACES = _words("rank position place pos ranking")
TOTALS = _words("total totals sum grandtotal")
SUMMARIES = [*TOTALS, *_words("average avg mean overall median")]
NOT_TASKS = _words("rank id index year params parameters size no unnamed")
COSTS = _words(
    "loss error err rmse mse mae wer cer perplexity ppl latency time runtime seconds cost price"
)


class Pair(NamedTuple):
    first: int
    second: int
    markers: tuple[str, str]


def find_pairs(
    header: Sequence[str], markers: Sequence[tuple[str, str]], stems: Sequence[str]
) -> list[Pair]:
    """The pairs of columns that the markers and stems name, the likeliest first."""
    columns = {key(name): k for k, name in reversed(list(enumerate(header)))}
    found = []
    for one, other in markers:
        for stem in stems:
            for first, second in ((stem + one, stem + other), (one + stem, other + stem)):
                if first in columns and second in columns:
                    found.append(Pair(columns[first], columns[second], (one, other)))
    return list(dict.fromkeys(found))


def find_words(header: Sequence[str], words: Sequence[str]) -> list[int]:
    """The columns named by one of the words, in the order of the words."""
    keys = [key(name) for name in header]
    return [keys.index(word) for word in words if word in keys]


def is_one_of(name: str, words: Sequence[str]) -> bool:
    """Whether a column is named by one of the words, as in `Models` or `dataset_name`."""
    stem = key(name)
    return any(stem.removesuffix(ending) in words for ending in ("", "s", "name", "id"))


def find_results(header: Sequence[str]) -> list[Pair]:
    """Columns of winners and losers. One letter each is a name only with a stem: WTeamID."""
    pairs = find_pairs(header, RESULT_MARKERS + ARC_MARKERS, NAME_STEMS)
    pairs = [pair for pair in pairs if len(key(header[pair.first])) > 1]
    if len(header) == 3 and key(header[2]) in (*WEIGHTS, "w"):
        pairs += find_pairs(header, LETTER_MARKERS, [""])
    return pairs


def find_sides(header: Sequence[str]) -> list[Pair]:
    own = [("team", "opponent"), ("player", "opponent"), ("p1", "p2")]
    return find_pairs(header, SIDE_MARKERS, NAME_STEMS) + find_pairs(header, own, [""])


def find_scores(header: Sequence[str], markers: tuple[str, str]) -> Pair | None:
    """The score columns that go with sides of these markers."""
    pairs = find_pairs(header, [markers], SCORE_STEMS)
    if markers[0] == "home":
        pairs += find_pairs(header, SCORE_PAIRS, [""])
    return pairs[0] if pairs else None


def names_a_game_log(header: Sequence[str]) -> bool:
    """Whether a row is the header of a game log or an edge list."""
    sides = find_sides(header)
    return bool(
        find_results(header)
        or (sides and find_words(header, OUTCOMES))
        or any(find_scores(header, pair.markers) for pair in sides)
    )
