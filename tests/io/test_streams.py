"""Stdout carries only data, and pipes and closed streams lose nothing."""

import json
import signal
import subprocess

import pytest

import impar_sim
from tests.support.project import COMMAND, ROOT, slow

FIXTURES = ROOT / "tests" / "fixtures"
SMALL = ["longest", "random", "random", "--games", "30", "--seed", "1"]


@pytest.mark.parametrize("redirection", ["2>&1 | true", ">/dev/full", slow(">&-"), slow("2>&-")])
def test_a_result_is_saved_whatever_becomes_of_its_output(redirection, tmp_path):
    script = f'"$@" {redirection}'
    done = subprocess.run(["sh", "-c", script, "sh", *COMMAND, "match", *SMALL, "--out", tmp_path], capture_output=True)
    assert impar_sim.load(tmp_path).games == 30 and b"Traceback" not in done.stderr


def test_what_a_plugin_prints_stays_out_of_the_data(write, cli):
    source = "import impar_sim, os\nprint('loading')\nos.system('echo child')\n@impar_sim.strategy\n"
    write("loud.py", source + "def loud(view):\n    print('deciding')\n    return view.moves[0]\n")
    for words in (["match", "loud", *SMALL, "--format", "json"], ["record", "loud", "random", "--game", 0]):
        done = cli(*words, "--plugin", "loud.py")
        assert json.loads(done.stdout) and {"loading", "child", "deciding"} <= set(done.stderr.split())


def test_ctrl_c_while_starting_leaves_no_traceback():
    with subprocess.Popen(
        [COMMAND[0], "-X", "importtime", *COMMAND[1:], "match", *SMALL], stderr=subprocess.PIPE
    ) as process:
        while b"numpy" not in process.stderr.readline():
            assert process.poll() is None
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read() and process.wait() == 130


@pytest.mark.parametrize("name", ["-", slow("/dev/stdin")])
def test_replay_reads_a_pipe(name, cli):
    assert "wins" in cli("replay", name, "--game", 1, input=(FIXTURES / "games-1.jsonl").read_text()).stdout
