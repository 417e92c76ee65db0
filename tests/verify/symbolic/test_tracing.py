"""The obligations of every path cover every instance, and say what the body computed."""

import json
import math
import operator
import subprocess
import sys
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from constructions import (
    INFINITY,
    Distribution,
    InputError,
    exp,
    if_else,
    kl,
    log,
    maximum,
    power,
    sqrt,
)
from constructions.exact.reals.functions import is_infinite
from constructions.exact.reals.special import PI, normal_cdf
from tests.verify.symbolic.traps import IN_THE_GAP, TELLS, guarded_by, in_gap
from verify import (
    claim,
    distributions,
    eq,
    events,
    families,
    ge,
    integers,
    le,
    lesssim,
    pick,
    rationals,
    require,
    sampled_from,
    sequences,
)
from verify.claims.domains.scalars import Rationals
from verify.evaluation.options import Options
from verify.evaluation.task import Task
from verify.outcomes.error import ErrorReport
from verify.outcomes.witness import Witness
from verify.symbolic.obstacles import Obstacle
from verify.symbolic.printing import obligation_text, range_text, text
from verify.symbolic.terms import FALSE
from verify.symbolic.tracing import obligations
from verify.symbolic.valuations import UNDEFINED, Valuation

UNIT = rationals(0, 1)


def traced(claim, *arguments, **options):
    return obligations(Task(claim, Options()), *arguments, **options)


def only(claim):
    [obligation] = traced(claim).obligations
    return obligation


def sides(obligation):
    return [(text(side.term), side.premises) for side in obligation.defined]


def holds_at(obligation, values):
    """What the obligation says of one point that is in its ranges."""
    value = Valuation(values)
    try:
        for count in range(len(obligation.premises) + 1):
            for side in obligation.defined:
                if side.premises == count:
                    value(side.term)
            if count < len(obligation.premises) and not value(obligation.premises[count].term):
                return True
        return all(value(goal.term) for goal in obligation.goals)
    except UNDEFINED:
        return False


def larger(x, y):
    return max(x, y)


def share(n):
    return Fraction(1, n + 1)


def shares(n):
    return sum(share(n + k) for k in range(2))


@pytest.mark.parametrize(
    ("body", "goal"),
    [
        (lambda x, n: le(log(1 + x), x), "log(1 + x) ≤ x"),
        (lambda x, n: ge(exp(-x * n), (1 - x) ** n), "(1 − x)^n ≤ exp(−x·n)"),
        (lambda x, n: le(power(x, x), sqrt(n + 1)), "x^x ≤ √(n + 1)"),
        (lambda x, n: le(x * log(2), exp(1) + n), "x·log(2) ≤ e + n"),
        (lambda x, n: le(min(x, 1, n), abs(x - n)), "min(x, 1, n) ≤ |x − n|"),
        (lambda x, n: le(larger(x, n), maximum([n, x])), "max(x, n) ≤ max(n, x)"),
        (lambda x, n: le(sorted([x, n])[1], math.floor(3 * x)), "sorted(x, n)[1] ≤ ⌊3·x⌋"),
        (lambda x, n: le(max(0, x) / 2, Fraction(n, 2)), "max(0, x)/2 ≤ n/2"),
        (lambda x, n: le(n, if_else(x > 0, x, INFINITY)), "n ≤ (x if x > 0 else ∞)"),
        (lambda x, n: le(x, shares(n)), "x ≤ 1/(n + 1) + 1/(n + 1 + 1)"),
        (lambda x, n: le(normal_cdf(x), PI), "normal_cdf(x) ≤ π"),
    ],
)
def test_a_body_becomes_the_term_that_it_computes(body, goal):
    assert obligation_text(only(claim(x=UNIT, n=integers(0))(body))) == goal


def test_the_stand_ins_are_gone_after_a_run():
    only(claim(x=UNIT)(lambda x: le(larger(x, 0), 1)))
    assert not globals().keys() & {"max", "min", "sorted"}


def test_a_stand_in_equals_what_it_stands_for():
    listed = sampled_from({"share": share, "max": max})
    known = claim(x=UNIT, f=listed)(
        lambda x, f: le(x, int(f in (share, max) and f in {share, max}))
    )
    assert obligation_text(only(known)) == "x ≤ 1"
    with pytest.raises(Obstacle, match="compares with `is`"):
        traced(claim(f=listed)(lambda f: f is not share))


