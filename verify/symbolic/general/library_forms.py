"""What a walked body may take from outside, and what our own functions are to it."""

import inspect
import itertools
import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from types import FrameType, FunctionType, MethodType, ModuleType
from typing import Any

from constructions.exact.logic import for_all, truth
from constructions.exact.ranges import check_probability
from constructions.exact.rationals import number, unit_scale
from constructions.exact.reals.functions import Real
from constructions.measures.distribution import Distribution, mixture, uniform
from constructions.measures.family import Family
from constructions.measures.general import General, is_answered_generally
from constructions.measures.space import Event, Space
from verify.claims import relations, run
from verify.claims.claim import Claim
from verify.claims.domains.base import Domain
from verify.claims.domains.containers import Function, sequences
from verify.claims.domains.measures import smooth
from verify.evaluation.trust import is_ours
from verify.symbolic.general.builtin_forms import FORMS
from verify.symbolic.general.general_paths import Case, GeneralPath
from verify.symbolic.general.inputs import SequencesOfLength, SmoothGeneralLaws
from verify.symbolic.general.measures import GeneralFamily, GeneralLaw, GeneralSpace, mixture_of
from verify.symbolic.general.rows import Rows, Unlisted, listed, sum_of
from verify.symbolic.interpreter.frames import running_quantifier
from verify.symbolic.symbols import Symbol, Truth, proposition

_PLAIN = (type(None), bool, int, str, Fraction, Real, Symbol, Truth, range)
_FIXED_OBJECTS = (Distribution, Space, Event, Family, Function)
_PURE_MODULES = (
    "constructions.exact.logic",
    "constructions.exact.reals.",
    "constructions.measures.",
    "verify.claims.domains.",
    "verify.claims.relations",
)
_PURE_BUILTINS = (math.floor, math.ceil, math.comb, math.factorial, itertools.product)
_READABLE_MODULES = ("constructions", "verify", "math", "itertools", "fractions")


class KnownIterator:
    """An iterator over known items. One made outside a sum would be used up by its first point."""

    def __init__(self, path: GeneralPath, items: Iterator[Any]) -> None:
        self._path, self._items = path, items
        self._owner: list[Case] | None = list(path.cases)
        self._quantifier: FrameType | None = None

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        if self._owner != self._path.cases:
            self._path.refuse("it uses up an iterator inside a sum or a loop of unknown length")
        reader = running_quantifier()
        if self._quantifier not in (None, reader):
            self._path.refuse("it goes on with an iterator where for_all or exists left it")
        self._quantifier = reader
        return next(self._items)

    def given_up(self) -> Iterator[Any]:
        """The items, for a reader that does not exist on numbers. No other may follow."""
        self._owner = None
        return self._items


def holds_general(value: Any) -> bool:
    if type(value) in (tuple, list):
        return any(map(holds_general, value))
    return issubclass(type(value), General)


def _is_data(value: Any) -> bool:
    """Whether it holds no object of the user's, which a body could take out and run unread."""
    kind = type(value)
    if kind in (tuple, frozenset) or issubclass(kind, Space):
        return all(map(_is_data, value))
    if kind in _FIXED_OBJECTS:
        return _is_data(value.space) and (kind is not Function or _is_data(value.values))
    return kind in _PLAIN


class Library:
    """`interpreted` stands in for a user's function or claim, and `own_forms` for some of ours."""

    def __init__(
        self,
        path: GeneralPath,
        interpreted: Callable[[Any], Any],
        own_forms: dict[Any, Callable[..., Any]],
    ) -> None:
        self._path, self._interpreted = path, interpreted
        forms = FORMS | _LIBRARY_FORMS
        self._forms = {
            original: partial(form, path) for original, form in forms.items()
        } | own_forms
        # A function has one stand-in, so that it equals itself inside a tuple or as a key.
        self._stand_ins: dict[int, tuple[Any, Any]] = {}

    def admitted(self, value: Any, name: str) -> Any:
        """A value from outside the body, or its stand-in. Nothing of it can run unread code."""
        kind = type(value)
        if kind in _PLAIN or issubclass(kind, General):
            return value
        if kind in _FIXED_OBJECTS and _is_data(value):
            return value
        if kind in (tuple, list):
            return kind(self.admitted(item, name) for item in value)
        if kind is dict:
            return {self.admitted(k, name): self.admitted(v, name) for k, v in value.items()}
        if kind is ModuleType and value.__name__.partition(".")[0] in _READABLE_MODULES:
            return value
        if issubclass(kind, Domain) and is_ours(kind.__module__):
            return value
        for original, form in self._forms.items():
            if value is original:
                return form
        if id(value) not in self._stand_ins:
            self._stand_ins[id(value)] = value, self._stand_in(value, name)
        return self._stand_ins[id(value)][1]

    def _stand_in(self, value: Any, name: str) -> Any:
        kind = type(value)
        if kind is Claim or (
            kind is FunctionType and not is_ours(value.__globals__.get("__name__", ""))
        ):
            return self._interpreted(value)
        is_pure = kind is FunctionType and value.__module__.startswith(_PURE_MODULES)
        if is_pure or any(value is builtin for builtin in _PURE_BUILTINS):
            return self._on_known_values(value)
        return self._path.refuse(f"it uses {name}, which is not followed on unknown sizes")

    def _on_known_values(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **named: Any) -> Any:
            if holds_general([*arguments, *named.values()]) and not is_answered_generally(function):
                self._path.refuse(f"it applies {function.__name__} to something of unknown size")
            return function(*arguments, **named)

        return call

    def attribute(self, owner: Any, name: str) -> Any:
        kind = type(owner)
        if kind is ModuleType:
            return self.admitted(getattr(owner, name), f"{owner.__name__}.{name}")
        if issubclass(kind, Unlisted) and name in owner.attributes:
            return getattr(owner, name)
        if owner is self._forms[Distribution] and name == "normalized":
            return partial(_normalized, self._path)
        is_public = not name.startswith("_") and name not in ("is_rational", "scaled")
        if is_public and (kind in _FIXED_OBJECTS or kind is relations.Chain):
            value = getattr(owner, name)
            return self._on_known_values(value) if type(value) is MethodType else value
        return self._path.refuse(f"it reads .{name}, which is not followed on unknown sizes")


