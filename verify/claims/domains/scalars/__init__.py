"""Domains of single numbers, and of listed values."""

from verify.claims.domains.scalars.integer import Integers, integers
from verify.claims.domains.scalars.listed import SampledFrom, sampled_from
from verify.claims.domains.scalars.rational import Rationals, rationals
from verify.claims.domains.scalars.shared import (
    PLAIN_DENOMINATOR,
    rational_from_json,
    shorter_lengths,
    smaller_denominators,
)

__all__ = [
    "PLAIN_DENOMINATOR",
    "Integers",
    "Rationals",
    "SampledFrom",
    "integers",
    "rational_from_json",
    "rationals",
    "sampled_from",
    "shorter_lengths",
    "smaller_denominators",
]
