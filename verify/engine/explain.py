"""An outcome in words. The terminal, notebooks and reports all show these same rows."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from constructions.display import html_table
from verify.engine.outcome import (
    ConstantReport,
    ErrorReport,
    Outcome,
    ProofReport,
    Shown,
    ShownRelation,
    Witness,
)

Row: TypeAlias = tuple[str, str]

NOT_MACHINE_CHECKED = "written, not machine-checked"
_LONGEST_VALUE = 400
_MOST_ROWS = 14


def value_text(value: Shown) -> str:
    text = value.text
    if len(text) > _LONGEST_VALUE:
        text = f"{text[:60]}…{text[-20:]} ({len(text):,} characters)"
    return f"{text} ≈ {value.decimal}" if value.decimal else text


def relation_text(relation: ShownRelation) -> str:
    if relation.left is None or relation.right is None:
        return (
            relation.name
            or "the claim gave False (with le, lt, ge, gt or eq, both sides are shown)"
        )
    sides = f"{value_text(relation.left)}  {relation.symbol}  {value_text(relation.right)}"
    return f"{relation.name}:  {sides}" if relation.name else sides


def _listed(label: str, texts: Iterable[str]) -> Iterator[Row]:
    listed = list(texts)
    if len(listed) > _MOST_ROWS:
        listed[_MOST_ROWS - 1 :] = [f"… and {len(listed) - _MOST_ROWS + 1} more"]
    return ((label if i == 0 else "", text) for i, text in enumerate(listed))


def _assignment(value: Shown) -> str:
    sign = "" if value.name.endswith(tuple("≤≥<>=")) else " ="
    return f"{value.name}{sign} {value_text(value)}"


def _assignments(label: str, values: Iterable[Shown]) -> Iterator[Row]:
    return _listed(label, (_assignment(value) for value in values))


def instance_rows(witness: Witness) -> Iterator[Row]:
    """The inputs, picks and intermediate values."""
    worked = witness.worked
    yield from _assignments("inputs", worked.inputs)
    if witness.constant is not None:
        yield "constant", f"C = {witness.constant}"
    yield from _assignments("picks", worked.picks)
    yield from _assignments("values", worked.notes)


def witness_rows(witness: Witness) -> Iterator[Row]:
    """The worked example."""
    yield from instance_rows(witness)
    yield from _listed("fails", map(relation_text, witness.worked.failures))
    if witness.refutes == "construction":
        yield "note", "This refutes only the construction; the statement may still hold."
    if witness.constructed:
        yield "witness", "constructed, not found by search; then evaluated exactly"
    elif witness.minimality:
        yield "witness", witness.minimality


def error_rows(error: ErrorReport) -> Iterator[Row]:
    yield "problem", error.message
    if error.location:
        yield "at", f"{error.location}:  {error.line}"
    yield from _assignments("inputs", error.inputs)


def evidence_rows(outcome: Outcome) -> Iterator[Row]:
    """How much the search is worth."""
    if not outcome.instances:
        return
    sizes = f", on up to {outcome.max_points} points" if outcome.max_points else ""
    yield (
        "searched",
        f"{outcome.instances:,} instance{'s' * (outcome.instances != 1)}{sizes}; "
        f"{outcome.applicable:,} met the premises, of which {outcome.trivial:,} were trivial",
    )
    yield from _listed("enumerated", outcome.enumerated)
    if outcome.tightness is not None:
        yield "tightness", f"{outcome.tightness:.4g} (the largest ratio of smaller to larger side)"


def proof_rows(proof: ProofReport) -> Iterator[Row]:
    if proof.scope:
        paths = f", {proof.paths:,} path{'s' * (proof.paths != 1)}" if proof.paths else ""
        yield "proved for", f"{proof.scope} ({proof.method}{paths})"
    if proof.conditions:
        yield "given", "; ".join(proof.conditions)
    if proof.obstacle:
        yield "no proof" if not proof.scope else "beyond that", proof.obstacle


def constant_rows(constant: ConstantReport) -> Iterator[Row]:
    if constant.unbounded:
        yield "unbounded", constant.unbounded
        return
    if constant.needed is None:
        yield "constant", "no constant was seen to serve every instance"
        return
    yield "constant", f"the instances need C ≥ {constant.needed:.3g}"
    for growth in constant.growth:
        cells = (f"{at}: {'∞' if c is None else format(c, '.3g')}" for at, c in growth.needed)
        yield "", f"by {growth.along} — {'; '.join(cells)}"
    if constant.always_trivial:
        yield "", "With C = 1 the bound is trivial at every size that was reached."


def _refutation_rows(outcome: Outcome, witness: Witness) -> Iterator[Row]:
    yield from witness_rows(witness)
    if outcome.interior_witness is not None:
        yield "boundary", f"That is a boundary case ({witness.boundary}). It also fails here:"
        yield from witness_rows(outcome.interior_witness)
    elif outcome.boundary_only:
        yield "boundary", f"Only boundary failures were found ({witness.boundary})."
    elif witness.boundary:
        yield "boundary", f"That is a boundary case ({witness.boundary})."
    failed_here = {failure.name for failure in witness.worked.failures}
    for step in outcome.steps:
        if step.witness is not None and step.name not in failed_here:
            yield "step", f'"{step.name}" fails too:'
            yield from witness_rows(step.witness)
    standing = (step for step in outcome.steps if step.witness is None)
    yield from _listed("no fault in", (f"{s.name} ({s.evaluated:,} tries)" for s in standing))


def rows(outcome: Outcome) -> Iterator[Row]:
    """All that there is to say of an outcome, after its verdict."""
    about = outcome.about
    if about.statement:
        yield "statement", " ".join(about.statement.split())
    if about.ours:
        yield "note", "This is the reviewer's own reading or variant, not a line of the paper."
    if outcome.reason:
        yield "reason", outcome.reason
    if about.argument and outcome.verdict == "disputed":
        yield "argument", f"({NOT_MACHINE_CHECKED}) {about.argument}"
        yield "support", "The computation below supports the argument, but does not settle it."
    if outcome.error is not None:
        yield from error_rows(outcome.error)
    if outcome.witness is not None:
        yield from _refutation_rows(outcome, outcome.witness)
    elif outcome.verdict != "error":
        yield from evidence_rows(outcome)
    if outcome.proof is not None:
        yield from proof_rows(outcome.proof)
    if outcome.constant is not None and (outcome.witness is None or outcome.constant.unbounded):
        yield from constant_rows(outcome.constant)


def rows_as_text(heading: str, table: Iterable[Row]) -> str:
    return "\n".join([heading, *(f"  {label:<12}{text}" for label, text in table)])


def as_text(outcome: Outcome) -> str:
    return rows_as_text(f"{outcome.id}: {outcome.verdict}", rows(outcome))


def as_html(outcome: Outcome) -> str:
    return html_table([outcome.id, outcome.verdict], rows(outcome))
