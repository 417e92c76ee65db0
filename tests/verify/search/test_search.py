"""Does the search find planted faults, and reach the known smallest witness?"""

from fractions import Fraction

import pytest

from constructions import InputError, for_all, total_variation
from verify import (
    Domain,
    boundary_case,
    chain,
    check,
    claim,
    distributions,
    events,
    families,
    integers,
    le,
    lt,
    note,
    pick,
    rationals,
    replay,
    require,
    sequences,
    smooth,
)

seeds = pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow)])


def searched(subject, **settings):
    return check(subject, solver=False, **settings)


@seeds
def test_points_are_merged_and_members_dropped(seed):
    @claim(U=families(max_members=6), min_points=1, max_points=9)
    def few_heavy_points(U):
        return le(sum(U.envelope([x]) > Fraction(2, 3) for x in U.space), 2)

    witness = searched(few_heavy_points, seed=seed, instances=900).witness
    assert sorted(witness.inputs["U"]) == [["0", "0", "1"], ["0", "1", "0"], ["1", "0", "0"]]
    assert witness.minimality.startswith("the smallest in the scope: ≤ 3 points")


@seeds
def test_denominators_fall_to_the_least_that_fails(seed):
    @claim(x=rationals(0, 1))
    def outside_a_window(x):
        return le(Fraction(1, 1000), abs(x - Fraction(355, 1130)))

    least = min(
        (
            Fraction(a, b)
            for b in range(1, 60)
            for a in range(b)
            if not outside_a_window(Fraction(a, b))
        ),
        key=lambda x: x.denominator,
    )
    assert searched(outside_a_window, seed=seed).witness.inputs == {"x": str(least)}


@seeds
def test_the_slack_leads_to_a_violation_that_sampling_would_miss(seed):
    target = [Fraction(k, 1000) for k in (137, 291, 358, 214)]

    @claim(p=distributions(4))
    def far_from_one_law(p):
        return le(Fraction(1, 100), sum(abs(a - b) for a, b in zip(p, target, strict=True)))

    witness = searched(far_from_one_law, seed=seed).witness
    assert witness.minimality.startswith("locally minimal")


@pytest.mark.slow
@seeds
@pytest.mark.parametrize("form", ["relation", "bool", "several"])
def test_near_misses_lead_into_a_rare_premise(seed, form):
    target = [Fraction(k, 1000) for k in (101, 219, 67, 313, 171, 129)]

    @claim(p=distributions(6))
    def nothing_is_close(p):
        gaps = [abs(a - b) for a, b in zip(p, target, strict=True)]
        if form == "several":
            require("close", for_all(gap <= Fraction(1, 40) for gap in gaps))
        else:
            close = le(sum(gaps), Fraction(1, 25))
            require("close", close if form == "relation" else bool(close))
        return False

    assert searched(nothing_is_close, seed=seed).verdict == "refuted"


@seeds
@pytest.mark.parametrize("form", [le, lambda a, b: a <= b])
def test_a_scalar_is_moved_to_where_its_premise_is_tight(seed, form):
    @claim(p=distributions(5), q=distributions(5), delta=rationals(0, 1), instances=400)
    def never_tight(p, q, delta):
        require("close", form(total_variation(p, q), delta))
        return total_variation(p, q) != delta or p.scaled()[1] < 500

    assert searched(never_tight, seed=seed).verdict == "refuted"


@seeds
def test_the_uniform_law_and_the_very_ends_of_a_range_are_tried(seed):
    @claim(p=distributions(10))
    def never_flat(p):
        return lt(Fraction(1, 10), max(p))

    @claim(x=rationals(0, 1, open_low=True))
    def not_tiny(x):
        return x > Fraction(1, 10**10)

    assert searched(never_flat, seed=seed).witness.inputs == {"p": ["1/10"] * 10}
    assert searched(not_tiny, seed=seed).verdict == "refuted"


def test_fewer_steps_come_before_a_smaller_denominator():
    @claim(n=integers(1, 9), x=rationals(0, 1))
    def avoids_two_cases(n, x):
        return (n, x) not in [(3, Fraction(1, 2)), (2, Fraction(2, 3))]

    assert searched(avoids_two_cases).witness.inputs == {"n": 2, "x": "2/3"}


@seeds
def test_runs_are_shortened_and_their_picks_searched_again(seed):
    @claim(p=distributions(), steps=integers(1, 8))
    def never_revisits(p, steps):
        visited = []
        for i in range(steps):
            x = pick(f"x{i}", p.space, lambda x: p[x] > 0 and [x] != visited[-1:])
            if x is None:
                break
            visited.append(x)
        return len(set(visited)) == len(visited)

    witness = searched(never_revisits, seed=seed).witness
    assert witness.inputs == {"p": ["1/2", "1/2"], "steps": 3}
    assert [choice.value for choice in witness.picks] in ([0, 1, 0], [1, 0, 1])
    assert replay(witness, never_revisits).verdict == "refuted"


