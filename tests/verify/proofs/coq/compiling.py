"""Running coqc. Loading the libraries takes seconds, so many exports are checked in one run."""

import os
import re
import shutil
import subprocess
from importlib.resources import files

import pytest

CONVENTIONS, *LEMMAS = (
    (files("verify.proofs.coq") / f"{name}.v").read_text("utf-8")
    for name in ("conventions", "values", "algebra", "calculus")
)
# The axioms of Coq's own real numbers and logic, and its machine integers and floats.
STANDARD_AXIOM = re.compile(
    r"(ClassicalDedekindReals|Classical_Prop|FunctionalExtensionality|"
    r"PrimInt63|Uint63|Sint63|PrimFloat|FloatAxioms)\.\w+"
)


def require_coq():
    if shutil.which("coqc") is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("coqc is not on PATH")


def coqc(folder, text):
    (folder / "checked.v").write_text(text, "utf-8")
    command = ["coqc", "-q", "checked.v"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900)


def compiled(folder, script):
    done = coqc(folder, "\n".join(script))
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def statement_of(text):
    return re.search(r"^Module Claim\.$.*?^End Claim\.$", text, re.M | re.S)[0]


def proof_of(text):
    """What follows the shipped lemmas."""
    return text.rpartition([part for part in LEMMAS if part in text][-1])[2]


def as_module(text, place):
    return f"Module M{place}.\n{statement_of(text)}\n{proof_of(text)}\nEnd M{place}."


def check_all(folder, texts):
    """Asserts that all compile. Returns the axioms that their theorems rest on."""
    names = [re.search("^Theorem (proved|refuted) ", text, re.M)[1] for text in texts]
    theorems = ", ".join(f"M{place}.{name}" for place, name in enumerate(names))
    script = [CONVENTIONS, *LEMMAS, *map(as_module, texts, range(len(texts)))]
    script.append(f"Definition theorems := ({theorems}). Print Assumptions theorems.")
    listing = compiled(folder, script).partition("Axioms:\n")[2]
    return re.findall(r"^[\w.']+", listing, re.M)
