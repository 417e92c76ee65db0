import pytest
from hypothesis import given

from constructions.errors import TooLargeError
from constructions.learning import dimensions
from constructions.learning.classes import (
    all_functions,
    intervals,
    product_of_thresholds,
    singletons,
    thresholds,
)
from constructions.learning.dimensions import (
    deepest_shattered_tree,
    largest_shattered_set,
    littlestone_dimension,
    vc_dimension,
)
from tests.constructions.learning.naive import loss, small_classes


def naive_littlestone(functions, points):
    splits = (
        ([f for f in functions if x in f], [f for f in functions if x not in f]) for x in points
    )
    depths = [1 + min(naive_littlestone(h, points) for h in pair) for pair in splits if all(pair)]
    return max(depths, default=0)


@given(small_classes(max_functions=20))
def test_the_shattered_set_is_a_largest_one(functions):
    sets = functions.space.events()
    shattered = [S for S in sets if len({f & S for f in functions}) == 2 ** len(S)]
    assert largest_shattered_set(functions) in shattered
    assert vc_dimension(functions) == max(map(len, shattered))


@given(small_classes(max_functions=16))
def test_the_shattered_tree_is_a_deepest_one(functions):
    tree = deepest_shattered_tree(functions)
    assert tree.depth == naive_littlestone(list(functions), functions.space)
    paths = list(tree.paths())
    assert len({tuple(y for _, y in path) for path, _ in paths}) == 2**tree.depth
    for path, function in paths:
        assert len(path) == tree.depth
        assert function in functions
        assert loss(function, path) == 0


@pytest.mark.parametrize(
    ("functions", "vc", "littlestone"),
    [
        (thresholds(2), 1, 1),
        (thresholds(254), 1, 7),
        (thresholds(255), 1, 8),
        (singletons(1), 0, 0),
        (singletons(40), 1, 1),
        (all_functions(9), 9, 9),
        (product_of_thresholds(21, 3), 3, 9),
        (intervals(4), 2, 3),
    ],
)
def test_known_dimensions(functions, vc, littlestone):
    assert (vc_dimension(functions), littlestone_dimension(functions)) == (vc, littlestone)


@pytest.mark.parametrize("dimension", [vc_dimension, littlestone_dimension])
def test_a_long_search_is_refused(dimension, monkeypatch):
    monkeypatch.setattr(dimensions, "MAX_SPLITS", 50)
    with pytest.raises(TooLargeError, match="restrict"):
        dimension(intervals(12))


def test_thousands_of_thresholds_are_measured():
    functions = thresholds(5000)
    assert (vc_dimension(functions), littlestone_dimension(functions)) == (1, 12)
    assert functions.columns()[1234] == (1 << 1235) - 1
