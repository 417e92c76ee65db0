import itertools
from fractions import Fraction
from itertools import accumulate

import pytest

from constructions import Distribution, exists, expectation, kl, uniform
from tests.verify.proofs.sums.attempts import is_proved, traced
from tests.verify.proofs.sums.statements import LAW, UNIT, pinsker
from verify import (
    claim,
    distributions,
    events,
    families,
    hint,
    integers,
    le,
    require,
    sampled_from,
    sequences,
)
from verify.evaluation.options import Focus, Options
from verify.evaluation.task import Task
from verify.symbolic.general import vocabulary
from verify.symbolic.general.tracing import general_obligations
from verify.symbolic.obstacles import Obstacle
from verify.symbolic.printing import obligation_text
from verify.symbolic.scope_text import scope_text

SEEN = []
COUNTER = itertools.count()


class Counting:
    calls = 0

    def __radd__(self, other):
        self.calls += 1
        return other + self.calls


COUNTING = Counting()


def appends(p):
    seen = []
    return sum(seen.append(m) or 0 for m in p) + len(seen)


def counts_in_a_closure(p):
    count = 0

    def visit(m):
        nonlocal count
        count += 1
        return 0

    return sum(map(visit, p)) + count


def walrus(p):
    count = 0
    return sum(0 * (count := count + 1) for _ in p) + count


def breaks(p):
    total = 0
    for m in p:
        total += m
        break
    return total


def returns(p):
    for m in p:
        return m
    return 0


def keeps_the_last(p):
    last = 0
    for m in p:
        last = m
    return last


def reads_the_target(p):
    for m in p:  # noqa: B007
        pass
    return m


def reads_a_running_total(p):
    total = weighted = 0
    for m in p:
        total += m
        weighted += total
    return weighted


def extends_a_list(p):
    seen = []
    for m in p:
        seen += [m]
    return len(seen)


def sums_twice(p):
    masses = (m for m in p)
    return sum(masses) + sum(masses)


def shares_an_iterator(p):
    ones = (k for k in (1, 1))
    return sum(sum(ones) for _ in p)


def shares_a_general_iterator(p):
    masses = (m for m in p)
    return sum(sum(masses) for _ in p)


def requires_in_a_summand(p):
    return sum(require("small", m < 1) or m for m in p)


def lets_a_hint_use_up_its_steps(p):
    steps = (k for k in (1, 2))
    hint(steps)
    return sum(steps)


def catches(p):
    try:
        return p[0]
    except BaseException:
        return 0


TELLS = {
    **{
        function.__name__: function
        for function in (
            *(appends, counts_in_a_closure, walrus, breaks, returns, keeps_the_last),
            *(reads_the_target, reads_a_running_total, extends_a_list, sums_twice, catches),
            *(shares_an_iterator, shares_a_general_iterator, requires_in_a_summand),
            lets_a_hint_use_up_its_steps,
        )
    },
    "the first mass": lambda p: p[0],
    "the first of a list": lambda p: list(p)[0],  # noqa: RUF015
    "unpacking": lambda p: len([*p]),
    "a set": lambda p: len({m for m in p}),  # noqa: C416
    "a point as a number": lambda p: sum(x for x in p.space),
    "the mean of the points": lambda p: expectation(p),
    "two points compared": lambda p: sum(sum(1 for y in p.space if x == y) for x in p.space),
    "identity": lambda p: sum(sum(1 for y in p.space if x is y) for x in p.space),
    "a global list": lambda p: sum(SEEN.append(m) or 0 for m in p),
    "a global iterator": lambda p: sum(next(COUNTER) for _ in p),
    "an operator with a side effect": lambda p: sum(0 + COUNTING for _ in p),
    "a type": lambda p: isinstance(p, Distribution),
    "a known law": lambda p: uniform(50) == p,
    "a known law in a tuple": lambda p: (uniform(50),) == (p,),
    "sorting": lambda p: sorted(p)[0],
    "text": lambda p: len(f"{p}"),
    "every event": lambda p: sum(1 for _ in p.space.events()),
    "a float": lambda p: Fraction(1, 3) > 1 / 3,
}


@claim(p=LAW)
def measured(p, measure=None):
    return le(measure(p), 10**6)


@pytest.mark.parametrize("tell", TELLS.values(), ids=list(TELLS))
def test_whatever_could_tell_the_generic_point_from_a_real_one_is_refused(tell):
    with pytest.raises(Obstacle, match=r"\(test_tracing\.py, line \d+\)"):
        traced(measured.variant(measure=tell))


def shadows_sum(p, sum=lambda values: 7):
    return sum(m for m in p)


def rebinds_after_listing(p):
    c = 1
    scaled = [c * m for m in p]
    c = 5
    return sum(scaled)


def rebinds_before_summing(p):
    c = 1
    scaled = (c * m for m in p)
    c = 5
    return sum(scaled)


def skips(p):
    total = 0
    for m in p:
        if m == 0:
            continue
        total += m
    return total


@claim(p=LAW)
def has_value(p, measure=None, value=None):
    return le(measure(p), value), le(value, measure(p))


