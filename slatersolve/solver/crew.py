"""Threads that work on one task. Kernels release the GIL, so they run side by side."""

from __future__ import annotations

import threading
from collections.abc import Callable

import numpy as np

from slatersolve.solver.task import Task

_POLL_SECONDS = 0.02


class Crew:
    """Long kernels poll `halt`, which is set from outside them once the task is done."""

    def __init__(self, task: Task) -> None:
        self.halt = np.zeros(1, np.int64)
        self._task = task

    def run(self, step: Callable[[int], bool], threads: int) -> None:
        """Call `step(worker)` in a loop on each thread, until one says False or the task is done.

        The calling thread only watches, so that it sees the deadline and Ctrl-C at once.
        """
        failures: list[BaseException] = []

        def work(worker: int) -> None:
            try:
                while not (self.halt[0] or self._task.done) and step(worker):
                    pass
            except BaseException as failure:
                failures.append(failure)
            self.halt[0] = 1

        workers = [
            threading.Thread(target=work, args=[n], name="slatersolve", daemon=True)
            for n in range(threads)
        ]
        try:
            for worker in workers:
                worker.start()
            for worker in workers:
                while worker.is_alive():
                    worker.join(_POLL_SECONDS)
                    if self._task.done:
                        self.halt[0] = 1
        finally:
            self.halt[0] = 1
        self.halt[0] = 0
        if failures:
            raise failures[0]