def test_variables_carry_their_ranges_and_the_users_names():
    @claim(x=rationals(0, None), y=lambda x: rationals(-x, x), p=distributions("ab"))
    def named(x, y, p):
        return le(y * p["a"], x)

    ranges = ["0 ≤ x", "−x ≤ y ≤ x", "0 ≤ p[a] ≤ 1", "0 ≤ p[b] ≤ 1"]
    assert list(map(range_text, only(named).variables)) == ranges


def test_what_was_computed_and_dropped_must_still_be_defined():
    @claim(x=UNIT, y=UNIT)
    def dropped(x, y):
        _ = x / y
        require("x is large", 2 * x > 1)
        _ = log(x) - log(y)
        return le(x, 1)

    obligation = only(dropped)
    assert [premise.name for premise in obligation.premises] == ["x is large"]
    assert sides(obligation) == [("x/y", 0), ("log(x)", 1), ("log(y)", 1), ("log(x) − log(y)", 1)]


def test_a_path_that_ends_at_an_unmet_premise_owes_its_side_conditions():
    @claim(x=UNIT)
    def hidden(x):
        if in_gap(x):
            _ = 1 / (x - IN_THE_GAP)
            require("never", False)
        return le(x, 1)

    found = traced(hidden).obligations
    assert not all(holds_at(obligation, {"x": IN_THE_GAP}) for obligation in found)
    assert all(holds_at(obligation, {"x": Fraction(1, 2)}) for obligation in found)


def test_an_empty_range_hides_no_side_condition_of_its_own_end():
    @claim(x=UNIT, y=lambda x: rationals(2, 1 / (x - IN_THE_GAP)))
    def ranged(x, y):
        return le(2, y)

    obligation = only(ranged)
    assert (obligation.variables[1].high, sides(obligation)[0][1]) == (None, 0)


def test_a_test_for_infinity_is_a_fork():
    @claim(x=rationals(IN_THE_GAP, 1))
    def finite(x):
        return not is_infinite(log(x - IN_THE_GAP))

    assert not all(holds_at(o, {"x": IN_THE_GAP}) for o in traced(finite).obligations)


def test_only_plainly_impossible_cases_are_dropped():
    @claim(x=rationals(0, 1, open_low=True), y=UNIT)
    def forks(x, y):
        Distribution([y, 1 - y])
        assert x * x + y > 0
        assert x + y <= 2
        return le(x, 1) if x * x > x else le(y, 1)

    assert [obligation_text(o) for o in traced(forks).obligations] == [
        "x ≤ 1, where x < x·x",
        "y ≤ 1, where x·x ≤ x",
    ]


def test_a_path_that_raises_must_be_shown_impossible():
    @claim(x=UNIT)
    def checked(x):
        if x * x > x:
            raise InputError("not in the unit interval")
        return le(x, 1)

    broken, _ = traced(checked).obligations
    assert [goal.term for goal in broken.goals] == [FALSE]


def test_every_pick_is_covered():
    @claim(x=UNIT)
    def picking(x):
        return le(pick("k", [0, 1, 2], lambda k: k * x <= 1) * x, 1)

    assert len(traced(picking).obligations) == 3


UNARY = [abs, operator.neg, exp, math.floor, lambda a: a**2, lambda a: sqrt(abs(a))]
BINARY = [operator.add, operator.sub, operator.mul, lambda a, b: Fraction(1) * a / b]
BINARY += [lambda a, b: max(a, b), lambda a, b: min(a, b), lambda a, b: a if a < b else b - 1]
BINARY += [lambda a, b: 2 * a if a == b else b, lambda a, b: a if a * b >= 0 else -b]


