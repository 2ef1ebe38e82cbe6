"""Every step of a table copies its game, and `copy.copy` takes several times as long as this."""

from typing import TypeVar

T = TypeVar("T")


def copy(original: T) -> T:
    """A new object with the same attributes."""
    other = object.__new__(type(original))
    vars(other).update(vars(original))
    return other
