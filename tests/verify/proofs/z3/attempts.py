"""Running the solver alone, with no search before it."""

from verify import replay
from verify.evaluation.options import Focus, Options
from verify.evaluation.task import Task
from verify.outcomes.error import ErrorReport
from verify.outcomes.witness import Witness
from verify.proofs.interface import Candidate, Declined, Proved
from verify.proofs.z3.prover import prove


def attempt(claim, focus=None, **options):
    return prove(Task(claim, Options(**options), focus or Focus()))


def verdict(answer):
    if isinstance(answer, Proved):
        return "proved-bounded" if answer.is_bounded else "proved"
    if isinstance(answer, Candidate):
        return "refuted" if isinstance(answer.found, Witness) else "error"
    return "tested"


def assert_refuted(claim, **options):
    """The solver finds an instance that fails again when it is read back."""
    answer = attempt(claim, **options)
    assert verdict(answer) == "refuted", answer
    assert replay(answer.found, claim).verdict == "refuted"
    return answer.found


def assert_crashes(claim, **options) -> ErrorReport:
    answer = attempt(claim, **options)
    assert verdict(answer) == "error", answer
    return answer.found


def assert_no_proof(claim, reason, **options):
    answer = attempt(claim, **options)
    assert isinstance(answer, Declined), answer
    assert reason in answer.reason
