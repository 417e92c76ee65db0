"""Which failures count against a paper, and the status that they give a result."""

from collections.abc import Sequence

from verify.claims.paper import Severity
from verify.outcomes.outcome import Outcome
from verify.outcomes.review import Status


def is_printed_line(outcome: Outcome) -> bool:
    """Whether the authors answer for it: it is neither our own variant nor a repair."""
    return not outcome.about.ours and outcome.about.repairs is None


def has_crashed(outcome: Outcome) -> bool:
    """Whether the claim's code went wrong, be it only after a witness was found."""
    return outcome.verdict == "error" or (
        outcome.verdict == "refuted" and outcome.error is not None
    )


def is_fault(outcome: Outcome) -> bool:
    """Code that crashes on some inputs may not say what the paper says, and so accuses nobody."""
    fails = outcome.verdict in ("refuted", "disputed")
    return fails and is_printed_line(outcome) and not has_crashed(outcome)


def is_statement_checked(outcomes: Sequence[Outcome]) -> bool:
    """Whether the result's statement has claims, and none of them is declared unchecked."""
    statements = [o for o in outcomes if is_printed_line(o) and o.about.role == "statement"]
    return bool(statements) and all(outcome.verdict != "unchecked" for outcome in statements)


def severity_of(fault: Outcome) -> Severity:
    on_boundary = bool(fault.witness and fault.witness.boundary) and not fault.interior_witness
    # A run that was cut short has not yet shown that anything else fails.
    if fault.boundary_only or (fault.cut_short and on_boundary):
        return "boundary"
    construction_only = fault.witness is not None and fault.witness.refutes == "construction"
    return "step" if construction_only else fault.about.role


def status_of(outcomes: Sequence[Outcome]) -> Status:
    faults = {(severity_of(outcome), outcome.verdict) for outcome in outcomes if is_fault(outcome)}
    if ("statement", "refuted") in faults:
        return "statement-false"
    if ("statement", "disputed") in faults:
        return "statement-disputed"
    if faults:
        return "step-false" if any(kind == "step" for kind, _ in faults) else "boundary-only"
    printed = [outcome for outcome in outcomes if is_printed_line(outcome)]
    if any(has_crashed(o) or o.verdict in ("undecided", "vacuous") for o in printed):
        return "unchecked"
    return "no-fault-found" if any(outcome.passed for outcome in printed) else "unchecked"
