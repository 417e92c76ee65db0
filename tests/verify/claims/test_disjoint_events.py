import pytest
from hypothesis import given

from constructions import Space
from constructions.errors import InputError
from verify import Scope
from verify.claims.domains.disjoint_events import disjoint_events

DOMAIN = disjoint_events()


@given(DOMAIN.strategy())
def test_draws_are_disjoint_and_round_trip(sets):
    assert all(sets)
    assert sum(map(len, sets)) == len(set().union(*sets))
    assert DOMAIN.from_json(DOMAIN.to_json(sets), Scope({None: sets[0].space})) == sets


@pytest.mark.parametrize(("points", "count"), [(1, 1), (2, 5), (3, 25), (4, 149)])
def test_every_ordered_partition_of_a_subset_is_listed_once(points, count):
    listed = list(DOMAIN.enumerate(Scope({None: Space(points)})))
    assert len(set(listed)) == len(listed) == count


@pytest.mark.parametrize("data", [[], [[]], [[0], [0, 1]]])
def test_other_values_are_refused(data):
    with pytest.raises(InputError, match="non-empty and disjoint"):
        DOMAIN.from_json(data, Scope({None: Space(2)}))
