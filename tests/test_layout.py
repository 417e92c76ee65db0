"""What import-linter does not hold: circles between files, and whose names are used where."""

import ast
import sys
from collections import defaultdict
from functools import cache
from graphlib import CycleError, TopologicalSorter

import pytest

import constructions
import verify
from tests.command import ROOT

# Each of these is sent to readers by itself, and so imports nothing of ours.
STANDALONE = ("verify.paper.recheck", "verify.check_certificate")


@cache
def modules():
    files = (
        file for package in ("constructions", "verify") for file in (ROOT / package).rglob("*.py")
    )
    return {
        ".".join(file.relative_to(ROOT).with_suffix("").parts): ast.parse(file.read_bytes())
        for file in files
    }


def imports(tree):
    """(module, name) for each import, wherever it stands."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            yield from ((node.module, alias.name) for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from ((alias.name, "") for alias in node.names)


def is_ours(module):
    return module.partition(".")[0] in ("constructions", "verify")


def test_no_files_import_each_other_in_a_circle():
    graph = {
        name: {found for m, n in imports(tree) for found in (m, f"{m}.{n}")} & modules().keys()
        for name, tree in modules().items()
    }
    assert any(graph.values())
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        pytest.fail(" → ".join(error.args[1]))


def test_the_paper_is_written_in_public_names():
    public = {"verify": verify.__all__, "constructions": constructions.__all__}
    private = [
        f"{name}: {module}.{imported}"
        for name, tree in modules().items()
        if name.startswith("verify.paper.")
        for module, imported in imports(tree)
        if is_ours(module) and not module.startswith("verify.paper")
        if imported not in public.get(module, ())
    ]
    assert private == []


def test_the_kernel_needs_only_flint():
    kernel = [tree for name, tree in modules().items() if name.startswith("verify.proofs.kernel.")]
    needed = {module for tree in kernel for module, _ in imports(tree)}
    outside = {m.partition(".")[0] for m in needed if not m.startswith("verify.proofs.kernel")}
    assert outside - sys.stdlib_module_names == {"flint"}


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for name, tree in modules().items():
        for node in tree.body if name not in STANDALONE else ():
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(name)
    assert {name: found for name, found in homes.items() if len(found) > 1} == {}


def test_no_name_is_public_in_both_packages():
    assert set(verify.__all__) & set(constructions.__all__) == set()
