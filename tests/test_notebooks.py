"""The notebooks run, and are committed with their outputs.

To refresh those outputs: jupyter execute --inplace notebooks/*.ipynb
"""

import ast
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import constructions
import verify
from verify import plots

FOLDER = Path(__file__).parents[1] / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
PUBLIC = {"constructions": constructions, "verify": verify, "verify.plots": plots}
ABSOLUTE_PATH = re.compile(r"(?<![\w<./)\]])/[A-Za-z_.][\w.-]*/[\w.-]+|[A-Z]:\\\w")

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def shown(cell):
    """Its text in full, and the formats of the rest: a picture's bytes vary with the machine."""
    printed = "".join(output.get("text", "") for output in cell.outputs)
    displayed = [output["data"] for output in cell.outputs if "data" in output]
    # The plain form beside a table is a repr, which may hold an address.
    return printed, [
        sorted(data) if "image/png" in data else data.get("text/html", dict(data))
        for data in displayed
    ]


def texts(notebook):
    for cell in code_cells(notebook):
        for output in cell.outputs:
            yield output.get("text", "")
            yield from (text for kind, text in output.get("data", {}).items() if "text/" in kind)


def test_all_four_are_found():
    assert len(NOTEBOOKS) == 4


@pytest.mark.slow
@each_notebook
def test_it_runs_and_shows_what_was_committed(path, tmp_path):
    committed, fresh = nbformat.read(path, 4), nbformat.read(path, 4)
    NotebookClient(fresh, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    for new, old in zip(code_cells(fresh), code_cells(committed), strict=True):
        assert shown(new) == shown(old), new.source
    assert not list(tmp_path.iterdir())


@each_notebook
def test_it_is_committed_with_clean_outputs(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    cells = code_cells(notebook)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    outputs = [output for cell in cells for output in cell.outputs]
    assert all(cell.outputs for cell in cells)
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    assert any("image/png" in output.get("data", ()) for output in outputs)
    assert not [found for text in texts(notebook) for found in ABSOLUTE_PATH.findall(text)]
    assert path.stat().st_size < 300_000


@each_notebook
def test_it_uses_only_public_names_and_links_that_exist(path):
    notebook = nbformat.read(path, 4)
    program = ast.parse("\n".join(cell.source for cell in code_cells(notebook)))
    for node in ast.walk(program):
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] in PUBLIC:
            assert {name.name for name in node.names} <= set(PUBLIC[node.module].__all__)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    for link in re.findall(r"\]\((?!https:)([^)]+)\)", prose):
        assert (FOLDER / link).exists()
