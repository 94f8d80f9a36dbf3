"""`slatersolve report`."""

from pathlib import Path
from typing import Annotated

import typer

from slatersolve import formats
from slatersolve.analysis.wording import status_sentence
from slatersolve.cli.options import ConstraintOptions, JsonFlag, SolverOptions
from slatersolve.cli.reading import ReadingOptions
from slatersolve.cli.terminal import note, print_json
from slatersolve.report import build_report


def report(
    file: Annotated[str, typer.Argument(metavar="FILE", help="The data; - for standard input.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT.html", help="The page to write.")
    ],
    solver: SolverOptions,
    constraints: ConstraintOptions,
    reading: ReadingOptions,
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The heading; the file's name by default.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write the ranking and the case for it as one HTML page, which works offline.

    Example: slatersolve report instances/league.csv -o league.html
    """
    formats.check_output(output, [file])
    made = build_report(reading.read_one(file), **solver.keywords(), **constraints.keywords())
    heading = title or ("Ranking" if file == "-" else f"Ranking of {Path(file).name}")
    formats.write_atomically(output, made.html(heading), [file])
    if as_json:
        print_json({"file": file, "output": str(output), **made.result.to_dict()})
    note(f"{status_sentence(made.result)}\nwrote {output}")
    if made.optima.stopped == "interrupted":
        raise KeyboardInterrupt
