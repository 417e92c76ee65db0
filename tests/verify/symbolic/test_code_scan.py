"""The code scan, on whatever bytecode this version of Python makes."""

import pytest

from verify import claim, distributions
from verify.evaluation.options import Options
from verify.evaluation.task import Task
from verify.symbolic.obstacles import Obstacle
from verify.symbolic.tracing import obligations


def traced(body):
    return obligations(Task(claim(p=distributions(2))(body), Options()))


@pytest.mark.parametrize(
    "body",
    [
        lambda p: all(mass >= 0 for mass in p),
        lambda p: any(mass > 0 for mass in p),
        lambda p: len(tuple(mass for mass in p)) == 2,
        lambda p: [p[0] is None, p[0] is not None] == [False, True],
    ],
)
def test_what_the_compiler_writes_with_is_passes(body):
    assert traced(body).obligations


def of_two_variables(value, kind):
    return (value, kind)[1](value) is not None


def stored_then_loaded(value, kind):
    kept = value; return kind(kept) is not None  # fmt: skip  # noqa: E702


@pytest.mark.parametrize("use", [of_two_variables, stored_then_loaded])
def test_a_revealing_function_is_seen_in_any_instruction(use):
    kinds = (type,)
    with pytest.raises(Obstacle, match="can tell an unknown from a number"):
        traced(lambda p: use(p[0], kinds[0]))


@pytest.mark.parametrize("body", [lambda p: (p[0] >= 0) is True, lambda p, f=max: f is max])
def test_is_with_a_bool_or_a_stand_in_is_refused(body):
    with pytest.raises(Obstacle, match="compares with `is`"):
        traced(body)
