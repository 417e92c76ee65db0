"""One table of traps, run in each way that a claim can be run.

In floats.py and habits.py, a claim's name gives its truth. `fine_…` is true and must pass.
`true_…` and `false_…` must be errors whose message holds the claim's docstring; a `false_…` with
no docstring must be refuted.
"""

import ast
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.command import claims_by_id, smoothcheck
from tests.test_pytest_plugin import run_pytest

SOURCE = "\n".join(
    (Path(__file__).parent / name).read_text("utf-8") for name in ("floats.py", "habits.py")
)
TRAPS = {
    node.name: ast.get_docstring(node)
    for node in ast.parse(SOURCE).body
    if isinstance(node, ast.FunctionDef) and node.name.startswith(("true_", "false_", "fine_"))
}
INSTANCES = 60
REVIEW = f"""
import json
from verify import review

def report(**settings):
    found = review([{", ".join(TRAPS)}], instances={INSTANCES}, **settings)
    with open("found.json", "w") as file:
        json.dump({{o.id: [o.verdict, str(o)] for o in found.claims}}, file)
"""
SCRIPTS = {
    "here": "report()",
    "workers": "report(workers=2)",
    "time limit": "report(time_limit=500)",
    "loky": """
    import joblib
    with joblib.parallel_config(backend="loky", n_jobs=2):
        report()""",
    "dask": """
    import joblib
    from distributed import Client
    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1"):
        with joblib.parallel_config(backend="dask", n_jobs=2):
            report()""",
}


def assert_right(found):
    """`found` has each claim's verdict and text."""
    assert found.keys() == TRAPS.keys()
    wrong = {}
    for name, (verdict, text) in found.items():
        if name.startswith("fine_"):
            is_right = verdict in ("tested", "proved", "proved-bounded")
        elif (advice := TRAPS[name]) is None:
            is_right = verdict == "refuted"
        else:
            # The docstring is also shown, as the claim's statement.
            text = " ".join(text.split()).replace(f"statement {advice}", "", 1)
            is_right = verdict == "error" and advice in text and ", line " in text
        if not is_right:
            wrong[name] = f"{verdict}: {text}"
    assert not wrong, "\n".join(f"{name} is {what}" for name, what in wrong.items())


@pytest.mark.parametrize(
    "route", [pytest.param(r, marks=[pytest.mark.slow] * (r != "here")) for r in SCRIPTS]
)
def test_a_script(route, tmp_path):
    main = f"if __name__ == '__main__':\n    {SCRIPTS[route].strip()}\n"
    (tmp_path / "script.py").write_text(SOURCE + REVIEW + main, "utf-8")
    subprocess.run([sys.executable, "script.py"], cwd=tmp_path, check=True, timeout=600)
    assert_right(json.loads((tmp_path / "found.json").read_text("utf-8")))


@pytest.mark.slow
@pytest.mark.parametrize("file", ["lemmas.py", "paper.py"])
def test_the_command_on_the_file_and_on_one_that_imports_it(file, tmp_path):
    (tmp_path / "lemmas.py").write_text(SOURCE, "utf-8")
    (tmp_path / "paper.py").write_text(f"from lemmas import {', '.join(TRAPS)}\n", "utf-8")
    done = smoothcheck("check", file, "--json", "--instances", INSTANCES, cwd=tmp_path)
    assert_right(
        {
            name: (found["verdict"], "{location} {message}".format_map(found["error"]))
            if found["error"]
            else (found["verdict"], "")
            for name, found in claims_by_id(done).items()
        }
    )


@pytest.mark.slow
def test_a_notebook_with_workers(tmp_path):
    import nbformat
    from nbclient import NotebookClient

    cells = [*SOURCE.split("\n\n\n"), REVIEW, "report(workers=2)"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    assert_right(json.loads((tmp_path / "found.json").read_text("utf-8")))


@pytest.mark.slow
def test_pytest(tmp_path):
    (tmp_path / "test_lemmas.py").write_text(SOURCE, "utf-8")
    output = run_pytest(tmp_path, f"--claim-instances={INSTANCES}", "--no-summary", "--junitxml=r")
    passed = re.findall(r"::(\w+) PASSED", output)
    failed = re.findall(
        r">(\w+): (\w+)\n(.*?)</failure>", (tmp_path / "r").read_text("utf-8"), re.S
    )
    assert_right(dict.fromkeys(passed, ("tested", "")) | {name: rest for name, *rest in failed})
