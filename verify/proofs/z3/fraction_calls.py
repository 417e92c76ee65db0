"""Lets a claim write ``Fraction(1, n)`` with an unknown n, which the real class cannot take."""

import dataclasses
from fractions import Fraction
from types import FunctionType
from typing import Any

from verify.claims.claim import Claim
from verify.proofs.z3.symbols import Symbol, Truth


class _StandIn(type):
    def __call__(cls, *parts: Any, **named: Any) -> Any:
        kinds = set(map(type, parts))
        if named or not kinds & {Symbol, Truth} or not kinds <= {Symbol, Truth, Fraction, int}:
            return Fraction(*parts, **named)
        numerator, denominator = parts if len(parts) > 1 else (*parts, 1)
        return numerator * Fraction(1) / denominator

    def __instancecheck__(cls, value: Any) -> bool:
        if type(value) in (Symbol, Truth):
            value.refuse("it tests the type of an unknown")
        return isinstance(value, Fraction)

    def __subclasscheck__(cls, kind: type) -> bool:
        return issubclass(kind, Fraction)

    def __getattr__(cls, attribute: str) -> Any:
        return getattr(Fraction, attribute)


class _Fraction(metaclass=_StandIn):
    pass


def with_symbolic_fractions(claim: Claim) -> Claim:
    """The claim with the same code, over a copy of its globals in which Fraction takes symbols."""
    body = claim.body
    if not isinstance(body, FunctionType):
        return claim
    names = {k: _Fraction if value is Fraction else value for k, value in body.__globals__.items()}
    copy = FunctionType(body.__code__, names, None, body.__defaults__, body.__closure__)
    copy.__kwdefaults__ = body.__kwdefaults__
    return dataclasses.replace(claim, body=copy)
