"""What is left to be shown at one place in a proof, and the rules of logic."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from verify.proofs.kernel.errors import Rejected
from verify.proofs.kernel.sums.expressions import (
    BINDERS,
    COMPARISONS,
    FALSE,
    ONE,
    TRUE,
    Expression,
    conjuncts,
    instance,
    linear_form,
    make,
    negation,
    replace,
    space_of,
    subterms,
)

_KEEPS_FINITE = {
    *("number", "variable", "bound", "at", "+", "-", "*", "exp", "abs", "floor", "min", "max"),
    *("if", "and", "or", *COMPARISONS, *BINDERS),
}


class Unknown(NamedTuple):
    """A finite number or a point. With `over`, a number has an entry at each point or index."""

    kind: str
    over: str = ""
    low: Expression | None = None
    high: Expression | None = None
    open_low: bool = False
    open_high: bool = False


@dataclass(frozen=True)
class Sequent:
    """Where the facts are defined and true, so are the goals. The sums in `finite` are finite."""

    unknowns: Mapping[str, Unknown]
    facts: tuple[Expression, ...] = ()
    goals: tuple[Expression, ...] = ()
    finite: frozenset[Expression] = frozenset()

    def given(self, *facts: Expression) -> Sequent:
        return dataclasses.replace(self, facts=conjuncts((*self.facts, *facts)))

    def showing(self, *goals: Expression) -> Sequent:
        return dataclasses.replace(self, goals=conjuncts(goals))

    def with_finite(self, total: Expression) -> Sequent:
        return dataclasses.replace(self, finite=self.finite | {total})

    def replacing(self, old: Expression, new: Expression) -> Sequent:
        """The same sequent, given that the two closed terms have one value."""
        facts, goals = ([replace(t, {old: new}) for t in part] for part in (self.facts, self.goals))
        return dataclasses.replace(self, facts=conjuncts(facts), goals=conjuncts(goals))

    def declaring(self, fresh: Expression, unknown: Unknown) -> Sequent:
        require(fresh.operands[0] not in self.unknowns, "a new variable has an old name")
        return dataclasses.replace(self, unknowns={**self.unknowns, fresh.operands[0]: unknown})

    def at_any(self, binder: Expression, fresh: Expression) -> Sequent:
        """With a new variable, for any point or index that the binder runs over."""
        require(binder.operation in BINDERS, "expected a sum or an 'all'")
        space = space_of(binder)
        wider = self.declaring(fresh, Unknown("place" if space else "integer", space))
        return wider.given(*wider.membership(binder, fresh))

    def membership(self, binder: Expression, position: Expression) -> tuple[Expression, ...]:
        """The conditions under which the binder runs over this position."""
        if space := space_of(binder):
            is_named = position.operation == "variable"
            is_point = is_named and self.unknowns.get(position.operands[0]) == Unknown(
                "place", space
            )
            require(is_point, "expected a point of the same space")
            return ()
        first, last = self.ends(binder)
        self.check_integer(position)
        return make("<=", first, position), make("<=", position, last)

    def ends(self, binder: Expression) -> tuple[Expression, Expression]:
        require(binder.operation in BINDERS and not space_of(binder), "expected integer ends")
        first, last = binder.operands[2:]
        self.check_integer(first)
        self.check_integer(last)
        return first, last

    def check_integer(self, position: Expression) -> None:
        for part in linear_form(position).keys() - {ONE}:
            unknown = self.unknowns.get(part.operands[0]) if part.operation == "variable" else None
            require(unknown is not None and unknown[:2] == ("integer", ""), "expected an integer")

    def is_total(self, term: Expression) -> bool:
        """Whether its form shows that the term, and every number in it, is defined and finite."""
        parts = subterms([term], self.finite.__contains__)
        return all(part in self.finite or _keeps_finite(part) for part in parts)

    @property
    def open_goals(self) -> tuple[Expression, ...]:
        """The goals that are not facts, and that do not only ask for a total term to be defined."""
        facts = set(self.facts)
        return tuple(
            goal
            for goal in self.goals
            if goal not in facts and not (asks_only_definedness(goal) and self.is_total(goal))
        )


def asks_only_definedness(goal: Expression) -> bool:
    parts = subterms([goal], lambda term: term.operation not in ("and", "all"))
    return all(
        part.operation in ("and", "all") or (part.operation == "<=" and len(set(part.parts)) == 1)
        for part in parts
        if part.is_proposition
    )


def _keeps_finite(term: Expression) -> bool:
    if term.operation not in ("/", "power"):
        return term.operation in _KEEPS_FINITE
    if term.operands[1].operation != "number":
        return False
    value = term.operands[1].operands[0]
    return bool(value != 0 if term.operation == "/" else value >= 0 and value.denominator == 1)


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


# A rule gives the sequents from which its own follows. The proof goes on with the last of them.


def have(sequent: Sequent, lemma: Expression) -> list[Sequent]:
    """Show a lemma, and then use it."""
    require(lemma.is_proposition, "a lemma must be a proposition")
    return [sequent.showing(lemma), sequent.given(lemma)]


def cases(sequent: Sequent, condition: Expression, *, fresh: Expression) -> list[Sequent]:
    """The condition fails, or it holds. If an "all" fails, it does so at the point `fresh`."""
    require(condition.is_proposition and sequent.is_total(condition), "a case may be undefined")
    fails, holds = sequent.replacing(condition, FALSE), sequent.replacing(condition, TRUE)
    if condition.operation == "all":
        fails = fails.at_any(condition, fresh).given(negation(instance(condition, fresh)))
    else:
        fails = fails.given(negation(condition))
    return [fails, holds.given(condition)]


def generalise(sequent: Sequent, *, fresh: Expression) -> list[Sequent]:
    """Show an "all" at any one point or index."""
    goal = the_universal_goal(sequent)
    return [sequent.at_any(goal, fresh).showing(instance(goal, fresh))]


def specialise(sequent: Sequent, fact: Expression, position: Expression) -> list[Sequent]:
    """Use an "all" at one of the points or indices that it runs over."""
    require(fact in sequent.facts and fact.operation == "all", "expected a known 'all'")
    within = sequent.showing(*sequent.membership(fact, position))
    return [within, sequent.given(instance(fact, position))]


def rewrite(sequent: Sequent, old: Expression, new: Expression) -> list[Sequent]:
    """Replace a number by an equal one in the goals."""
    rewritten = (replace(goal, {old: new}) for goal in sequent.goals)
    return [sequent.showing(make("=", old, new)), sequent.showing(*rewritten)]


def forget(sequent: Sequent, number: Expression, *, fresh: Expression) -> list[Sequent]:
    """What holds of any real number holds of this one."""
    require(not number.is_proposition and sequent.is_total(number), "expected a finite number")
    return [sequent.declaring(fresh, Unknown("real")).replacing(number, fresh)]


def the_universal_goal(sequent: Sequent) -> Expression:
    goals = sequent.open_goals
    require(len(goals) == 1 and goals[0].operation == "all", "expected one goal, an 'all'")
    return goals[0]
