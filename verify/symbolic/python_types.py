"""What an unknown could be on numbers. It matters, since int / int is a float."""

from functools import cache
from itertools import product
from typing import Literal, TypeAlias

PythonTypes: TypeAlias = frozenset[Literal["zero", "int", "fraction", "real", "infinite"]]
"""The int 0 stands apart, since ``max(0, x) / 2`` is exact. "real" is a finite `Real`."""

INT_ZERO: PythonTypes = frozenset({"zero"})
INT: PythonTypes = frozenset({"int"})
FRACTION: PythonTypes = frozenset({"fraction"})
REAL: PythonTypes = frozenset({"fraction", "real"})
EXTENDED: PythonTypes = frozenset({"fraction", "real", "infinite"})
INTEGRAL = INT | INT_ZERO


@cache
def combined(left: PythonTypes, right: PythonTypes) -> PythonTypes:
    """The types of a sum, a difference or a product."""
    result: PythonTypes = frozenset()
    for pair in product(left, right):
        if "infinite" in pair:
            result |= EXTENDED
        elif "real" in pair:
            result |= REAL
        else:
            result |= FRACTION if "fraction" in pair else INT if "int" in pair else INT_ZERO
    return result
