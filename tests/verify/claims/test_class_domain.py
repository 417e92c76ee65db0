import pytest
from hypothesis import given

from constructions.errors import InputError
from constructions.learning.dimensions import littlestone_dimension, vc_dimension
from constructions.measures.space import Space
from verify import Scope, check, claim, hypothesis_classes, le, replay

DOMAIN = hypothesis_classes(min_functions=3, max_functions=5)


@given(DOMAIN.strategy())
def test_draws_have_the_asked_size_and_round_trip(functions):
    assert min(3, 2 ** len(functions.space)) <= len(functions) <= 5
    read = DOMAIN.from_json(DOMAIN.to_json(functions), Scope({None: functions.space}))
    assert read.members == functions.members


@pytest.mark.parametrize(("points", "count"), [(1, 3), (2, 15), (3, 8 + 28)])
def test_each_class_is_listed_once(points, count):
    listed = list(hypothesis_classes().enumerate(Scope({None: Space(points)})))
    assert len(set(listed)) == len(listed) == count


@pytest.mark.parametrize("data", [[], [[0], [0], [1]], [[0], [1], [7]], "thresholds"])
def test_other_values_are_refused(data):
    with pytest.raises(InputError):
        DOMAIN.from_json(data, Scope({None: Space(2)}))


@pytest.mark.parametrize("seed", range(5))
def test_the_search_separates_the_two_dimensions_with_four_functions(seed):
    @claim(F=hypothesis_classes(), instances=400)
    def dimensions_agree(F):
        return le(littlestone_dimension(F), vc_dimension(F))

    witness = check(dimensions_agree, seed=seed, solver=False).witness
    assert (witness.spaces[0].points, len(witness.inputs["F"])) == (3, 4)
    assert replay(witness, dimensions_agree).verdict == "refuted"
