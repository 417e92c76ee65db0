"""Facts about the sums of a goal that are worth trying, of which a few may together imply it."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, permutations, product

import numpy as np

from verify.proofs.kernel.sums.expressions import (
    ONE,
    ZERO,
    Expression,
    constant,
    instance,
    make,
    replace,
    subterms,
)
from verify.proofs.kernel.sums.spaces import is_whole_mass
from verify.proofs.sums import algebra
from verify.proofs.sums.algebra import at_most, minus, over, plus, raised, simplified, times
from verify.proofs.sums.drafts import DeadEnd, Draft, Tactic
from verify.proofs.sums.multipliers import (
    Combination,
    by_multipliers,
    combined,
    know_count,
)
from verify.proofs.sums.places import closed_sums
from verify.proofs.sums.preparing import close, prepare, range_of
from verify.proofs.sums.samples import TOLERANCE, is_plain_bound, unknowns_in
from verify.proofs.sums.summands import Lemma, Summands

_SHARES = [Fraction(k, 2) for k in (0, 2, -2, 1, -1, 4, -4)]
_MOST_SUMS = 14
_TRIES = 2
_ROWS = 400
_FLOATS_PER_UNIT = 10_000


def by_lemmas(draft: Draft) -> None:
    goals = draft.goals
    related = [f for f in draft.sequent.facts if f not in draft.minor and f.operation != "all"]
    prepare(draft, related)
    groups: dict[tuple[object, ...], list[Expression]] = {}
    for total in filter(draft.sequent.is_total, closed_sums([*goals, *related])):
        groups.setdefault(range_of(total), []).append(total)
    wanted = {range_of(total) for total in closed_sums(goals)} or set(groups)
    ranges = [Summands(draft, group[:_MOST_SUMS]) for key, group in groups.items() if key in wanted]
    offered: dict[Expression, Tactic] = {}
    for kinds in _KINDS:
        found = [lemma for summands in ranges for kind in kinds for lemma in kind(summands)]
        new = {statement: proof for statement, proof in found if statement not in offered}
        offered |= {s: proof for s, proof in new.items() if s not in draft.sequent.facts}
        left = list(offered)
        for _ in range(_TRIES if new else 0):
            if not (needed := draft.needed(goals, left)):
                break
            needed[:0] = _helpful_bounds(left, needed)
            if draft.succeeds(partial(_conclude, needed=needed, offered=offered)):
                return
            hardest = max(needed, key=lambda lemma: (lemma in offered, lemma.depth))
            left = [lemma for lemma in left if lemma is not hardest]
    raise DeadEnd


def _helpful_bounds(offered: list[Expression], needed: list[Expression]) -> list[Expression]:
    """A bounded range makes a curved goal easier, even where it is true without one."""
    parts = algebra.outer_parts(needed)
    if not any(part.operation in ("exp", "log") for part in parts):
        return []
    bounds = (lemma for lemma in offered if is_plain_bound(lemma) and lemma not in needed)
    return [bound for bound in bounds if set(unknowns_in([bound])) <= set(parts)]


def _conclude(draft: Draft, needed: list[Expression], offered: dict[Expression, Tactic]) -> None:
    goals = draft.goals
    prepare(draft, lemmas := [statement for statement in needed if statement in offered])
    # The last step is tried first, as it is the likeliest to fail.
    _finish(draft.below(draft.sequent.given(*lemmas)), needed)
    for statement in lemmas:
        draft.apply("have", statement, by=offered[statement])
    if draft.goals:
        draft.say("Together these give {}.", make("and", *goals))
    _finish(draft, needed)


def _finish(draft: Draft, needed: list[Expression]) -> None:
    """An exponential that the lemmas share with the goals may as well be any number."""
    shared = [part for part in algebra.outer_parts(draft.goals) if part.operation == "exp"]
    shared = [part for part in shared if part in algebra.outer_parts(needed)]

    def as_any_number(trial: Draft) -> None:
        name = make("variable", trial.effort.notation.text(shared[-1]))
        trial.apply("forget", shared[-1], fresh=name)
        trial.close_quietly()

    if shared and draft.sequent.is_total(shared[-1]) and draft.succeeds(as_any_number):
        return
    if not draft.succeeds(partial(_at_the_bound, needed=needed)):
        draft.close(needed)


def _at_the_bound(draft: Draft, needed: list[Expression]) -> None:
    """Where the one lemma bounds a sum by a curved term, prove the goal at that bound first."""
    lemmas = [fact for fact in needed if not is_plain_bound(fact)]
    if len(draft.goals) != 1 or len(lemmas) != 1 or lemmas[0].operation != "<=":
        raise DeadEnd
    [goal], [lemma] = draft.goals, lemmas
    for total, bound in (lemma.parts, lemma.parts[::-1]):
        is_curved = any(part.operation == "exp" for part in algebra.outer_parts([bound]))
        if is_curved and total.operation == "sum" and total in algebra.outer_parts([goal]):
            draft.apply("have", replace(goal, {total: bound}), by=Draft.close)
            for term in (
                bound,
                *(side for side in goal.parts if not algebra.mentions(side, total)),
            ):
                if draft.sequent.is_total(term) and term.depth > 2 and term.operation != "sum":
                    draft.apply("forget", term, fresh=draft.fresh(total))
            return draft.close_quietly()
    raise DeadEnd


def _linear(summands: Summands, extra: Sequence[Expression] = ()) -> Iterator[Lemma]:
    """Relations among up to four sums, with signs for multipliers, and the best constant."""
    units = summands.units()
    totals = [total for total in dict.fromkeys([*summands.totals, *extra]) if total not in units]
    if not totals:
        return
    values, scales = summands.values([*totals, *units])
    values, slack = values[:_ROWS], TOLERANCE * scales[:_ROWS].sum(axis=1)
    speaks_of = [set(unknowns_in([summands.summand(total)])) for total in totals]
    found: list[tuple[dict[int, int], Fraction]] = []
    for size in range(1, 5 if len(totals) <= 6 else 4):
        for chosen in combinations(range(len(totals)), size):
            unknowns = set().union(*(speaks_of[k] for k in chosen))
            used = [k for k, u in enumerate(units) if summands.summand(u) in {*unknowns, ONE}]
            if (extra and totals[chosen[-1]] not in extra) or len(used) > 2:
                continue
            shares = sorted(product(_SHARES, repeat=len(used)), key=sum)
            offsets = values[:, [len(totals) + k for k in used]] @ np.array(shares, float).T
            summands.draft.effort.spend(2 + 2**size * offsets.size // _FLOATS_PER_UNIT)
            for signs in product((1, -1), repeat=size):
                gaps = values[:, chosen] @ signs + slack
                holds = (gaps[:, None] + offsets >= 0).all(axis=0)
                if not holds.any():
                    continue
                best, signed = shares[int(holds.argmax())], dict(zip(chosen, signs, strict=True))
                if not _follows(signed, sum(best, Fraction(0)), found):
                    found.append((signed, sum(best, Fraction(0))))
                    multipliers = {totals[k]: constant(sign) for k, sign in signed.items()}
                    rest = {units[k]: constant(share) for k, share in zip(used, best, strict=True)}
                    yield summands.summed(combined(multipliers, rest))


def _follows(
    signs: dict[int, int], level: Fraction, found: list[tuple[dict[int, int], Fraction]]
) -> bool:
    """Whether the relation is the sum of some with fewer terms."""
    if not signs:
        return level >= 0
    first = next(iter(signs))
    return any(
        _follows({k: s for k, s in signs.items() if k not in part}, level - its_level, found)
        for part, its_level in found
        if first in part and part.items() <= signs.items()
    )


def _chords(summands: Summands) -> Iterator[Lemma]:
    """A summand lies on one side of its chord, over the range of a bounded function."""
    for total in summands.totals:
        summand = summands.summand(total)
        for entry in (u for u in unknowns_in([summand]) if u.operation == "at"):
            unknown = summands.draft.sequent.unknowns[entry.operands[0]]
            low, high = unknown.low, unknown.high
            if low is None or high is None or algebra.mentions(summand, make("<", ZERO, entry)):
                continue
            at_low, at_high = (replace(summand, {entry: end}) for end in (low, high))
            chord = plus(times(at_low, minus(high, entry)), times(at_high, minus(entry, low)))
            width = simplified(minus(high, low))
            for gap, own in [(chord, width), (at_low, ONE), (at_high, ONE)]:
                yield from _compared(summands, total, own, gap)


def _compared(
    summands: Summands, total: Expression, factor: Expression, bound: Expression
) -> Iterator[Lemma]:
    """That the factor times the summand is at most the bound, or at least, where that seems so."""
    difference = minus(bound, times(factor, summands.summand(total)))
    for sign in (ONE, constant(-1)):
        if summands.inner.seems_true(at_most(ZERO, times(sign, difference))):
            own = {total: minus(ZERO, times(sign, factor))}
            if combination := combined(own, summands.expanded(times(sign, bound))):
                yield from _if_finite(summands, combination)


def _if_finite(summands: Summands, combination: Combination) -> Iterator[Lemma]:
    if all(map(summands.draft.sequent.is_total, combination)):
        yield summands.summed(combination)


def _pointwise_facts(summands: Summands) -> Iterator[Lemma]:
    """Each premise or hint that holds at every point, summed as it is and under each law."""
    inner, point = summands.inner, summands.point
    for fact in inner.sequent.facts:
        is_given = fact not in inner.minor and algebra.mentions(fact, point)
        if is_given and fact.operation in ("<=", "<") and point not in unknowns_in([fact]):
            for weight in dict.fromkeys([ONE, *map(summands.summand, summands.units())]):
                gap = times(weight, minus(fact.parts[1], fact.parts[0]))
                if combination := summands.expanded(gap):
                    yield from _if_finite(summands, combination)


def _expansions(summands: Summands) -> Iterator[Lemma]:
    """A sum whose summand multiplies out is the same combination of simpler sums."""
    for total in summands.totals:
        parts = summands.expanded(summands.summand(total))
        for sign in (ONE, constant(-1)) if total not in parts else ():
            others = {part: minus(ZERO, times(sign, factor)) for part, factor in parts.items()}
            yield from _if_finite(summands, combined({total: sign}, others))


def _cauchy_schwarz(summands: Summands) -> Iterator[Lemma]:
    totals = list(dict.fromkeys([*summands.totals, *summands.units()]))
    values, scales = summands.values(totals)
    positive = [k for k in range(len(totals)) if (values[:, k] >= -TOLERANCE * scales[:, k]).all()]
    for (a, b), c in product(combinations(positive, 2), range(len(totals))):
        slack = TOLERANCE * (scales[:, c] ** 2 + scales[:, a] * scales[:, b])
        if c not in (a, b) and (values[:, c] ** 2 <= values[:, a] * values[:, b] + slack).all():
            three = totals[a], totals[b], totals[c]
            first, second, cross = map(summands.value, three)
            if cross is not ONE or ONE not in (first, second) or first is not second:
                statement = at_most(raised(cross, 2), simplified(times(first, second)))
                yield Lemma(statement, partial(_by_cauchy_schwarz, three=three))


def _by_cauchy_schwarz(draft: Draft, three: tuple[Expression, ...]) -> None:
    [goal], point = draft.goals, draft.fresh(three[0])
    know_count(draft, dict.fromkeys(three, ONE))
    draft.apply("Cauchy-Schwarz", *three, fresh=point, by=close, is_quiet=True)
    draft.close()
    first, second, cross = (instance(total, point) for total in three)
    pointwise = at_most(raised(cross, 2), times(first, second))
    draft.lines.clear()
    draft.say("At each {}: {}. By Cauchy–Schwarz, {}.", point, pointwise, goal)


def _through_total_variation(summands: Summands, is_sharp: bool) -> Iterator[Lemma]:
    """For a KL divergence: the bounds of Pinsker, and of Bretagnolle and Huber.

    The sharp form of the latter is harder to use, so it is held back at first.
    """
    laws = [w.total for w in summands.weights if is_whole_mass(summands.draft.sequent, w.total)]
    with_logs = (
        total
        for total in summands.totals
        if any(part.operation == "log" for part in subterms([total]))
    )
    for total, pair in product(with_logs, permutations(laws, 2)):
        p, q = map(summands.summand, pair)
        is_kl = make("=", summands.summand(total), times(p, make("log", over(p, q))))
        if not summands.inner.below(summands.inner.sequent.given(make("<", ZERO, q))).seems_true(
            is_kl
        ):
            continue
        distance = summands.total_of(over(make("abs", minus(p, q)), constant(2)))
        affinity = summands.total_of(raised(times(p, q), Fraction(1, 2)))
        prepare(summands.draft, [distance])
        squared, decay = raised(distance, 2), make("exp", minus(ZERO, total))
        yield Lemma(at_most(times(constant(2), squared), total), by_multipliers)
        halves = [
            at_most(decay, raised(affinity, 2)),
            at_most(squared, minus(ONE, raised(affinity, 2))),
        ]
        sharp = at_most(squared, minus(ONE, decay))
        weak = at_most(distance, minus(ONE, over(decay, constant(2))))
        yield Lemma(sharp if is_sharp else weak, partial(_from_halves, halves=halves))
        if affinity in summands.totals:
            yield from (Lemma(half, by_multipliers) for half in halves)
        yield from () if is_sharp else _linear(summands, [distance])


def _from_halves(draft: Draft, halves: list[Expression]) -> None:
    _conclude(
        draft, draft.needed(draft.goals, halves) or halves, dict.fromkeys(halves, by_multipliers)
    )


_KINDS: list[tuple[Callable[[Summands], Iterator[Lemma]], ...]] = [
    (_linear, _chords, _pointwise_facts),
    (_cauchy_schwarz, _expansions),
    (partial(_through_total_variation, is_sharp=False),),
    (partial(_through_total_variation, is_sharp=True),),
]
