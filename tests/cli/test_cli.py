"""The command line, run as a process."""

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
    assert "--force" in cli("match", *LINEUP, "--games", "1e12", "--out", "run", status=2).stderr
    assert cli("report", "run").stdout.strip().endswith("index.html")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("match longest random random --precision 0.02", "By seat"),
        ("tournament longest random --players 3 --games 600", "Ranking"),
        ("compare simple random --field longest --players 5 --format csv", "A is better"),
        ("sweep simple --over players=3,6 --over name_low=true,false --games 60", "name_low"),
        ("tune tips --param high_weight --generations 1 --trial-games 8 --games 80", "fresh deals"),
        ("check longest --games 20", "passed"),
        ("strategies", "budget=900"),
    ],
)
def test_each_command(cli, words, expected):
    assert expected in cli(*words.split(), *["--seed", 1] * (words != "strategies")).stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("match random", "2 to 6 players"),
        (
            "match random random random random random random --rule tiles_each=12",
            "6 players × 12 tiles needs 72, and the bag has 50",
        ),
        ("match conter random random", "did you mean 'counter'?"),
        ("match random random random --rule sorted", "key=value"),
        ("match random random random --games 0", "games must be"),
        ("match random random random --gmes 5", "--games"),
        ("match random random random --plugin absent.py", "cannot read"),
        ("match random random random --scheduler nonsense", "tcp://HOST:8786"),
        ("run absent.toml --out x", "cannot read"),
        ("report .", "holds no saved results"),
    ],
)
def test_bad_input_exits_with_2(cli, words, message):
    done = cli(*words.split(), status=2)
    assert message in done.stderr and done.stdout == "" and len(done.stderr.splitlines()) < 6


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "match", "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "--games" in done.stdout and "typer" in imported and not imported & {"numba", "pandas", "numpy"}


@pytest.mark.parametrize("lineup", ["random", "search:budget=1e9"])
def test_ctrl_c_stops_a_run_that_would_never_end(lineup):
    script = f"""
import os, signal, threading, impar_sim
impar_sim.match([{lineup!r}.replace("1e9", "1")] * 3, 3, seed=1)
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
impar_sim.match([{lineup!r}] * 3, 1e12, seed=1)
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
