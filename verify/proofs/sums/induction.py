"""Proving a statement about every length by induction, on it or on something stronger."""

import dataclasses
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from verify.proofs.kernel.sums.expressions import (
    ONE,
    ZERO,
    Expression,
    bind,
    constant,
    instance,
    linear_form,
    make,
    replace,
    space_of,
    subterms,
)
from verify.proofs.kernel.sums.statements import atoms_in, is_atom
from verify.proofs.sums import algebra
from verify.proofs.sums.algebra import at_most, minus, over, plus, raised, simplified, times
from verify.proofs.sums.drafts import DeadEnd, Draft
from verify.proofs.sums.lemmas import by_lemmas
from verify.proofs.sums.places import closed_sums, normal, specialise, written_out
from verify.proofs.sums.preparing import close, prepare, settle

_MOST_DELAYS = 3
_HIGHEST_DEGREE = 3


def induct(draft: Draft) -> None:
    """The goal is an "all" over integers."""
    [goal], index = draft.goals, draft.fresh(draft.goals[0])
    draft.hints = ()
    draft.say("By induction on {}, from {}: {}.", index, goal.operands[2], instance(goal, index))
    draft.apply("induction", fresh=index, by=_close_each, is_quiet=True)
    settle(draft)
    prepare(draft, [instance(goal, index)])
    if not draft.succeeds(partial(_by_adding, hypothesis=instance(goal, index))):
        draft.say("The step asks that {}.", make("and", *draft.goals))
        _close_each(draft)


def _by_adding(draft: Draft, hypothesis: Expression) -> None:
    """Prove what the step adds to the hypothesis, where that holds by itself."""
    if len(draft.goals) != 1 or not {hypothesis.operation, draft.goals[0].operation} <= {"<=", "<"}:
        raise DeadEnd
    gain = minus(minus(*draft.goals[0].parts[::-1]), minus(*hypothesis.parts[::-1]))
    added = at_most(*algebra.sides(gain))
    others = [fact for fact in draft.sequent.facts if fact is not hypothesis]
    without = draft.below(dataclasses.replace(draft.sequent, facts=tuple(others)))
    if hypothesis not in draft.sequent.facts or (needed := without.needed([added])) is None:
        raise DeadEnd
    draft.say("The step adds the inequality {}.", added)
    draft.apply("have", added, by=lambda lemma: lemma.close(needed))
    # The samples would leave out what was added, since it is true.
    used = {hypothesis, added, *needed, *(draft.needed(draft.goals) or ())}
    draft.close_quietly([fact for fact in draft.sequent.facts if fact in used])


def _close_each(draft: Draft) -> None:
    if draft.succeeds(close):
        return None
    settle(draft)
    if len(draft.goals) == 1 and any(len(closed_sums([g])) > 1 for g in draft.goals):
        return by_lemmas(draft)
    raise DeadEnd


def _lengths(draft: Draft, goal: Expression) -> list[Expression]:
    """The integer variables on which the end of a sum, or the place of an entry, depends."""
    ends = (a.operands[-1] for a in atoms_in([goal]) if a.operation == "at" or not space_of(a))
    found = dict.fromkeys(key for end in ends for key in linear_form(end) if key is not ONE)
    return [key for key in found if draft.sequent.unknowns[key.operands[0]].kind == "integer"]


def _shortened(goal: Expression, length: Expression, index: Expression) -> Iterator[Expression]:
    """The goal at another length, where the summands keep the old one.

    At first, so do the parts that they share with the rest, as log T in Σ √(log T / t).
    """
    atoms = atoms_in([goal])
    images = {
        a: make(a.operation, *a.operands[:-1], replace(a.operands[-1], {length: index}))
        for a in atoms
    }
    inside = subterms(atom.operands[1] for atom in atoms if atom.operation == "sum")
    shared = {part: part for part in inside if part.parts and algebra.mentions(part, length)}
    for kept in (shared, {}):
        yield replace(goal, kept | {length: index} | images)


def _geometric_tail(term: Expression, index: Expression) -> Expression | None:
    """The sum of all the later terms, if this one is a polynomial in the index times r to it."""

    def at(value: Expression, place: Expression) -> Expression:
        return simplified(replace(value, {index: place}))

    def is_exponential(part: Expression) -> bool:
        return part.operation in ("power", "exp") and algebra.mentions(part.parts[-1], index)

    factors = (factor for monomial in algebra.polynomial(term) for factor in monomial)
    power = algebra.monomial_term(frozenset(f for f in factors if is_exponential(f[0])))
    if power is ONE or atoms_in([term]):
        return None
    ratio, following = over(at(power, ONE), at(power, ZERO)), plus(index, ONE)
    difference, parts = at(simplified(over(term, power)), following), []
    # Summation by parts, which ends once the differences of the polynomial vanish.
    for order in range(_HIGHEST_DEGREE + 1):
        weight = over(raised(ratio, order), raised(minus(ONE, ratio), order + 1))
        parts.append(times(difference, weight))
        if (difference := simplified(minus(at(difference, following), difference))) is ZERO:
            return times(at(power, following), simplified(plus(*parts)))
    return None


