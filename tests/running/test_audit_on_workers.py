"""A worker audits the code that it compiled itself, which its client has never seen."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from distributed import Client, LocalCluster

import impar_sim
from tests.support.planted_faults import (
    FALLS_BACK,
    OTHERS,
    SUBTRACTS,
    load_mine,
    make_this_workers_compiler_faulty,
    table_of,
)


@pytest.fixture
def process_pool():
    with ProcessPoolExecutor(1, get_context("spawn"), make_this_workers_compiler_faulty) as pool:
        yield pool


@pytest.fixture
def dask_cluster():
    """A real scheduler and a worker process, on loopback."""
    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=2, **addresses) as cluster, Client(cluster) as client:
        client.run(make_this_workers_compiler_faulty)
        yield client


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["process_pool", "dask_cluster"])
def test_a_workers_wrong_translation_is_played_by_python(kind, request, write, caplog):
    mine = load_mine(write, SUBTRACTS)
    expected = table_of([mine, *OTHERS])
    racks = impar_sim.simulate([mine, *OTHERS], 8, seed=1)
    assert FALLS_BACK not in caplog.text
    options = {"executor": request.getfixturevalue(kind), "workers": 2}
    assert table_of([mine, *OTHERS], **options).equals(expected)
    assert caplog.text.count(FALLS_BACK) == 1 and "mine.py, line 6, left is" in caplog.text
    assert impar_sim.simulate([mine, *OTHERS], 8, seed=1, **options).equals(racks)
    assert caplog.text.count(FALLS_BACK) == 2
