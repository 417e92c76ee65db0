"""Expressions for a reader, with a short name for each sum."""

from typing import Any

from verify.proofs.kernel.sums.expressions import INFINITY, ZERO, Expression, space_of, subterms
from verify.symbolic.printing import text
from verify.symbolic.terms import Term, variable

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_POINTS, _INDICES = "xyzw", "tsrq"


class Notation:
    def __init__(self, names: dict[Expression, str], events: set[str]) -> None:
        self._names, self._events = names, events
        self._sums: dict[tuple[Any, ...], str] = {}

    def text(self, expression: Expression) -> str:
        return text(self.term(expression))

    def term(self, expression: Expression) -> Term:
        """The expression with each sum and each entry as a variable."""
        terms: dict[Any, Any] = {}
        for part in subterms([expression]):
            terms[part] = self._term(part, [terms.get(o, o) for o in part.operands])
        result: Term = terms[expression]
        return result

    def _term(self, part: Expression, operands: list[Any]) -> Any:
        operation: Any = part.operation
        if part in self._names:
            return variable(self._names[part])
        if operation == "bound":
            letters = _POINTS if operands[1] else _INDICES
            return variable(letters[(int(operands[0]) - 1) % len(letters)])
        if operation == "at":
            return variable(f"{operands[0]}[{text(operands[1])}]")
        if operation == "sum" and not any(p.loose - {part.parts[0]} for p in part.parts[:3]):
            key = part.operands[:3]
            name = self._sums.setdefault(key, f"S{len(self._sums) + 1}".translate(_SUBSCRIPTS))
            return variable(name if space_of(part) else f"{name}({text(operands[3])})")
        if operation == "if" and INFINITY in part.parts[2].parts:
            # The convention at a zero mass goes without saying.
            return operands[1]
        if operation in ("<", "<=") and ZERO in part.parts:
            flag = part.parts[operation == "<"]
            if flag.operation == "at" and flag.operands[0] in self._events:
                point, sign = self.text(flag.operands[1]), "∈" if operation == "<" else "∉"
                return variable(f"{point} {sign} {flag.operands[0]}")
        return Term(operation, *operands)

    def legend(self, lines: list[str]) -> list[str]:
        """What the names in these lines stand for."""
        entries: dict[str, str] = {}
        # A sum is named after those inside it, which its own entry may bring in.
        for (bound, summand, *first), name in reversed(list(self._sums.items())):
            if any(name in line for line in (*lines, *entries.values())):
                over = self.text(bound) + "".join(f" = {self.text(end)}…m" for end in first)
                body = self.text(summand)
                body = f"({body})" if summand.operation in ("+", "-") else body
                entries[name] = f"{name}{'(m)' * len(first)} = Σ[{over}] {body}"
        return [f"Write {', '.join(reversed(entries.values()))}."] if entries else []
