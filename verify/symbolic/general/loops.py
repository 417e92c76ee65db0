"""A `for` loop of unknown length: its running totals become sums, and other state a recurrence."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from verify.symbolic.general.general_paths import (
    Case,
    GeneralPath,
    choose_number,
    debts,
    merged,
    only_if,
)
from verify.symbolic.general.positions import (
    Extent,
    distance,
    is_partial,
    occurs,
    shifted,
    substituted,
)
from verify.symbolic.general.rows import LEFT_OUT, Rows, bound, choose_truth, number_of, owe
from verify.symbolic.obligations import Condition, Hint, Variable
from verify.symbolic.python_types import PythonTypes
from verify.symbolic.symbols import Symbol, are_numbers
from verify.symbolic.terms import FALSE, TRUE, ZERO, Term, constant, in_order, joined, variable


class Recurrence(NamedTuple):
    """Sequences by name, each with its first entry and with its next one in terms of `position`."""

    position: Term
    extent: Extent
    rules: dict[str, tuple[Term, Term]]


def run_loop(
    rows: Rows, names: dict[str, Any], written: Iterable[str], body: Callable[[Any], None]
) -> tuple[list[Condition], list[Hint]]:
    """Leave in `names` what the loop does. Gives the goals and hints that it states on the way.

    A name that it writes, and that held no number before, has no value afterwards.
    """
    path, rows = rows.path, rows.opened()
    position = path.generic(rows.extent)
    before = {name: names.pop(name) for name in written if name in names}
    starts = {name: number_of(path, v) for name, v in before.items() if are_numbers([v])}
    earlier = {name: variable(path.unused(f"{name}′")) for name in starts}
    types = {name: start[1] for name, start in starts.items()}
    outside = dict(names)

    def one_round() -> dict[str, tuple[Term, PythonTypes]]:
        path.rebindings += 1
        names.update({name: Symbol(path, earlier[name], types[name]) for name in starts})
        try:
            if (item := rows.item(position)) is not LEFT_OUT:
                body(item)
            return {name: number_of(path, names.get(name)) for name in starts}
        finally:
            names.clear()
            names.update(outside)

    while True:
        cases = path.explore(one_round, takes_premises=True)
        met = [case for case in cases if not case.is_unmet]
        wider = {name: types[name].union(*(c.value[name][1] for c in met)) for name in starts}
        if wider == types:
            break
        types = wider
    if not met:
        path.refuse("no round of its loop meets the premises")
    loop = _Loop(path, rows.extent, position, earlier)
    for name, (start, _) in starts.items():
        loop.add(name, start, merged(met, lambda c: c.value[name][0], choose_number))  # noqa: B023
    loop.solve()
    outcome = loop.conclude(cases)
    names.update({name: Symbol(path, loop.final(name), types[name]) for name in starts})
    return outcome


class _Loop:
    """`earlier` has a variable for what each name holds at the start of the round `position`."""

    def __init__(
        self, path: GeneralPath, extent: Extent, position: Term, earlier: dict[str, Term]
    ) -> None:
        self._path, self._extent, self._position, self._earlier = path, extent, position, earlier
        self._starts: dict[str, Term] = {}
        self._steps: dict[str, Term] = {}
        self._increments: dict[str, Term] = {}
        self._sequences: dict[str, str] = {}
        self._solved: dict[Term, Term] = {}

    def add(self, name: str, start: Term, step: Term) -> None:
        self._starts[name], self._steps[name] = start, step

    def solve(self) -> None:
        """Take a running total whose increment is known, or else make one name a sequence."""
        pending = dict(self._earlier)
        while pending:
            increments = {name: _increment(self._steps[name], pending[name]) for name in pending}
            ready = [n for n, g in increments.items() if g and not occurs(pending.values(), g)]
            name = (ready or sorted(pending, key=lambda n: increments[n] is not None))[0]
            if ready:
                self._increments[name] = self._in_round(increments[name] or ZERO)
            elif self._extent.space:
                self._path.refuse(f"its loop over a space does more than add to {name}")
            else:
                self._path.refuse_inside_sums("has a recurrence")
                self._sequences[name] = self._path.unused(name)
                self._path.declare(Variable(self._sequences[name], over="rounds"))
            if not self._extent.space:
                self._solved[pending[name]] = self._before(name, self._position)
            del pending[name]
        if self._sequences:
            self._state_recurrence()

    def _in_round(self, term: Term) -> Term:
        solved = substituted(term, self._solved)
        if occurs(self._earlier.values(), solved):
            self._path.refuse("it reads a running total over a space, which depends on the order")
        return solved

    def _before(self, name: str, end: Term) -> Term:
        """What the name holds once the rounds before `end` are done."""
        if name in self._sequences:
            return Term("at", self._sequences[name], end)
        extent, increment = self._extent, self._increments[name]
        if end is self._position and not occurs([end], increment):
            total = Term("*", increment, distance(extent.first, end))
        else:
            extent = extent if extent.space else extent._replace(last=shifted(end, -1))
            index = self._path.generic(extent)
            total = bound("sum", index, substituted(increment, {self._position: index}), extent)
        return total if self._starts[name] is ZERO else Term("+", self._starts[name], total)

    def _state_recurrence(self) -> None:
        """The premises are met by exactly one sequence, as each step is shown to be finite."""
        path, extent, position = self._path, self._extent, self._position
        path.owe_order(ZERO, extent.length)
        entries = [Term("at", sequence, position) for sequence in self._sequences.values()]
        rules: dict[str, tuple[Term, Term]] = {}
        guards: list[Term] = []
        for name, sequence in self._sequences.items():
            start, step = self._starts[name], self._in_round(self._steps[name])
            needed = [_guard(t) for t in in_order([step]) if is_partial(t) and occurs(entries, t)]
            for guard in reversed(needed):
                step = Term("if", guard, step, ZERO)
            path.computed(Term("-", start, start))
            owe(path, position, extent, Term("-", step, step))
            rules[sequence], guards = (start, step), guards + needed
        for sequence, (start, step) in rules.items():
            following = Term("=", Term("at", sequence, shifted(position, 1)), step)
            path.assume(Term("=", Term("at", sequence, extent.first), start))
            path.assume(bound("all", position, following, extent))
        for guard in guards:
            owe(path, position, extent, only_if(guard))
        path.definitions.append(Recurrence(position, extent, rules))

    def conclude(self, cases: list[Case]) -> tuple[list[Condition], list[Hint]]:
        path, met = self._path, [case for case in cases if not case.is_unmet]

        def everywhere(among: list[Case], of_case: Callable[[Case], Term]) -> Term:
            body = self._in_round(merged(among, of_case, choose_truth))
            return bound("all", self._position, body, self._extent)

        # Without a premise in the loop, each step lies inside the final value, which is defined.
        is_whole = len(met) == len(cases)
        owed = debts(cases, lambda c: [step for step, _ in c.value.values()] if is_whole else [])
        owe(path, self._position, self._extent, self._in_round(owed))
        premise = everywhere(cases, lambda case: FALSE if case.is_unmet else TRUE)
        if not is_whole:
            names = dict.fromkeys(name for case in cases for name in case.premises)
            path.assume(premise, ", ".join(names))
        goal = everywhere(met, lambda case: joined("and", (goal.term for goal in case.goals)))
        names = dict.fromkeys(goal.name for case in met for goal in case.goals)
        goals = [Condition(goal, ", ".join(names))] if names else []
        return goals, self._hints(met)

    def _hints(self, cases: list[Case]) -> list[Hint]:
        """A lemma of each round is one for all rounds. A new variable is kept as its own sum."""
        given = [Hint("lemma", (merged(cases, _lemmas, choose_truth),))]
        given += dict.fromkeys(hint for case in cases for hint in case.hints if hint.kind == "let")
        hints = []
        for hint in given:
            term = substituted(hint.terms[0], self._solved)
            if term is not TRUE and not occurs(self._earlier.values(), term):
                operation = "all" if hint.kind == "lemma" else "sum"
                hints.append(
                    Hint(hint.kind, (bound(operation, self._position, term, self._extent),))
                )
        return hints

    def final(self, name: str) -> Term:
        value = self._before(name, shifted(self._extent.last, 1))
        self._path.computed(value)
        return value


def _lemmas(case: Case) -> Term:
    return joined("and", (hint.terms[0] for hint in case.hints if hint.kind == "lemma"))


def _increment(step: Term, earlier: Term) -> Term | None:
    """A term g such that the step is `earlier` + g, if its form shows one."""
    if step is earlier:
        return ZERO
    holders = [place for place, part in enumerate(step.parts) if occurs([earlier], part)]
    is_sum = step.operation == "+" and len(holders) == 1
    if not (is_sum or (step.operation, holders) in (("-", [0]), ("if", [1, 2]))):
        return None
    parts: list[Any] = list(step.parts)
    for place in holders:
        parts[place] = _increment(parts[place], earlier)
    if None in parts:
        return None
    if is_sum:
        parts = [part for part in parts if part is not ZERO] or [ZERO]
    return parts[0] if len(parts) == 1 else Term(step.operation, *parts)


def _guard(term: Term) -> Term:
    """A condition under which this one operation is defined and finite."""
    if term.operation == "/":
        return Term("!=", term.operands[1], ZERO)
    if term.operation not in ("log", "power"):
        return FALSE
    is_root = term.operation == "power" and (constant(term.operands[1]) or 0) > 0
    return Term("<=" if is_root else "<", ZERO, term.operands[0])
