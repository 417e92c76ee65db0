import json

import pytest

from tests.command import claims_by_id, claims_file
from tests.verify.cli.in_process import smoothcheck

LEMMA = """
@claim(p=distributions())
def light(p, limit=Fraction(%s)):
    x = pick("x", p.space, lambda x: p[x] > 0)
    return le(p[x], limit)
"""
WITNESS = {
    "format": 1,
    "claim": "light",
    "spaces": [{"points": 2}],
    "inputs": {"p": ["1", "0"]},
    "picks": [{"name": "x", "value": 0}],
}


def replayed(folder, text, *arguments, limit="1, 2"):
    (folder / "witness.json").write_text(text, encoding="utf-8")
    lemmas = claims_file(folder, LEMMA % limit)
    return smoothcheck("replay", folder / "witness.json", "--claims", lemmas, *arguments)


def test_a_witness_fails_until_the_claim_is_mended(tmp_path):
    assert replayed(tmp_path, json.dumps(WITNESS)).returncode == 1
    mended = replayed(tmp_path, json.dumps(WITNESS), limit="1")
    assert mended.returncode == 0
    assert "light: no-longer-fails" in mended.stdout
    assert "tested" not in mended.stdout


def test_a_denominator_of_ten_thousand_digits_round_trips(tmp_path):
    huge = "1" + "0" * 10_000
    inputs = {"p": [f"{'9' * 10_000}/{huge}", f"1/{huge}"]}
    done = replayed(tmp_path, json.dumps(WITNESS | {"inputs": inputs}), "--json")
    assert claims_by_id(done)["light"]["witness"]["inputs"] == inputs


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (json.dumps(WITNESS)[:40], "not valid JSON"),
        ("[" * 100_000, "is not a witness"),
        ("[]", "JSON object"),
        ({"format": 2}, "format 2"),
        ({"inputs": 3}, "$.inputs"),
        ({"inputs": {}}, "'p' is missing"),
        ({"inputs": {"p": ["1", "1"]}}, "sum to 2"),
        ({"inputs": {"p": ["1e999999999", "0"]}}, "exponent"),
        ({"inputs": {"p": ["__import__('os').getcwd()", "0"]}}, "is not a number"),
        ({"spaces": [{"points": 10**12}]}, "a space must have"),
        ({"picks": [{"name": "x", "value": 1}]}, "not admissible"),
        ({"picks": []}, "does not give the choice 'x'"),
        ({"picks": WITNESS["picks"] * 2}, "never makes the choice"),
        ({"claim": "heavy"}, "no claim 'heavy'"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_damaged_witness_gets_a_clear_message(tmp_path, damage, message):
    done = replayed(tmp_path, damage if isinstance(damage, str) else json.dumps(WITNESS | damage))
    assert done.returncode == 2
    assert message in done.stderr


def test_replay_never_imports_a_path_named_in_the_witness(tmp_path):
    claims_file(tmp_path, "open('ran', 'w').close()\n")
    (tmp_path / "w.json").write_text(
        json.dumps(WITNESS | {"claim": "lemmas.py", "file": "lemmas.py"})
    )
    done = smoothcheck("replay", "w.json", cwd=tmp_path)
    assert done.returncode == 2
    assert "--claims" in done.stderr
    assert not (tmp_path / "ran").exists()
