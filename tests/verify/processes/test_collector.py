import gc

import pytest

from verify.processes.executors import Executor


@pytest.fixture(autouse=True)
def _the_pace_is_put_back():
    before = gc.get_threshold()
    yield
    gc.set_threshold(*before)


@pytest.mark.parametrize(("own", "inside"), [(700, 20_000), (50_000, 50_000), (0, 0)])
def test_a_stage_slows_the_collector_only_while_it_runs(own, inside):
    gc.set_threshold(own)
    before = gc.get_threshold()
    assert Executor().call(gc.get_threshold)[0] == inside
    with pytest.raises(ZeroDivisionError):
        Executor().call(divmod, 1, 0)
    assert gc.get_threshold() == before
