"""How the functions of exact reals hand over to a solver's symbols."""

from abc import ABC, abstractmethod
from typing import Any

from constructions.exact.rationals import NonRational


class Symbolic(NonRational, ABC):
    """A solver's symbol that evaluates the functions of exact reals in its own way."""

    __slots__ = ()

    @abstractmethod
    def evaluate(self, function: str, *arguments: Any) -> Any:
        """The value of a function by its name, such as "log", where this is an argument."""


def symbol_among(*arguments: object) -> Symbolic | None:
    """The first of the arguments that is a symbol, if any is."""
    for argument in arguments:
        # Testing the plain base class first is several times quicker.
        if isinstance(argument, NonRational) and isinstance(argument, Symbolic):
            return argument
    return None
