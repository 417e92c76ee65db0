import fractions
import pkgutil
import runpy
import sys
import sysconfig

import numpy
import pytest

import constructions
import verify
from verify.evaluation import trust


def modules_of(package):
    return [found.name for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")]


def test_every_module_is_ours_wherever_it_moves_except_the_papers():
    modules = modules_of(constructions) + modules_of(verify)
    distrusted = {name for name in modules if not trust.is_ours(name)}
    assert distrusted == {name for name in modules if name.split(".")[1] == "paper"} != set()


@pytest.mark.parametrize("module", ["verify", "verifying.x", "lemmas", "__main__", ""])
def test_a_users_module_is_not_ours(module):
    assert not trust.is_ours(module)


def test_a_users_file_is_told_from_ours_and_from_libraries():
    from verify.paper import lemma_1

    assert trust.is_users_file(__file__)
    assert not trust.is_trusted(sys._getframe())
    for module in (trust, lemma_1, fractions, numpy):
        assert not trust.is_users_file(module.__file__)
    assert trust.is_claims_file(lemma_1.__file__)
    assert not trust.is_claims_file(trust.__file__)


def test_a_standard_library_outside_the_prefix_is_not_the_users(monkeypatch):
    """As Homebrew installs it."""
    monkeypatch.setattr(sysconfig, "get_path", lambda name: "/opt/python/lib")
    is_users_file = runpy.run_path(trust.__file__)["is_users_file"]
    assert not is_users_file(fractions.__file__)
    assert not is_users_file("/home/a/.local/lib/python3.11/site-packages/numpy/__init__.py")
    assert is_users_file("/opt/python/library/lemmas.py")
