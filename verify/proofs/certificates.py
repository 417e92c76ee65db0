"""Provers whose proofs count only once the kernel has accepted them, read back from JSON."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

import msgspec

from constructions.errors import InputError
from constructions.exact.reals.expressions import working_precision
from verify.evaluation.task import Task
from verify.outcomes.certificate import ProofCertificate
from verify.outcomes.proof import ProofReport
from verify.proofs.interface import Answer, Candidate, Declined, Derivation, Proved
from verify.proofs.kernel.checker import Rejected, check
from verify.proofs.kernel.work import PRECISION
from verify.proofs.scalars.prove import DEFAULT_WORK
from verify.symbolic.obligations import Obligation
from verify.symbolic.obstacles import Obstacle, OutsideTheory
from verify.symbolic.printing import text
from verify.symbolic.scope_text import bounds_text, conditions, scope_text
from verify.symbolic.tracing import Traced

MAX_CASES = 128
THOROUGH_FACTOR = 10


@dataclass(frozen=True)
class CertifiedProver:
    """`trace` is trusted to cover its scope. `derive`, given its work, is not trusted."""

    name: str
    trace: Callable[[Task], Traced]
    derive: Callable[[Obligation, int], Derivation | Declined]

    def __call__(self, task: Task) -> Answer:
        try:
            traced = self.trace(task)
        except Obstacle as obstacle:
            return Declined(obstacle.reason, is_foreign=isinstance(obstacle, OutsideTheory))
        if traced.found is not None:
            return Candidate(traced.found)
        if len(traced.obligations) > MAX_CASES:
            return Declined(f"it has over {MAX_CASES} cases", is_foreign=True)
        effort = Fraction(task.claim.proof_effort or 1) * THOROUGH_FACTOR**task.options.thorough
        derivations = []
        for obligation in traced.obligations:
            with working_precision(PRECISION):
                derived = self.derive(obligation, int(DEFAULT_WORK * effort))
            if isinstance(derived, Declined):
                return derived
            derivations.append(derived)
        cases = [
            {"statement": obligation.to_json(), "proof": derived.proof}
            for obligation, derived in zip(traced.obligations, derivations, strict=True)
        ]
        written = msgspec.to_builtins(ProofCertificate("proof", task.claim.id, self.name, cases))
        certificate = msgspec.convert(json.loads(json.dumps(written)), ProofCertificate)
        try:
            return self._accepted(traced, certificate, _lines(traced, derivations))
        except Rejected as rejected:
            return Declined(f"the kernel rejected the proof that was found: {rejected}")

    def confirm(self, task: Task, certificate: ProofCertificate) -> Proved:
        """Raises InputError unless the certificate proves the claim as it now stands."""
        try:
            traced = self.trace(task)
            if traced.found is not None:
                raise Rejected("the claim fails on an instance")
            return self._accepted(traced, certificate)
        except (Obstacle, Rejected) as refusal:
            raise InputError(f"the certificate does not prove {task.claim.id}: {refusal}") from None

    def _accepted(
        self, traced: Traced, certificate: ProofCertificate, lines: tuple[str, ...] = ()
    ) -> Proved:
        cases = certificate.cases
        statements = [obligation.to_json() for obligation in traced.obligations]
        if not statements or [case.get("statement") for case in cases] != statements:
            raise Rejected("it is about another statement than the claim now makes")
        for statement, case in zip(statements, cases, strict=True):
            # The kernel sets Arb's one precision, and knows nothing of other threads.
            with working_precision(PRECISION):
                check(statement, case.get("proof", {}))
        report = ProofReport(
            scope=scope_text(traced.scope),
            method=self.name,
            paths=sum(bool(obligation.goals) for obligation in traced.obligations),
            conditions=conditions(traced.scope),
            lines=lines,
            certificate=msgspec.to_builtins(certificate),
            bounds=bounds_text(traced.scope),
        )
        return Proved(report, is_bounded=not traced.scope.is_whole)


def _lines(traced: Traced, derivations: Sequence[Derivation]) -> tuple[str, ...]:
    """The derivations of the paths that assert something, each under its branch conditions."""
    cases = [(o, d) for o, d in zip(traced.obligations, derivations, strict=True) if o.goals]
    if len(cases) == 1:
        return cases[0][1].lines
    lines: list[str] = []
    for number, (obligation, derived) in enumerate(cases, 1):
        branches = " and ".join(text(p.term) for p in obligation.premises if not p.name)
        lines += [f"Case {number}{f', {branches}' if branches else ''}:"]
        lines += (f"  {line}" for line in derived.lines)
    return tuple(lines)
