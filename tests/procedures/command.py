"""Running a command in this process."""

import json

from typer.testing import CliRunner

from slatersolve.cli.app import app


def run(*words, status=0):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result


def records(*words):
    return [json.loads(line) for line in run(*words, "--json").stdout.splitlines()]


def refusal(*words):
    return run(*words, status=2).stderr
