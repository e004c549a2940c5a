"""A real Dask scheduler and two worker processes, on loopback."""

import contextlib
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from distributed import Client, LocalCluster

import impar_sim
from impar_sim.running import clusters, remote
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


@pytest.fixture
def cluster(tmp_path):
    """The workers start in an empty folder, so a plug-in can reach them only through the scheduler."""
    (tmp_path / "empty").mkdir()
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None, protocol="tcp://") as scheduler,
        contextlib.ExitStack() as stack,
    ):
        command = [
            sys.executable,
            "-m",
            "dask",
            "worker",
            scheduler.scheduler_address,
            "--host",
            "127.0.0.1",
            "--nthreads",
            "1",
            "--no-nanny",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        workers = [
            stack.enter_context(subprocess.Popen(command, cwd=tmp_path / "empty", stderr=subprocess.DEVNULL))
            for _ in range(2)
        ]
        for worker in workers:
            stack.callback(worker.kill)
        with Client(scheduler) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, workers


def test_a_cluster_gives_the_local_digits_even_if_a_worker_is_killed(cluster, write, cli, tmp_path):
    client, workers = cluster
    write("plugins/beside.py", "def pick(view):\n    return view.turn % len(view.moves)\n")
    impar_sim.load_plugin(write("plugins/mine.py", PLUGIN))
    write(
        "job.toml",
        'plugins = ["plugins/mine.py"]\nseed = 1\n'
        '[[experiment]]\nkind = "tournament"\npool = ["mine", "random"]\ngames = 9000',
    )
    cli("run", "job.toml", "--out", "remote", "--scheduler", client.scheduler.address)
    impar_sim.run(tmp_path / "job.toml", tmp_path / "local", report=False)
    assert tables(tmp_path / "remote") == tables(tmp_path / "local")
    with pytest.raises(impar_sim.StrategyError, match="'mine:step=9' failed in game"):
        impar_sim.match(["mine:step=9", "random", "random"], 300, seed=1, executor=client)
    model, rest = impar_sim.batched(lambda matchup: matchup.observations[:, :78]), ["random", "random"]
    for ask in (
        lambda **where: impar_sim.match([model, *rest], 300, seed=1, adjust_luck=True, **where),
        lambda **where: impar_sim.compare("mine", "duck", games=9000, seed=1, recombine=True, **where),
        lambda **where: impar_sim.review(strategy=model, field=rest, games=30, seed=1, **where),
    ):
        assert ask(executor=client).table.equals(ask().table)

    def kill_in_mid_run():
        while not all(client.processing().values()) and not finished:
            time.sleep(0.01)
        killed.append(not finished)
        workers[0].kill()

    finished, killed, lineup = [], [], ["mine", "random", "random"]
    killer = threading.Thread(target=kill_in_mid_run)
    killer.start()
    try:
        remote = impar_sim.match(lineup, "3M", seed=1, executor=client)
    finally:
        finished.append(True)
        killer.join()
    assert killed == [True] and same(remote, impar_sim.match(lineup, "3M", seed=1))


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


def test_lost_workers_and_a_lost_scheduler_are_named(cluster, caplog, monkeypatch):
    def lose_everything():
        for worker in workers:
            worker.kill()
        while "every Dask worker is gone" not in caplog.text and not finished:
            time.sleep(0.05)
        client.cluster.close()

    (client, workers), finished = cluster, []
    monkeypatch.setattr(clusters, "SECONDS_BETWEEN_LOOKS", 0.1)
    (losing := threading.Timer(1, lose_everything)).start()
    try:
        with pytest.raises(impar_sim.RunError, match="connection to the Dask scheduler was lost"):
            impar_sim.match(["random"] * 3, 1e11, seed=1, executor=client)
    finally:
        finished.append(True)
        losing.join()
    assert "every Dask worker is gone" in caplog.text


def test_a_tls_address_asks_for_certificates(cluster):
    address = cluster[0].scheduler.address.replace("tcp", "tls")
    with pytest.raises(impar_sim.InputError, match="needs certificates"), clusters.connect(address):
        pass
