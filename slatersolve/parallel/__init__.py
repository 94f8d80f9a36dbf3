"""The one path for batches: inline, on local processes, or on a Dask cluster."""

from slatersolve.parallel.batch import job_count, run_batch, threads_per_job

__all__ = ["job_count", "run_batch", "threads_per_job"]
