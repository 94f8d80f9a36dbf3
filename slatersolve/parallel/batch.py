"""`run_batch`, and how its jobs share the cores."""

import atexit
import signal
import tempfile
import time
import warnings
from collections.abc import Callable, Generator, Iterable
from functools import cache
from itertools import takewhile
from typing import Any, TypeVar

from slatersolve.errors import InputError, SolverError
from slatersolve.extras import require
from slatersolve.limits import usable_cores

_Item = TypeVar("_Item")
_Outcome = TypeVar("_Outcome")

_SETTLE_SECONDS = 0.05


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
    workers = {"backend": "loky", "initializer": _start_worker, "initargs": (_scratch().name,)}
    return _through_joblib(function, items, n_jobs=processes, **workers)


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
    from slatersolve.parallel.cluster import connected

    with connected(address) as backend:
        yield from _through_joblib(function, items, n_jobs=-1, backend=backend)


def _through_joblib(
    function: Callable[[_Item], _Outcome], items: Iterable[_Item], **settings: Any
) -> Generator[_Outcome, None, None]:
    from concurrent.futures import BrokenExecutor

    from joblib import Parallel, delayed

    # No memory maps: kernels would be compiled again for their read-only arrays.
    parallel = Parallel(return_as="generator", max_nbytes=None, **settings)
    wanted = True
    outcomes = parallel(delayed(function)(item) for item in takewhile(lambda _: wanted, items))
    try:
        for outcome in outcomes:  # noqa: UP028 (`yield from` would close it, with a warning)
            yield outcome
    except GeneratorExit:
        # loky prints a traceback if it is shut down just as a task is handed to it.
        wanted = False
        time.sleep(_SETTLE_SECONDS)
        raise
    except BrokenExecutor as error:
        raise SolverError("a worker process died; if memory ran out, use fewer jobs") from error
    finally:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            outcomes.close()


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    """A folder for the workers' temporary files, removed at exit."""
    folder = tempfile.TemporaryDirectory(prefix="slatersolve-", ignore_cleanup_errors=True)
    atexit.register(folder.cleanup)
    return folder


def _start_worker(scratch: str) -> None:
    """At Ctrl-C it is the parent that kills the workers, and clears up after them."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tempfile.tempdir = scratch