def _strengthened(goal: Expression, index: Expression, start: Expression) -> Iterator[Expression]:
    """With room kept for the terms to come: as much of a falling shape as there is at first."""
    if goal.operation not in ("<=", "<"):
        return
    left, right = goal.parts
    totals = [atom for atom in atoms_in([goal]) if atom.operation == "sum" and not space_of(atom)]
    shapes = [over(ONE, plus(index, constant(shift))) for shift in (0, 1, Fraction(1, 2))]
    shapes += [over(ONE, raised(plus(index, constant(shift)), Fraction(1, 2))) for shift in (0, 1)]
    for total in totals:
        last = instance(total, total.operands[3])
        if tail := _geometric_tail(last, index):
            yield at_most(replace(left, {total: plus(total, tail)}), right)
        inner = [s for s in closed_sums([last]) if algebra.mentions(s, index)]
        if any(map(is_atom, subterms([last]))):
            shapes = [
                over(ONE, plus(constant(shift), s)) for s in inner for shift in (1, 0)
            ] + shapes
        else:
            shapes[1:1] = [last, times(index, last), over(last, index)]
    for shape in dict.fromkeys(map(simplified, shapes)):
        room = written_out(replace(over(minus(right, left), shape), {index: start}))
        kept = simplified(times(simplified(room), shape))
        if kept is not ZERO and not atoms_in([room]):
            yield at_most(left, minus(right, kept))


def by_induction(draft: Draft) -> None:
    [goal] = draft.goals
    if any(atom.operation == "all" for atom in atoms_in([goal])):
        raise DeadEnd
    for length in _lengths(draft, goal):
        if length in draft.tried:
            continue
        sample = draft.sample([length])
        start = constant(int(np.min(sample(length)[sample.is_valid], initial=1000)))
        low = draft.sequent.unknowns[length.operands[0]].low
        if low is not None and algebra.value_of(low) is None:
            start = low
        if draft.succeeds(partial(_from_no_terms, length=length)):
            return
        if draft.succeeds(partial(_from, length=length, start=start, delays=_MOST_DELAYS)):
            return
    raise DeadEnd


def _from_no_terms(draft: Draft, length: Expression) -> None:
    """A sum whose first index is unknown is empty up to some length, and is followed from there."""
    totals = (total for total in atoms_in(draft.goals) if total.operation == "sum")
    for total in (total for total in totals if not space_of(total)):
        first, last = total.operands[2:]
        start = normal(minus(plus(first, length), plus(last, ONE)))
        if algebra.value_of(start) is not None or algebra.mentions(start, length):
            continue

        def where_empty(case: Draft, total: Expression = total) -> None:
            case.apply("no terms", total, by=Draft.close)
            close(case)

        has_begun = at_most(start, length)
        draft.apply("cases", has_begun, fresh=draft.fresh(total), by=where_empty, is_quiet=True)
        return _from(draft, length, start, _MOST_DELAYS)
    raise DeadEnd


def _from(draft: Draft, length: Expression, start: Expression, delays: int) -> None:
    [goal] = draft.goals
    draft.tried |= {length}
    index = draft.fresh(bind("sum", length, "", ONE, ONE, ONE))
    plain = list(dict.fromkeys([*_shortened(goal, length, index), replace(goal, {length: index})]))
    invariants = [(invariant, start) for invariant in plain]
    for first in (start, normal(minus(start, ONE))):
        invariants += [(invariant, first) for invariant in _strengthened(plain[0], index, first)]
    for invariant, first in invariants:
        everywhere = bind("all", index, "", invariant, first, length)
        if _is_plausible(draft, everywhere) and draft.succeeds(partial(_use, lemma=everywhere)):
            return
    if not delays or goal.operation == "=":
        raise DeadEnd

    def at_the_start(case: Draft) -> None:
        case.apply("rewrite", length, start, by=Draft.close)
        close(case)

    draft.apply("cases", make("<", start, length), fresh=index, by=at_the_start, is_quiet=True)
    draft.say("For {} it is checked directly.", make("=", length, start))
    _from(draft, length, normal(plus(start, ONE)), delays - 1)


def _is_plausible(draft: Draft, everywhere: Expression) -> bool:
    """Whether it seems to hold at its first few indices, where there is no recurrence to follow."""
    first = everywhere.operands[2]
    if any(f.operation == "all" and f not in draft.minor for f in draft.sequent.facts):
        return True
    cases = [written_out(instance(everywhere, normal(plus(first, constant(k))))) for k in range(3)]
    return draft.seems_true(*filter(draft.is_scalar, cases))


def _use(draft: Draft, lemma: Expression) -> None:
    [goal] = draft.goals
    draft.apply("have", lemma, by=induct)
    specialise(draft, lemma, lemma.operands[3])
    if draft.goals:
        prepare(draft, [instance(lemma, lemma.operands[3])])
        settle(draft)
        draft.close_quietly()
        draft.say("At {} this gives {}.", lemma.operands[3], goal)


def bound_the_recurrences(draft: Draft) -> None:
    """Show what can be shown of the sign and size of each sequence that follows a recurrence."""
    before = draft.sequent.facts
    for fact in before:
        if fact.operation != "all" or space_of(fact) or fact in draft.minor or fact in draft.tried:
            continue
        draft.tried |= {fact}
        bound, body, first, last = fact.operands
        entries = [t for t in subterms([body]) if t.operation == "at" and t.loose == {bound}]
        index = draft.fresh(fact)
        for name in dict.fromkeys(entry.operands[0] for entry in entries):
            places = [entry.operands[1] for entry in entries if entry.operands[0] == name]
            if len(places) < 2:
                continue
            offsets = [linear_form(place).get(ONE, 0) for place in places]
            ends = plus(first, constant(min(offsets))), plus(last, constant(max(offsets)))
            entry = make("at", name, index)
            signs = [make("<", ZERO, entry), at_most(ZERO, entry)]
            start = make("at", name, ends[0])
            both = make("and", at_most(ZERO, entry), at_most(entry, ONE))
            for options in (signs, [both], [at_most(entry, start), at_most(start, entry)]):
                lemmas = (bind("all", index, "", option, *ends) for option in options)
                any(draft.succeeds(lambda d: d.apply("have", lemma, by=induct)) for lemma in lemmas)  # noqa: B023
    if draft.sequent.facts == before:
        raise DeadEnd
