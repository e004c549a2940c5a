"""A real Dask scheduler and its workers, on loopback."""

import contextlib
import functools
import itertools
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from distributed import Client, LocalCluster

import impar_sim
from impar_sim.running import clusters, remote, runner
from tests.support.comparing import same
from tests.support.jobs import tables
from tests.support.plugins import AT_THE_TOP, INSIDE, two_plugins
from tests.support.project import ROOT

PLUGIN = """
    import impar_sim
    from beside import pick

    @impar_sim.strategy
    def mine(view, step=0):
        return view.moves[pick(view) + step]
"""


WORKER_FLAGS = "--host 127.0.0.1 --nthreads 1 --no-nanny --no-dashboard --dashboard-address 127.0.0.1:0"


def scheduler_on_loopback(workers=0):
    """Any workers are threads of this process."""
    options = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp://", "processes": False}
    return LocalCluster(n_workers=workers, threads_per_worker=1, **options)


@pytest.fixture
def cluster(tmp_path):
    """The workers start in an empty folder, so a plug-in can reach them only through the scheduler."""
    (tmp_path / "empty").mkdir()
    with scheduler_on_loopback() as scheduler, contextlib.ExitStack() as stack:
        command = [sys.executable, "-m", "dask", "worker", scheduler.scheduler_address, *WORKER_FLAGS.split()]
        workers = []
        for _ in range(2):
            worker = stack.enter_context(subprocess.Popen(command, cwd=tmp_path / "empty", stderr=subprocess.DEVNULL))
            stack.callback(worker.kill)
            workers.append(worker)
        with Client(scheduler) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, workers


def load_mine(write):
    write("plugins/beside.py", "def pick(view):\n    return view.turn % len(view.moves)\n")
    impar_sim.load_plugin(write("plugins/mine.py", PLUGIN))


def test_a_cluster_gives_the_local_digits_even_if_a_worker_is_killed(cluster, write, monkeypatch):
    def collect(self, *chunk):
        """A worker is killed when the third chunk comes back, with others in flight."""
        if next(collected) == 2:
            workers[0].kill()
        usual(self, *chunk)

    client, workers = cluster
    load_mine(write)
    with pytest.raises(impar_sim.StrategyError, match="'mine:step=9' failed in game"):
        impar_sim.match(["mine:step=9", "random", "random"], 300, seed=1, executor=client)
    asked = {"a": "mine", "b": "duck", "players": 3, "games": 1500, "seed": 1, "recombine": True}
    assert impar_sim.compare(**asked, executor=client).table.equals(impar_sim.compare(**asked).table)

    lineup = ["mine", "random", "random"]
    local = impar_sim.match(lineup, 30_000, seed=1)
    collected = itertools.count()
    usual = runner.Runner._collect
    monkeypatch.setattr(runner.Runner, "_collect", collect)
    monkeypatch.setattr(runner, "MAX_CHUNK", 640)
    assert same(impar_sim.match(lineup, 30_000, seed=1, executor=client), local)
    assert workers[0].wait(10) != 0


def test_collectors_and_their_subtallies_survive_the_way_to_a_worker_and_back():
    model = impar_sim.batched(lambda batch: batch.observations[:, :78])
    lineup = [model, "random", "random"]
    with scheduler_on_loopback(workers=1) as scheduler, Client(scheduler) as client:
        for ask in (
            functools.partial(impar_sim.match, lineup, 30, adjust_luck=True, statistics=True, per_game=True),
            functools.partial(impar_sim.review, strategy="duck", players=3, games=6, samples=0),
        ):
            assert same(ask(seed=1, executor=client), ask(seed=1))


@pytest.mark.slow
def test_a_job_and_a_review_against_a_field_on_a_cluster(cluster, write, cli, tmp_path):
    client, _ = cluster
    load_mine(write)
    keys = 'kind = "tournament"\npool = ["mine", "random"]\ngames = 9000'
    job = write("job.toml", f'plugins = ["plugins/mine.py"]\nseed = 1\n[[experiment]]\n{keys}')
    cli("run", job, "--out", "remote", "--scheduler", client.scheduler.address)
    impar_sim.run(job, tmp_path / "local", report=False)
    assert tables(tmp_path / "remote") == tables(tmp_path / "local")
    model = impar_sim.batched(lambda batch: batch.observations[:, :78])
    asked = {"strategy": model, "field": ["random", "random"], "games": 30, "seed": 1}
    assert impar_sim.review(**asked, executor=client).table.equals(impar_sim.review(**asked).table)


@pytest.mark.slow
def test_neighbours_variants_and_other_versions_on_a_cluster(cluster, write, monkeypatch):
    client, _ = cluster
    options = {"games": 4, "seed": 1, "rules": {"colours": 6, "target": 20}}
    for source in (AT_THE_TOP, INSIDE):
        lineup = two_plugins(write, source)
        assert same(impar_sim.match(lineup, executor=client, **options), impar_sim.match(lineup, **options))
    impar_sim.load_plugin(ROOT / "examples" / "house.py")
    options["rules"] = {"points": "poison:cost=-9", "winners": "teams"}
    assert same(impar_sim.match(["random"] * 4, executor=client, **options), impar_sim.match(["random"] * 4, **options))
    monkeypatch.setattr(remote, "versions", lambda: "impar-sim 9")
    with pytest.raises(impar_sim.RunError, match="the client has impar-sim 9; install the same"):
        impar_sim.match(["random"] * 3, executor=client, **options)


@pytest.mark.slow
def test_self_play_on_a_cluster_gives_the_same_model(cluster, cli, tmp_path):
    words = ["train", "--players", 3, "--rule", "rounds=1", "--games", 300, "--seed", 1]
    cli(*words, "--out", "here.npz")
    cli(*words, "--out", "there.npz", "--scheduler", cluster[0].scheduler.address)
    assert np.array_equal(*(np.load(tmp_path / name)["weights"] for name in ("here.npz", "there.npz")))


def test_lost_workers_and_a_lost_scheduler_are_named(caplog, monkeypatch):
    def lose_everything():
        scheduler.scale(0)
        while "every Dask worker is gone" not in caplog.text and not finished.is_set():
            time.sleep(0.05)
        scheduler.close()

    def collect(*_):
        """Everything is lost once the run is under way."""
        if losing.ident is None:
            losing.start()

    finished = threading.Event()
    losing = threading.Thread(target=lose_everything)
    monkeypatch.setattr(clusters, "SECONDS_BETWEEN_LOOKS", 0.1)
    monkeypatch.setattr(runner.Runner, "_collect", collect)
    with scheduler_on_loopback(workers=1) as scheduler, Client(scheduler) as client:
        try:
            with pytest.raises(impar_sim.RunError, match="connection to the Dask scheduler was lost"):
                impar_sim.match(["random"] * 3, 1e11, seed=1, executor=client)
        finally:
            finished.set()
            losing.join()
    assert "every Dask worker is gone" in caplog.text


def test_a_tls_address_asks_for_certificates():
    with scheduler_on_loopback() as scheduler:
        address = scheduler.scheduler_address.replace("tcp", "tls")
        with pytest.raises(impar_sim.InputError, match="needs certificates"), clusters.connect(address):
            pass
