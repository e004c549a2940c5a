"""The command as a process: its streams, its exit status and how it ends."""

import json
import signal
import subprocess
import sys

import pytest

import impar_sim
from tests.support.project import COMMAND

LINEUP = ["longest", "random", "random", "random"]


def test_match_prints_data_to_stdout_and_the_rest_to_stderr(cli, tmp_path):
    done = cli(
        "match",
        *LINEUP,
        "--games",
        "2k",
        "--seed",
        1,
        "--rule",
        "rack_order=sorted",
        "--format",
        "json",
        "--out",
        "run",
    )
    printed, expected = json.loads(done.stdout), impar_sim.match(LINEUP, 2000, seed=1, rules={"rack_order": "sorted"})
    assert printed | {"seconds": 0} == expected.to_dict() | {"seconds": 0} and "100%" in done.stderr
    assert printed.keys() >= {"format", "engine", "rules", "seed", "games", "deals", "seconds", "table", "by_seat"}
    estimates = {name + end for name in ("win_rate", "mean_score") for end in ("", "_low", "_high")}
    assert (
        printed["table"][0].keys() >= {"strategy", "copies"} | estimates
        and printed["by_seat"][0].keys() >= {"seat"} | estimates
    )
    assert impar_sim.load(tmp_path / "run").table.equals(expected.table)


def imported_by(*words):
    """The packages that a command imports."""
    done = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], *words], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_help_imports_nothing_heavy():
    imported = imported_by("match", "--help")
    assert "typer" in imported and not imported & {"numba", "pandas", "numpy"}


def test_a_match_imports_no_slow_library_whether_it_compiles_or_loads(write, tmp_path, monkeypatch):
    monkeypatch.setenv("IMPAR_SIM_CACHE", str(tmp_path / "cache"))
    plugin = write("mine.py", "import impar_sim\n@impar_sim.strategy\ndef mine(view):\n    return view.moves[0]\n")
    words = ["match", "mine", *LINEUP[1:], "--plugin", plugin, "--games", "1000", "--seed", "1"]
    compiling = imported_by(*words)
    loading = imported_by(*words)
    assert "impar_sim.compiler.translation" in compiling - loading
    assert not (compiling | loading) & {"numba", "scipy", "matplotlib"}


def test_ctrl_c_stops_a_search_that_would_never_end():
    script = """
import os, signal, threading, impar_sim
impar_sim.match(["search:budget=1"] * 3, 3, seed=1)
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
impar_sim.match(["search:budget=1e9"] * 3, 1e12, seed=1)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=300)
    assert done.returncode == -signal.SIGINT and b"KeyboardInterrupt" in done.stderr


def test_a_closed_pipe_ends_quietly():
    with subprocess.Popen(
        [*COMMAND, "record", *LINEUP, "--games", "1M", "--seed", "1"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert json.loads(process.stdout.readline()) == next(impar_sim.record(LINEUP, seed=1))
        process.stdout.close()
        assert b"Error" not in process.stderr.read()


@pytest.mark.parametrize(("word", "message"), [("--games=0", "games must be"), ("--gmes=5", "--games")])
def test_bad_input_exits_with_2(cli, word, message):
    done = cli("match", *LINEUP, word, status=2)
    assert message in done.stderr
    assert done.stdout == ""
    assert len(done.stderr.splitlines()) < 6
