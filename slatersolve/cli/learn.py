"""`slatersolve learn`: label ranking from a table."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
import typer

from slatersolve import formats
from slatersolve.arrays import Floats
from slatersolve.cli.options import BatchOptions, JsonFlag, Seed, TimeLimit
from slatersolve.cli.terminal import note, print_json, print_table, say, track, warn
from slatersolve.errors import InputError
from slatersolve.parallel import job_count
from slatersolve.procedures import PROCEDURES, Rankings, rank_many
from slatersolve.procedures.table import check_procedure
from slatersolve.result import plain_number

if TYPE_CHECKING:  # the learning package needs an extra, and --help must work without it
    from slatersolve.learning.evaluation import Training
    from slatersolve.learning.tables import Examples

_HEADINGS = ("kendall", "spearman", "squared", "euclidean", "position", "normalised")


@dataclass(frozen=True)
class LearningOptions:
    """What to learn, and how."""

    target: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B,...",
            help="A column of rankings or classes, or several of positions. "
            "By default L1, L2, ..., or a column that looks the part, or the last one.",
        ),
    ] = None
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="A,B,...", help="Columns that are no features.")
    ] = None
    learner: Annotated[
        str,
        typer.Option(metavar="NAME", help="forest, extra-trees, tree, logistic, bayes or svm."),
    ] = "forest"
    decimal: Annotated[
        str | None, typer.Option(metavar="point|comma", help="The decimal mark, for 1,234.")
    ] = None
    time_limit: TimeLimit = 60
    seed: Seed = 0

    def table(self, path: str) -> formats.Table:
        return formats.read_table(path, formats.ReadOptions(decimal=self.decimal))

    def examples(self, path: str) -> "Examples":
        """The table's examples, after saying what was understood."""
        from slatersolve.learning.tables import read_examples

        examples = read_examples(self.table(path), self.target or (), self.ignore or ())
        note(examples.summary)
        for warning in examples.warnings:
            warn(warning)
        return examples

    def training(self) -> "Training":
        from slatersolve.learning.base_learners import base_learner
        from slatersolve.learning.evaluation import Training

        base_learner(self.learner)  # refuses an unknown name before any work is done
        return Training(self.learner, self.seed, self.time_limit)


def evaluate(
    data: Annotated[str, typer.Argument(metavar="DATA", help="Features and what to learn.")],
    options: LearningOptions,
    batch: BatchOptions,
    folds: Annotated[int, typer.Option(min=2, metavar="N", help="Folds.")] = 10,
    repeats: Annotated[int, typer.Option(min=1, metavar="N", help="Reshuffled rounds.")] = 1,
    json: JsonFlag = False,
) -> None:
    """Cross-validate a pairwise ensemble, and compare every procedure under every loss.

    Example: slatersolve learn evaluate instances/label_ranking.csv --learner logistic
    """
    from slatersolve.learning.evaluation import cross_validate

    training, examples = options.training(), options.examples(data)
    stream = cross_validate(examples.X, examples.truth, training, folds, repeats, **vars(batch))
    done = list(track(stream, folds * repeats, "cross-validating"))
    _warn_of_unproven(sum(fold.unproven for fold in done))
    losses = np.array([fold.losses for fold in done])
    # Repeats reuse the same examples, so they do not shrink the error.
    means, errors = losses.mean(axis=0), losses.std(axis=0, ddof=1) / np.sqrt(folds)
    if not json:
        _print_losses(means, errors, folds)
        if examples.truth.kind != "rankings":
            say("Ties in the truth keep spearman and the distances from their ideal.")
        return
    truth = examples.truth
    given = {
        "file": data,
        "examples": len(truth),
        "labels": truth.labels,
        "supervision": truth.kind,
    }
    asked = {"learner": options.learner, "folds": folds, "repeats": repeats}
    print_json({**given, **asked, "procedures": _named(means), "standard_error": _named(errors)})


