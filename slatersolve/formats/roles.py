"""Which column of a game log or an edge list holds what."""

from __future__ import annotations

from dataclasses import dataclass, replace

from slatersolve.errors import InputError
from slatersolve.formats import vocabulary as words
from slatersolve.formats.cells import is_number, is_value, key, listed
from slatersolve.formats.grid import Row
from slatersolve.formats.layout import Layout
from slatersolve.formats.options import ReadOptions
from slatersolve.formats.outcomes import side_codes
from slatersolve.formats.table import column_name, find_column
from slatersolve.formats.vocabulary import Pair

HOW_TO_NAME = (
    "name the columns with --winner and --loser, or with --sides and either --winner or --scores"
)


@dataclass(frozen=True)
class Roles:
    """Column indices. If `ordered`, the first of `sides` is the winner."""

    header: Row
    sides: Pair
    ordered: bool
    outcome: int | None = None
    scores: tuple[int, int] | None = None
    draw_flag: int | None = None
    weight: int | None = None
    count: int | None = None
    group: int | None = None

    def named(self) -> dict[str, list[int]]:
        first, second, _ = self.sides
        pair = (
            {"winner": [first], "loser": [second]} if self.ordered else {"sides": [first, second]}
        )
        singles = {
            "winner": self.outcome,
            "draws": self.draw_flag,
            "weight": self.weight,
            "count": self.count,
            "groups": self.group,
        }
        scores = {"scores": list(self.scores)} if self.scores else {}
        return pair | scores | {role: [k] for role, k in singles.items() if k is not None}

    def columns(self) -> list[int]:
        return [column for columns in self.named().values() for column in columns]

    def describe(self) -> str:
        word = "" if any(self.header) else "column "
        return ", ".join(
            f"{role} {word}" + " and ".join(column_name(self.header, k) for k in columns)
            for role, columns in self.named().items()
        )


def find_roles(layout: Layout, header: Row, options: ReadOptions) -> Roles:
    """The roles that the options give, and for the rest those that the header suggests."""
    name = layout.grid.name

    def column(given: str | None) -> int | None:
        return None if given is None else find_column(header, given, name)

    roles = _players(layout, header, options)
    roles = replace(
        roles,
        weight=column(options.weight) if options.weight or options.count else roles.weight,
        count=column(options.count),
        group=column(options.group_by),
    )
    ignored = [find_column(header, part, name) for p in options.ignore for part in p.split(",")]
    free = ["" if k in roles.columns() + ignored else cell for k, cell in enumerate(header)]
    if roles.weight is None:
        roles = replace(roles, weight=_first(words.find_words(free, words.WEIGHTS)))
    if roles.count is None:
        roles = replace(roles, count=_first(words.find_words(free, words.COUNTS)))
    if roles.ordered:
        flags = words.find_words(free, [*words.DRAW_FLAGS, "result", "outcome"])
        roles = replace(roles, draw_flag=_first([k for k in flags if _is_flag(layout, k)]))
    return roles


def unused_numbers(layout: Layout, roles: Roles) -> list[str]:
    """A warning where the only other column of an edge list could be its weights."""
    spare = [k for k in range(len(roles.header)) if k not in roles.columns()]
    if not roles.ordered or len(roles.header) != 3 or spare != [2]:
        return []
    if not all(is_number(row[2]) for row in layout.below):
        return []
    name = column_name(roles.header, 2)
    return [f"column {name} is not used; if it holds weights, pass --weight {name}"]


def _players(layout: Layout, header: Row, options: ReadOptions) -> Roles:
    def column(given: str) -> int:
        return find_column(header, given, layout.grid.name)

    scores = (column(options.scores[0]), column(options.scores[1])) if options.scores else None
    results = words.find_results(header)
    if options.loser:
        winners = (
            [column(options.winner)] if options.winner else words.find_words(header, ["winner"])
        )
        if not winners:
            raise InputError(f"{layout.grid.name}: --loser needs --winner too")
        return Roles(header, Pair(winners[0], column(options.loser), ("", "")), True, scores=scores)
    outcomes = (
        [column(options.winner)] if options.winner else words.find_words(header, words.OUTCOMES)
    )
    if scores and not options.winner:
        outcomes = []
    sides = words.find_sides(header)
    if options.sides:
        given = (column(options.sides[0]), column(options.sides[1]))
        sides = [pair for pair in sides if pair[:2] == given] or [Pair(*given, ("", ""))]
        results = []
    elif options.winner and not any(pair.first == outcomes[0] for pair in results):
        results = []
        if not sides and (losers := words.find_words(header, ["loser"])):
            results = [Pair(outcomes[0], losers[0], ("", ""))]
    sided = _sided(layout, header, sides, outcomes, scores, strict=bool(results))
    if sided:
        return sided
    if results:
        found = words.find_scores(header, results[0].markers) if options.margins else None
        is_new = found and found[:2] != results[0][:2]
        return Roles(
            header, results[0], True, scores=scores or (found[:2] if found and is_new else None)
        )
    is_edges = options.shape == "edges" or (not any(header) and len(header) < 4)
    if is_edges and len(header) > 1 and not options.sides:
        weight = 2 if len(header) == 3 or (len(header) > 3 and not any(header)) else None
        return Roles(header, Pair(0, 1, ("tail", "head")), True, weight=weight)
    known = f"among {listed(header, 30)}" if any(header) else "without a header"
    raise InputError(f"{layout.grid.name}: cannot tell who won {known}; {HOW_TO_NAME}")


def _sided(
    layout: Layout,
    header: Row,
    sides: list[Pair],
    outcomes: list[int],
    scores: tuple[int, int] | None,
    strict: bool,
) -> Roles | None:
    """The two sides, and the winner column that makes the most sense with them."""
    best, best_fit = None, (-1.0, False)
    for pair in sides:
        found = words.find_scores(header, pair.markers)
        own_scores = scores or (found[:2] if found and found[:2] != pair[:2] else None)
        fits = {k: _fit(layout, header, pair, k) for k in outcomes if k not in pair[:2]}
        outcome = max(fits, key=fits.__getitem__, default=None)
        fit = fits.get(outcome, 0.0) if outcome is not None else 0.0
        if own_scores and fit < 0.5 and not (scores and outcomes):
            outcome, fit = None, 0.5
        if (outcome is None and not own_scores) or (strict and fit < 0.5):
            continue
        named = not all(is_number(row[pair.first]) for row in layout.below)
        if (fit, named) > best_fit:
            best, best_fit = Roles(header, pair, False, outcome, own_scores), (fit, named)
    return best


def _fit(layout: Layout, header: Row, pair: Pair, outcome: int) -> float:
    """The share of the sampled results that can be understood, counting bare numbers as half."""
    codes = side_codes(header, pair)
    total = understood = 0.0
    for row in layout.below:
        if cell := row[outcome]:
            total += 1
            if cell in (row[pair.first], row[pair.second]):
                understood += 1
            elif is_number(cell) and "/" not in cell:
                understood += 0.49
            else:
                understood += 0.99 * (codes(cell) is not None)
    return understood / total if total else 0.0


def _is_flag(layout: Layout, column: int) -> bool:
    is_named_so = key(layout.top[column]) in words.DRAW_FLAGS
    cells = {key(row[column]) for row in layout.below}
    if is_named_so:
        return cells <= {*words.YES, *words.NO, *words.DRAWS}
    return not all(is_value(row[column]) for row in layout.below)


def _first(columns: list[int]) -> int | None:
    return columns[0] if columns else None
