"""Rules for sums between two integers, and induction. A sum of no terms is 0."""

from verify.proofs.kernel.sums.expressions import ONE, ZERO, Expression, instance, make
from verify.proofs.kernel.sums.sequents import Sequent, require, the_universal_goal


def induction(sequent: Sequent, *, fresh: Expression) -> list[Sequent]:
    """Show an "all" at its first index, and at each later index given the one before."""
    goal = the_universal_goal(sequent)
    first, last = sequent.ends(goal)
    base = sequent.given(make("<=", first, last)).showing(instance(goal, first))
    following = make("+", fresh, ONE)
    before = sequent.at_any(goal, fresh).given(make("<=", following, last), instance(goal, fresh))
    return [base, before.showing(instance(goal, following))]


def last_term(sequent: Sequent, total: Expression) -> list[Sequent]:
    """A sum that has terms is the sum of the earlier ones, plus the last."""
    first, last = _ends(sequent, total)
    earlier = make("sum", *total.operands[:3], make("-", last, ONE))
    split = sequent.replacing(total, make("+", earlier, instance(total, last)))
    return [sequent.showing(make("<=", first, last)), split]


def no_terms(sequent: Sequent, total: Expression) -> list[Sequent]:
    first, last = _ends(sequent, total)
    is_empty = make("<=", make("+", last, ONE), first)
    return [sequent.showing(is_empty), sequent.replacing(total, ZERO)]


def count(sequent: Sequent, total: Expression) -> list[Sequent]:
    """The sum of ones is the number of indices."""
    first, last = _ends(sequent, total)
    require(total.operands[1] is ONE, "expected a sum of ones")
    indices = make("-", make("+", last, ONE), first)
    return [sequent.showing(make("<=", ZERO, indices)), sequent.given(make("=", total, indices))]


def _ends(sequent: Sequent, total: Expression) -> tuple[Expression, Expression]:
    require(total.operation == "sum", "expected a sum")
    return sequent.ends(total)
