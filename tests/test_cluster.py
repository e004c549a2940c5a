"""A real Dask scheduler and two worker processes, on loopback."""

import contextlib
import subprocess
import sys
import threading
import time

import pytest
from distributed import Client, LocalCluster
from test_jobs import tables
from test_match import same

import impar_sim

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
