"""`slatersolve rank`: the procedures side by side."""

from typing import Annotated

import typer

from slatersolve.cli.options import JsonFlag, SolverOptions
from slatersolve.cli.reading import ReadingOptions
from slatersolve.cli.terminal import number, print_json, print_table, say, show, warn
from slatersolve.errors import InputError, TooLargeError
from slatersolve.procedures import PROCEDURES, Ranked, next_to_try
from slatersolve.procedures import rank as rank_by
from slatersolve.procedures.table import check_procedure
from slatersolve.relation import Relation

Procedures = Annotated[
    list[str] | None,
    typer.Option(
        autocompletion=lambda: list(PROCEDURES),
        metavar="NAME",
        help=f"One of {', '.join(PROCEDURES)}; may be repeated.",
    ),
]


def chosen_procedures(options: list[str] | None) -> list[str]:
    """The distinct names that `--by` gave, checked."""
    names = [name.strip().lower() for option in options or () for name in option.split(",")]
    for name in names:
        check_procedure(name)
    return list(dict.fromkeys(names))


def rank(
    file: Annotated[str, typer.Argument(metavar="FILE", help="The relation; - for stdin.")],
    reading: ReadingOptions,
    solver: SolverOptions,
    by: Procedures = None,
    failed: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ITEM",
            help="An item that was tried in vain; may be repeated. Prints the next one to try.",
        ),
    ] = None,
    json: JsonFlag = False,
) -> None:
    """Rank one relation by each procedure, side by side, with scores and costs.

    A cost is the weight that the ranking contradicts; slater makes it least.

    Example: slatersolve rank instances/league.csv --by vote --by slater
    """
    names = chosen_procedures(by)
    if failed and names not in ([], ["choice"]):
        raise InputError("--failed is a step of choice, and goes with no other procedure")
    relation = reading.read_one(file)
    if failed:
        _suggest(file, relation, failed, json)
        return
    for name in names:
        check_procedure(name, len(relation))
    rankings, interrupted = _run(relation, names or _those_that_fit(len(relation)), solver)
    if json:
        print_json({"file": file, "procedures": {r.procedure: r.to_dict() for r in rankings}})
    elif rankings:
        _print_side_by_side(rankings)
    if interrupted:
        raise KeyboardInterrupt


def _those_that_fit(size: int) -> list[str]:
    names = []
    for name in PROCEDURES:
        try:
            check_procedure(name, size)
            names.append(name)
        except TooLargeError as error:
            warn(f"{error}; it is left out")
    return names


def _run(relation: Relation, names: list[str], solver: SolverOptions) -> tuple[list[Ranked], bool]:
    """The rankings that were finished, and whether Ctrl-C cut them short."""
    rankings = []
    try:
        for name in names:
            rankings.append(ranked := rank_by(relation, name, **solver.keywords()))
            if ranked.result and ranked.result.stopped == "interrupted":
                return rankings, True
    except KeyboardInterrupt:
        return rankings, True
    return rankings, False


def _suggest(file: str, relation: Relation, failed: list[str], json: bool) -> None:
    label, probability = next_to_try(relation, failed)
    if json:
        print_json({"file": file, "failed": failed, "next": label, "probability": probability})
    else:
        say(f"Try {show(label)} next: probability {probability:.4f} among the items left.")


def _print_side_by_side(rankings: list[Ranked]) -> None:
    columns = [[*_cells(ranked), f"{ranked.cost:.10g}"] for ranked in rankings]
    places = [*range(1, len(columns[0])), "cost"]
    print_table(["place", *(r.procedure for r in rankings)], zip(places, *columns, strict=True))
    say()
    if any(ranked.scores for ranked in rankings):
        say("In brackets: votes, or for choice and coupling the probability of being the best.")
    for ranked in rankings:
        if result := ranked.result:
            subject = " on the binary relation" if ranked.procedure == "slater-b" else ""
            say(
                f"{ranked.procedure}: {result.status}{subject} "
                f"(cost {number(result.cost)}, lower bound {number(result.lower_bound)})"
            )


def _cells(ranked: Ranked) -> list[str]:
    if ranked.scores is None:
        return list(map(str, ranked.ranking))
    return [f"{label} ({round(score, 4):.10g})" for label, score in ranked.scores.items()]
