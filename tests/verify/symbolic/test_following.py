"""The path of one instance."""

from fractions import Fraction
from itertools import accumulate, pairwise

import pytest

from constructions import (
    binomial,
    entropy,
    exp,
    expectation,
    kl,
    log,
    mutual_information,
    probability,
    sqrt,
    squared_hellinger,
    total_variation,
)
from verify import (
    channels,
    claim,
    convex_functions,
    distributions,
    events,
    families,
    functions,
    hypothesis_classes,
    integers,
    joint_distributions,
    le,
    lesssim,
    pick,
    rationals,
    require,
    sequences,
    smooth,
)
from verify.claims.domains.mapped import mapped
from verify.claims.domains.matrices import matrices, psd_matrices, symmetric_matrices
from verify.claims.domains.monotone import monotone_sequences
from verify.claims.domains.vectors import vectors
from verify.evaluation.options import Options
from verify.evaluation.task import Task
from verify.symbolic.obstacles import Obstacle
from verify.symbolic.printing import obligation_text, text
from verify.symbolic.terms import in_order
from verify.symbolic.tracing import follow
from verify.symbolic.valuations import Valuation

UNIT = rationals(0, 1)


def followed(claim, data, points=2, **options):
    task = Task(claim, Options())
    inputs = task.evaluator().inputs
    return follow(task, inputs.from_json(dict.fromkeys(inputs.free, points), data), **options)


def draws(claim, count=5):
    task = Task(claim, Options())
    inputs = task.evaluator().inputs
    source = inputs.source("following")
    for _ in range(count):
        source.begin()
        instance = inputs.draw(source)
        yield instance, follow(task, instance)


