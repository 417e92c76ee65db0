"""Putting the guards on a claim, and saying where that could not be done."""

import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakKeyDictionary

from constructions.errors import SmoothcheckError
from verify.claims.claim import Claim
from verify.evaluation.floats.constants import float_constant, rounded_fraction
from verify.evaluation.floats.recompiling import guard_function
from verify.evaluation.floats.sources import file_of
from verify.evaluation.places import SourceLine, placed
from verify.evaluation.reach import Reachable, reach
from verify.evaluation.state.contents import iterator_error
from verify.evaluation.state.shared import SharedState
from verify.outcomes.caution import UNGUARDED, Caution

_MOST_NAMED = 3
_states: WeakKeyDictionary[Claim, SharedState] = WeakKeyDictionary()


@dataclass(frozen=True)
class Safeguards:
    reach: Reachable
    cautions: tuple[Caution, ...]
    problem: SmoothcheckError | None
    """Why no evaluation of the claim can be relied on."""


def safeguard(claim: Claim) -> Safeguards:
    """Guard all that the claim now reaches. The guards go with it when it is pickled."""
    reached = reach(claim)
    bare = [f for f in reached.functions if not guard_function(f, reached.caches.get(f))]
    problems = (*_spent_iterators(reached), *map(rounded_fraction, reached.fractions))
    problem = next(filter(None, (*problems, *map(float_constant, bare))), None)
    names = ", ".join(f"{f.__name__} ({Path(file_of(f)).name})" for f in bare[:_MOST_NAMED])
    return Safeguards(
        reached,
        (Caution(UNGUARDED, names),) if bare else (),
        problem,
    )


def _spent_iterators(reached: Reachable) -> Iterator[SmoothcheckError]:
    for found in reached.iterators:
        yield placed(iterator_error(found.name), found.place)
    for function in reached.caches:
        if inspect.isgeneratorfunction(function):
            place = SourceLine(file_of(function), function.__code__.co_firstlineno)
            yield placed(iterator_error(f"the cached result of {function.__name__}"), place)


def shared_state(claim: Claim, reached: Reachable) -> SharedState:
    _states[claim] = state = SharedState(reached.holders, _states.get(claim))
    return state
