"""Families described by a constraint on a base measure."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from constructions.errors import InputError, TooLargeError
from constructions.files.cells import quoted, read_number
from constructions.files.limits import MAX_EXPONENT, MAX_POINTS, at_most
from constructions.files.sources import REMARK_KEYS, check_keys
from constructions.files.values import cell_of, is_container
from constructions.measures.constrained import ConstrainedFamily, SmoothFamily, TotalVariationBall
from constructions.measures.distribution import Distribution
from constructions.smoothness.tolerance.family import ToleranceFamily
from constructions.smoothness.tolerance.functions import (
    Tolerance,
    piecewise_linear_tolerance,
    power_tolerance,
)

CONSTRAINT_KEYS = ("sigma", "radius", "tolerance")


def describes_constraint(document: Mapping[Any, object]) -> bool:
    """Whether "base" is a base measure here. It could also name a member or a point."""
    if not is_container(document.get("base")):
        return False
    others = {key: value for key, value in document.items() if key not in ("base", *REMARK_KEYS)}
    return (
        not all(map(is_container, others.values()))
        or "tolerance" in others
        or ("points" in others and "members" not in others)
    )


def constrained_family(base: Distribution, document: Mapping[Any, object]) -> ConstrainedFamily:
    """The family that the one constraint in `document` allows around `base`."""
    check_keys(document, ("base", "points", *CONSTRAINT_KEYS))
    given = [key for key in CONSTRAINT_KEYS if key in document]
    if len(given) != 1:
        raise InputError("a base measure needs exactly one constraint: sigma, radius or tolerance")
    if given == ["sigma"]:
        return SmoothFamily(base, _number(document["sigma"], "sigma"))
    if given == ["radius"]:
        return TotalVariationBall(base, _number(document["radius"], "the radius"))
    return ToleranceFamily(base, _tolerance(document["tolerance"]))


def _number(value: object, name: str) -> Fraction:
    return read_number(cell_of(value), name)


def _tolerance(value: object) -> Tolerance:
    if isinstance(value, Tolerance):
        return value
    if isinstance(value, Mapping) and "exponent" in value:
        check_keys(value, ("exponent", "factor"))
        exponent = _number(value["exponent"], "the exponent")
        if exponent.denominator > MAX_EXPONENT:
            raise TooLargeError(f"the exponent's denominator is above the limit, {MAX_EXPONENT:,}")
        if exponent > 1:
            raise InputError(f"the exponent must be at most 1, for a concave ρ, not {exponent}")
        return power_tolerance(exponent, _number(value.get("factor", 1), "the factor"))
    if isinstance(value, list | tuple) and all(_is_pair(pair) for pair in value):
        at_most(MAX_POINTS, len(value), "corners")
        return piecewise_linear_tolerance((_number(z, "z"), _number(y, "ρ(z)")) for z, y in value)
    raise InputError(
        'a tolerance function is a list of corners [z, ρ(z)], as in [["1/4", "1/2"], [1, 1]], '
        'or a power, as in {"exponent": "1/2", "factor": 1}'
    )


def _is_pair(value: object) -> bool:
    return isinstance(value, list | tuple) and len(value) == 2


def tolerance_in_words(text: str) -> object:
    """A tolerance function written on one line, in the form that a JSON file gives it.

    >>> tolerance_in_words("1/4:1/2, 1:1"), tolerance_in_words("2*z^(1/2)")
    ([['1/4', '1/2'], ['1', '1']], {'exponent': '1/2', 'factor': '2'})
    """
    compact = "".join(text.split())
    if power := re.fullmatch(r"(?:([^*z]+)\*?)?z(?:(?:\^|\*\*)\(?([^()]+)\)?)?", compact):
        return {"exponent": power[2] or "1", "factor": power[1] or "1"}
    corners = [corner.split(":") for corner in compact.split(",")]
    if not all(map(_is_pair, corners)):
        raise InputError(
            f"{quoted(text)} is no tolerance function; give its corners z:ρ(z), as in "
            "1/4:1/2,1:1, or a power, as in 2*z^1/2"
        )
    return corners
