"""A computed witness in a referee's sentences."""

import re
from collections.abc import Iterable, Sequence

from verify.outcomes.hidden_constant import Direction
from verify.outcomes.outcome import Outcome
from verify.outcomes.review import Illustration
from verify.outcomes.rows import Shown
from verify.outcomes.witness import ShownRelation, Witness
from verify.report.documents.wording import counted
from verify.report.typeset.expressions import expression_tex, with_expressions
from verify.report.typeset.notation import as_tex, numbers, symbol
from verify.report.typeset.tex import MathSpan, Span, split_mathematics

_LONGEST_TEX = 240
_ENDS_IN_VERB = re.compile(r"( (is|are|be)|[=<>≤≥∈:])$")
_CODE = re.compile(r"\*|[<>!=]=|[a-z]\(|\[\[")
_MOST_EXTRA_LENGTH = 1.75
_MOST_FAILURES = 6


def exact_value(value: Shown) -> Span:
    """A formula, unless the value may hold a label."""
    if value.latex:
        return MathSpan(value.latex, value.text)
    is_arithmetic = _CODE.search(value.text) or value.text.startswith("C·")
    tex = expression_tex(value.text) if is_arithmetic else None
    return MathSpan(tex, value.text) if tex else numbers(value.text)


def is_unwieldy(value: Shown) -> bool:
    """Whether its decimal must stand for it."""
    return bool(value.decimal) and len(value.latex or value.text) > _LONGEST_TEX


def rounded_value(decimal: str) -> Span:
    """`1.5e+06` as a power of ten."""
    found = re.fullmatch(r"(-?[\d.]+)e([+-]\d+)", decimal)
    if found is None:
        return exact_value(Shown("", decimal))
    return MathSpan(rf"{found[1]} \times 10^{{{int(found[2])}}}", decimal)


def step_name(name: str) -> list[Span]:
    """The name of a relation or a premise, which may be a formula typed as code."""
    is_code = re.search(r"\*\*|[\w)] ?\* ?[\w(]|[<>!=]=|sqrt\(", name)
    if is_code and (tex := expression_tex(name)):
        return [MathSpan(tex, name)]
    return symbol(name)


def statement_spans(statement: str) -> list[Span]:
    """Its formulas are in ``$…$``, or else are typed as code."""
    return list((split_mathematics if "$" in statement else with_expressions)(statement))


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
    spans = symbol(value.name)
    if not is_unwieldy(value):
        spans = _joined(spans, sign_after(value.name), exact_value(value))
    return _joined(spans, "≈", rounded_value(value.decimal)) if value.decimal else spans


def _series(values: Iterable[Shown]) -> list[Span]:
    *others, last = [_assignment(value) for value in values]
    spans = [span for other in others for span in (*other, ", ")]
    return [*spans[:-1], " and ", *last] if others else last


def decimal_of(value: Shown, digits: int = 6) -> str:
    """A short fraction comes with no decimal, but needs one beside a side that has."""
    fraction = re.fullmatch(r"(-?\d{1,9})/([1-9]\d{0,8})", value.text)
    if value.decimal or fraction is None:
        return value.decimal or value.text
    return f"{int(fraction[1]) / int(fraction[2]):.{digits}g}"


def _quoted_name(relation: ShownRelation) -> list[Span]:
    name = step_name(relation.name or "")
    if not all(isinstance(span, MathSpan) for span in name):
        return ["“", *name, "”"]
    return name or ["the claim"]


def _failure(relation: ShownRelation, opening: str) -> list[Span]:
    left, right, name = relation.left, relation.right, _quoted_name(relation)
    if left is None or right is None:
        return [opening, *name, " is false."]
    first, second = map(decimal_of, (left, right))
    rounded = _joined([rounded_value(first)], relation.symbol, rounded_value(second))
    if is_unwieldy(left) or is_unwieldy(right):
        sides = ["about ", *rounded]
    else:
        sides = _joined([exact_value(left)], relation.symbol, exact_value(right))
        if (left.decimal or right.decimal) and first != second and "C" not in second:
            sides += [" (about ", *rounded, ")"]
    return [opening, *name, " would need ", *sides, ", which is false."]


