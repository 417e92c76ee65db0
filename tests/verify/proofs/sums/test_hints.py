from fractions import Fraction

import pytest

from constructions import InputError, exp, expectation, log, variance
from tests.verify.proofs.sums.attempts import answers, is_proved, traced
from tests.verify.proofs.sums.statements import LAW, NON_NEGATIVE, POSITIVE, REAL, UNIT
from verify import claim, functions, hint, integers, le, rationals, require, sequences


def hints_of(statement):
    [obligation] = traced(statement).obligations
    return [given.kind for given in obligation.hints if given.kind in ("lemma", "let", "unread")]


@claim(T=integers(1))
def cubes(T, is_hinted=True):
    total = sum(Fraction(1, t**3) for t in range(1, T + 1))
    if is_hinted:
        hint(le(total, Fraction(5, 4) - Fraction(1, 2 * T * (T + 1))))
    return le(total, Fraction(5, 4))


@claim(T=integers(1))
def cubes_in_a_loop(T):
    total = 0
    for t in range(1, T + 1):
        total += Fraction(1, t**3)
        hint(le(total, Fraction(5, 4) - Fraction(1, 2 * t * (t + 1))))
    return le(total, Fraction(5, 4))


@pytest.mark.slow
@pytest.mark.parametrize("statement", [cubes, cubes_in_a_loop], ids=lambda c: c.id)
def test_an_invariant_is_proved_and_used(statement):
    assert is_proved(statement), answers(statement)
    assert any("2·k·(k + 1)" in line for line in answers(statement)[0].lines)


@claim(p=LAW, f=functions(UNIT))
def variance_bound(p, f):
    hint(f(x) ** 2 <= f(x) for x in p.space)
    return le(variance(p, f), Fraction(1, 4))


@claim(p=LAW, f=functions(rationals(None, 1)))
def bernstein(p, f):
    hint(le(exp(f(x)), 1 + f(x) + f(x) ** 2) for x in p.space)
    second = expectation(p, lambda x: f(x) ** 2)
    return le(log(expectation(p, lambda x: exp(f(x)))), expectation(p, f) + second)


@claim(x=REAL)
def tangent(x):
    require("the log is finite", x > -1)
    return le(log(1 + x), x)


@claim(a=POSITIVE, b=POSITIVE)
def scalar(a, b):
    hint(tangent, x=a / b - 1)
    hint(let=a / b)
    return le(b * log(a / b), a - b)


@claim(a=sequences(NON_NEGATIVE))
def potential(a):
    total = running = 0
    for x in a:
        hint(let=x / (1 + running))
        total += min(1, x / (1 + running))
        running += x
    return le(total, 2 * log(1 + running))


@pytest.mark.parametrize(
    ("statement", "kinds"),
    [
        (variance_bound, ["lemma"]),
        (bernstein, ["lemma"]),
        (scalar, ["lemma", "let"]),
        (potential, ["let"]),
    ],
)
def test_each_kind_of_hint_is_read(statement, kinds):
    assert hints_of(statement) == kinds
    assert is_proved(statement), answers(statement)


@claim(p=LAW, f=functions(UNIT))
def wishful(p, f):
    hint(le(f(x), Fraction(1, 2)) for x in p.space)
    return le(expectation(p, f), Fraction(1, 2))


@claim(x=UNIT)
def wishful_scalar(x):
    hint(le(x, 0))
    return le(x, Fraction(1, 2))


def test_a_false_hint_is_never_assumed():
    [answer] = answers(wishful)
    assert "the hint f[x] ≤ 1/2 for all x was not proved" in answer.reason
    assert not is_proved(wishful_scalar)


@claim(x=UNIT)
def with_a_hint_that_is_undefined(x):
    hint(lambda: le(x / x, 1))
    hint(lambda: le(float(x), 1))
    return le(x, 1)


def test_a_hint_restricts_nothing():
    assert with_a_hint_that_is_undefined(Fraction(0))
    assert hints_of(with_a_hint_that_is_undefined) == ["lemma", "unread"]
    assert is_proved(with_a_hint_that_is_undefined)


@pytest.mark.parametrize(
    ("arguments", "named", "message"),
    [
        ((), {}, "needs a lemma or a substitution"),
        (("a name",), {}, "takes no name"),
        ((True,), {"x": 1}, "x= only after another claim"),
        ((tangent,), {}, "needs a value for its input x"),
        ((tangent,), {"x": 1, "y": 2}, "has no input y"),
    ],
)
def test_a_malformed_hint_is_named(arguments, named, message):
    with pytest.raises(InputError, match=message):
        hint(*arguments, **named)
