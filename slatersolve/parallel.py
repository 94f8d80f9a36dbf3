"""The one path for batches: inline, on local processes, or on a Dask cluster."""

import signal
import warnings
from collections.abc import Callable, Generator, Iterable
from typing import Any, TypeVar

from slatersolve.errors import InputError, SolverError
from slatersolve.extras import require
from slatersolve.limits import usable_cores

_Item = TypeVar("_Item")
_Outcome = TypeVar("_Outcome")

_CONNECT_SECONDS = 10


def run_batch(
    function: Callable[[_Item], _Outcome],
    items: Iterable[_Item],
    *,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Generator[_Outcome, None, None]:
    """`function` of each item, in order, each as soon as it is ready.

    `jobs` is the number of local processes (-1 for one a core); `scheduler` is the address of a
    Dask cluster to use instead. Items are drawn lazily, and quick ones travel in chunks.

    >>> list(run_batch(abs, [-2, 1]))
    [2, 1]
    """
    processes = job_count(jobs)
    if scheduler is not None:
        require("distributed", "cluster")
        return _on_cluster(function, items, scheduler)
    if processes == 1:
        return (function(item) for item in items)
    return _through_joblib(
        function, items, n_jobs=processes, backend="loky", initializer=_leave_ctrl_c_to_the_parent
    )


def job_count(jobs: int) -> int:
    """The number of processes that `jobs` asks for."""
    if jobs != -1 and jobs < 1:
        raise InputError(f"jobs must be 1 or more, or -1 for one a core, not {jobs}")
    return usable_cores() if jobs == -1 else jobs


def threads_per_job(jobs: int, scheduler: str | None = None) -> int:
    """The threads that each job may use without oversubscribing the cores."""
    # A Dask worker already runs one task on each of its threads.
    return 1 if scheduler is not None else max(1, usable_cores() // job_count(jobs))


def _on_cluster(
    function: Callable[[_Item], _Outcome], items: Iterable[_Item], address: str
) -> Generator[_Outcome, None, None]:
    from distributed import Client, KilledWorker
    from joblib._dask import DaskDistributedBackend

    class AlwaysRemote(DaskDistributedBackend):  # type: ignore[misc]
        def effective_n_jobs(self, n_jobs: int) -> int:
            # Told of one thread only, joblib would do the work here and not on the cluster.
            return max(2, int(super().effective_n_jobs(n_jobs)))

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        backend = AlwaysRemote(client=client)
        try:
            yield from _through_joblib(function, items, n_jobs=-1, backend=backend)
        except KilledWorker as error:
            raise SolverError(f"the same task killed several workers of {address}") from error


def _through_joblib(
    function: Callable[[_Item], _Outcome], items: Iterable[_Item], **settings: Any
) -> Generator[_Outcome, None, None]:
    from joblib import Parallel, delayed

    # No memory maps: kernels would be compiled again for their read-only arrays.
    parallel = Parallel(return_as="generator", max_nbytes=None, **settings)
    outcomes = parallel(delayed(_apply)((function, item)) for item in items)
    try:
        for outcome in outcomes:  # noqa: UP028 (`yield from` would close it, with a warning)
            yield outcome
    finally:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            outcomes.close()


def _apply(call: tuple[Callable[[_Item], _Outcome], _Item]) -> _Outcome:
    # joblib would store a large bare argument on one Dask worker, to be lost if that one dies.
    # A tuple stays in the task, which the scheduler can hand to another worker.
    function, item = call
    return function(item)


def _leave_ctrl_c_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
