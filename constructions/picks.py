"""Free choices. Where a proof says "pick any", a construction takes a `Pick` as an argument."""

from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar

from constructions.errors import InputError

T = TypeVar("T")


class Pick(Protocol):
    """Chooses one admissible option, or None when there is none."""

    def __call__(
        self, name: str, options: Iterable[T], admissible: Callable[[T], object] | None = None
    ) -> T | None: ...


def first_admissible(
    name: str, options: Iterable[T], admissible: Callable[[T], object] | None = None
) -> T | None:
    """The default `Pick`: the first option that is admissible.

    >>> first_admissible("k", range(10), lambda k: k * k > 10)
    4
    """
    return next((option for option in options if admissible is None or admissible(option)), None)


def pick_one(
    pick: Pick, name: str, options: Iterable[T], admissible: Callable[[T], object] | None = None
) -> T:
    """The choice, where some option is known to be admissible. Raises InputError if it is None."""
    choice = pick(name, options, admissible)
    if choice is None:
        raise InputError(f"the pick chose nothing for {name}, where an option is admissible")
    return choice
