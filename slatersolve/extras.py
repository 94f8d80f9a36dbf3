"""Optional dependencies, and the one-line error for a missing one."""

from importlib.util import find_spec

from slatersolve.errors import MissingExtraError


def require(module: str, extra: str) -> None:
    """Raise `MissingExtraError` unless `module`, which `extra` installs, can be imported."""
    if find_spec(module) is None:
        raise MissingExtraError(
            f'this needs {module}: in the slatersolve checkout, run pip install ".[{extra}]"'
        )
