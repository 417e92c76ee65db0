"""Claims that fail only far out, where no comparison on small instances guards a trace."""

import dataclasses
from collections import deque
from fractions import Fraction
from types import SimpleNamespace

import pytest

from constructions import Space, exists, exp, for_all, log, uniform
from verify import Function, claim, distributions, integers, le, rationals, require, sequences
from verify.evaluation.options import Options
from verify.evaluation.task import Task
from verify.proofs.interface import Proved
from verify.proofs.table import PROVERS

FAR, LARGE = 3000, 500
LOW, HIGH = Fraction(FAR), FAR + Fraction(1, 10**9)
INSIDE = (LOW + HIGH) / 2


def provers_of(statement):
    statement = dataclasses.replace(statement, proof_effort=Fraction(1, 10))
    answers = {name: prover(Task(statement, Options())) for name, prover in PROVERS.items()}
    return {
        n for n, answer in answers.items() if isinstance(answer, Proved) and not answer.is_bounded
    }


@claim(T=integers(1))
def never_counted(T, test=None):
    rounds = range(1, T + 1)
    return le(sum(1 for _ in rounds) + sum(1 for t in rounds if test(t)), T)


@pytest.mark.parametrize(
    "test",
    [
        lambda t: t * t > FAR * t,
        lambda t: t * t >= FAR * t,
        lambda t: t * t + 1 > 1 + FAR * t,
        lambda t: t * (t - 1) > FAR * t,
    ],
)
def test_a_condition_that_is_not_linear_is_not_judged_at_the_first_index(test):
    statement = never_counted.variant(test=test)
    assert statement(FAR - 1)
    assert not statement(FAR + 2)
    assert not provers_of(statement)


@claim(a=sequences(rationals(0, 1), min_length=2))
def rises_slowly(a):
    steep = sum(1 for t in range(len(a)) if t + FAR * a[0] + 1 < FAR * a[t] - (FAR - 3))
    return le(sum(a) + steep, len(a) * (a[0] > 0) + sum(a))


def test_nor_is_an_entry():
    assert not rises_slowly((0, 1))
    assert not provers_of(rises_slowly)


def is_inside(v):
    return (v > LOW) & (v < HIGH)


def shares_an_iterator(x):
    values = iter([x, x])
    found = exists(is_inside(v) for v in values)
    return found, len(list(values))


def shares_a_generator(x):
    values = (v for v in (x, x))
    found = exists(is_inside(v) for v in values)
    return found, sum(1 for _ in values)


def reads_the_conditions_again(x):
    conditions = (is_inside(v) for v in (x, x))
    return exists(conditions), sum(1 for _ in conditions)


def has_two_names(x):
    first = second = map(is_inside, (x, x))
    return exists(first), len(list(second))


def keeps_it_in_a_list(x):
    held = [iter([x, x])]
    return exists(is_inside(v) for v in held[0]), len(list(held[0]))


def goes_on_in_a_loop(x):
    conditions = map(is_inside, (x, x))
    for _ in range(2):
        found = exists(conditions)
    return found, 1 if found else 0


def pops(x):
    queue = deque([x, x])
    return exists(is_inside(queue.pop()) for _ in range(2)), len(queue)


def counts(x):
    left = 2

    def visit(v):
        nonlocal left
        left -= 1
        return is_inside(v)

    return exists(map(visit, (x, x))), left


def sets_an_attribute(x):
    state = SimpleNamespace(left=2)

    def visit(v):
        state.left -= 1
        return is_inside(v)

    return exists(visit(v) for v in (x, x)), state.left


def keeps_the_witness(x):
    return exists(is_inside(x + (shift := k)) for k in (0, 1)), 1 - shift


@claim(x=rationals(0, None))
def nothing_is_left(x, left=None):
    return le(left(x)[1], 0)


@claim(x=rationals(0, None), T=integers(1))
def nothing_is_left_of_a_sum(x, T, left=None):
    return le(left(x)[1] + sum(1 for _ in range(T)), T)


@pytest.mark.parametrize(
    "left",
    [
        *(shares_an_iterator, shares_a_generator, reads_the_conditions_again, has_two_names),
        *(keeps_it_in_a_list, goes_on_in_a_loop, pops, counts, sets_an_attribute),
        keeps_the_witness,
    ],
)
def test_a_quantifier_leaves_no_mark_of_reading_past_its_decisive_term(left):
    alone, beside_a_sum = (
        c.variant(left=left) for c in (nothing_is_left, nothing_is_left_of_a_sum)
    )
    assert alone(LOW)
    assert not alone(INSIDE)
    assert not provers_of(alone)
    assert not provers_of(beside_a_sum)


def test_a_generator_with_a_name_or_a_walrus_is_still_followed():
    @claim(x=rationals(0, 1), y=rationals(0, 1))
    def halves(x, y):
        values = [x, y]
        are_small = (2 * v <= 1 for v in values)
        require("both are small", are_small)
        yield for_all((total := v + w) <= 1 and total >= 0 for v in values for w in values)
        yield for_all(for_all(v + w <= 1 for w in values) for v in values)
        yield for_all(((twice := 2 * v) <= 1) & (twice >= 0) for v in values)

    assert provers_of(halves) >= {"scalars", "z3"}


def reads_the_items_twice(p):
    items = p.items()
    return sum(m for _, m in items) * sum(m for _, m in items)


def declares_a_name_out_of_sight(p):
    level = 1

    def lower(is_skipped):
        if is_skipped:
            nonlocal level
        level = 0

    lower(False)
    return level


def compares_functions_in_a_tuple(p):
    return 0 if (is_inside, 1) == (is_inside, 1) else 1


def compares_our_functions_in_a_list(p):
    return 0 if [log] in [[exp], [log]] else 1


def asks_for_a_type(value):
    return 0 if type(value) is Fraction else 1


HIDDEN = Function(Space(1), (asks_for_a_type,))


def calls_what_a_function_holds(p):
    return HIDDEN(0)(sum(p))


@claim(p=distributions())
def is_one_on_large_spaces(p, value=None):
    return le(1, value(p) if len(p) > LARGE else sum(p))


@pytest.mark.parametrize(
    "value",
    [
        *(reads_the_items_twice, declares_a_name_out_of_sight, compares_functions_in_a_tuple),
        *(compares_our_functions_in_a_list, calls_what_a_function_holds),
    ],
)
def test_a_branch_for_large_spaces_keeps_pythons_meaning(value):
    statement = is_one_on_large_spaces.variant(value=value)
    assert statement(uniform(LARGE))
    assert not statement(uniform(LARGE + 1))
    assert not isinstance(PROVERS["sums"](Task(statement, Options())), Proved)


def test_such_a_branch_is_proved_where_it_is_true():
    statement = is_one_on_large_spaces.variant(value=lambda p: sum(m for _, m in p.items()))
    assert isinstance(PROVERS["sums"](Task(statement, Options())), Proved)
