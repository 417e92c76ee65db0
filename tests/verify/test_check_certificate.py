import ast
import copy
import json
import subprocess
import sys
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions import Family
from constructions.smoothness.ladders import LADDERS
from constructions.smoothness.packing.fragmentation import fragmentation, fragmentation_number
from tests.constructions.smoothness.families import any_families, random_family
from tests.strategies import scales
from verify import check_certificate
from verify.check_certificate import RejectedError, check, has_light_set, main

SAMPLE = Path(__file__).parents[1] / "samples" / "certificate-format-1.json"


def sample():
    return json.loads(SAMPLE.read_text())


def certificate_of(family, epsilon):
    return json.loads(json.dumps(fragmentation(family, epsilon).certificate()))


def test_it_confirms_the_sample_as_an_isolated_script():
    command = [sys.executable, "-I", "-S", check_certificate.__file__, str(SAMPLE)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "confirmed: N(2/3) = 3\n")


def test_it_imports_only_the_standard_library():
    nodes = list(ast.walk(ast.parse(Path(check_certificate.__file__).read_text("utf-8"))))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    assert {module.partition(".")[0] for module in modules} <= sys.stdlib_module_names


@given(any_families(7), scales)
def test_our_certificates_are_confirmed(family, epsilon):
    certificate = certificate_of(family, epsilon)
    assert f"N({epsilon})" in check(certificate)
    assert certificate["lower"] == fragmentation_number(family, epsilon) <= certificate["upper"]


@pytest.mark.parametrize("scale", [100, 10**25])
def test_large_families(scale):
    family = random_family(40, 4, seed=0, scale=scale)
    assert check(certificate_of(family, "1/5")) == str(fragmentation(family, "1/5"))


def test_a_power_law():
    assert check(certificate_of(LADDERS["square-root"](50), "1/3")) == "N(1/3) = 8"


def test_cases_prove_what_weights_alone_cannot():
    third = Fraction(1, 3)
    certificate = certificate_of(Family([[third] * 3 + [0] * 3, [0] * 3 + [third] * 3]), "2/3")
    assert check(certificate) == "N(2/3) = 2"
    del certificate["cases"]
    with pytest.raises(RejectedError, match="do not give the upper bound"):
        check(certificate)


def test_a_bound_from_a_search_is_not_passed_off_as_proved():
    family = random_family(12, 3, seed=108, scale=20)
    certificate = certificate_of(family, "1/3")
    assert fragmentation_number(family, "1/3") == certificate["unproved"]["upper"] == 4
    assert check(certificate).startswith("4 <= N(1/3) <= 5 (the bound 4")


@given(
    st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=1, max_size=7),
    st.integers(1, 15),
    st.integers(0, 15),
)
def test_the_knapsack_agrees_with_enumeration(items, demand, least):
    masses, weights = map(list, zip(*items, strict=True))
    subsets = (s for size in range(len(items) + 1) for s in combinations(items, size))
    expected = any(sum(m for m, _ in s) >= demand and sum(w for _, w in s) < least for s in subsets)
    assert has_light_set((masses, demand), weights, least) == expected


@pytest.mark.parametrize(
    ("field", "value", "reason"),
    [
        ("format", 2, "format 1"),
        ("epsilon", "3/4", "envelope below"),
        ("epsilon", "1/3", "weighs less"),
        ("epsilon", "1e999999999", "not like 1/3"),
        ("lower", 4, "3 sets, not 4"),
        ("upper", 2, "prove nothing"),
        ("sets", [[0, 1], [1, 2], [6]], "not disjoint"),
        ("sets", [[0, 1], [3, 4], [7]], "outside the space"),
        ("sets", [[0, 1], [3, 4], [-1]], "non-negative"),
        ("weights", [0] * 7, "weighs less"),
        ("least_weight", 10**9, "weighs less"),
        ("least_weight", 0, "positive"),
        ("family", {"kind": "listed", "members": [["1"] * 7]}, "sum 1"),
        ("family", {"kind": "listed", "members": []}, "no members"),
        ("family", {"kind": "other"}, "unknown"),
        ("cases", {"weights": [1] * 7, "least_weights": [2] * 3}, "do not rule it out"),
        ("cases", {"weights": [1] * 7, "least_weights": [3] * 3}, "too light"),
        ("unproved", {"upper": 1}, "outside the proved"),
    ],
)
def test_tampering_is_rejected(field, value, reason):
    with pytest.raises(RejectedError, match=reason):
        check({**sample(), field: value})


def test_a_tolerance_function_must_be_concave():
    corners = [["0", "0"], ["1/2", "0"], ["1", "1"]]
    family = {"kind": "piecewise-linear", "corners": corners, "base": ["1/7"] * 7}
    with pytest.raises(RejectedError, match="concave"):
        check({**sample(), "family": family})


def places(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from places(value[key], (*path, key))


def test_no_damaged_field_crashes_it_or_changes_what_is_confirmed(tmp_path, capsys):
    file, original = tmp_path / "damaged.json", sample()
    for *path, last in places(original):
        for junk in (None, -1, 0, 1.5, True, "x", [], {}):
            damaged = holder = copy.deepcopy(original)
            for key in path:
                holder = holder[key]
            holder[last] = junk
            file.write_text(json.dumps(damaged))
            status, (out, err) = main([str(file)]), capsys.readouterr()
            assert (status, out, err[:9]) in [
                (0, "confirmed: N(2/3) = 3\n", ""),
                (1, "", "rejected:"),
            ]


@pytest.mark.parametrize("content", [b"", b"{", b"[]", b"{}", b"\xff\xfe\xfd", b"[" * 5000])
def test_damaged_files_are_rejected_in_words(content, tmp_path, capsys):
    file = tmp_path / "damaged.json"
    file.write_bytes(content)
    assert main([str(file)]) == 1
    assert capsys.readouterr().err.startswith("rejected: ")


def test_a_missing_file_and_wrong_usage(tmp_path):
    assert (main([str(tmp_path / "none.json")]), main([])) == (1, 2)