def shown_failures(witness: Witness) -> list[ShownRelation]:
    """One for each named step, however often a loop made it fail, and the unnamed ones."""
    distinct: dict[object, ShownRelation] = {}
    for relation in witness.worked.failures:
        distinct.setdefault(relation.name or relation, relation)
    return list(distinct.values())[:_MOST_FAILURES]


def witness_sentences(witness: Witness) -> list[Span]:
    """The instance, the values that follow from it, and the relations that fail."""
    worked = witness.worked
    spans: list[Span] = []
    inputs = [*worked.inputs, *([Shown("C", witness.constant)] if witness.constant else [])]
    if inputs:
        on_points = len(witness.spaces) == 1 and witness.spaces[0].name is None
        points = counted(witness.spaces[0].points, "point") if on_points else ""
        spans += [f"On {points}, take " if points else "Take ", *_series(inputs)]
        spans.append("; pick " if worked.picks else ". ")
    if worked.picks:
        spans += ["" if inputs else "Pick ", *_series(worked.picks), ". "]
    if worked.notes:
        spans += ["Then ", *_series(worked.notes), ". "]
    for position, relation in enumerate(shown_failures(witness)):
        spans += _failure(relation, " Likewise " if position else "So ")
    return spans


def _along(parameter: str, values: Iterable[Shown]) -> list[Span]:
    given = [value for value in values if (value.name, value.text) != (parameter, parameter)]
    grows = MathSpan(rf"{parameter} \to \infty", f"{parameter} → ∞")
    return ["Take ", *_series(given), ", and let ", grows, ". "] if given else ["Let ", grows, ". "]


def family_sentences(family: Illustration) -> list[Span]:
    """A family that the claim's writer constructed, by its parameter."""
    assert family.needed is not None
    needs = ["The hidden constant must then be at least ", exact_value(family.needed)]
    return [*_along(family.parameter, family.values), *needs, ", which tends to infinity."]


def direction_sentences(direction: Direction) -> list[Span]:
    """A family that was derived from the claim's body."""
    letter = direction.parameter
    values = (Shown(name, f, latex=expression_tex(f) or "") for name, f in direction.formulas)
    factors = []
    for depth, exponent in enumerate(direction.rate):
        base = r"\log " * depth + letter
        if exponent != "0":
            raised = f"({base})^{{{exponent}}}" if depth else f"{base}^{{{exponent}}}"
            factors.append(base if exponent == "1" else raised)
    if not factors:
        return [*_along(letter, values), "In the end the claim fails, whatever the constant."]
    rate = MathSpan(" ".join(factors), " ".join(factors))
    return [*_along(letter, values), "The hidden constant must then grow like ", rate, "."]


def witness_length(witness: Witness) -> int:
    """How many characters of values a reader must take in."""
    worked = witness.worked
    sides = (side for r in worked.failures[:1] for side in (r.left, r.right) if side)
    values = (*worked.inputs, *worked.picks, *worked.notes, *sides)
    return sum(len(value.decimal if is_unwieldy(value) else value.text) for value in values)


def preferred_witness(outcome: Outcome) -> Witness | None:
    """The interior one if the smallest is degenerate, unless it is much harder to check."""
    smallest, interior = outcome.witness, outcome.interior_witness
    if smallest is None or interior is None:
        return smallest
    sides = (side for r in smallest.worked.failures for side in (r.left, r.right) if side)
    # Point masses are the easiest witnesses to check, so a zero mass is no reason to pass one over.
    is_mild = smallest.boundary_case is not None and smallest.boundary_case.kind == "zero-mass"
    is_degenerate = not is_mild or any("∞" in side.text for side in sides)
    is_short = witness_length(interior) <= max(80, _MOST_EXTRA_LENGTH * witness_length(smallest))
    return interior if is_degenerate and is_short else smallest
