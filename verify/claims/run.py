"""What a claim's body calls while it runs: premises, notes and free choices."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextvars import ContextVar
from itertools import islice
from typing import Any, NoReturn, TypeAlias, TypeVar

from constructions.errors import InputError
from constructions.exact.logic import exists, for_all, truth
from constructions.measures.space import Event
from constructions.picks import first_admissible
from verify.claims.relations import Assertion, Chain, Statement
from verify.claims.values import show

T = TypeVar("T")

MAX_LISTED_OPTIONS = 2**18

Picker: TypeAlias = Callable[[str, Sequence[Any], Callable[[Any], object] | None], Any]


class PremiseNotMet(BaseException):
    """Ends the run of an instance. A claim's ``except Exception`` must not swallow it."""

    def __init__(self, name: str, condition: object) -> None:
        self.name = name
        self.condition = condition


class Run:
    """The record of one evaluation of a claim."""

    __slots__ = (
        "aborted",
        "asserted",
        "boundary",
        "cached",
        "dropped",
        "notes",
        "picker",
        "picks",
        "premises",
    )

    def __init__(self, picker: Picker = first_admissible, dropped: Set[str] = frozenset()) -> None:
        self.picker = picker
        self.dropped = dropped
        self.premises: list[str] = []
        self.notes: list[tuple[str, object]] = []
        self.picks: list[tuple[str, object]] = []
        self.asserted: list[Statement] = []
        self.cached: list[tuple[str, Any]] = []
        """Snapshots of what caches stored during the run, by name."""
        self.boundary: str | None = None
        self.aborted: BaseException | None = None

    def abort(self, reason: BaseException) -> NoReturn:
        """End the run. It stays ended, even if the claim catches the exception."""
        self.aborted = self.aborted or reason
        raise reason

    def require(self, name: str, condition: object) -> None:
        if name in self.dropped:
            return
        if not truth(condition):
            self.abort(PremiseNotMet(name, condition))
        self.premises.append(name)

    def mark_boundary(self, name: str, condition: object) -> None:
        if truth(condition):
            self.boundary = name


CURRENT_RUN: ContextVar[Run | None] = ContextVar("the running claim", default=None)


def require(name: str, condition: object) -> None:
    """A named premise: an instance that does not meet it is set aside.

    It applies to the whole claim, even to steps that were yielded before it.
    The condition is a bool, a relation, or a generator or chain of them, which must all hold.
    """
    if not isinstance(name, str):
        raise InputError('a premise needs a name first: require("p and q differ", p != q)')
    if not isinstance(condition, (bool, Statement)) and isinstance(condition, (Iterator, Chain)):
        condition = for_all(condition)
    run = CURRENT_RUN.get()
    if run is not None:
        run.require(name, condition)
    elif not truth(condition):
        raise InputError(f"the premise {name!r} is not met")


def note(name: str, value: T) -> T:
    """Name an intermediate value, for the worked example. Returns the value."""
    if (run := CURRENT_RUN.get()) is not None:
        run.notes.append((name, value))
    return value


def pick(
    name: str, options: Iterable[T], admissible: Callable[[T], object] | None = None
) -> T | None:
    """A choice that the proof leaves free, played by the search as an adversary.

    Gives None when no option is admissible.
    """
    run = CURRENT_RUN.get()
    if run is None:
        return first_admissible(name, options, admissible)
    if isinstance(options, Set) and not isinstance(options, Event):
        # The order of a set changes from one process to the next.
        options = sorted(options, key=show)
    listed = options if isinstance(options, Sequence) else _listed(name, options, run)
    chosen: T | None = run.picker(name, listed, admissible)
    if chosen is not None:
        run.picks.append((name, chosen))
    return chosen


def _listed(name: str, options: Iterable[T], run: Run) -> tuple[T, ...]:
    listed = tuple(islice(options, MAX_LISTED_OPTIONS + 1))
    if len(listed) > MAX_LISTED_OPTIONS:
        run.abort(
            InputError(
                f"the pick {name!r} has over {MAX_LISTED_OPTIONS:,} options to list; give a range "
                "or a list, which is sampled, or pick the parts one at a time"
            )
        )
    return listed


def boundary_case(name: str, condition: object) -> None:
    """Where the condition holds, count the instance as a boundary case, like T = 1."""
    if (run := CURRENT_RUN.get()) is not None:
        run.mark_boundary(name, condition)


def there_is(name: str, candidates: Iterable[T], satisfies: Callable[[T], object]) -> Statement:
    """Some candidate satisfies the condition. The candidates must be all that there are."""
    return Assertion(name, exists(map(satisfies, candidates)))


def constructed(name: str, value: T, satisfies: Callable[[T], object]) -> Statement:
    """Something satisfies the condition, namely `value`. Failure refutes only this construction."""
    note(name, value)
    return Assertion(name, satisfies(value), about_construction=True)
