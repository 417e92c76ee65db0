"""Lemmas as appendices state them. Each is false once its bound is moved by `less`."""

import math
from fractions import Fraction

import pytest

from constructions import (
    PI,
    bernoulli,
    ceil,
    entropy,
    exp,
    expectation,
    floor,
    kl,
    log,
    marginal,
    mixture,
    mutual_information,
    sqrt,
)
from verify import (
    claim,
    distributions,
    events,
    functions,
    integers,
    joint_distributions,
    le,
    rationals,
    require,
    sequences,
)
from verify.evaluation.options import Options
from verify.evaluation.task import Task
from verify.proofs.interface import Proved
from verify.proofs.kernel.checker import Rejected, check
from verify.proofs.table import PROVERS

LAW, UNIT, REAL = distributions(), rationals(0, 1), rationals(None, None)
POSITIVE, OPEN = rationals(0, None, open_low=True), rationals(0, 1, open_low=True, open_high=True)


@claim(x=REAL, d=integers(1))
def ceiling(x, d, less=0):
    require("x is at most d", x <= d)
    return le(ceil(x), d - less)


@claim(x=REAL, y=REAL)
def floors(x, y, less=0):
    return le(floor(x) + floor(y), floor(x + y) - less)


@claim(n=integers(1), d=OPEN, eps=OPEN, H=integers(1))
def finite_class(n, d, eps, H, less=0):
    require("enough samples", n >= log(H / d) / eps)
    return le(H * (1 - eps) ** n, d - less)


@claim(n=integers(1), d=OPEN, s=POSITIVE, b=POSITIVE)
def bernstein_inverted(n, d, s, b, less=0):
    t = sqrt(2 * s * log(1 / d) / n) + 2 * b * log(1 / d) / (3 * n)
    return le(exp(-n * t**2 / (2 * s + 2 * b * t / 3)), d * (1 - less))


@claim(J=joint_distributions("X", "Y", "Z"))
def side_information(J, less=0):
    change = mutual_information(J, 0, 1, given=2) - mutual_information(J, 0, 1)
    return le(abs(change), entropy(marginal(J, 2)) * (1 - less))


@claim(p=LAW, f=functions(rationals(0, None)), eta=POSITIVE)
def exponential_weights(p, f, eta, less=0):
    bound = eta**2 / 2 * expectation(p, lambda x: f(x) ** 2) - eta * expectation(p, f)
    return le(log(expectation(p, lambda x: exp(-eta * f(x)))), bound - less)


@claim(p=LAW, f=functions(rationals(-1, 1)), rate=UNIT)
def centred_moments(p, f, rate, less=0):
    require("centred", expectation(p, f) == 0)
    bound = exp(rate**2 * expectation(p, lambda x: f(x) ** 2))
    return le(expectation(p, lambda x: exp(rate * f(x))), bound - less)


@claim(p=LAW, q=LAW, A=events(), d=OPEN)
def change_of_measure(p, q, A, d, less=0):
    require("likely under p", p(A) >= 1 - d)
    require("unlikely under q", q(A) <= d)
    return le(log(1 / (4 * d)), kl(p, q) - 1000 * less)


@claim(p=LAW, q=LAW, A=events())
def coarsening(p, q, A, less=0):
    return le(kl(bernoulli(p(A)), bernoulli(q(A))), kl(p, q) - less)


@claim(p=LAW, q=LAW, r=LAW, w=UNIT)
def convexity(p, q, r, w, less=0):
    return le(kl(mixture([p, q], [w, 1 - w]), r), w * kl(p, r) + (1 - w) * kl(q, r) - less)


@claim(K=integers(1))
def peeling(K, less=0):
    return le(sum(Fraction(k, 2**k) for k in range(1, K + 1)), 2 - less)


@claim(T=integers(2))
def bonuses(T, less=0):
    return le(sum(sqrt(log(T) / t) for t in range(1, T + 1)), (2 - less) * sqrt(T * log(T)))


@claim(T=integers(1), k=integers(1))
def tail(T, k, less=0):
    return le(sum(Fraction(1, t**2) for t in range(k + 1, T + 1)), Fraction(1, k) - less)


@claim(rewards=sequences(UNIT), g=OPEN)
def discounted(rewards, g, less=0):
    return le(sum(g**t * r for t, r in enumerate(rewards)), 1 / (1 - g) - less)


@claim(a=sequences(UNIT))
def survival(a, less=0):
    return le(math.prod(1 - x for x in a), exp(-sum(a)) - less)


@claim(T=integers(1))
def shares_of_pi(T, less=0):
    return le(sum(Fraction(1, t**2) / PI for t in range(1, T + 1)), Fraction(2, 3) - 200 * less)


QUICK = [(ceiling, "scalars"), (floors, "scalars"), (side_information, "entropies")]
SLOW = [
    *((lemma, "scalars") for lemma in (finite_class, bernstein_inverted)),
    *((lemma, "sums") for lemma in (exponential_weights, centred_moments, change_of_measure)),
    *((lemma, "sums") for lemma in (coarsening, peeling, bonuses, tail, discounted, survival)),
    *((lemma, "sums") for lemma in (shares_of_pi, convexity)),
]
CASES = [
    *(pytest.param(*case, id=case[0].id) for case in QUICK),
    *(pytest.param(*case, id=case[0].id, marks=pytest.mark.slow) for case in SLOW),
]


@pytest.mark.parametrize(("lemma", "prover"), CASES)
def test_it_is_proved_without_a_hint_and_its_proof_is_rejected_for_a_false_twin(lemma, prover):
    answer = PROVERS[prover](Task(lemma, Options()))
    assert isinstance(answer, Proved), answer
    assert not answer.is_bounded
    twin = PROVERS[prover].trace(Task(lemma.variant(less=Fraction(1, 1000)), Options()))
    cases = zip(twin.obligations, answer.report.certificate["cases"], strict=True)
    with pytest.raises(Rejected):  # noqa: PT012
        for obligation, case in cases:
            check(obligation.to_json(), case["proof"])


def test_the_rounding_is_shown_to_the_reader():
    lines = PROVERS["scalars"](Task(floors, Options())).report.lines
    assert any(line.startswith("As it is a whole number, ⌊x + y⌋") for line in lines)


def test_a_negative_limit_ends_the_search_before_its_budget():
    @claim(x=rationals(0, None))
    def lowered(x):
        return le(log(1 + x), x - Fraction(1, 10**30))

    assert PROVERS["scalars"](Task(lowered, Options())).reason == "no rule led to a proof"


def test_an_absolute_value_is_not_judged_by_one_of_its_signs():
    @claim(J=joint_distributions("X", "Y"))
    def one_sided(J):
        return le(abs(0 - mutual_information(J)), 0)

    assert not isinstance(PROVERS["entropies"](Task(one_sided, Options())), Proved)