def predict(
    train: Annotated[str, typer.Argument(metavar="TRAIN", help="Features and what to learn.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Rows with the same features.")],
    options: LearningOptions,
    batch: BatchOptions,
    by: Annotated[
        str, typer.Option(metavar="NAME", help=f"One of {', '.join(PROCEDURES)}.")
    ] = "slater",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="OUT.csv", help="Write each label's position."),
    ] = None,
    relations: Annotated[
        Path | None, typer.Option(metavar="OUT.npz", help="Write the relations, for solve.")
    ] = None,
    json: JsonFlag = False,
) -> None:
    """Train on one table, and rank the labels for each row of another.

    Example: slatersolve learn predict instances/label_ranking.csv instances/new_trips.csv
    """
    from slatersolve.learning.features import feature_matrix

    check_procedure(by)
    _check_outputs(output, relations, [train, new])
    training, examples, table = options.training(), options.examples(train), options.table(new)
    if not table.rows:
        raise InputError(f"{new}: there are no rows under the header")
    X, labels = feature_matrix(table, examples.features), examples.truth.labels
    stack = training.fit(examples.X, examples.truth, job_count(batch.jobs)).predict_relation(X)
    if relations:
        np.savez(archive := io.BytesIO(), relations=stack, labels=np.array(labels, np.str_))
        formats.write_atomically(relations, archive.getvalue())
    rankings = rank_many(stack, by, time_limit=options.time_limit, seed=options.seed, **vars(batch))
    _warn_of_unproven(rankings.unproven)
    if output:
        rows = ([row, *places] for row, places in enumerate(rankings.positions.tolist(), 1))
        formats.write_atomically(output, formats.csv_text([["row", *labels], *rows]))
    _print_rankings(_records(rankings, labels, by), json)


def _check_outputs(output: Path | None, relations: Path | None, inputs: list[str]) -> None:
    for path, suffix in ((output, ".csv"), (relations, ".npz")):
        if path:
            formats.check_output(path, inputs)
            if path.suffix.lower() != suffix:
                raise InputError(f"{path}: the name of this output must end in {suffix}")


def _warn_of_unproven(count: int) -> None:
    if count:
        warn(f"{count:,} solves reached the time limit without a proof")


def _named(table: Floats) -> dict[str, dict[str, float]]:
    from slatersolve.learning.losses import MEASURES

    rows = zip(PROCEDURES, table.tolist(), strict=True)
    return {name: dict(zip(MEASURES, row, strict=True)) for name, row in rows}


def _print_losses(means: Floats, errors: Floats, folds: int) -> None:
    rows = [*zip(PROCEDURES, means, strict=True), ("std. error", errors.max(axis=0))]
    print_table(["procedure", *_HEADINGS], ([n, *map("{:.4f}".format, row)] for n, row in rows))
    say(f"\nMeans over {folds} folds, and each column's largest standard error.")
    say("Higher is better for kendall and spearman; lower for the distances and position errors.")


def _records(rankings: Rankings, labels: list[str], by: str) -> Iterator[dict[str, Any]]:
    for k, order in enumerate(rankings.orders.tolist()):
        ranking, cost = [labels[item] for item in order], plain_number(rankings.costs.item(k))
        record: dict[str, Any] = {"row": k + 1, "ranking": ranking, "cost": cost}
        if rankings.scores is not None:
            record["scores"] = dict(zip(ranking, rankings.scores[k, order].tolist(), strict=True))
        elif rankings.optimal is not None:
            status = "optimal" if rankings.optimal[k] else "feasible"
            record["status" if by == "slater" else "binary_status"] = status
        yield record


def _print_rankings(records: Iterator[dict[str, Any]], json: bool) -> None:
    if json:
        for record in records:
            print_json(record)
    else:
        rows = ([r["row"], f"{r['cost']:.4f}", " > ".join(r["ranking"])] for r in records)
        print_table(["row", "cost", "ranking"], rows)
