"""Python values are read under the rules for files."""

import itertools
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from constructions import Distribution, Family, InputError, TooLargeError
from constructions.files.families import read_family

FLOATS = [[0.1, 0.9], [1.0, 0.0]]
EXACT = [["1/10", "9/10"], [1, 0]]
FRAME = pd.DataFrame(FLOATS, columns=["a", "b"], index=["x", "y"])


@pytest.mark.parametrize(
    "value",
    [
        FLOATS,
        ((Fraction(1, 10), Decimal("0.9")), ("100%", np.int64(0))),
        np.array(FLOATS),
        np.array(FLOATS, dtype=np.float32),
        pd.DataFrame(FLOATS),
        [Distribution(row) for row in EXACT],
        [{0: 0.1, 1: 0.9}, {0: 1}],
        {"x": np.array(FLOATS[0]), "y": FLOATS[1]},
        Family(EXACT),
    ],
)
def test_unlabelled(value):
    assert read_family(value) == Family(EXACT)


@pytest.mark.parametrize(
    "value",
    [
        FRAME,
        FRAME.reset_index(),
        FRAME.astype({"a": "float32"}),
        FRAME.to_dict("index"),
        FRAME.to_dict("split"),
        FRAME.rename_axis("name").reset_index().to_dict("records"),
        dict(FRAME.iterrows()),
        [["", "a", "b"], ["x", 0.1, 0.9], ["y", 1, 0]],
        {"points": ("a", "b"), "names": ["x", "y"], "members": np.array(FLOATS)},
    ],
)
def test_labelled(value):
    family = read_family(value)
    assert (family, family.names) == (Family(EXACT, "ab"), ("x", "y"))


@pytest.mark.parametrize(
    "value",
    [
        [{"id": 7, "a": 1, "b": 9}, {"id": 8, "a": 1}],
        [{"a": 1, "b": 9, "notes": "checked"}, {"name": "y", "a": 1}],
        pd.DataFrame({"a": [1, 1], "b": [9, 0]}).reset_index(),
    ],
)
def test_identifiers_and_remarks_are_not_counts(value):
    assert read_family(value, normalize=True) == Family(EXACT, "ab")


def test_the_argument_is_left_as_it_was():
    records = [{"name": "x", "a": 1}]
    read_family(records)
    assert records == [{"name": "x", "a": 1}]


def test_counts_do_not_overflow():
    counts = np.array([[2**62, 2**62, 2**62]])
    assert read_family(counts, normalize=True) == Family([["1/3"] * 3])


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ([[1 / 3] * 3], "sums to 0.9999999999999999, not 1.*normalize=True"),
        (np.array(FLOATS).T, "transpose=True"),
        (FRAME.to_dict(), "transpose=True"),
        (np.array([[np.nan, 1]]), "row 1, column 1 is 'nan'"),
        (np.ma.masked_equal([[1, 0], [7, 1]], 7), "row 2"),
        (np.ones((1, 1, 1)), "row"),
        ([[1, 0], [1]], "row 2 has 1 cell"),
        ([[1, 0], 1], "row 2 is '1', not a list"),
        ([{0.25, 0.75}], "a set has no order"),
        ([], "no numbers"),
        ([[]], "no numbers"),
        (None, "a list or a dict"),
    ],
)
def test_refusals(value, words):
    with pytest.raises(InputError, match=words):
        read_family(value)


def test_an_endless_source_is_refused():
    with pytest.raises(TooLargeError, match="limit"):
        read_family(itertools.repeat([1]))
