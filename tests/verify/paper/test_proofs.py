"""The steps of the online results that are proved outright."""

import pytest

ON_EVERY_SPACE = [
    *("definition-6.monotone", "definition-6.subadditive"),
    *("lemma-5.density", "lemma-5.strict.repaired", "lemma-5.dummy"),
    *("lemma-15.density-exists.repaired", "lemma-15.density", "lemma-15.dummy"),
    *("theorem-6.erm-transfer", "theorem-6.decomposition", "theorem-10.decomposition"),
    *("theorem-7.eq-8", "theorem-7.eq-9", "theorem-7.benchmark", "theorem-7.version-space"),
    "lemma-9.defined.repaired",
]
FOR_ALL_VALUES = [
    *("lemma-1.chain", "lemma-1.label.repaired", "lemma-1.half.repaired", "lemma-1.round.repaired"),
    *("lemma-2.overlap.repaired", "lemma-2.geometric-sums", "lemma-2.tolerance-chain"),
    *("theorem-7.roots", "theorem-7.inequality-i", "theorem-7.expectation"),
    *("lemma-9.remaining-mass.repaired", "lemma-16.diffuse-case.repaired"),
    *("theorem-10.small-scales", "theorem-10.dropped-term", "theorem-10.tuning"),
    *("theorem-10.erm-display", "theorem-8.blocks.repaired"),
]


@pytest.mark.parametrize("name", ON_EVERY_SPACE)
def test_on_every_space(name, report):
    assert report[name].verdict == "proved"
    assert "every finite space" in report[name].proof.scope


@pytest.mark.parametrize("name", FOR_ALL_VALUES)
def test_for_all_values(name, report):
    assert report[name].verdict == "proved"
