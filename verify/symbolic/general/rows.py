"""Collections of unknown length, and the sums and quantifiers over them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn

from constructions.exact.logic import Comparison, truth
from constructions.measures.general import General
from verify.claims.relations import Relation
from verify.symbolic.general.general_paths import Case, GeneralPath, choose_number, debts, merged
from verify.symbolic.general.positions import Extent, distance, is_partial, shifted, substituted
from verify.symbolic.python_types import INT, INTEGRAL, PythonTypes, combined
from verify.symbolic.symbols import Symbol, Truth, proposition, typed
from verify.symbolic.terms import FALSE, ONE, TRUE, ZERO, Term, constant, in_order, joined, negated

LEFT_OUT = object()
"""The item at a position that a filter leaves out."""


class Unlisted(General):
    """It refuses all that would show its points, its size or its identity."""

    noun = "a collection of unknown length"
    attributes: frozenset[str] = frozenset()
    """What a body may read of it."""

    def __init__(self, path: GeneralPath) -> None:
        self.path = path

    def refuse(self, what: str) -> NoReturn:
        self.path.refuse(f"it {what} {self.noun}")

    def answer(self, function: str, *arguments: Any, **named: Any) -> Any:
        if function not in self.path.vocabulary:
            self.refuse(f"applies {function} to")
        return self.path.vocabulary[function](*arguments, **named)

    def __iter__(self) -> Iterator[Any]:
        self.refuse("lists")

    def __bool__(self) -> bool:
        self.refuse("tests the truth of")

    def __eq__(self, other: object) -> Any:
        self.refuse("compares")

    def __ne__(self, other: object) -> Any:
        return truth_of(self.path, negated(condition_of(self.path, self == other)))

    def __hash__(self) -> int:
        self.refuse("hashes")

    def __repr__(self) -> str:
        self.refuse("makes text of")


class GenericPoint(Unlisted):
    noun = "a point of a space of unknown size"

    def __init__(self, path: GeneralPath, term: Term) -> None:
        super().__init__(path)
        self.term = term


class Rows(Unlisted):
    """An item for each point or index of an extent. With `is_filtered`, some may be `LEFT_OUT`."""

    is_one_shot = False

    def __init__(
        self,
        path: GeneralPath,
        extent: Extent,
        item: Callable[[Term], Any],
        is_filtered: bool = False,
    ) -> None:
        super().__init__(path)
        self.extent, self.item, self.is_filtered = extent, item, is_filtered

    def opened(self) -> Rows:
        """What one pass over it sees."""
        return self

    def at(self, key: Any) -> Any:
        """The item at a point of the same space, or at an index that counts from 0."""
        path, extent = self.path, self.extent
        if self.is_filtered:
            self.refuse("filters and then indexes")
        if extent.space:
            return self.item(position_in(path, extent, key))
        if type(key) is slice:
            return Rows(path, self._sliced(key), self.item)
        position = self._position(key)
        path.owe_order(extent.first, position)
        path.owe_order(position, extent.last)
        return self.item(position)

    def _position(self, index: Any) -> Term:
        offset = integer_term(self.path, index)
        is_from_the_end = (constant(offset) or 0) < 0
        return shifted(
            shifted(self.extent.last, 1) if is_from_the_end else self.extent.first, offset
        )

    def _sliced(self, part: slice) -> Extent:
        if part.step is not None:
            self.refuse("steps through")
        _, first, last = self.extent
        start = first if part.start is None else self._position(part.start)
        end = last if part.stop is None else shifted(self._position(part.stop), -1)
        self.path.owe_order(first, start)
        self.path.owe_order(end, last)
        if type(part.stop) is Symbol:
            # A negative stop would count from the end.
            self.path.owe_order(shifted(first, -1), end)
        return Extent("", start, end)

    def size(self) -> Any:
        if self.is_filtered:
            return sum_of(self.mapped(lambda _: 1))
        if self.extent.space:
            return self.path.spaces[self.extent.space].size()
        self.path.owe_order(ZERO, self.extent.length)
        return Symbol(self.path, self.extent.length, INT)

    def mapped(self, function: Callable[[Any], Any]) -> Rows:
        def item(position: Term) -> Any:
            return value if (value := self.item(position)) is LEFT_OUT else function(value)

        return Rows(self.path, self.extent, item, self.is_filtered)


class OneShot(Rows):
    """An iterator. A second pass would find it empty, and so would a second point of a sum."""

    noun = "an iterator of unknown length"
    is_one_shot = True

    def __init__(self, rows: Rows) -> None:
        super().__init__(rows.path, rows.extent, rows.item, rows.is_filtered)
        self._owner: list[Case] | None = list(rows.path.cases)

    def opened(self) -> Rows:
        if self._owner != self.path.cases:
            self.refuse("goes more than once through")
        self._owner = None
        return Rows(self.path, self.extent, self.item, self.is_filtered)

    def at(self, key: Any) -> Any:
        self.refuse("indexes")

    def size(self) -> Any:
        self.refuse("takes the length of")


def position_in(path: GeneralPath, extent: Extent, point: Any) -> Term:
    if type(point) is not GenericPoint or path.extents[point.term] != extent:
        path.refuse("it looks at one particular point of a space of unknown size")
    return point.term


def integer_term(path: GeneralPath, value: Any) -> Term:
    pair = typed(path, value)
    if pair is None or not pair[1] <= INTEGRAL:
        path.refuse("it uses something that is no integer as an index")
    if any(is_partial(part) for part in in_order(pair[:1])):
        path.refuse("it has an index that is not a sum of inputs")
    return shifted(pair[0])


def number_of(path: GeneralPath, value: Any) -> tuple[Term, PythonTypes]:
    pair = None if isinstance(value, Unlisted) else typed(path, value)
    return pair or path.refuse("it adds up something that is no number")


def truth_of(path: GeneralPath, condition: Term) -> Any:
    return Truth(path, condition) if condition.operands else condition is TRUE


def condition_of(path: GeneralPath, value: Any) -> Term:
    """What ``bool(value)`` would be, without a fork where there need be none."""
    if type(value) is Truth or isinstance(value, Comparison):
        return proposition(truth(value))
    return TRUE if value else FALSE


def choose_truth(condition: Term, if_true: Term, if_false: Term) -> Term:
    if any(map(is_partial, in_order([if_true, if_false]))):
        # "and" and "or" would need both branches to be defined.
        flags = (Term("if", branch, ONE, ZERO) for branch in (if_true, if_false))
        return Term("=", Term("if", condition, *flags), ONE)
    if TRUE in (if_true, if_false):
        return joined(
            "or", [condition, if_false] if if_true is TRUE else [negated(condition), if_true]
        )
    ways = [joined("and", [condition, if_true]), joined("and", [negated(condition), if_false])]
    return joined("or", ways)


def bound(operation: Any, position: Term, body: Term, extent: Extent) -> Term:
    if body is (ZERO if operation == "sum" else TRUE):
        return body
    return Term(operation, position, body, *extent.ends)


def owe(path: GeneralPath, position: Term, extent: Extent, debt: Term) -> None:
    if debt is not ZERO:
        path.computed(bound("sum", position, debt, extent))


def _over(
    rows: Rows, operation: str, term_of: Callable[[Any], Term], choose: Callable[..., Term]
) -> Term:
    path, rows = rows.path, rows.opened()
    position, neutral = path.generic(rows.extent), ZERO if operation == "sum" else TRUE

    def work() -> Term:
        return neutral if (item := rows.item(position)) is LEFT_OUT else term_of(item)

    cases = path.explore(work)
    owe(path, position, rows.extent, debts(cases, lambda case: [case.value]))
    whole = bound(operation, position, merged(cases, lambda case: case.value, choose), rows.extent)
    if operation == "sum":
        path.computed(whole, any(map(is_partial, in_order([whole]))))
    elif any(map(is_partial, in_order([whole]))):
        owe(path, position, rows.extent, Term("if", whole.operands[1], ZERO, ZERO))
    return whole


def sum_of(rows: Rows, start: Any = 0) -> Any:
    path = rows.path
    first = number_of(path, start)[1]
    types = first if rows.is_filtered or not rows.extent.space else frozenset()

    def term_of(item: Any) -> Term:
        nonlocal types
        term, its_types = number_of(path, item)
        types |= combined(types | first, its_types)
        return term

    whole = _over(rows, "sum", term_of, choose_number)
    return Symbol(path, (start + Symbol(path, whole, types)).term, types)


def all_of(rows: Rows, condition: Callable[[Any], Term]) -> Term:
    return _over(rows, "all", condition, choose_truth)


def listed(rows: Rows) -> Rows:
    """The items as they are now, whatever becomes of the names that they were computed from."""
    path, rows = rows.path, rows.opened()
    generic = path.generic(rows.extent)
    cases = path.explore(lambda: _frozen(path, rows.item(generic)))
    owe(path, generic, rows.extent, debts(cases, lambda _: []))

    def item(position: Term) -> Any:
        def moved(term: Term) -> Term:
            return substituted(term, {generic: position})

        # Outside a sum these forks divide the path, which is as right.
        remaining: Sequence[Case] = cases
        for depth in range(max(len(case.forks) for case in cases)):
            if len(remaining) > 1:
                outcome = path.branch(moved(remaining[0].forks[depth][0]))
                remaining = [case for case in remaining if case.forks[depth][1] is outcome]
        return remaining[0].value(moved)

    return Rows(path, rows.extent, item, rows.is_filtered)


def _frozen(path: GeneralPath, value: Any) -> Callable[[Callable[[Term], Term]], Any]:
    """A function that gives the value again, with a change made to each of its terms."""
    if type(value) in (tuple, list):
        parts = [_frozen(path, part) for part in value]
        return lambda moved: type(value)(part(moved) for part in parts)
    if type(value) is Relation:
        left, right = _frozen(path, value.left), _frozen(path, value.right)
        return lambda moved: Relation(left(moved), value.symbol, right(moved), value.name)
    if type(value) in (Truth, GenericPoint):
        return lambda moved: type(value)(path, moved(value.term))
    if value is not LEFT_OUT:
        term, types = number_of(path, value)
        if type(value) is Symbol:
            return lambda moved: Symbol(path, moved(term), types)
    return lambda moved: value


def zipped(path: GeneralPath, sources: Sequence[Any], strict: bool = False) -> Rows:
    if not all(isinstance(source, Rows) and not source.is_filtered for source in sources):
        path.refuse("it zips a collection of unknown length with one that may be shorter")
    columns = [source.opened() for source in sources]
    if len({column.extent.space for column in columns}) > 1:
        path.refuse("it zips collections that lie on different spaces")
    extent = columns[0].extent
    for column in columns[1:]:
        excess = constant(distance(extent.length, column.extent.length))
        if excess is None or strict:
            path.owe_order(extent.length, column.extent.length)
        if strict:
            path.owe_order(column.extent.length, extent.length)
        elif excess is not None and excess < 0:
            extent = extent._replace(last=shifted(extent.last, int(excess)))
    for source, column in zip(sources, columns, strict=True):
        if source.is_one_shot and constant(distance(extent.length, column.extent.length)) != 0:
            # zip may ask it for one item more than it uses.
            listed(column)

    def item(position: Term) -> tuple[Any, ...]:
        offsets = (distance(extent.first, column.extent.first) for column in columns)
        return tuple(c.item(shifted(position, o)) for c, o in zip(columns, offsets, strict=True))

    return Rows(path, extent, item)
