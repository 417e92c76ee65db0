"""Python's own functions, on collections of unknown length. On other values they are themselves."""

import itertools
import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from constructions.exact import logic
from constructions.exact.reals.functions import Real
from verify.symbolic.general.general_paths import GeneralPath
from verify.symbolic.general.loops import run_loop
from verify.symbolic.general.positions import Extent, distance, shifted
from verify.symbolic.general.rows import (
    OneShot,
    Rows,
    all_of,
    condition_of,
    integer_term,
    listed,
    number_of,
    sum_of,
    truth_of,
    zipped,
)
from verify.symbolic.obligations import Variable
from verify.symbolic.python_types import INT
from verify.symbolic.symbols import Symbol, Truth, are_numbers, as_fraction, extreme, proposition
from verify.symbolic.terms import ONE, ZERO, Term, negated, variable

Form = Callable[..., Any]


class Extreme(NamedTuple):
    """A variable for the largest or the smallest of the terms of a sum."""

    name: str
    choose: Callable[..., Any]
    total: Term


def _is_rows(value: Any) -> bool:
    return issubclass(type(value), Rows)


def _sum(path: GeneralPath, values: Any, /, start: Any = 0) -> Any:
    return sum_of(values, start) if _is_rows(values) else sum(values, start)


def _product(path: GeneralPath, values: Any, /, *, start: Any = 1) -> Any:
    if not _is_rows(values):
        return math.prod(values, start=start)
    names = {"product": Symbol(path, *number_of(path, start))}

    def multiply(factor: Any) -> None:
        names["product"] *= factor

    # Listing the factors first keeps a premise out of the loop.
    run_loop(listed(values), names, list(names), multiply)
    return names["product"]


def _len(path: GeneralPath, values: Any, /) -> Any:
    return values.size() if _is_rows(values) else len(values)


def _quantifier(original: Form, is_universal: bool) -> Form:
    def quantify(path: GeneralPath, conditions: Any) -> Any:
        if not _is_rows(conditions):
            return original(conditions)

        def condition(item: Any) -> Term:
            is_strict = original not in (all, any)
            term = proposition(logic.truth(item)) if is_strict else condition_of(path, item)
            return term if is_universal else negated(term)

        every = all_of(conditions, condition)
        return truth_of(path, every if is_universal else negated(every))

    return quantify


def _extreme(original: Form, choose: Form) -> Form:
    def form(path: GeneralPath, *arguments: Any, **options: Any) -> Any:
        if len(arguments) == 1 and _is_rows(arguments[0]) and not options:
            return _extreme_of_rows(arguments[0], choose)
        if options or original is not choose or not arguments:
            return original(*arguments, **options)
        values = list(arguments[0] if len(arguments) == 1 else arguments)
        if len(values) > 1 and Symbol in map(type, values) and are_numbers(values):
            return extreme("max" if choose is max else "min", values)
        return original(values)

    return form


def _extreme_of_rows(rows: Rows, choose: Form) -> Any:
    """A new variable that bounds each of the finite values, and that one of them reaches."""
    path = rows.path
    path.refuse_inside_sums("takes a maximum or a minimum of unknown length")
    if rows.is_filtered:
        rows.refuse("takes a maximum or a minimum over a part of")
    if not rows.extent.space:
        path.owe_order(ONE, rows.extent.length)
    values = listed(rows)
    total, types = number_of(path, sum_of(values))
    if total.operation != "sum":
        rows.refuse("takes a maximum or a minimum of zeros over")
    path.computed(Term("-", total, total))
    path.declare(unknown := Variable(path.unused(choose.__name__)))
    path.definitions.append(Extreme(unknown.name, choose, total))
    best = variable(unknown.name)

    def all_within(relation: Any) -> Term:
        step = 1 if choose is max else -1
        return all_of(values, lambda v: Term(relation, *(number_of(path, v)[0], best)[::step]))

    path.assume(all_within("<="))
    path.assume(negated(all_within("<")))
    return Symbol(path, best, types)


def _range(path: GeneralPath, *ends: Any) -> Any:
    if not any(type(end) in (Symbol, Truth) for end in ends):
        return range(*ends)
    if len(ends) > 2:
        path.refuse("it steps through a range of unknown length")
    start, stop = (integer_term(path, end) for end in (0, *ends)[-2:])
    for space in path.spaces.values():
        if start is ZERO and stop is space.size().term:
            # The points of a space of free size are 0, 1, …, n − 1.
            return space.points
    extent = Extent("", start, shifted(stop, -1))
    return Rows(path, extent, lambda position: Symbol(path, position, INT))


