"""A witness in a referee's sentences."""

import re
from collections.abc import Iterable, Sequence

from verify.outcomes.outcome import Outcome
from verify.outcomes.rows import Shown
from verify.outcomes.witness import ShownRelation, Witness
from verify.report.documents.wording import counted
from verify.report.typeset.notation import as_tex, numbers, symbol
from verify.report.typeset.tex import MathSpan, Span

_LONGEST_TEX = 160
_ENDS_IN_VERB = re.compile(r"( (is|are|be)|[=<>≤≥∈:])$")
_MOST_EXTRA_LENGTH = 1.75


def exact_value(value: Shown) -> Span:
    if value.latex and len(value.latex) <= _LONGEST_TEX:
        return MathSpan(value.latex, value.text)
    return numbers(value.text)


def rounded_value(decimal: str) -> Span:
    """`1.5e+06` as a power of ten."""
    found = re.fullmatch(r"(-?[\d.]+)e([+-]\d+)", decimal)
    if found is None:
        return numbers(decimal)
    return MathSpan(rf"{found[1]} \times 10^{{{int(found[2])}}}", decimal)


def _joined(left: Sequence[Span], sign: str, right: Span) -> list[Span]:
    """One formula if both sides are formulas."""
    *before, last = left or [""]
    if isinstance(last, MathSpan) and isinstance(right, MathSpan):
        tex = f"{last.tex} {as_tex(sign) or sign} {right.tex}"
        return [*before, MathSpan(tex, f"{last.source} {sign} {right.source}")]
    return [*left, f" {sign} ", right]


def sign_after(name: str) -> str:
    """A note may bring its own verb, as in "the sets are"."""
    return "" if _ENDS_IN_VERB.search(name) else "="


def _assignment(value: Shown) -> list[Span]:
    spans = _joined(symbol(value.name), sign_after(value.name), exact_value(value))
    return _joined(spans, "≈", rounded_value(value.decimal)) if value.decimal else spans


def _series(values: Iterable[Shown]) -> list[Span]:
    *others, last = [_assignment(value) for value in values]
    spans = [span for other in others for span in (*other, ", ")]
    return [*spans[:-1], " and ", *last] if others else last


def _decimal(value: Shown) -> str:
    """A short fraction comes with no decimal, but needs one beside a side that has."""
    fraction = re.fullmatch(r"(-?\d{1,9})/([1-9]\d{0,8})", value.text)
    if value.decimal or fraction is None:
        return value.decimal or value.text
    return f"{int(fraction[1]) / int(fraction[2]):.6g}"


def _failure(relation: ShownRelation) -> list[Span]:
    left, right = relation.left, relation.right
    name = symbol(relation.name or "")
    if not all(isinstance(span, MathSpan) for span in name):
        name = ["“", *name, "”"]
    if left is None or right is None:
        return ["So ", *(name or ["the claim"]), " is false."]
    sides = _joined([exact_value(left)], relation.symbol, exact_value(right))
    first, second = map(_decimal, (left, right))
    if (left.decimal or right.decimal) and first != second:
        rounded = _joined([rounded_value(first)], relation.symbol, rounded_value(second))
        sides += [" (about ", *rounded, ")"]
    return ["So ", *(name or ["the claim"]), " would need ", *sides, ", which is false."]


def witness_sentences(outcome: Outcome, witness: Witness) -> list[Span]:
    """The instance, the values that follow from it, and the first relation that fails."""
    worked = witness.worked
    spans: list[Span] = []
    inputs = [*worked.inputs, *([Shown("C", witness.constant)] if witness.constant else [])]
    if inputs:
        on_points = len(witness.spaces) == 1 and counted(witness.spaces[0].points, "point")
        spans += [f"On {on_points}, take " if on_points else "Take ", *_series(inputs)]
        spans.append("; pick " if worked.picks else ". ")
    if worked.picks:
        spans += ["" if inputs else "Pick ", *_series(worked.picks), ". "]
    if worked.notes:
        spans += ["Then ", *_series(worked.notes), ". "]
    for relation in worked.failures[:1]:
        spans += _failure(relation)
    if witness.refutes == "construction":
        spans.append(" This refutes only the construction; the statement may still hold.")
    if witness.constructed:
        spans.append(" This construction scales to any constant.")
    if outcome.boundary_only:
        spans.append(" Only boundary failures were found.")
    return spans


def witness_length(witness: Witness) -> int:
    """How many characters of values a reader must take in."""
    worked = witness.worked
    sides = (side for r in worked.failures[:1] for side in (r.left, r.right) if side)
    return sum(len(value.text) for value in (*worked.inputs, *worked.picks, *worked.notes, *sides))


def witnesses_by_preference(outcome: Outcome) -> list[Witness]:
    """The interior one leads if the smallest is degenerate, unless it is much harder to check."""
    smallest, interior = outcome.witness, outcome.interior_witness
    if smallest is None or interior is None:
        return [smallest] if smallest else []
    sides = (side for r in smallest.worked.failures for side in (r.left, r.right) if side)
    # Point masses are the easiest witnesses to check, so a zero mass is no reason to pass one over.
    is_mild = smallest.boundary_case is not None and smallest.boundary_case.kind == "zero-mass"
    is_degenerate = not is_mild or any("∞" in side.text for side in sides)
    is_short = witness_length(interior) <= max(80, _MOST_EXTRA_LENGTH * witness_length(smallest))
    return [interior, smallest] if is_degenerate and is_short else [smallest, interior]
