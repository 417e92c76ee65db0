"""Running the solver alone, with no search before it."""

from verify import replay
from verify.evaluation.options import Focus, Options
from verify.evaluation.task import Task
from verify.proofs.z3.prove import prove


def attempt(claim, focus=None, **options):
    return prove(Task(claim, Options(**options), focus or Focus()))


def assert_refuted(claim, **options):
    """The solver finds an instance that fails again when it is read back."""
    found = attempt(claim, **options)
    assert found.failure is not None, found
    assert replay(found.failure, claim).verdict == "refuted"
    return found.failure


def assert_no_proof(claim, reason, **options):
    found = attempt(claim, **options)
    assert (found.verdict, found.failure, found.report.scope) == ("tested", None, ""), found
    assert reason in found.report.obstacle
