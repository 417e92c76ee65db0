"""The order in which things are tried on a goal."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from verify.proofs.kernel.sums.expressions import (
    INFINITY,
    ZERO,
    Expression,
    bind,
    constant,
    instance,
    make,
    negation,
    replace,
    space_of,
    subterms,
)
from verify.proofs.kernel.sums.sequents import asks_only_definedness
from verify.proofs.kernel.sums.statements import atoms_in, is_atom
from verify.proofs.sums import algebra
from verify.proofs.sums.drafts import DeadEnd, Draft, Tactic
from verify.proofs.sums.induction import bound_the_recurrences, by_induction, induct
from verify.proofs.sums.lemmas import by_lemmas
from verify.proofs.sums.multipliers import by_multipliers
from verify.proofs.sums.places import closed_sums, use_universal_facts
from verify.proofs.sums.preparing import add_up, prepare, settle, sum_like
from verify.proofs.sums.samples import unknowns_in

_MOST_CORNERS = 2
_NO_POINT = make("variable", "")
_HALF = constant(Fraction(1, 2))


def prove(draft: Draft) -> None:
    settle(draft)
    if not draft.goals:
        return
    goals = draft.goals
    if draft.succeeds(Draft.close):
        if not draft.lines and not all(map(asks_only_definedness, goals)):
            draft.say("{} holds directly.", make("and", *goals))
        return
    if draft.hints and draft.succeeds(_with_hints):
        return
    draft.hints = ()
    for tactic in _tactics(draft):
        if draft.succeeds(tactic):
            return
    raise DeadEnd


def _tactics(draft: Draft) -> Iterator[Tactic]:
    goal, *others = draft.goals
    is_defined_only = asks_only_definedness(goal)
    if others:
        yield _one_by_one
        return
    if goal.operation == "all":
        yield _at_any_point
        yield from [] if space_of(goal) else [induct]
    elif any(atom.operation == "all" for atom in atoms_in([goal])):
        yield partial(_by_quantifier, among=[goal])
    elif goal.operation == "or":
        yield by_lemmas
        yield from [_one_side] if goal.parts else []
    elif is_defined_only:
        yield by_lemmas
    else:
        if any(p.operation == "exp" and closed_sums([p]) for p in algebra.outer_parts([goal])):
            # Such a tangent often fits by chance, and is hard to prove, where lemmas are quick.
            yield by_lemmas
        yield from (
            [_both_ways]
            if goal.operation == "="
            else [_by_extremes, _by_pieces, _by_squaring, by_multipliers]
        )
        yield _by_multiples_of_infinity
        yield by_induction
        yield by_lemmas
        yield _with_a_witness
        yield _at_the_premise
        yield _by_tangents
        yield _with_entries_at_an_end
    yield partial(_by_quantifier, among=[f for f in draft.sequent.facts if f.operation != "all"])
    yield _knowing_the_recurrences


def _with_hints(draft: Draft) -> None:
    hints, draft.hints = draft.hints, ()
    for hint in hints:
        prepare(draft, [hint])
        if not draft.succeeds(lambda d: d.apply("have", hint)):  # noqa: B023
            draft.effort.failed_hints[draft.effort.notation.text(hint)] = None
    prove(draft)


def _one_by_one(draft: Draft) -> None:
    for goal in sorted(draft.goals, key=asks_only_definedness, reverse=True):
        draft.apply("have", goal, is_quiet=asks_only_definedness(goal))


def _at_any_point(draft: Draft) -> None:
    [goal] = draft.goals
    draft.apply("generalise", fresh=draft.fresh(goal))
    if not space_of(goal):
        # An induction on this index would be the same as the one on the goal.
        draft.tried |= {make("variable", name) for name in draft.sequent.unknowns}
    prove(draft)


def _by_quantifier(draft: Draft, among: list[Expression]) -> None:
    """Take the case in which an "all" inside a formula holds, and that in which it fails."""
    inside = [atom for atom in atoms_in(among) if atom.operation == "all"]
    if not inside or not draft.sequent.is_total(inside[0]):
        raise DeadEnd
    draft.apply("cases", inside[0], fresh=draft.fresh(inside[0]), by=_from_the_facts)
    _from_the_facts(draft)


def _from_the_facts(draft: Draft) -> None:
    use_universal_facts(draft)
    prove(draft)


def _one_side(draft: Draft) -> None:
    """Assume that the first alternatives fail, and prove the last."""
    [goal] = draft.goals
    alternatives = subterms([goal], lambda part: part.operation != "or")
    *firsts, last = (part for part in alternatives if part.operation != "or")
    for alternative in filter(draft.sequent.is_total, firsts):
        opposite = negation(alternative)
        draft.apply("cases", opposite, fresh=_NO_POINT, by=Draft.close, is_quiet=True)
    draft.apply("have", last)
    draft.close()


def _with_a_witness(draft: Draft) -> None:
    """A sum that a premise makes positive has a positive term, where a strict goal may gain."""
    [goal] = draft.goals
    facts = (
        fact for fact in draft.sequent.facts if fact.operation == "<" and fact not in draft.tried
    )
    positive = [f for f in facts if f.parts[0] is ZERO and f.parts[1].operation == "sum"]
    if goal.operation != "<" or not positive or not space_of(total := positive[0].parts[1]):
        raise DeadEnd
    draft.tried |= {positive[0]}
    point = draft.fresh(total)
    nowhere = bind("all", point, space_of(total), algebra.at_most(instance(total, point), ZERO))
    draft.say("As {}, one of its terms is positive.", positive[0])
    draft.apply("cases", nowhere, fresh=point, by=_from_the_facts)
    add_up(draft, {total: constant(-1)}, is_quiet=True)
    draft.close_quietly()


def _by_multiples_of_infinity(draft: Draft) -> None:
    """c·∞ is 0 unless c is positive, and there the goal should be plain."""
    for part in algebra.outer_parts(draft.goals):
        if part.operation == "*" and part.parts[1:] == (INFINITY,):
            vanishes = algebra.at_most(part.parts[0], ZERO)
            draft.apply("cases", vanishes, fresh=_NO_POINT, by=Draft.close, is_quiet=True)
            draft.apply("rewrite", part, ZERO, by=Draft.close, is_quiet=True)
            return prove(draft)
    raise DeadEnd


def _both_ways(draft: Draft) -> None:
    [goal] = draft.goals
    for left, right in (goal.parts, goal.parts[::-1]):
        draft.apply("have", algebra.at_most(left, right), by=by_multipliers)
    draft.close()


def _by_extremes(draft: Draft) -> None:
    """A maximum on the right is only used as a bound on its terms. One on the left splits."""
    [goal] = draft.goals

    def terms_of(extreme: Expression) -> list[Expression]:
        parts = subterms([extreme], lambda part: part.operation != "max")
        return [part for part in parts if part.operation != "max"]

    outermost = subterms(goal.parts[1:], lambda part: part.operation == "max" or is_atom(part))
    maxima = [part for part in outermost if part.operation == "max" and closed_sums([part])]
    if not maxima or not draft.sequent.is_total(goal):
        raise DeadEnd
    for maximum in maxima:
        bounds = (algebra.at_most(term, maximum) for term in terms_of(maximum))
        draft.apply("have", make("and", *bounds), by=Draft.close, is_quiet=True)
        draft.apply("forget", maximum, fresh=make("variable", draft.effort.notation.text(maximum)))
    [goal] = draft.goals
    for term in terms_of(goal.parts[0]):
        draft.apply("have", make(goal.operation, term, goal.parts[1]), by=by_lemmas)
    draft.close_quietly()


def _by_pieces(draft: Draft) -> None:
    """Where the goal follows from itself with each piece of an abs, a min or a max, prove those."""
    [goal] = draft.goals
    corners = [p for p in algebra.outer_parts([goal]) if algebra.pieces(p) and closed_sums([p])]
    if not 0 < len(corners) <= _MOST_CORNERS:
        raise DeadEnd
    for _, piece in algebra.pieces(corners[-1]):
        draft.apply("have", replace(goal, {corners[-1]: piece}))
    draft.close()


def _by_squaring(draft: Draft) -> None:
    """Where the one root of the goal is to be large, prove that the term under it is."""
    [goal] = draft.goals
    roots = [part for part in algebra.outer_parts([goal]) if part.operation == "power"]
    roots = [root for root in roots if root.parts[1] is _HALF and closed_sums([root])]
    if len(roots) != 1 or roots[0] not in algebra.outer_parts(goal.parts[1:]):
        raise DeadEnd
    if any(not space_of(total) for total in closed_sums([goal])):
        raise DeadEnd
    for value in algebra.solved_for(roots[0], *goal.parts):
        return _from_lemma(draft, make(goal.operation, algebra.raised(value, 2), roots[0].parts[0]))
    raise DeadEnd


def _by_tangents(draft: Draft) -> None:
    """Prove the goal with u − 1 in the place of log u, or with 1 + u in that of exp u."""
    [goal] = draft.goals
    for part in algebra.outer_parts([goal]):
        if part.operation in ("log", "exp") and closed_sums([part]):
            tangent = algebra.plus(*part.parts, constant(-1 if part.operation == "log" else 1))
            if draft.succeeds(partial(_from_lemma, lemma=replace(goal, {part: tangent}))):
                return
    raise DeadEnd


def _with_entries_at_an_end(draft: Draft) -> None:
    """Bound a sum by the one in which a sequence is at an end of its range, as Σ γᵗ·rₜ by Σ γᵗ."""
    [goal] = draft.goals
    for total in (a for a in atoms_in([goal]) if a.operation == "sum" and not space_of(a)):
        index, is_small = draft.fresh(total), algebra.mentions(goal.parts[0], total)
        summand = instance(total, index)
        for entry in (u for u in unknowns_in([summand]) if u.operation == "at"):
            declared = draft.sequent.unknowns[entry.operands[0]]
            for end in filter(None, (declared.high, declared.low)):
                other = sum_like(total, index, replace(summand, {entry: end}))
                bound = algebra.at_most(*((total, other) if is_small else (other, total)))
                lemmas = bound, replace(goal, {total: other})
                if draft.succeeds(partial(_through_a_bound, lemmas=lemmas)):
                    return
    raise DeadEnd


def _through_a_bound(draft: Draft, lemmas: tuple[Expression, Expression]) -> None:
    prepare(draft, lemmas)
    if draft.needed(draft.goals, lemmas) is None:
        raise DeadEnd
    draft.apply("have", lemmas[0], by=by_multipliers)
    _from_lemma(draft, lemmas[1])


def _at_the_premise(draft: Draft) -> None:
    """Where a premise bounds a variable by sums, prove the goal with that bound in its place."""
    [goal] = draft.goals
    for fact in draft.sequent.facts:
        if fact.operation not in ("<=", "<", "=") or fact in draft.minor or fact in draft.tried:
            continue
        for unknown in unknowns_in([fact]) if closed_sums([fact]) else ():
            if unknown.operation == "variable" and unknown in unknowns_in([goal]):
                for value in algebra.solved_for(unknown, *fact.parts):
                    draft.tried |= {fact}
                    lemma = replace(goal, {unknown: value})
                    if draft.succeeds(partial(_from_lemma, lemma=lemma)):
                        return
    raise DeadEnd


def _from_lemma(draft: Draft, lemma: Expression) -> None:
    prepare(draft, [lemma])
    if draft.needed(draft.goals, [lemma]) is None:
        raise DeadEnd
    draft.apply("have", lemma)
    prove(draft)


def _knowing_the_recurrences(draft: Draft) -> None:
    bound_the_recurrences(draft)
    draft.prepared = frozenset(filter(draft.sequent.is_total, draft.prepared))
    prove(draft)
