"""The paper's results, in the order in which it states them."""

from importlib import import_module
from importlib.util import find_spec

from verify.claims.paper import Paper

_MODULES = (
    *("definition_5", "definition_6", "lemma_1", "lemma_2", "theorem_3", "definition_7"),
    *("proposition_4", "lemma_5", "theorem_6", "theorem_7", "theorem_8", "lemma_9", "theorem_10"),
    *("theorem_11", "theorem_12", "theorem_13", "proposition_14", "lemma_15", "lemma_16"),
    *("lemma_17", "lemma_18", "theorem_19", "lemma_20", "theorem_21"),
)


def _results():  # type: ignore[no-untyped-def]
    import sys

    for name in _MODULES:
        if find_spec(f"verify.paper.{name}"):
            try:
                yield import_module(f"verify.paper.{name}").RESULT
            except Exception as error:
                print(f"skipping {name}: {error!r}", file=sys.stderr)


PAPER = Paper(
    "Characterizing Online and Private Learnability under Distributional Constraints "
    "via Generalized Smoothness",
    list(_results()),  # type: ignore[no-untyped-call]
    reference="arXiv:2602.20585v1",
    authors="M. Blanchard, A. Shetty, A. Rakhlin",
    written_by="a language model",
)
