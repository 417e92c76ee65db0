"""Terms for people, in the user's own names and with no more parentheses than they need."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from constructions.exact.rationals import format_rational
from verify.symbolic.obligations import Obligation, Variable
from verify.symbolic.terms import ONE, ZERO, Term, constant, in_order, number

# A term that reuses its parts can be exponentially longer as text.
_LONGEST = 2000

_OR, _AND, _RELATION, _SUM, _NEGATIVE, _QUOTIENT, _PRODUCT, _POWER, _ATOM = range(9)
_RELATIONS = {"<=": "≤", "<": "<", "=": "=", "!=": "≠"}
_REVERSED = {"<=": "≥", "<": ">", "=": "=", "!=": "≠"}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_HALF = number(Fraction(1, 2))


class _Piece(NamedTuple):
    text: str
    binding: int = _ATOM

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


def text(term: Term) -> str:
    """The term as a formula.

    >>> x = Term("variable", "x")
    >>> text(Term("<=", Term("-", x, Term("power", x, number(2))), Term("log", Term("+", ONE, x))))
    'x − x² ≤ log(1 + x)'
    """
    pieces: dict[Any, _Piece] = {}
    for part in in_order([term]):
        piece = _piece(part, pieces.__getitem__)
        is_long = len(piece.text) > _LONGEST
        pieces[part] = _Piece(f"{piece.text[: _LONGEST // 2]}…", _OR) if is_long else piece
    return pieces[term].text


def range_text(unknown: Variable) -> str:
    if unknown.kind == "mass" and unknown.low is None:
        return f"0 ≤ {unknown.name} ≤ 1"
    low = "" if unknown.low is None else f"{text(unknown.low)} {'≤<'[unknown.open_low]} "
    high = "" if unknown.high is None else f" {'≤<'[unknown.open_high]} {text(unknown.high)}"
    if unknown.kind == "integer":
        return f"{low}{unknown.name}{high}, {'an' if low or high else 'any'} integer"
    return f"{low}{unknown.name}{high}" if low or high else f"{unknown.name}, any number"


def obligation_text(obligation: Obligation) -> str:
    """The goals, and the premises under which they are owed."""
    goals = "; ".join(text(goal.term) for goal in obligation.goals) or "it is defined"
    premises = ", ".join(text(premise.term) for premise in obligation.premises)
    return f"{goals}, where {premises}" if premises else goals


def _piece(term: Term, of: Callable[[Term], _Piece]) -> _Piece:
    operation, operands = term.operation, term.operands
    parts = [of(part) for part in term.parts]
    if operation == "number":
        binding = _NEGATIVE if operands[0] < 0 else _QUOTIENT if operands[0] % 1 else _ATOM
        return _Piece(format_rational(operands[0]).replace("-", "−"), binding)
    if operation in ("+", "-"):
        return _sum(term, parts)
    if operation == "*":
        return _product(parts)
    if operation == "/":
        top = _leading(parts[0])
        binding = _NEGATIVE if top.startswith("−") else _QUOTIENT
        return _Piece(f"{top}/{parts[1].within(_POWER)}", binding)
    if operation == "power":
        return _power(parts[0], operands[1], parts[1])
    if operation in _RELATIONS:
        if constant(operands[0]) is not None and constant(operands[1]) is None:
            return _Piece(f"{parts[1].text} {_REVERSED[operation]} {parts[0].text}", _RELATION)
        return _Piece(f"{parts[0].text} {_RELATIONS[operation]} {parts[1].text}", _RELATION)
    if operation in ("and", "or"):
        if not parts:
            return _Piece("true" if operation == "and" else "false")
        joined = f" {operation} ".join(part.within(_RELATION) for part in parts)
        return _Piece(joined, _AND if operation == "and" else _OR)
    if operation in ("sum", "all"):
        bound, body, *ends = parts
        over = f"{bound.text} = {ends[0].text}…{ends[1].text}" if ends else bound.text
        if operation == "all":
            return _Piece(f"{body.text} for all {over}", _OR)
        return _Piece(f"Σ[{over}] {body.within(_QUOTIENT)}", _SUM)
    return _Piece(_atom(term, [part.text for part in parts]))


def _atom(term: Term, parts: list[str]) -> str:
    operation, operands, listed = term.operation, term.operands, ", ".join(parts)
    if operation == "variable":
        return str(operands[0])
    if operation == "infinity":
        return "∞"
    if operation == "exp" and operands[0] is ONE:
        return "e"
    if operation in ("abs", "floor"):
        return f"|{listed}|" if operation == "abs" else f"⌊{listed}⌋"
    if operation == "if":
        is_indicator = operands[1:] == (ONE, ZERO)
        return f"1[{parts[0]}]" if is_indicator else f"({parts[1]} if {parts[0]} else {parts[2]})"
    if operation == "ranked":
        return f"sorted({listed})[{operands[0]}]"
    if operation == "at":
        return f"{operands[0]}[{listed}]"
    if operation == "entropy":
        return f"H({', '.join(operands)})"
    name = operands[0] if operation == "call" else operation
    return f"{name}({listed})" if parts else {"pi": "π"}.get(name, name)


def _sum(term: Term, parts: list[_Piece]) -> _Piece:
    if term.operation == "-":
        if term.operands[0] is ZERO:
            return _Piece(f"−{parts[1].within(_QUOTIENT)}", _NEGATIVE)
        return _Piece(f"{parts[0].within(_SUM)} − {parts[1].within(_QUOTIENT)}", _SUM)
    if len(parts) < 2:
        return parts[0] if parts else _Piece("0")
    first, *rest = (part.within(_SUM) for part in parts)
    signed = (f" − {part[1:]}" if part.startswith("−") else f" + {part}" for part in rest)
    return _Piece(first + "".join(signed), _SUM)


def _product(parts: list[_Piece]) -> _Piece:
    if len(parts) < 2:
        return parts[0] if parts else _Piece("1")
    first, *rest = parts
    written = "·".join([_leading(first), *(part.within(_PRODUCT) for part in rest)])
    return _Piece(written, _NEGATIVE if written.startswith("−") else _PRODUCT)


def _leading(factor: _Piece) -> str:
    """A first factor may keep its minus sign bare."""
    return factor.within(_PRODUCT if "/" in factor.text else _NEGATIVE)


def _power(base: _Piece, exponent: Term, written: _Piece) -> _Piece:
    if exponent is _HALF:
        return _Piece(f"√{base.within(_ATOM)}", _POWER)
    if (fixed := constant(exponent)) is not None and fixed.denominator == 1:
        return _Piece(base.within(_ATOM) + format_rational(fixed).translate(_SUPERSCRIPTS), _POWER)
    return _Piece(f"{base.within(_ATOM)}^{written.within(_ATOM)}", _POWER)
