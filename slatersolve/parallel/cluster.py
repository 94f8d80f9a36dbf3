"""A Dask cluster as a joblib back end.

joblib's own keeps large arguments on one worker, where they die with it, waits for ever on a task
that Dask gives up on, and does the work locally if the cluster has one thread.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any
from uuid import uuid4

import dask
from distributed import Client, KilledWorker
from joblib.parallel import AutoBatchingMixin, ParallelBackendBase

from slatersolve.errors import InputError, SolverError

_CONNECT_SECONDS = 10
_FIRST_WORKER_SECONDS = 120  # an adaptive cluster may have to start one


class _Backend(AutoBatchingMixin, ParallelBackendBase):  # type: ignore[misc]
    supports_retrieve_callback = True

    def __init__(self, client: Client) -> None:
        super().__init__()
        self._client = client

    def effective_n_jobs(self, n_jobs: int) -> int:
        threads: int = sum(self._client.nthreads().values())
        return max(2, threads)

    def submit(self, func: Callable[[], Any], callback: Callable[[Any], None]) -> Any:
        future = self._client.submit(func, key=f"slatersolve-{uuid4().hex}")
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Any) -> Any:
        return future.result()


@contextmanager
def connected(address: str) -> Iterator[_Backend]:
    """A back end for the scheduler at `address`. Leaving cancels the tasks that are left."""
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    # Data inside the tasks is deliberate: it lets the scheduler run them again elsewhere.
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
        try:
            client.submit(int, pure=False).result(timeout=_FIRST_WORKER_SECONDS)
            yield _Backend(client)
        except TimeoutError as error:
            raise SolverError(f"no worker of the cluster at {address} is free") from error
        except KilledWorker as error:
            raise SolverError(f"one task killed several workers of {address}") from error
        except CancelledError as error:
            raise SolverError(f"the cluster at {address} dropped the batch: {error}") from error
