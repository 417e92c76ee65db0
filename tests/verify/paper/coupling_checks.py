"""Assertions shared by the tests of the couplings and the results around them."""

from verify import check
from verify.engine.executors import Executor
from verify.engine.exploration import explore
from verify.engine.options import Focus, Options
from verify.engine.stages import Task
from verify.engine.tally import Tally


def assert_passes(claim, exercised=100, tight=()):
    """It holds on enough non-trivial instances, and the sides of the `tight` steps come close."""
    outcome = check(claim, solver=False)
    assert outcome.passed, str(outcome)
    assert outcome.applicable - outcome.trivial >= exercised
    tightness = {step.name: step.tightness for step in outcome.steps}
    assert all(tightness[name] > 0.8 for name in tight)
    for mutant in claim.mutants:
        assert check(claim.variant(**mutant), solver=False).verdict == "refuted"


def failure_without(claim, premise, seed=0):
    """The witness that the search finds once the premise is dropped."""
    task = Task(claim, Options(seed), Focus(dropped_premises=frozenset([premise])))
    tally = explore(task, Executor(), Tally())
    assert tally.error is None
    return tally.failure
