from verify import ask


def test_an_empty_case_is_not_shown_as_a_false_inequality():
    clashing = ask("(1-p)^n <= e^(-np)", ["0 <= p <= 1", "n >= 1"], integer="n")
    chained = ask("x <= z", ["x + w <= y", "y <= z + w"])
    assert not [line for o in (clashing, chained) for line in o.proof.lines if "−1 ≥ 0" in line]
    assert not [line for line in clashing.proof.lines if "n ≤ 0" in line]
