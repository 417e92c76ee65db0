"""Spaces of unknown size, with the laws, events and functions on them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from constructions.exact.logic import maximum, truth
from constructions.exact.ranges import check_non_negative
from constructions.exact.rationals import number
from constructions.exact.reals.functions import INFINITY, log, log_of_base, power, sqrt
from verify.symbolic.general.general_paths import GeneralPath, debts, merged
from verify.symbolic.general.positions import Extent, substituted
from verify.symbolic.general.rows import (
    LEFT_OUT,
    GenericPoint,
    Rows,
    Unlisted,
    all_of,
    choose_truth,
    condition_of,
    owe,
    position_in,
    sum_of,
    truth_of,
    zipped,
)
from verify.symbolic.obligations import Hint
from verify.symbolic.symbols import Symbol
from verify.symbolic.terms import FALSE, TRUE, Term, joined, negated, variable

_ZERO = Fraction(0)


class GeneralSpace(Rows):
    noun = "a space of unknown size"
    attributes = frozenset({"event", "whole", "points"})

    def __init__(self, path: GeneralPath, label: str, is_named: bool) -> None:
        super().__init__(path, Extent(label), lambda position: GenericPoint(path, position))
        path.spaces[label], self.is_named = self, is_named
        self._size = sum_of(self.mapped(lambda _: 1))
        path.hints.append(Hint("name", (self._size.term, variable(f"|{label}|"))))

    def size(self) -> Any:
        return self._size

    @property
    def points(self) -> Rows:
        return self.mapped(lambda point: point)

    @property
    def whole(self) -> GeneralEvent:
        return GeneralEvent(self, lambda _: TRUE)

    def event(self, points: Any = ()) -> GeneralEvent:
        if type(points) in (tuple, list) and not points:
            return GeneralEvent(self, lambda _: FALSE)
        if not isinstance(points, Rows) or points.extent != self.extent:
            self.refuse("names particular points of")
        if type(points) is GeneralEvent:
            return points
        path, rows = self.path, points.opened()
        generic = path.generic(self.extent)

        def is_member() -> Term:
            if (item := rows.item(generic)) is LEFT_OUT:
                return FALSE
            if type(item) is not GenericPoint or item.term is not generic:
                self.refuse("moves the points of")
            return TRUE

        cases = path.explore(is_member)
        owe(path, generic, self.extent, debts(cases, lambda _: []))
        member = merged(cases, lambda case: case.value, choose_truth)
        return GeneralEvent(self, lambda position: substituted(member, {generic: position}))

    def answer(self, function: str, *arguments: Any, **named: Any) -> Any:
        return _answer(self, function, arguments, named)


class GeneralEvent(Rows):
    noun = "an event of a space of unknown size"
    attributes = frozenset(
        {"space", "union", "intersection", "difference", "issubset", "isdisjoint"}
    )

    def __init__(self, space: GeneralSpace, member: Callable[[Term], Term]) -> None:
        def item(position: Term) -> Any:
            return space.item(position) if self._holds(member(position)) else LEFT_OUT

        super().__init__(space.path, space.extent, item, is_filtered=True)
        self.space, self._member = space, member

    def _holds(self, condition: Term) -> bool:
        return bool(truth_of(self.path, condition))

    def contains(self, point: Any) -> Any:
        return truth_of(self.path, self._member(position_in(self.path, self.extent, point)))

    def _is_empty(self) -> Any:
        return truth_of(
            self.path, all_of(self.space, lambda point: negated(self._member(point.term)))
        )

    def __bool__(self) -> bool:
        return not self._is_empty()

    def _joined(self, kind: Any, other: Any) -> GeneralEvent:
        members = self._member, self.space.event(other)._member
        return GeneralEvent(self.space, lambda x: joined(kind, [member(x) for member in members]))

    def __or__(self, other: Any) -> GeneralEvent:
        return self._joined("or", other)

    def __and__(self, other: Any) -> GeneralEvent:
        return self._joined("and", other)

    def __invert__(self) -> GeneralEvent:
        return GeneralEvent(self.space, lambda position: negated(self._member(position)))

    def __sub__(self, other: Any) -> GeneralEvent:
        return self & ~self.space.event(other)

    def __xor__(self, other: Any) -> GeneralEvent:
        event = self.space.event(other)
        return (self - event) | (event - self)

    def _comparable(self, other: Any) -> GeneralEvent:
        return other if type(other) is GeneralEvent else self.refuse("compares something else with")

    def __le__(self, other: Any) -> Any:
        return (self - self._comparable(other))._is_empty()

    def __eq__(self, other: object) -> Any:
        return (self ^ self._comparable(other))._is_empty()

    def isdisjoint(self, other: Any) -> Any:
        return (self & other)._is_empty()

    def answer(self, function: str, *arguments: Any, **named: Any) -> Any:
        return _answer(self, function, arguments, named)

    __hash__ = Unlisted.__hash__
    union, intersection, difference, issubset = __or__, __and__, __sub__, __le__


class GeneralFunction(Rows):
    noun = "a function on a space of unknown size"
    attributes = frozenset({"space", "values"})

    def __init__(self, space: GeneralSpace, value: Callable[[Term], Any]) -> None:
        super().__init__(space.path, space.extent, value)
        self.space = space

    @property
    def values(self) -> Rows:
        return self.mapped(lambda value: value)

    def __call__(self, point: Any) -> Any:
        return self.at(point)


class GeneralLaw(Rows):
    noun = "a distribution on a space of unknown size"
    attributes = frozenset({"space", "masses", "items", "support"})

    def __init__(self, space: GeneralSpace, mass: Callable[[Term], Any], name: str = "") -> None:
        super().__init__(space.path, space.extent, mass)
        self.space, self.name = space, name

    @property
    def masses(self) -> Rows:
        return self.mapped(lambda mass: mass)

    def items(self) -> Rows:
        return zipped(self.path, [self.space, self])

    @property
    def support(self) -> GeneralEvent:
        return GeneralEvent(self.space, lambda x: condition_of(self.path, self.item(x) > 0))

    def __call__(self, event: Any) -> Any:
        return sum_of(self.space.event(event).mapped(self.at), _ZERO)

    def __eq__(self, other: object) -> Any:
        pairs = _masses(self, other)
        return truth_of(self.path, all_of(pairs, lambda m: condition_of(self.path, m[0] == m[1])))

    def answer(self, function: str, *arguments: Any, **named: Any) -> Any:
        return _answer(self, function, arguments, named)

    __hash__ = Unlisted.__hash__


class GeneralFamily(Unlisted):
    """A known number of laws."""

    noun = "a family on a space of unknown size"
    attributes = frozenset({"space", "members", "envelope"})

    def __init__(self, members: Sequence[GeneralLaw]) -> None:
        super().__init__(members[0].path)
        self.members, self.space = tuple(members), members[0].space
        _masses(*members)

    def envelope(self, event: Any) -> Any:
        points = self.space.event(event)
        return maximum(member(points) for member in self.members)

    def __iter__(self) -> Iterator[GeneralLaw]:
        return iter(self.members)

    def __len__(self) -> int:
        return len(self.members)

    def __getitem__(self, position: int) -> GeneralLaw:
        return self.members[position]


def mixture_of(laws: Sequence[GeneralLaw], weights: Sequence[Any]) -> GeneralLaw:
    masses = _masses(*laws)

    def mass(position: Term) -> Any:
        return sum(w * m for w, m in zip(weights, masses.item(position), strict=True))

    return GeneralLaw(laws[0].space, mass)


def _answer(asked: Rows, function: str, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
    if function not in _VOCABULARY:
        asked.refuse(f"applies {function} to")
    return _VOCABULARY[function](*arguments, **named)


def _masses(*laws: Any) -> Rows:
    if not all(type(law) is GeneralLaw for law in laws):
        raise TypeError("expected distributions on one space")
    return zipped(laws[0].path, laws)


def _named(total: Any, function: str, *laws: GeneralLaw) -> Any:
    """The sum, under the name that a reader of the proof knows it by."""
    if all(law.name for law in laws):
        name = function.format(*(law.name for law in laws))
        laws[0].path.hints.append(Hint("name", (total.term, variable(name))))
    return total


def _divergence(p: Any, q: Any, term: Callable[[Any, Any], Any], name: str = "") -> Any:
    total = sum_of(_masses(p, q).mapped(lambda masses: term(*masses)), _ZERO)
    return _named(total, name, p, q) if name else total


def _total_variation(p: Any, q: Any) -> Any:
    return _divergence(p, q, lambda a, b: abs(a - b) / 2, "TV({}, {})")


def _hockey_stick(p: Any, q: Any, gamma: Any) -> Any:
    gamma = check_non_negative(gamma, "γ")
    return _divergence(p, q, lambda a, b: maximum([a - gamma * b, _ZERO]))


def _kl(p: Any, q: Any) -> Any:
    return _divergence(p, q, lambda a, b: a * log(a / b) if b > 0 else a * INFINITY, "KL({} ‖ {})")


def _chi_squared(p: Any, q: Any) -> Any:
    return _divergence(
        p, q, lambda a, b: (a - b) ** 2 / b if b > 0 else a * INFINITY, "χ²({} ‖ {})"
    )


def _squared_hellinger(p: Any, q: Any) -> Any:
    return 1 - _divergence(p, q, lambda a, b: sqrt(a * b))


def _renyi(p: Any, q: Any, order: Any) -> Any:
    alpha = check_non_negative(order, "the order")
    if alpha == 1:
        return _kl(p, q)
    if alpha == 0 or alpha == INFINITY:
        p.refuse("takes a Rényi divergence of order 0 or ∞ of")
    is_small = bool(alpha < 1)

    def term(a: Any, b: Any) -> Any:
        if is_small or b > 0:
            return power(a, alpha) * power(b, 1 - alpha)
        return a * INFINITY

    return log(_divergence(p, q, term)) / (alpha - 1)


def _f_divergence(p: Any, q: Any, f: Any, slope_at_infinity: Any = None) -> Any:
    if slope_at_infinity is None or number(f(Fraction(1))) != 0:
        p.refuse("takes an f-divergence, without f(1) = 0 and slope_at_infinity, of")
    slope = number(slope_at_infinity)
    return _divergence(p, q, lambda a, b: b * number(f(a / b)) if b > 0 else a * slope)


def _entropy(p: Any, *, base: Any = None) -> Any:
    nats = _named(sum_of(_masses(p).mapped(lambda m: -m[0] * log(m[0])), _ZERO), "H({})", p)
    if type(base) is Symbol:
        p.refuse("takes an entropy, to an unknown base, of")
    return nats if base is None else nats / log_of_base(base)


def _with_values(p: Any, *functions: Any) -> Rows:
    """The mass of each point, followed by the value of each function there."""
    _masses(p)
    if any(f is None or type(f) in (GeneralLaw, GeneralSpace) for f in functions):
        p.refuse("uses as numbers the points of")
    columns = [f if isinstance(f, Rows) else p.space.mapped(f) for f in functions]
    return zipped(p.path, [p, *columns])


def _expectation(p: Any, f: Any = None) -> Any:
    return sum_of(_with_values(p, f).mapped(lambda row: row[0] * number(row[1])), _ZERO)


def _probability(p: Any, condition: Any) -> Any:
    rows = _with_values(p, condition)
    return sum_of(rows.mapped(lambda row: row[0] if truth(row[1]) else _ZERO), _ZERO)


def _covariance(p: Any, f: Any, g: Any) -> Any:
    """Centred, which shows that a variance is not negative. It is the same for finite means."""
    first, second = _expectation(p, f), _expectation(p, g)
    for mean in (first, second):
        p.path.computed(Term("-", mean.term, mean.term))

    def term(row: tuple[Any, ...]) -> Any:
        mass, a, b = row
        return mass * ((a - first) ** 2 if f is g else (a - first) * (b - second))

    return sum_of(_with_values(p, f, g).mapped(term), _ZERO)


def _sum_over(points: Any, term: Any) -> Any:
    if type(points) not in (GeneralSpace, GeneralEvent):
        raise TypeError("sum_over takes a space or an event first")
    return sum_of(points.mapped(lambda point: number(term(point))), _ZERO)


_VOCABULARY: dict[str, Callable[..., Any]] = {
    "total_variation": _total_variation,
    "hockey_stick": _hockey_stick,
    "kl": _kl,
    "chi_squared": _chi_squared,
    "squared_hellinger": _squared_hellinger,
    "renyi": _renyi,
    "f_divergence": _f_divergence,
    "entropy": _entropy,
    "expectation": _expectation,
    "probability": _probability,
    "covariance": _covariance,
    "variance": lambda p, f=None: _covariance(p, f, f),
    "sum_over": _sum_over,
}
