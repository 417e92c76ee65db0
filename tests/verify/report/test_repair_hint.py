import pytest

from tests.command import smoothcheck

CLAIMS = """
from verify import claim, integers, le
@claim(n=integers(1, 9))
def five(n): return le(n, 5)
@claim(n=integers(1, 9))
def six(n): return le(n, 6)
@claim(n=integers(1, 9))
def nine(n): return le(n, 9)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "target", "hints"), [("check", "", 1), ("check", "::nine", 0), ("repair", "", 0)]
)
def test_a_refutation_points_to_the_repair_once(tmp_path, command, target, hints):
    (tmp_path / "lemmas.py").write_text(CLAIMS)
    done = smoothcheck(command, f"{tmp_path / 'lemmas.py'}{target}", "--workers", "1")
    assert "Seed 0" in done.stdout
    assert done.stdout.count("`smoothcheck repair`") == hints
