"""Check a certificate for the fragmentation number: python check_certificate.py FILE

This file stands alone and needs only the standard library. Exit status: 0 confirmed, 1 rejected,
2 wrong usage. A set is *large* if its envelope is at least "epsilon". Format 1 holds:

- "family": listed "members", or a "base" measure with a constraint. Rationals are texts like "1/3".
- "sets": "lower" many disjoint large sets, each a list of positions in "points".
- "weights": integers under which every large set weighs at least "least_weight". At most
  ⌊Σ weights / least_weight⌋ disjoint large sets then exist, and that is "upper" unless there are
- "cases": a proof that "upper" + 1 do not exist. Each point that is large by itself meets at most
  one set, so those points and that many sets are put aside. Every other set belongs to a member
  that makes it large. A case splits on whether a "member" has "at_most" so many sets, or ends in
  "weights" and "least_weights", one per member, under which the sets would outweigh all the points.
- "unproved": a better upper bound from an exhaustive search, which is not confirmed here.
"""

import json
import re
import sys
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from math import lcm
from pathlib import Path
from typing import Any

MAX_STATES = 2_000_000
MAX_EXPONENT_PARTS = 10_000

# Integer masses, and the sum that makes a set large.
Row = tuple[list[int], int]


class RejectedError(Exception):
    """The certificate does not prove what it states."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise RejectedError(reason)


def fraction(text: Any) -> Fraction:
    require(re.fullmatch(r"[0-9]+(/[0-9]*[1-9][0-9]*)?", text), f"{text!r:.40} is not like 1/3")
    return Fraction(text)


def naturals(values: Any, length: int, name: str) -> list[int]:
    valid = len(values) == length and all(type(v) is int and v >= 0 for v in values)
    require(valid, f"{name} must be {length} non-negative whole number(s)")
    return list(values)


def largeness(family: Any, epsilon: Fraction) -> Callable[[Fraction], bool]:
    """Whether a non-empty set is large, from its mass under a member or the base measure."""
    kind = family["kind"]
    if kind == "listed":
        return lambda z: z >= epsilon
    if kind == "smooth":
        require(0 < (sigma := fraction(family["sigma"])) <= 1, "sigma must lie in (0, 1]")
        return lambda z: z >= sigma * epsilon
    if kind == "total-variation":
        return lambda z: z + fraction(family["radius"]) >= epsilon
    # Under a concave tolerance function ρ with ρ(1) ≥ 1, the envelope is min(1, ρ(z)).
    if kind == "power":
        a, factor = fraction(family["exponent"]), fraction(family["factor"])
        require(0 < a <= 1 <= factor, "the power must be concave, and reach 1")
        require(a.denominator <= MAX_EXPONENT_PARTS, "the exponent is too fine to check")
        return lambda z: z**a.numerator >= (epsilon / factor) ** a.denominator
    require(kind == "piecewise-linear", f"the kind of family {kind!r:.40} is unknown")
    corners = [(fraction(z), fraction(y)) for z, y in family["corners"]]
    require(not any(corners[0]) and corners[-1][0] == 1 <= corners[-1][1], "ρ must span [0, 1]")
    require(all(p[0] < q[0] for p, q in pairwise(corners)), "the corners must be in order")
    lines = [((y1 - y0) / (z1 - z0), z0, y0) for (z0, y0), (z1, y1) in pairwise(corners)]
    require(all(p[0] >= q[0] >= 0 for p, q in pairwise(lines)), "ρ must be concave, and not fall")
    return lambda z: all(y0 + slope * (z - z0) >= epsilon for slope, z0, y0 in lines)


def read_row(texts: Any, size: int, is_large: Callable[[Fraction], bool]) -> Row:
    masses = [fraction(text) for text in texts]
    require(len(masses) == size and sum(masses) == 1, f"a row must be {size} masses with sum 1")
    scale = lcm(*(mass.denominator for mass in masses))
    low, high = 0, scale
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if is_large(Fraction(middle, scale)) else (middle + 1, high)
    return ([int(mass * scale) for mass in masses], low) if low else ([1] * size, 1)


def has_light_set(row: Row, weights: list[int], least: int) -> bool:
    """Whether some large set weighs less than `least`: a knapsack problem, solved exactly."""
    masses, demand = row
    items = [(weight, mass) for weight, mass in zip(weights, masses, strict=True) if mass]
    states = (
        [(0, demand)] if least else []
    )  # Each is a set's weight and the mass that it still lacks.
    for weight, mass in sorted(items, key=lambda item: Fraction(*item)):
        merged = sorted(states + [(w + weight, m - mass) for w, m in states])
        states = []
        for w, m in merged:
            if m <= 0 and w < least:
                return True
            # No later point gives mass at a better rate than this one.
            hopeful = w < least and m * weight <= (least - 1 - w) * mass
            if hopeful and (not states or m < states[-1][1]):
                states.append((w, m))
        require(len(states) <= MAX_STATES, "the weights are too fine to check")
    return False


def check_case(case: Any, rows: list[Row], count: int, low: list[int], high: list[int]) -> None:
    """Confirm that there are not `count` sets of which low[j] to high[j] belong to member j."""
    if "member" in case:
        j, at_most = naturals([case["member"], case["at_most"]], 2, "a member and its count")
        require(j < len(rows) and low[j] <= at_most < high[j], "a case splits nothing")
        check_case(case["if_so"], rows, count, low, [*high[:j], at_most, *high[j + 1 :]])
        check_case(case["if_not"], rows, count, [*low[:j], at_most + 1, *low[j + 1 :]], high)
    elif sum(low) <= count <= sum(high):
        weights = naturals(case["weights"], len(rows[0][0]), "the weights of a case")
        least = naturals(case["least_weights"], len(rows), "the least weights of a case")
        left, needed = count - sum(low), 0
        for j in sorted(range(len(rows)), key=least.__getitem__):
            light = high[j] and has_light_set(rows[j], weights, least[j])
            require(not light, f"in one case, a large set of member {j} is too light")
            extra = min(left, high[j] - low[j])
            left, needed = left - extra, needed + (low[j] + extra) * least[j]
        require(needed > sum(weights), "the weights of a case do not rule it out")


def check(certificate: Any) -> str:
    """The statement that the certificate proves. Raises RejectedError if it is wrong."""
    require(naturals([certificate["format"]], 1, "the format") == [1], "only format 1 is known")
    size, family = len(certificate["points"]), certificate["family"]
    require(0 < (epsilon := fraction(certificate["epsilon"])) <= 1, "epsilon must lie in (0, 1]")
    is_large = largeness(family, epsilon)
    listed = family["members"] if family["kind"] == "listed" else [family["base"]]
    rows = [read_row(texts, size, is_large) for texts in listed]
    require(rows, "the family has no members")
    lower, upper = naturals([certificate["lower"], certificate["upper"]], 2, "the bounds")

    sets = certificate["sets"]
    used = [x for points in sets for x in naturals(points, len(points), "a set")]
    require(len(sets) == lower, f"there are {len(sets)} sets, not {lower}")
    require(all(x < size for x in used), "a set has a point outside the space")
    require(len(set(used)) == len(used), "the sets are not disjoint")
    for points in sets:
        large = any(sum(masses[x] for x in points) >= demand for masses, demand in rows)
        require(large, f"the set {points} has envelope below {epsilon}")

    weights = naturals(certificate["weights"], size, "the weights")
    (least,) = naturals([certificate["least_weight"]], 1, "the least weight")
    require(least > 0, "the least weight must be positive")
    for j, row in enumerate(rows):
        light = has_light_set(row, weights, least)
        require(not light, f"a large set of member {j} weighs less than {least}")
    if "cases" in certificate:
        alone = {x for masses, demand in rows for x in range(size) if masses[x] >= demand}
        rest = [([m * (x not in alone) for x, m in enumerate(row)], d) for row, d in rows]
        count = upper + 1 - len(alone)
        require(lower <= upper < sum(weights) // least and count > 0, "the cases prove nothing")
        check_case(certificate["cases"], rest, count, [0] * len(rows), [count] * len(rows))
    else:
        require(upper == sum(weights) // least, f"the weights do not give the upper bound {upper}")

    proved = f"N({epsilon}) = {lower}" if lower == upper else f"{lower} <= N({epsilon}) <= {upper}"
    if "unproved" not in certificate:
        return proved
    (searched,) = naturals([certificate["unproved"]["upper"]], 1, "the unproved bound")
    require(lower <= searched < upper, "the unproved bound lies outside the proved ones")
    return f"{proved} (the bound {searched}, from an exhaustive search, is not confirmed)"


def main(arguments: list[str]) -> int:
    if len(arguments) != 1 or arguments[0] in ("-h", "--help"):
        print("usage: python check_certificate.py CERTIFICATE.json", file=sys.stderr)
        return 2
    sys.set_int_max_str_digits(200_000)
    try:
        print("confirmed:", check(json.loads(Path(arguments[0]).read_bytes())))
    except (RejectedError, OSError) as error:
        print(f"rejected: {error}", file=sys.stderr)
    except KeyError as error:
        print(f"rejected: the field {error} is missing", file=sys.stderr)
    except (ValueError, TypeError, IndexError, RecursionError) as error:
        print(f"rejected: the file is damaged ({error})", file=sys.stderr)
    else:
        return 0
    return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
