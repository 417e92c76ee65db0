"""The paper's results, in the order in which it states them."""

from importlib import import_module

from verify import Paper

_MODULES = (
    *("definition_5", "definition_6", "lemma_1", "lemma_2", "theorem_3", "definition_7"),
    *("proposition_4", "lemma_5", "theorem_6", "theorem_7", "theorem_8", "lemma_9", "theorem_10"),
    *("theorem_11", "theorem_12", "theorem_13", "proposition_14", "lemma_15", "lemma_16"),
    *("lemma_17", "lemma_18", "theorem_19", "lemma_20", "theorem_21"),
)

PAPER = Paper(
    "Characterizing Online and Private Learnability under Distributional Constraints "
    "via Generalized Smoothness",
    [import_module(f"verify.paper.{name}").RESULT for name in _MODULES],
    reference="arXiv:2602.20585v1",
    authors="M. Blanchard, A. Shetty, A. Rakhlin",
    summary="We found no counterexample to the online characterization once Definition 5 is "
    "widened to all chains of sets, though the proofs of Lemmas 1 and 2 need small changes. "
    "Separately, the lower bound of Theorem 8 is proved only for adaptive adversaries. Necessity "
    "in the private characterization is shown only for convex families, and Theorem 11 as stated "
    "has a counterexample. The sample size in Theorem 12 needs correcting. Most other findings are "
    "local slips, and one step of Proposition 4 needs an added sentence. Statements about infinite "
    "spaces were checked only through the steps of their proofs, and we did not read the papers "
    "that are cited.",
    written_by="a language model",
)
