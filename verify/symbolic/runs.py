"""Premises and free choices on symbols, and the same choices again on numbers."""

from collections.abc import Callable, Iterable, Sequence, Set
from typing import Any, NamedTuple

from constructions.exact.logic import Comparison, Formula, truth
from verify.claims.run import PremiseNotMet, Run
from verify.evaluation.pickers import Admissible, is_vast
from verify.symbolic.obstacles import Obstacle
from verify.symbolic.paths import SymbolicPath
from verify.symbolic.symbols import Truth, proposition
from verify.symbolic.terms import Term, joined, negated

DISAGREEMENT = "it behaves differently on symbols and on numbers"


class Picked(NamedTuple):
    """`position` is past the last option where none was admissible."""

    name: str
    admissible: tuple[Term, ...]
    position: int


class SymbolicRun(Run):
    """A premise is a fork like any other, so the runs that miss it are replayed too.

    Each pick tries the next of the `preferred` options first.
    """

    __slots__ = ("_path", "_preferred", "picked")

    def __init__(
        self, path: SymbolicPath, dropped: Set[str], preferred: Iterable[object] = ()
    ) -> None:
        super().__init__(self._pick, dropped)
        self._path, self._preferred = path, list(preferred)[::-1]
        self.picked: list[Picked] = []

    def require(self, name: str, condition: object) -> None:
        self._path.refuse_inside_quantifier("states a premise")
        if name not in self.dropped and type(value := truth(condition)) is Truth:
            condition = self._path.meets(proposition(value), name)
        super().require(name, condition)

    def mark_boundary(self, name: str, condition: object) -> None:
        """A proof covers the boundary like everything else."""

    def _pick(self, name: str, options: Sequence[Any], admissible: Admissible) -> Any:
        path = self._path
        path.refuse_inside_quantifier("makes a pick")
        if is_vast(options):
            path.refuse(f"the pick {name!r} has too many options to take each in turn")
        before = len(self.picked)
        try:
            cases = tuple(proposition(_is_admissible(admissible, x)) for x in options)
        except (PremiseNotMet, ZeroDivisionError):
            # The search need not ask about every option, so it might not have stopped here.
            path.refuse(f"testing an option of the pick {name!r} can end the run")
        if len(self.picked) != before:
            path.refuse(f"testing an option of the pick {name!r} makes another pick")
        order = list(range(len(options)))
        if self._preferred:
            wanted = self._preferred.pop()
            order.sort(
                key=lambda i: not (type(options[i]) is type(wanted) and options[i] == wanted)
            )
        taken = path.fork((*(cases[i] for i in order), negated(joined("or", cases))))
        position = [*order, len(options)][taken]
        self.picked.append(Picked(name, cases, position))
        return options[position] if position < len(options) else None


def _is_admissible(admissible: Admissible, option: object) -> bool | Formula:
    answer = True if admissible is None else admissible(option)
    return truth(answer) if isinstance(answer, Comparison | Formula) else bool(answer)


class RepeatedPicks:
    """Makes a path's picks on numbers, and checks that the same options are admissible."""

    def __init__(self, picked: Sequence[Picked], value: Callable[[Term], Any]) -> None:
        self._remaining, self._value = list(reversed(picked)), value

    def __call__(self, name: str, options: Sequence[Any], admissible: Admissible) -> Any:
        if not self._remaining:
            raise Obstacle(DISAGREEMENT)
        picked = self._remaining.pop()
        allowed = [bool(_is_admissible(admissible, option)) for option in options]
        if name != picked.name or allowed != list(map(self._value, picked.admissible)):
            raise Obstacle(DISAGREEMENT)
        return options[picked.position] if picked.position < len(options) else None

    @property
    def is_finished(self) -> bool:
        return not self._remaining