def _require(path: GeneralPath, name: str, condition: Any) -> None:
    path.refuse_inside_quantifier("states a premise")
    if type(name) is not str:
        raise TypeError("a premise needs a name first")
    if issubclass(type(condition), Iterator | relations.Chain) or _is_iterator(condition):
        condition = FORMS[for_all](path, condition)
    if name not in path.dropped_premises:
        path.assume(proposition(truth(condition)), name)


def _is_iterator(value: Any) -> bool:
    return issubclass(type(value), Rows) and value.is_one_shot


def _eq(path: GeneralPath, left: Any, right: Any, name: str | None = None) -> Any:
    if not holds_general([left, right]):
        return relations.eq(left, right, name)
    if type(left) is not type(right) or type(left) in (tuple, list):
        path.refuse("it compares something of unknown size with something else")
    return relations.Assertion(name, left == right)


def _uniform(path: GeneralPath, space: Any) -> Any:
    for own in path.spaces.values():
        if type(space) is Symbol and space.term is own.size().term and not own.is_named:
            space = own
    if type(space) is not GeneralSpace:
        return uniform(space)
    mass = Fraction(1) / space.size()
    return GeneralLaw(space, lambda _: mass)


def _mixture(path: GeneralPath, components: Any, weights: Any = None) -> Any:
    laws = list(components)
    if not holds_general(laws):
        return mixture(laws, weights)
    if weights is None:
        return mixture_of(laws, [Fraction(1, len(laws))] * len(laws))
    shares = [check_probability(weight, "a weight") for weight in weights]
    path.owe(sum(shares) == 1)
    return mixture_of(laws, shares)


def _weights(path: GeneralPath, weights: Any, space: Any) -> tuple[GeneralSpace, Rows, Any]:
    """The space, the weights and their sum. That none is negative is owed."""
    own = path.spaces.get(weights.extent.space) if issubclass(type(weights), Rows) else None
    is_same = space is own or (space is None and own is not None and not own.is_named)
    if own is None or not is_same or weights.is_filtered:
        path.refuse("it makes a distribution that may lie on another space")
    rows = listed(weights).mapped(number)
    path.owe(FORMS[for_all](path, rows.mapped(lambda weight: weight >= 0)))
    return own, rows, sum_of(rows)


def _distribution(path: GeneralPath, masses: Any, space: Any = None) -> Any:
    if not holds_general([masses, space]):
        return Distribution(masses, space)
    own, rows, total = _weights(path, masses, space)
    path.owe(total == 1)
    return GeneralLaw(own, rows.item)


def _normalized(path: GeneralPath, weights: Any, space: Any = None) -> Any:
    if not holds_general([weights, space]):
        return Distribution.normalized(weights, space)
    own, rows, total = _weights(path, weights, space)
    path.owe(total - total < total)
    return GeneralLaw(own, lambda position: rows.item(position) / total)


def _family(path: GeneralPath, members: Any) -> Any:
    laws = list(members)
    return GeneralFamily(laws) if holds_general(laws) else Family(laws)


def _smooth(path: GeneralPath, base: Any, sigma: Any) -> Any:
    if type(base) is GeneralLaw:
        return SmoothGeneralLaws(base, unit_scale(sigma, "σ"))
    return smooth(base, sigma)


def _sequences(path: GeneralPath, *arguments: Any, **named: Any) -> Any:
    given = inspect.signature(sequences).bind(*arguments, **named).arguments
    if type(given.get("length")) is Symbol:
        return SequencesOfLength(given["element"], given["length"])
    return sequences(*arguments, **named)


_LIBRARY_FORMS: dict[Any, Callable[..., Any]] = {
    run.require: _require,
    run.note: lambda path, name, value: value,
    run.boundary_case: lambda path, name, condition: None,
    relations.eq: _eq,
    uniform: _uniform,
    mixture: _mixture,
    Distribution: _distribution,
    Family: _family,
    Family.envelope: lambda path, family, event: family.envelope(event),
    smooth: _smooth,
    sequences: _sequences,
}
