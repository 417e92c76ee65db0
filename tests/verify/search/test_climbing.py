"""Does the search reach large, tiny and huge instances, and stop where it must?"""

import math
import sys
from fractions import Fraction

import msgspec
import pytest

from constructions import UndecidedError, entropy, kl, log, sqrt, total_variation
from verify import (
    check,
    claim,
    distributions,
    eq,
    functions,
    ge,
    gt,
    integers,
    le,
    rationals,
    replay,
    require,
    sequences,
)
from verify.engine import searches
from verify.evaluation.options import Options
from verify.evaluation.task import Task
from verify.outcomes.witness import Witness
from verify.search.work import Meter, WorkExceeded

UNIT = rationals(0, 1)
POSITIVE = rationals(0, 1, open_low=True)


def searched(subject, **settings):
    return check(subject, **{"solver": False, "instances": 1000, **settings})


@claim(T=integers(2))
def root_below_log(T):
    return le(sqrt(T), 5 * log(T))


@claim(delta=POSITIVE)
def not_tiny(delta):
    return gt(delta, Fraction(1, 10**57))


@claim(x=rationals(None, 1))
def not_very_negative(x):
    return gt(x, -(10**9))


@claim(p=distributions())
def entropy_is_bounded(p):
    return le(entropy(p), 3)


@claim(s=sequences(UNIT))
def short_sum(s):
    return le(sum(s), 213)


@pytest.mark.parametrize(
    ("subject", "shown"),
    [
        (root_below_log, "1280"),
        (not_tiny, f"1/{10**57}"),
        (not_very_negative, "-1000000000"),
        (entropy_is_bounded, "(21 copies of 1/21)"),
        pytest.param(short_sum, "(214 ones)", marks=pytest.mark.slow),
    ],
    ids=lambda value: getattr(value, "id", ""),
)
def test_a_far_witness_is_found_shrunk_shown_and_replayed(subject, shown):
    witness = searched(subject, instances=2000).witness
    assert witness.worked.inputs[0].text == shown
    stored = msgspec.json.decode(msgspec.json.encode(witness), type=Witness)
    assert replay(stored, subject).verdict == "refuted"


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_faults_that_need_a_tiny_mass_or_a_shared_scale(seed):
    @claim(p=distributions(), q=distributions())
    def reverse_pinsker(p, q):
        require("full support", (m > 0 for m in q))
        return le(kl(p, q), 20 * total_variation(p, q))

    @claim(x=functions(UNIT), max_points=40)
    def correlation_gap(x):
        return ge(1 - math.prod(1 - v for v in x), Fraction(64, 100) * min(1, sum(x)))

    for subject in (reverse_pinsker, correlation_gap):
        assert searched(subject, seed=seed, instances=None).verdict == "refuted"


@pytest.mark.slow
def test_a_bounded_proof_does_not_end_the_search():
    assert check(short_sum, instances=2000).verdict == "refuted"


def test_a_pass_says_how_far_it_reached():
    @claim(p=distributions(), n=integers(3), x=POSITIVE)
    def harmless(p, n, x):
        return le(p[0] * x, n)

    outcome = searched(harmless, instances=4000)
    assert outcome.instances == 4000
    assert outcome.reached["points"] == outcome.reached["p"] == (1, 256)
    assert outcome.reached["n"][0] == 3
    assert outcome.reached["n"][1] > 10**11
    assert Fraction(outcome.reached["x"][0]) < Fraction(1, 10**40)
    assert "p: 1 to 256 points" in str(outcome)
    assert not outcome.cautions


def test_declared_limits_are_kept():
    seen = []

    @claim(p=distributions(), s=sequences(UNIT, max_length=9), n=integers(1, search_to=70))
    def recorded(p, s, n):
        if isinstance(n, int):
            seen.append((len(p), len(s), n))
        return le(p[0], 1)

    searched(recorded, max_points=10)
    assert tuple(map(max, zip(*seen, strict=True))) == (10, 9, 70)


def test_a_small_budget_does_not_climb():
    outcome = searched(entropy_is_bounded, instances=300)
    assert (outcome.verdict, outcome.instances, outcome.max_points) == ("tested", 300, 6)


def depth(n):
    return 1 + depth(n - 1) if n else 0


def unsettled(T):
    if T > 1000:
        raise UndecidedError("too close")
    return le(1, T)


@pytest.mark.parametrize(
    ("domain", "body", "obstacle"),
    [
        (distributions(), lambda T: (le(T(A), 1) for A in T.space.events()), "work"),
        (integers(1), lambda T: le(2**T % 7, 7), "work"),
        (integers(1), lambda T: le(Fraction(2, 3) ** T, 1), "work"),
        (integers(1), lambda T: le(sum(k for k in range(T)), T * T), "work"),
        (integers(1), lambda T: eq(depth(T), T), "stack"),
        (integers(1), unsettled, "precision"),
        (sequences(UNIT), lambda T: le(T[0], [1, 2, 3, 4, 5, 6][len(T) - 1]), "exception"),
    ],
)
def test_the_climb_stops_by_itself_and_spoils_nothing(domain, body, obstacle):
    tally = searches.climb(Task(claim(id="dear", T=domain)(body), Options()), 300, False)
    assert (tally.error, tally.failure, tally.undecided) == (None, None, 0)
    assert tally.applicable > 0
    assert {stop.obstacle for stop in tally.stops} == {obstacle}


def test_an_outcome_says_where_the_climb_stopped():
    outcome = searched(claim(T=integers(1))(unsettled))
    assert outcome.verdict == "tested"
    assert "at numbers of size 3,200: the precision ran out" in str(outcome)


def test_a_crash_on_a_large_integer_is_a_fault():
    @claim(T=integers(1))
    def short_table(T):
        return le(list(range(500))[T], T)

    assert "IndexError" in searched(short_table).error.message


def test_a_premise_that_holds_only_far_out_is_met():
    @claim(n=integers(1))
    def eventually(n):
        require("n is large", n > 10**6)
        return le(100 * n, n * n)

    assert searched(eventually).reached["n"][0] > 10**6


def test_the_work_measured_does_not_depend_on_what_was_cached():
    def work():
        with Meter(10**6) as meter:
            assert log(Fraction(1009, 1013)) + sqrt(1019) > 0
        return meter.spent

    assert work() == work() > 0


def test_a_meter_that_is_put_back_after_its_end_stops_nothing():
    before = sys.gettrace()
    with Meter(5) as meter:
        hook = sys.gettrace()
    sys.settrace(hook)
    assert depth(50) == 50
    assert sys.gettrace() == before
    assert meter.spent <= 5


def test_a_huge_power_is_stopped_before_it_starts():
    with pytest.raises(WorkExceeded), Meter(10**6):
        Fraction(2, 3) ** 10**12


@pytest.mark.slow
def test_workers_do_not_change_the_climb():
    @claim(p=distributions(), T=integers(1), x=POSITIVE)
    def mixed(p, T, x):
        return le(x * entropy(p), log(len(p) * T))

    alone = searched(mixed, instances=2000)
    assert alone.max_points > 6
    assert alone == searched(mixed, instances=2000, workers=2)
