"""Running a command in this process."""

from tests.cli.conftest import INSTANCES, records_in, refusal, run

__all__ = ["INSTANCES", "records", "refusal", "run"]


def records(*words):
    return records_in(run(*words, "--json").stdout)
