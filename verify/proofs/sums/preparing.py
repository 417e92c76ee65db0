"""What is settled about each sum before the search: whether it is finite, and its sign."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from verify.proofs.kernel.sums.expressions import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Expression,
    bind,
    instance,
    is_finite,
    make,
    negation,
    space_of,
    subterms,
)
from verify.proofs.kernel.sums.spaces import is_whole_mass
from verify.proofs.sums.algebra import at_most, mentions, outer_parts, plus, sides, times
from verify.proofs.sums.drafts import DeadEnd, Draft
from verify.proofs.sums.places import align, closed_sums, specialise, use_universal_facts


def sum_like(total: Expression, point: Expression, summand: Expression) -> Expression:
    """The sum of another summand, given at a point, over the same range."""
    return bind("sum", point, space_of(total), summand, *total.operands[2:])


def range_of(total: Expression) -> tuple[object, ...]:
    return space_of(total), *total.operands[2:]


def laws_in(draft: Draft, totals: Sequence[Expression]) -> list[Expression]:
    """The sum of the masses of each law that these sums speak of."""
    point = draft.fresh(totals[0])
    names = dict.fromkeys(t.operands[0] for t in subterms(totals) if t.operation == "at")
    wholes = (sum_like(totals[0], point, make("at", name, point)) for name in names)
    return [whole for whole in wholes if is_whole_mass(draft.sequent, whole)]


def settle(draft: Draft) -> None:
    """Get the goals ready for the scalar prover."""
    align(draft)
    use_universal_facts(draft)
    align(draft)
    prepare(draft, draft.goals)


def close(draft: Draft) -> None:
    settle(draft)
    draft.close()


def at_any_point(draft: Draft, totals: Sequence[Expression]) -> tuple[Draft, Expression]:
    """A scratch draft, to look at the summands in."""
    point = draft.fresh(totals[0])
    wanted = [is_finite(instance(total, point)) for total in totals]
    inner = draft.below(draft.sequent.at_any(totals[0], point).showing(*wanted))
    use_universal_facts(inner)
    prepare(inner, wanted)
    return inner, point


def add_up(draft: Draft, weighted: dict[Expression, Expression], is_quiet: bool = False) -> None:
    """Sum the pointwise inequality that has these multipliers for the summands of these sums."""

    def pointwise(inner: Draft) -> None:
        inner.say("At each {}: {}.", point, inequality := _rearranged(weighted, point))
        inner.effort.spellings[inner.sequent.goals[0]] = inequality
        close(inner)

    point, before = draft.fresh(next(iter(weighted))), set(draft.sequent.facts)
    terms = [term for total, multiplier in weighted.items() for term in (multiplier, total)]
    draft.apply("add up", *terms, fresh=point, by=[close, pointwise], is_quiet=is_quiet)
    draft.minor |= {f for f in set(draft.sequent.facts) - before if f.operation == "all"}


def _rearranged(weighted: dict[Expression, Expression], point: Expression) -> Expression:
    left: list[Expression] = []
    right: list[Expression] = []
    for total, multiplier in weighted.items():
        smaller, larger = sides(multiplier)
        side, factor = (left, smaller) if larger is ZERO else (right, multiplier)
        side.append(times(*(t for t in (factor, instance(total, point)) if t is not ONE)))
    return at_most(plus(*left), plus(*right))


def prepare(draft: Draft, terms: Iterable[Expression]) -> None:
    """Where a sum of the terms may be infinite, that case is proved here and now."""
    for total in closed_sums(terms):
        if total in draft.prepared:
            continue
        draft.prepared |= {total}
        if not draft.sequent.is_total(total) and not draft.succeeds(partial(_finite, total=total)):
            draft.succeeds(partial(_apart_from_infinity, total=total))
        if draft.sequent.is_total(total):
            # A sign that is not shown may not be needed, so it is not reported as left open.
            open_goal = draft.effort.open_goal
            _signs(draft, total)
            draft.effort.open_goal = open_goal


def _finite(draft: Draft, total: Expression) -> None:
    draft.apply("finite", total, fresh=draft.fresh(total), by=_each_finite, is_quiet=True)


def _each_finite(draft: Draft) -> None:
    # A bound on a running sum may be needed, but not a proof about the whole claim.
    draft.hints = ()
    settle(draft)
    if not draft.succeeds(Draft.close):
        if not closed_sums(draft.goals):
            raise DeadEnd
        draft.effort.prove(draft)


def _conditions_of_finiteness(summand: Expression, point: Expression) -> Iterator[Expression]:
    """A log, or a case that is infinite, does no harm where a factor vanishes."""
    parts = [part for part in outer_parts([summand]) if mentions(part, point)]
    for part in parts:
        if part.operation == "if" and INFINITY in part.parts[2].parts:
            factors = [factor for factor in part.parts[2].parts if factor is not INFINITY]
            yield make("or", part.parts[0], *(at_most(factor, ZERO) for factor in factors))
        if part.operation == "if" and INFINITY in part.parts[1:]:
            yield part.parts[0] if part.parts[2] is INFINITY else negation(part.parts[0])
    entries = [part for part in parts if part.operation == "at"]
    for entry in entries:
        yield (is_positive := make("<", ZERO, entry))
        yield from (make("or", is_positive, at_most(o, ZERO)) for o in entries if o is not entry)


def _apart_from_infinity(draft: Draft, total: Expression) -> None:
    """Prove the case in which some term is infinite, and go on with the other."""
    if not space_of(total):
        raise DeadEnd
    inner, point = at_any_point(draft, [total])
    summand = instance(total, point)
    sample = inner.sample([summand])
    values = sample(summand)[sample.is_valid]
    if np.isnan(values).any() or np.isfinite(values).all():
        raise DeadEnd
    for condition in filter(inner.sequent.is_total, _conditions_of_finiteness(summand, point)):
        if np.array_equal(sample.truth(condition)[sample.is_valid] == 1, np.isfinite(values)):
            break
    else:
        raise DeadEnd

    def where_infinite(case: Draft) -> None:
        use_universal_facts(case)
        case.say("Suppose that {} at some point.", negation(condition))
        for other in closed_sums([total, *case.goals, *case.sequent.facts]):
            if space_of(other) == space_of(total) and not case.sequent.is_total(other):
                case.succeeds(partial(_infinite, total=other, point=point))
        case.prepared -= {total}
        if total in closed_sums(case.goals):
            raise DeadEnd
        said = len(case.lines)
        case.effort.prove(case)
        case.lines[said:] = ["The claim then holds."]
        case.lines[:] = [" ".join(case.lines)]

    everywhere = bind("all", point, space_of(total), condition)
    draft.apply("cases", everywhere, fresh=point, by=where_infinite)
    _finite(draft, total)


def _infinite(draft: Draft, total: Expression, point: Expression) -> None:
    for value in (INFINITY, MINUS_INFINITY):
        if draft.seems_true(make("=", instance(total, point), value)):
            draft.apply(
                "infinite", total, point, value, fresh=draft.fresh(total), by=close, is_quiet=True
            )
            draft.say("Then {}.", make("=", total, value))
            return
    raise DeadEnd


def _signs(draft: Draft, total: Expression) -> None:
    if total.operands[1].operation == "if" and set(total.operands[1].parts[1:]) == {ZERO}:
        return
    laws = laws_in(draft, [total])
    for law in laws:
        if law not in draft.prepared:
            # This leaves the fact that no mass is above 1.
            draft.prepared |= {law}
            add_up(draft, {law: ONE}, is_quiet=True)
    inner, point = at_any_point(draft, [total])
    summand = instance(total, point)
    if not inner.is_scalar(summand) or not inner.seems_true(at_most(ZERO, summand)):
        return
    if not draft.succeeds(lambda d: add_up(d, {total: ONE}, is_quiet=True)):
        return
    is_positive = make("<", ZERO, summand)
    for witness in [total, *laws]:
        unless = [at_most(instance(witness, point), ZERO)] if witness is not total else []
        if inner.seems_true(make("or", is_positive, *unless)):
            lemma, tactic = make("<", ZERO, total), partial(_positive, total=total, witness=witness)
            draft.succeeds(lambda d: d.apply("have", lemma, by=tactic, is_quiet=True))  # noqa: B023
            return


def _positive(draft: Draft, total: Expression, witness: Expression) -> None:
    """A sum of terms that are not negative is at least any one of them."""
    if space_of(total):
        draft.apply("some point", witness, fresh=draft.fresh(witness))
        use_universal_facts(draft)
    else:
        first = total.operands[2]
        for fact in [f for f in draft.sequent.facts if f.operation == "all" and not space_of(f)]:
            if range_of(fact) == range_of(total) or fact not in draft.minor:
                specialise(draft, fact, first)
    draft.close()
