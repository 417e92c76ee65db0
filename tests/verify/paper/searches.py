"""Assertions on what the search finds, for the tests of the paper's claims."""

from fractions import Fraction

import pytest

from verify import check, replay
from verify.engine import searches
from verify.engine.shards import explore
from verify.evaluation.options import Focus, Options
from verify.evaluation.task import Task
from verify.processes.executors import Executor
from verify.search.tally import Tally

SEEDS = [0, pytest.param(1, marks=pytest.mark.slow)]


def by_id(result):
    return {member.id.removeprefix(f"{result.id}."): member for member in result.claims}


def failure(claim, seed=0, **focus):
    """The first failing instance that the search meets, or None."""
    task = Task(claim, Options(seed, solver=False), Focus(**focus))
    tally = explore(task, Executor(), Tally())
    assert tally.error is None
    return tally.failure


def smallest_witness(claim, seed):
    found = failure(claim, seed)
    assert found is not None
    witness = searches.shrink(Task(claim, Options(seed, solver=False)), found)
    assert replay(witness, claim).verdict == "refuted"
    return witness


def assert_within(witness, family, points, members, steps, denominator):
    """The witness is no larger, by points, members, greedy steps and then denominator."""
    rows = witness.inputs[family]
    scalars = [value for value in witness.inputs.values() if isinstance(value, str)]
    largest = max(Fraction(x).denominator for row in [*rows, scalars] for x in row)
    size = len(rows[0]), len(rows), len(witness.picks) // 2, largest
    assert size <= (points, members, steps, denominator)


def failure_without(claim, premise, seed=0):
    return failure(claim, seed, dropped_premises=frozenset([premise]))


def refutation(claim, **options):
    outcome = check(claim, solver=False, **options)
    assert outcome.verdict == "refuted", str(outcome)
    assert not outcome.boundary_only
    return outcome


def assert_passes(claim, exercised=100, tight=()):
    """It holds on enough non-trivial instances, and each of its mutants is refuted.

    The sides of the `tight` steps come close. That a claim without mutants can fail is tested
    for the whole catalogue.
    """
    outcome = check(claim, solver=False)
    assert outcome.verdict == "disputed" if claim.disputed else outcome.passed, str(outcome)
    assert outcome.applicable - outcome.trivial >= exercised
    tightness = {step.name: step.tightness for step in outcome.steps}
    assert all(tightness[name] > 0.8 for name in tight)
    for changes in claim.mutants:
        mutant = claim.variant(**changes)
        assert refutation(mutant).witness if mutant.unbounded else failure(mutant), changes
    return outcome
