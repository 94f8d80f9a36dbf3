"""The procedures by name, and the sizes that they accept."""

from collections.abc import Callable

from slatersolve.arrays import Floats, Ints
from slatersolve.errors import InputError, TooLargeError
from slatersolve.procedures.coupling import choice, coupling
from slatersolve.procedures.voting import binary_vote, vote

SCORING: dict[str, Callable[[Floats], tuple[Ints, Floats]]] = {
    "vote": vote,
    "vote-b": binary_vote,
    "choice": choice,
    "coupling": coupling,
}
PROCEDURES = (*SCORING, "slater", "slater-b")
_MOST_ITEMS = {"choice": 1_000, "coupling": 5_000}  # their time grows as m^4 and m^3


def check_procedure(name: str, size: int = 1) -> None:
    """Refuse an unknown procedure, or more items than it takes."""
    if name not in PROCEDURES:
        raise InputError(f"there is no procedure {name!r}; choose from {', '.join(PROCEDURES)}")
    if size > _MOST_ITEMS.get(name, size):
        raise TooLargeError(
            f"{size:,} items are past the limit of {_MOST_ITEMS[name]:,} for {name}"
        )