@pytest.mark.parametrize(
    "domain",
    [
        UNIT,
        integers(-3),
        distributions(),
        families(),
        functions(sequences(UNIT, max_length=3)),
        sequences(distributions(), max_length=3),
        joint_distributions(),
        channels(),
        convex_functions(),
        vectors(),
        vectors(max_norm=1),
        matrices(),
        symmetric_matrices(),
        psd_matrices(),
        monotone_sequences(UNIT),
        mapped(integers(1), lambda k: 2 * k, lambda n: n // 2),
    ],
    ids=lambda domain: type(domain).__name__,
)
def test_an_instance_is_taken_apart_and_built_again(domain):
    for instance, found in draws(claim(x=domain)(lambda x: True)):
        assert not found.held
        assert list(found.values) == [unknown.name for unknown in found.obligation.variables]
        assert found.instance_at(found.values).to_json() == instance.to_json()


@pytest.mark.parametrize(
    "value",
    [
        lambda p, q, f, J: kl(p, q),
        lambda p, q, f, J: entropy(p) + total_variation(p, q) + squared_hellinger(p, q),
        lambda p, q, f, J: expectation(p, lambda x: exp(f(x))) * sorted(f)[0],
        lambda p, q, f, J: mutual_information(J),
    ],
)
def test_the_terms_have_the_values_that_the_body_does(value):
    @claim(p=distributions(), q=distributions(), f=functions(), J=joint_distributions(2, 2))
    def measured(p, q, f, J):
        return le(value(p, q, f, J), 100)

    for instance, found in draws(measured):
        [goal], at = found.obligation.goals, Valuation(found.values)
        assert all(at(premise.term) for premise in found.obligation.premises)
        assert at(goal.term.operands[0]) == value(**instance.values)


def test_branches_go_the_instances_way_and_premises_are_passed():
    @claim(x=UNIT, y=UNIT)
    def cases(x, y):
        require("x is small", 4 * x < 1)
        return le(x, 1) if x < y else le(y, 1)

    found = followed(cases, {"x": "1/2", "y": "1/3"})
    assert obligation_text(found.obligation) == "y ≤ 1, where 4·x < 1, y ≤ x"
    assert [premise.name for premise in found.obligation.premises] == ["x is small", ""]


def test_a_premise_under_all_is_one_formula_that_may_be_missed():
    @claim(a=sequences(UNIT))
    def falling(a):
        require("it falls", all(x >= y for x, y in pairwise(a)))
        require("it is not all 0", any(a))
        return le(a[-1], a[0])

    [falls, some] = followed(falling, {"a": ["0", "1/2", "0"]}).obligation.premises
    assert text(falls.term) == "a[1] ≤ a[0] and a[2] ≤ a[1]"
    assert text(some.term) == "a[0] ≠ 0 or a[1] ≠ 0 or a[2] ≠ 0"


def test_all_stops_early_where_reading_on_would_raise():
    @claim(a=sequences(UNIT))
    def rising(a):
        return le(a[0], int(all(a[i] < a[i + 1] for i in range(9))))

    found = followed(rising, {"a": ["1/2", "0"]})
    assert obligation_text(found.obligation) == "a[0] ≤ 0, where a[1] ≤ a[0]"


def test_new_values_are_checked_against_the_domains():
    @claim(mu=distributions(), nu=lambda mu: smooth(mu, Fraction(1, 2)), x=UNIT)
    def anything(mu, nu, x):
        return True

    found = followed(anything, {"mu": ["1/2", "1/2"], "nu": ["1/4", "3/4"], "x": "0"})
    assert found.instance_at({"mu[0]": 1, "mu[1]": 2}).to_json()["mu"] == ["1/3", "2/3"]
    assert found.instance_at({"mu[0]": 9, "mu[1]": 1}) is None
    assert found.instance_at({"x": 2}) is None


def test_only_the_integer_that_is_a_shape_is_held():
    @claim(T=integers(1), n=lambda T: integers(1, T), p=UNIT, A=events())
    def tail(T, n, p, A):
        return le(probability(binomial(n, p), lambda k: k >= n * p), T + len(A))

    found = followed(tail, {"T": 50, "n": 40, "p": "1/4", "A": [0]})
    assert (found.held, found.values) == ({"n"}, {"T": 50, "p": Fraction(1, 4)})
    assert [text(premise.term) for premise in found.obligation.premises] == ["T ≥ 40"]


def test_a_value_that_cannot_be_taken_apart_is_held():
    @claim(H=hypothesis_classes(), x=UNIT)
    def sized(H, x):
        return le(x, len(H))

    assert all((found.held, list(found.values)) == ({"H"}, ["x"]) for _, found in draws(sized))


@pytest.mark.parametrize("order", [1, -1])
def test_prefix_sums_stay_linear(order):
    @claim(a=sequences(UNIT))
    def adagrad(a):
        prefixes = list(accumulate(a))[::order]
        return le(sum(x / sqrt(S) for x, S in zip(a, prefixes, strict=True)), 2 * sum(a))

    [goal] = followed(adagrad, {"a": ["1"] * 300}).obligation.goals
    assert len(goal.term.operands[0].operands) == 300
    assert sum(len(term.parts) for term in in_order([goal.term])) < 10 * 300


def test_a_hidden_constant_gives_an_estimate():
    @claim(T=integers(2))
    def rates(T):
        yield lesssim(log(T), sqrt(T), "outside", plus=1)
        yield lesssim(log(T), lambda C: log(C * T), "inside")

    outside, inside = followed(rates, {"T": 5}).obligation.estimates
    assert [*map(text, (outside.value, outside.bound, outside.plus))] == ["log(T)", "√T", "1"]
    assert (outside.constant, inside.constant, text(inside.bound)) == ("", "C", "log(C·T)")


def test_a_pick_is_repeated_where_it_is_admissible():
    @claim(x=UNIT)
    def picking(x):
        return le(pick("k", [2, 3, 4], lambda k: k * x <= 1) * x, 1)

    goals = (followed(picking, {"x": "1/3"}, picks=[k]).obligation.goals[0] for k in (3, 4))
    assert [text(goal.term) for goal in goals] == ["3·x ≤ 1", "2·x ≤ 1"]


def test_a_body_that_needs_every_value_is_an_obstacle():
    with pytest.raises(Obstacle, match=r"\.numerator of an unknown \(test_following.py"):
        followed(claim(x=UNIT)(lambda x: le(x.numerator, 9)), {"x": "1/3"})
