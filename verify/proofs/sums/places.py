"""Bringing facts to the point or index at hand, and sums to the same number of terms."""

from collections.abc import Iterable, Iterator
from functools import partial

from verify.proofs.kernel.sums.expressions import (
    ONE,
    ZERO,
    Expression,
    constant,
    instance,
    linear_form,
    make,
    space_of,
    subterms,
)
from verify.proofs.kernel.sums.sequents import Unknown
from verify.proofs.sums.algebra import minus, plus
from verify.proofs.sums.drafts import Draft

_MOST_UNFOLDED = 12


def closed_sums(terms: Iterable[Expression]) -> list[Expression]:
    """Inner sums come first."""
    return [part for part in subterms(terms) if part.operation == "sum" and not part.loose]


def gap(low: Expression, high: Expression) -> int | None:
    """The difference of two positions, if it is a constant."""
    form = linear_form(minus(high, low))
    return form.get(ONE, 0) if form.keys() <= {ONE} else None


def normal(position: Expression) -> Expression:
    tidy: Expression = make("at", "", position).operands[1]
    return tidy


def specialise(draft: Draft, fact: Expression, position: Expression) -> None:
    """Use an "all" at this position, if it can be shown to run over it."""
    if (fact, position) in draft.tried:
        return
    before = set(draft.sequent.facts)
    use = partial(Draft.apply, by=Draft.close, is_quiet=True)
    if draft.succeeds(lambda d: use(d, "specialise", fact, position)):
        draft.tried |= {(fact, position)}
        if fact in draft.minor:
            draft.minor |= set(draft.sequent.facts) - before


def use_universal_facts(draft: Draft) -> None:
    """At each named point, and at the indices at which a fact speaks of what the goals do."""
    unknowns = draft.sequent.unknowns
    for fact in [fact for fact in draft.sequent.facts if fact.operation == "all"]:
        if space := space_of(fact):
            named = [name for name, u in unknowns.items() if u == Unknown("place", space)]
            positions = [make("variable", name) for name in named]
        else:
            positions = [] if fact in draft.minor else list(_matches(fact, draft.goals))
        for position in positions:
            specialise(draft, fact, position)


def _head(term: Expression) -> tuple[object, ...] | None:
    is_indexed = term.operation == "at" or (term.operation == "sum" and not space_of(term))
    return term.operands[:-1] if is_indexed else None


def _matches(fact: Expression, goals: tuple[Expression, ...]) -> Iterator[Expression]:
    """A recurrence is used to go back from its latest entry, and not forward from its earliest."""
    bound, body, _, last = fact.operands
    offsets: dict[tuple[object, ...], Expression] = {}
    for part in subterms([body]):
        if (head := _head(part)) and part.loose == {bound}:
            offset = normal(minus(part.operands[-1], bound))
            is_later = head not in offsets or (gap(offsets[head], offset) or 0) > 0
            if is_later and not offset.loose:
                offsets[head] = offset
    for part in subterms(goals):
        if (head := _head(part)) in offsets and not part.loose:
            yield (position := normal(minus(part.operands[-1], offsets[head])))
            if part.operation == "sum" and gap(last, position) == 1:
                yield last


def align(draft: Draft) -> None:
    """Write out the short sums of the goals, and the last terms by which one outruns another."""
    failed: set[Expression] = set()
    for _ in range(4 * _MOST_UNFOLDED):
        known = [s for s in closed_sums([*draft.goals, *_plain_facts(draft)]) if not space_of(s)]
        sums = [s for s in reversed(closed_sums(draft.goals)) if s in known and s not in failed]
        steps = ((total, _rule_for(total, known)) for total in sums)
        if (found := next((step for step in steps if step[1]), None)) is None:
            return
        total, rule = found
        if not draft.succeeds(lambda d: d.apply(rule, total, by=Draft.close, is_quiet=True)):  # noqa: B023
            failed.add(total)


def _plain_facts(draft: Draft) -> list[Expression]:
    return [fact for fact in draft.sequent.facts if fact not in draft.minor]


def _rule_for(total: Expression, known: list[Expression]) -> str:
    first, last = total.operands[2:]
    if (extra := gap(first, last)) is not None:
        return "no terms" if extra < 0 else "last term" if extra < _MOST_UNFOLDED else ""
    alike = (other for other in known if other.operands[:3] == total.operands[:3])
    return "last term" if any(0 < (gap(o.operands[3], last) or 0) <= 3 for o in alike) else ""


def written_out(term: Expression) -> Expression:
    """The term with its short sums spelt out."""
    done: dict[object, Expression] = {}
    for part in subterms([term], lambda part: part.operation in ("sum", "at")):
        if part.operation == "sum" and not space_of(part):
            first, last = part.operands[2:]
            extra = gap(first, last)
            if extra is not None and extra < _MOST_UNFOLDED:
                places = (normal(plus(first, constant(k))) for k in range(extra + 1))
                done[part] = plus(ZERO, *(written_out(instance(part, k)) for k in places))
                continue
        is_leaf = part.operation in ("sum", "at")
        done[part] = (
            part if is_leaf else make(part.operation, *(done.get(o, o) for o in part.operands))
        )
    return done[term]
