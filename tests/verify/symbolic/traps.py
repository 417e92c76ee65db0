"""Ways to tell a symbol from a number, and claims that are false only for those who can."""

import contextlib
import functools
import numbers
import operator
import pickle
import statistics
from fractions import Fraction

from constructions import InputError, log
from constructions.exact.rationals import NonRational, rational
from verify import (
    claim,
    distributions,
)

LOW, HIGH = Fraction(1000002, 3000001), Fraction(1000003, 3000001)
IN_THE_GAP = (LOW + HIGH) / 2
kind_of = type


def in_gap(x):
    return LOW < x < HIGH


def guarded_by(is_number):
    """A claim that is false, but only if `is_number` says so of its distribution."""

    @claim(p=distributions(2))
    def trap(p):
        return not (is_number(p) and in_gap(p[0]))

    return trap


def swallowing(use, caught=Exception):
    def is_number(p):
        try:
            use(p[0])
        except caught:
            return False
        return True

    return is_number


def bare_except(p):
    try:
        return hash(p[0]) is not None
    except:  # noqa: E722
        return False


def returning_from_finally(p):
    result = False
    try:
        result = hash(p[0]) is not None
    finally:
        return result  # noqa: B012


def suppressing(p):
    with contextlib.suppress(InputError):
        return p.scaled() is not None
    return False


def matching(p):
    match p[0] >= 0:
        case True:
            return True
    return False


def matching_a_class(p):
    match p[0]:
        case Fraction():
            return True
    return False


@functools.singledispatch
def dispatched(x):
    return False


dispatched.register(Fraction, lambda x: True)

TELLS = {
    "isinstance": lambda p: isinstance(p[0], Fraction),
    "an abstract class": lambda p: isinstance(p[0], numbers.Rational),
    "a bool": lambda p: isinstance(p[0] < HIGH, bool),
    "our base class": lambda p: not isinstance(p[0], NonRational),
    "type": lambda p: type(p[0]) is Fraction,
    "type, mapped": lambda p: set(map(type, p)) == {Fraction},
    "type, renamed": lambda p: kind_of(p[0]) == Fraction,
    "__class__": lambda p: p[0].__class__ == Fraction,
    "match": matching_a_class,
    "singledispatch": lambda p: dispatched(p[0]),
    "hasattr": lambda p: hasattr(p[0], "limit_denominator"),
    "getattr": lambda p: getattr(p[0], "term", None) is None,
    "is_rational": lambda p: p.is_rational,
    "numerator": lambda p: p[0].numerator >= 0,
    "str": lambda p: "/" in str(p[0]),
    "repr": lambda p: "Fraction" in repr(p[0]),
    "format": lambda p: "/" in f"{p[0]}",
    "str of a distribution": lambda p: "/" in str(p),
    "a set": lambda p: len({p[0], p[0] + 0}) == 1,
    "a dict": lambda p: p[0] + 0 in {p[0]: 1},
    "a cache": functools.cache(lambda p: True),
    "is": lambda p: p[0] is not p[0],
    "operator.is_": lambda p: operator.is_(p[0] < HIGH, True),
    "is, of a bool": lambda p: (p[0] < HIGH) is True,
    "match, of a bool": matching,
    "id": lambda p: len(set(map(id, [*p, *p]))) == 4,
    "~ of a bool": lambda p: bool(~(p[0] < HIGH)),
    "round": lambda p: round(p[0]) == 0,
    "a float": lambda p: p[0] < 0.5,
    "a root by **": lambda p: p[0] ** Fraction(1, 2) > 0,
    "statistics": lambda p: statistics.mean(p) > 0,
    "pickle": lambda p: b"Fraction" in pickle.dumps(p[0]),
    "except Exception": swallowing(hash),
    "except TypeError": swallowing(log, TypeError),
    "except, around our own error": swallowing(rational),
    "except BaseException": swallowing(hash, BaseException),
    "a bare except": bare_except,
    "finally: return": returning_from_finally,
    "suppress": suppressing,
}
CAUGHT = {"except, around our own error", "suppress"}