@pytest.mark.parametrize(
    ("measure", "value"),
    [
        (shadows_sum, 7),
        (rebinds_after_listing, 1),
        (rebinds_before_summing, 5),
        (skips, 1),
        (lambda p: sum(p[x] * sum(p[x] for x in p.space) for x in p.space), 1),
        (lambda p: sum((m for m in p if m > 1), 3), 3),
    ],
)
def test_what_is_followed_has_pythons_meaning(measure, value):
    assert is_proved(has_value.variant(measure=measure, value=value))


def before_the_start(a):
    return sum(a[t - 1] for t in range(len(a)))


def overwrites(a):
    last = 0
    for x in a:
        last = x
    return last


@claim(a=sequences(UNIT, min_length=0))
def at_most_its_length(a, measure=None):
    return le(measure(a), len(a))


@pytest.mark.parametrize(
    "measure",
    [
        lambda a: a[0],
        lambda a: sum(a[t + 1] for t in range(len(a))),
        lambda a: sum(1 for _ in accumulate(a, initial=0)),
        lambda a: len(range(len(a) + 5, 0)) + 2 * len(a) - len(a) + max(a),
        lambda a: sum(1 for _ in range(5, len(a))) * 0 + len(range(len(a), 0)) + 2 * len(a),
        lambda a: sum(0 * Fraction(1, 100 - t) for t in range(len(a))),
        before_the_start,
    ],
)
def test_an_index_out_of_range_and_an_empty_range_are_not_glossed_over(measure):
    try:
        has_proof = is_proved(at_most_its_length.variant(measure=measure), work=40_000)
    except Obstacle:
        has_proof = False
    assert not has_proof


@claim(T=integers(1))
def divides_by_zero_in_the_end(T):
    x = Fraction(50)
    for _ in range(T):
        x = x - 1 + 0 / x
    return le(x, 50)


@claim(T=integers(1))
def drops_a_quotient(T):
    total = 0
    for t in range(T):
        _unused = Fraction(1, 100 - t)
        total += 1
    return le(total, T)


@pytest.mark.parametrize("statement", [divides_by_zero_in_the_end, drops_a_quotient])
def test_a_late_round_that_is_undefined_is_owed(statement):
    assert not is_proved(statement, work=40_000)


@claim(a=sequences(UNIT), k=sampled_from([1, 2]))
def with_a_recurrence(a, k):
    require("some entry is 1", exists(x == 1 for x in a))
    return le(overwrites(a), k)


def test_other_state_becomes_a_recurrence_and_a_choice_a_path():
    first, second = map(obligation_text, traced(with_a_recurrence).obligations)
    assert first.startswith("last[len(a)] ≤ 1, where")
    assert second.startswith("last[len(a)] ≤ 2, where")
    assert "last[0] = 0" in first


def test_the_scope_is_whole_unless_a_family_is_cut():
    assert traced(pinsker).scope.is_whole
    assert scope_text(traced(pinsker).scope) == "every finite space, all real masses"
    assert "every length of a" in scope_text(traced(with_a_recurrence).scope)

    @claim(U=families(max_members=2))
    def members(U):
        return le(len(U), 2)

    assert not traced(members).scope.is_whole
    assert "up to 2 members in U" in scope_text(traced(members).scope)


@claim(U=families(max_members=2), A=events(), B=events(), C=events())
def envelopes(U, A, B, C, read=None):
    return le(read(U, A, B, C), 3)


@pytest.mark.parametrize(
    ("read", "paths", "is_whole"),
    [
        (lambda U, A, B, C: U.envelope(A) + U.envelope(A), 1, True),
        (lambda U, A, B, C: U.envelope(A) + U.envelope(B), 2, True),
        (lambda U, A, B, C: U.envelope(A) + U.envelope(B) + U.envelope(C), 2, False),
        (lambda U, A, B, C: sum(mu(A) for mu in U), 2, False),
        (lambda U, A, B, C: sum(0 * U.envelope(A) for _ in U.space), 2, False),
    ],
)
def test_as_many_members_as_envelopes_are_read_cover_every_family(read, paths, is_whole):
    found = traced(envelopes.variant(read=read))
    assert (len(found.obligations), found.scope.is_whole) == (paths, is_whole)


def test_laws_on_two_spaces_are_not_mixed():
    @claim(p=LAW, q=distributions(space="Y"))
    def mixed(p, q):
        return le(0, kl(p, q))

    with pytest.raises(Obstacle, match="different spaces"):
        traced(mixed)


def test_a_dropped_premise_is_not_assumed():
    task = Task(
        with_a_recurrence, Options(), Focus(dropped_premises=frozenset({"some entry is 1"}))
    )
    assert not general_obligations(task).scope.premises


def test_a_wrong_general_form_is_caught_by_the_exact_evaluator(monkeypatch):
    halved = lambda p, q: vocabulary._total_variation(p, q) / 2  # noqa: E731
    monkeypatch.setitem(vocabulary.VOCABULARY, "total_variation", halved)
    with pytest.raises(Obstacle, match="behaves differently"):
        general_obligations(Task(pinsker, Options()))