def expression(random, depth):
    if not depth:
        leaf = random.choice(["x", "y", "x", "y", 0, 1, Fraction(-1, 2)])
        return operator.itemgetter(leaf) if isinstance(leaf, str) else lambda _: leaf
    operation = random.choice(UNARY + BINARY * 2)
    parts = [expression(random, random.randrange(depth)) for _ in range(1 + (operation in BINARY))]
    return lambda values: operation(*[part(values) for part in parts])


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_random_obligations_hold_exactly_where_the_body_does(seed):
    random, seen = Random(seed), set()
    for _ in range(40):
        left, right = expression(random, 4), expression(random, 2)

        @claim(x=rationals(-1, 1), y=rationals(0, 2))
        def compared(x, y, left=left, right=right):
            return le(left({"x": x, "y": y}), right({"x": x, "y": y}))

        try:
            found = traced(compared).obligations
        except Obstacle:
            continue
        for x, y in product((-1, Fraction(-1, 2), 0, 1), (0, Fraction(1, 2), 1, 2)):
            values = {"x": Fraction(x), "y": Fraction(y)}
            try:
                expected = bool(compared(**values))
            except UNDEFINED:
                expected = False
            seen.add(expected)
            assert all(holds_at(obligation, values) for obligation in found) == expected
    assert seen == {True, False}


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("name", TELLS)
def test_no_trap_gives_obligations_that_hold_in_its_gap(name):
    try:
        found = traced(guarded_by(TELLS[name])).obligations
    except Obstacle:
        found = None
    values = {"p[0]": IN_THE_GAP, "p[1]": 1 - IN_THE_GAP}
    assert found is None or not all(holds_at(obligation, values) for obligation in found)


@pytest.mark.parametrize(
    ("domain", "is_whole"),
    [
        (rationals(None, None), True),
        (sampled_from([1, 2]), True),
        (distributions(3), True),
        (events(2), True),
        (sequences(UNIT, length=3), True),
        (distributions(), False),
        (sequences(UNIT), False),
        (sequences(UNIT, max_length=2), False),
        (families(2, max_members=1), False),
    ],
)
def test_the_scope_says_whether_it_is_the_whole_claim(domain, is_whole):
    anything = claim(x=domain)(lambda x: True)
    assert traced(anything).scope.is_whole == is_whole
    if not is_whole:
        with pytest.raises(Obstacle, match="any size"):
            traced(anything, only_whole=True)


def test_an_integer_that_must_be_known_takes_each_of_a_few_values():
    def repeated(n, x):
        return eq(sum(x for _ in range(n)), n * x)

    found = traced(claim(n=integers(1, 9), x=UNIT)(repeated))
    assert (len(found.obligations), found.scope.is_whole) == (9, True)
    with pytest.raises(Obstacle, match=r"value of an unknown integer \(test_tracing.py, line"):
        traced(claim(n=integers(1), x=UNIT)(repeated))


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (lambda x: lesssim(x, 1), "hidden constant"),
        (lambda x: le(x.numerator, 9), r"\.numerator of an unknown \(test_tracing.py"),
        (lambda x: le(len(f"{x}"), 99), "into text"),
        (lambda x: require("never", x > 1) or True, "nothing meets its premises"),
    ],
)
def test_obstacles_are_in_the_users_terms(body, reason):
    with pytest.raises(Obstacle, match=reason):
        traced(claim(x=UNIT)(body))


def test_too_many_paths_end_in_an_obstacle():
    @claim(a=sequences(UNIT, length=20))
    def counting(a):
        return le(sum(1 for x in a if 2 * x > 1), 20)

    with pytest.raises(Obstacle, match="too many cases"):
        traced(counting, budget=50_000)


def test_what_the_replay_sees_is_reported():
    assert isinstance(traced(claim(x=UNIT)(lambda x: le(x, -1))).found, Witness)
    assert isinstance(traced(claim(x=UNIT)(lambda x: le(log(x - 2), 1))).found, ErrorReport)
    assert isinstance(traced(claim(x=UNIT)(lambda x: le(x / 0, 1))).found, ErrorReport)


def test_a_symbolic_form_that_covers_too_little_is_caught():
    class Half(Rationals):
        def symbolic(self, symbols):
            return symbols.parameter(self.low, self.high / 2, False, False)

    with pytest.raises(Obstacle, match="Half has no value equal to"):
        traced(claim(x=Half(Fraction(0), Fraction(1), False, False))(lambda x: le(x, 1)))


@claim(p=distributions("abc"), q=distributions("abc"), c=sampled_from({1, 2}))
def divergence(p, q, c):
    require("apart", p != q)
    return le(0, c * kl(p, q) + max(p) + len(p.support))


def as_json():
    return json.dumps([obligation.to_json() for obligation in traced(divergence).obligations])


def test_a_fresh_process_gives_the_same_obligations(monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "123")
    script = "from tests.verify.symbolic.test_tracing import as_json; print(as_json())"
    fresh = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert fresh.stdout.strip() == as_json()
