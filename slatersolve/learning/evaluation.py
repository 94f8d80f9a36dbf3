"""Cross-validation of every procedure under every loss, with one ensemble a fold."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import RepeatedKFold

from slatersolve.arrays import Floats, Ints
from slatersolve.errors import InputError
from slatersolve.learning.base_learners import base_learner
from slatersolve.learning.losses import MEASURES, mean_of
from slatersolve.learning.preferences import Levels
from slatersolve.learning.ranker import PairwiseLabelRanker
from slatersolve.parallel import run_batch, threads_per_job
from slatersolve.procedures import PROCEDURES, rank_many


@dataclass(frozen=True)
class Training:
    """The ensemble that a command asks for."""

    learner: str
    seed: int
    time_limit: float

    def fit(self, X: Floats, truth: Levels, jobs: int = 1) -> PairwiseLabelRanker:
        ranker = PairwiseLabelRanker(
            base_learner(self.learner),
            supervision="rankings",
            labels=truth.labels,
            n_jobs=jobs,
            random_state=self.seed % 2**32,
        )
        return ranker.fit(X, truth.levels)


class Fold(NamedTuple):
    """`losses` has a row for each of `PROCEDURES` and a column for each of `MEASURES`."""

    losses: Floats
    unproven: int


def cross_validate(
    X: Floats,
    truth: Levels,
    training: Training,
    folds: int,
    repeats: int = 1,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[Fold]:
    """The losses on each held-out fold, in turn. Every example must state a preference."""
    if folds > len(X):
        raise InputError(f"{len(X)} examples are too few for {folds} folds; lower --folds")
    splitter = RepeatedKFold(n_splits=folds, n_repeats=repeats, random_state=training.seed % 2**32)
    run = partial(_run_fold, X, truth, training, threads_per_job(jobs, scheduler))
    return run_batch(run, splitter.split(X), jobs=jobs, scheduler=scheduler)


def _run_fold(
    X: Floats, truth: Levels, training: Training, threads: int, split: tuple[Ints, Ints]
) -> Fold:
    train, test = split
    relations = training.fit(X[train], truth.where(train)).predict_relation(X[test])
    rankings = [
        rank_many(
            relations, by, time_limit=training.time_limit, threads=threads, seed=training.seed
        )
        for by in PROCEDURES
    ]
    losses = [
        [mean_of(name, truth.where(test), r.positions) for name in MEASURES] for r in rankings
    ]
    return Fold(np.array(losses), sum(each.unproven for each in rankings))