@seeds
def test_shrinking_keeps_a_dependence(seed):
    @claim(
        mu=distributions(),
        sigma=rationals("3/4", 1),
        nu=lambda mu, sigma: smooth(mu, sigma),
        p=lambda mu, sigma: smooth(mu, sigma),
        min_points=5,
    )
    def smooth_laws_are_close(mu, sigma, nu, p):
        assert all(sigma * law[x] <= mu[x] for law in (nu, p) for x in mu.space)
        return le(total_variation(nu, p), Fraction(1, 4))

    outcome = searched(smooth_laws_are_close, seed=seed, instances=400)
    assert len(outcome.witness.inputs["mu"]) == 5
    assert replay(outcome.witness, smooth_laws_are_close).verdict == "refuted"


def test_an_empty_dependent_range_sets_the_instance_aside():
    @claim(n=integers(0, 9), k=lambda n: integers(1, n - 1))
    def inner(n, k):
        return chain(0).lt(k).lt(n)

    assert searched(inner, instances=300).verdict == "tested"


def test_sequences_lose_their_needless_entries():
    @claim(terms=sequences(rationals(0, 1), max_length=12))
    def short_sum(terms):
        return lt(sum(terms), 5)

    assert searched(short_sum, instances=500).witness.inputs == {"terms": ["1"] * 5}


def test_two_spaces_shrink_apart():
    @claim(p=distributions(), q=distributions(space="Y"))
    def small_supports(p, q):
        return len(p.support) < 2 or len(q.support) < 3

    witness = searched(small_supports, instances=500).witness
    assert witness.inputs == {"p": ["1/2", "1/2"], "q": ["1/3", "1/3", "1/3"]}


def test_fixing_the_points_of_one_input_fixes_the_shared_space():
    @claim(A=events(), p=distributions(points="abc"))
    def avoids_c(A, p):
        return "c" not in A

    assert searched(avoids_c).witness.inputs["A"] == ["c"]


def test_a_domain_needs_only_a_draw_and_a_json_form():
    class Permutations(Domain):
        def draw(self, source):
            return tuple(source.shuffled(range(4)))

        def from_json(self, data, scope):
            if sorted(data) != [0, 1, 2, 3]:
                raise InputError("not a permutation")
            return tuple(data)

    @claim(order=Permutations())
    def never_reversed(order):
        return order != (3, 2, 1, 0)

    assert searched(never_reversed).witness.inputs == {"order": [3, 2, 1, 0]}


def test_each_step_is_judged_by_itself():
    @claim(n=integers(0, 40))
    def three_links(n):
        return chain(note("n", n)).lt(3, "early").le(3 + n, "sound").le(35, "late")

    steps = {step.name: step.witness for step in searched(three_links).steps}
    assert steps["early"].inputs == {"n": 3}
    assert steps["late"].inputs == {"n": 33}
    assert steps["sound"] is None


def test_a_boundary_witness_comes_with_an_interior_one():
    @claim(p=distributions())
    def spread(p):
        return le(max(p), Fraction(3, 5))

    outcome = searched(spread)
    assert outcome.witness.inputs == {"p": ["1"]}
    assert sorted(outcome.interior_witness.inputs["p"]) == ["1/3", "2/3"]
    assert not outcome.boundary_only


def test_failures_on_the_boundary_alone_are_called_so():
    @claim(T=integers(1, 50), x=rationals(0, 1))
    def at_one(T, x):
        return lt(1, T + x)

    @claim(A=events(3))
    def non_empty(A):
        boundary_case("A is empty", not A)
        return len(A) > 0

    assert searched(at_one).boundary_only
    assert searched(non_empty).boundary_only
    assert searched(non_empty).witness.boundary == "A is empty"


def test_a_failure_is_not_boundary_only_when_nothing_else_could_be_tried():
    @claim(p=distributions())
    def diracs_are_flat(p):
        require("p is a Dirac", max(p) == 1)
        return False

    assert not searched(diracs_are_flat, instances=300).boundary_only


def test_only_finished_scopes_are_reported():
    seen = set()

    @claim(p=distributions(), instances=400)
    def recorded(p):
        seen.add(p.masses)
        return le(p[0], 1)

    for scope in searched(recorded).enumerated:
        points, denominator = int(scope.split()[0]), int(scope.split()[-1])
        assert (Fraction(1),) + (Fraction(0),) * (points - 1) in seen
        if points > 1:
            edge = (Fraction(1, denominator), 1 - Fraction(1, denominator))
            assert (Fraction(0),) * (points - 2) + edge in seen


@pytest.mark.slow
def test_the_seed_alone_decides_the_result():
    @claim(p=distributions(), q=distributions())
    def tv_at_most_one(p, q):
        return le(total_variation(p, q), 1 + p[0])

    first, again, other = (searched(tv_at_most_one, seed=s, instances=1200) for s in (1, 1, 2))
    assert first == again
    assert first == searched(tv_at_most_one, seed=1, instances=1200, workers=2)
    assert other.instances == 1200
