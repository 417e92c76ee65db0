"""Running the prover for sums alone, with no search before it and no instance to refute a claim."""

import json
from functools import cache

from verify.evaluation.options import Options
from verify.evaluation.task import Task
from verify.proofs.interface import Declined
from verify.proofs.kernel.checker import check
from verify.proofs.sums.prove import derive
from verify.symbolic.general.tracing import general_obligations


@cache
def traced(claim):
    return general_obligations(Task(claim, Options()))


@cache
def answers(claim, **options):
    """The answer for each obligation. The kernel has accepted each proof among them."""
    found = [derive(obligation, **options) for obligation in traced(claim).obligations]
    for obligation, answer in zip(traced(claim).obligations, found, strict=True):
        if not isinstance(answer, Declined):
            check(obligation.to_json(), json.loads(json.dumps(answer.proof)))
    return found


def is_proved(claim, **options):
    return not any(isinstance(answer, Declined) for answer in answers(claim, **options))