def _zip(path: GeneralPath, *sources: Any, strict: bool = False) -> Any:
    if any(map(_is_rows, sources)):
        return OneShot(zipped(path, sources, bool(strict)))
    return zip(*sources, strict=strict)


def _map(path: GeneralPath, function: Form, *sources: Any) -> Any:
    if not any(map(_is_rows, sources)):
        return map(function, *sources)
    if len(sources) == 1:
        return OneShot(sources[0].opened().mapped(function))
    return OneShot(zipped(path, sources).mapped(lambda row: function(*row)))


def _enumerate(path: GeneralPath, values: Any, start: Any = 0) -> Any:
    if not _is_rows(values):
        return enumerate(values, start)
    extent, offset = values.extent, integer_term(path, start)
    if extent.space and offset is not ZERO:
        values.refuse("numbers the points of")
    shift = distance(extent.first, offset)
    counts = Rows(path, extent, lambda position: Symbol(path, shifted(position, shift), INT))
    return OneShot(zipped(path, [path.spaces[extent.space] if extent.space else counts, values]))


def _listing(original: Form) -> Form:
    return lambda path, values=(), /: listed(values) if _is_rows(values) else original(values)


def _accumulate(path: GeneralPath, values: Any, *others: Any, **options: Any) -> Any:
    if not _is_rows(values):
        return itertools.accumulate(values, *others, **options)
    initial = options.pop("initial", None)
    if others or options or values.extent.space or values.is_filtered:
        values.refuse("accumulates, other than by adding in order,")
    is_lazy, rebindings = type(values) is OneShot, path.rebindings
    rows = values.opened()

    def total(position: Term) -> Any:
        if is_lazy and path.rebindings != rebindings:
            values.refuse("changes a name while it accumulates")
        part = Rows(path, rows.extent._replace(last=position), rows.item)
        return sum_of(part, 0 if initial is None else initial)

    if initial is None:
        return OneShot(Rows(path, rows.extent, total))
    path.owe_order(ZERO, rows.extent.length)
    longer = rows.extent._replace(last=shifted(rows.extent.last, 1))
    return OneShot(Rows(path, longer, lambda position: total(shifted(position, -1))))


def _pairwise(path: GeneralPath, values: Any) -> Any:
    if not _is_rows(values):
        return itertools.pairwise(values)
    if type(values) is OneShot or values.extent.space or values.is_filtered:
        values.refuse("takes neighbours in")
    shorter = values.extent._replace(last=shifted(values.extent.last, -1))
    return OneShot(Rows(path, shorter, lambda t: (values.item(t), values.item(shifted(t, 1)))))


def _fraction(path: GeneralPath, *parts: Any) -> Any:
    kinds = set(map(type, parts))
    if not kinds & {Symbol, Truth}:
        return Fraction(*parts)
    if Real in kinds or str in kinds:
        path.refuse("it makes a Fraction of a number that may be irrational")
    numerator, denominator = map(as_fraction, (*parts, 1) if len(parts) == 1 else parts)
    return numerator / denominator


def _int(path: GeneralPath, value: Any, /) -> Any:
    return +value if type(value) is Truth else int(value)


FORMS: dict[Any, Form] = {
    sum: _sum,
    math.prod: _product,
    len: _len,
    all: _quantifier(all, is_universal=True),
    any: _quantifier(any, is_universal=False),
    logic.for_all: _quantifier(logic.for_all, is_universal=True),
    logic.exists: _quantifier(logic.exists, is_universal=False),
    max: _extreme(max, max),
    min: _extreme(min, min),
    logic.maximum: _extreme(logic.maximum, max),
    logic.minimum: _extreme(logic.minimum, min),
    range: _range,
    zip: _zip,
    map: _map,
    enumerate: _enumerate,
    list: _listing(list),
    tuple: _listing(tuple),
    itertools.accumulate: _accumulate,
    itertools.pairwise: _pairwise,
    Fraction: _fraction,
    int: _int,
    abs: lambda path, value, /: abs(value),
    bool: lambda path, value, /: truth_of(path, condition_of(path, value)),
}
