"""What was released keeps working: names, parameters, commands, flags and stored files."""

import json
import runpy

import pytest

import verify
from constructions import read_class, read_distribution, read_family
from tests.released import STORED, command_interface, python_interface
from verify import check_certificate

RELEASED = json.loads(STORED.read_text(encoding="utf-8"))
SAMPLES = STORED.parent


def broken_calls(old, new):
    """The parameters through which a call that fitted `old` would not fit `new`."""
    now = {entry.strip("/:="): entry for entry in new}
    by_position = [entry.strip("/=") for entry in new if entry[0] not in ":*"]
    broken = []
    for position, entry in enumerate(old):
        name = entry.strip("/:=")
        if entry[0] == "*":
            stars = entry.count("*")
            fits = any(other.count("*") == stars for other in new)
        elif entry[0] == "/":
            fits = position < len(by_position)
        else:
            in_place = entry[0] == ":" or by_position[position : position + 1] == [name]
            fits = name in now and in_place and now[name][0] != "/"
        if not fits or (entry.endswith("=") and not now.get(name, "=").endswith("=")):
            broken.append(name)
    known = {entry.strip("/:=") for entry in old}
    return broken + [n for n, e in now.items() if n not in known and e[0] != "*" and e[-1] != "="]


@pytest.mark.parametrize(
    ("new", "broken"),
    [
        (["p", "q=", ":base=", ":extra="], []),
        (["p", "q=", "base="], []),
        (["q=", "p", ":base="], ["p", "q"]),
        (["p", "q", ":base="], ["q"]),
        (["p", "q="], ["base"]),
        (["p", "q=", ":base=", ":extra"], ["extra"]),
    ],
)
def test_a_broken_call_is_noticed(new, broken):
    assert broken_calls(["p", "q=", ":base="], new) == broken


def test_released_names_take_the_same_calls():
    now = python_interface()
    assert RELEASED["python"].keys() - now.keys() == set()
    broken = {name: broken_calls(old, now[name]) for name, old in RELEASED["python"].items()}
    assert {name: found for name, found in broken.items() if found} == {}


def test_released_commands_keep_their_flags():
    now = command_interface()
    for command, flags in RELEASED["commands"].items():
        assert {flag for flag in flags if flag.startswith("-")} <= set(now[command]), command


def test_released_settings_and_claim_ids_remain():
    from verify.evaluation.options import SETTINGS
    from verify.paper.catalogue import PAPER

    assert set(RELEASED["settings"]) <= SETTINGS.keys()
    assert set(RELEASED["claims"]) <= {claim.id for claim in PAPER.claims}


@pytest.mark.parametrize("file", sorted(SAMPLES.glob("witnesses-*/*.json")), ids=lambda f: f.name)
def test_a_stored_witness_still_refutes(file):
    assert verify.replay(file).verdict == "refuted"


@pytest.mark.parametrize("file", sorted(SAMPLES.glob("proofs-*/*.json")), ids=lambda f: f.name)
def test_stored_evidence_still_settles_a_users_claim(file):
    claim = runpy.run_path(str(file.with_name("claims.py")))[json.loads(file.read_bytes())["claim"]]
    assert verify.replay(file, claim).verdict == ("refuted" if file.stem == "witness" else "proved")


@pytest.mark.parametrize("file", sorted(SAMPLES.glob("report-*.json")), ids=lambda f: f.name)
def test_a_stored_report_opens_whole(file):
    from verify.report.documents.folder import as_json

    def holds(new, old):
        if isinstance(old, dict):
            return all(key in new and holds(new[key], value) for key, value in old.items())
        if isinstance(old, list):
            return len(new) == len(old) and all(map(holds, new, old))
        return new == old

    assert holds(
        json.loads(json.dumps(as_json(verify.read_report(file)))), json.loads(file.read_bytes())
    )


@pytest.mark.parametrize("file", sorted(SAMPLES.glob("certificate-*.json")), ids=lambda f: f.name)
def test_a_stored_certificate_is_accepted(file):
    assert check_certificate.main([str(file)]) == 0


@pytest.mark.parametrize("name", RELEASED["tables"])
def test_a_stored_table_opens(name):
    read = {"class.csv": read_class, "base.csv": read_distribution}.get(name, read_family)
    assert len(read(SAMPLES / name).space) == RELEASED["tables"][name]
