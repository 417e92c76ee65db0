import tracemalloc

import joblib
import pytest

from verify import check, claim, distributions, events, le


@claim(p=distributions(), q=distributions())
def overlap(p, q):
    return le(sum(map(min, p, q)), 1)


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_result():
    from distributed import Client, LocalCluster

    settings = {"instances": 3000, "solver": False}
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client, joblib.parallel_config(backend="dask"):
        distributed = check(overlap, **settings)
        tasks_run = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(tasks_run.values()) > 0
    assert distributed == check(overlap, **settings)


@pytest.mark.slow
def test_a_longer_search_takes_no_more_memory():
    # Too many events to list: enumeration, whose memory has a fixed cap, stays out of the figure.
    @claim(A=events(40))
    def few_points(A):
        return le(len(A), 40)

    def peak(instances):
        tracemalloc.start()
        check(few_points, instances=instances, solver=False)
        _, highest = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return highest

    # The first run pays for the imports of every stage.
    check(few_points, instances=2000, solver=False)
    assert peak(12_000) < 1.5 * peak(4000) + 20_000
