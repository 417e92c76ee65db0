import pytest

from tests.verify.paper.searches import assert_passes
from verify import check
from verify.paper.support.optimized_rates import cover_linear, cover_power, erm_linear, erm_power


@pytest.mark.slow
@pytest.mark.parametrize("rate", [erm_linear, erm_power, cover_linear, cover_power], ids=repr)
def test_each_rate_holds_and_a_wrong_exponent_fails_on_numbers(rate):
    assert assert_passes(rate, 40).about.ours
    for mutant in rate.mutants:
        steps = check(rate.variant(**mutant), solver=False).steps
        assert {step.name for step in steps if step.witness} > {"the algebra agrees"}
