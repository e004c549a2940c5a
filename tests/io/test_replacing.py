"""No file and no result is lost, and stdout carries only data."""

import errno
import fcntl
import json
import os
import shutil
import signal
import subprocess

import pytest

import impar_sim
from impar_sim import InputError, match
from tests.support.jobs import JOB, run, tables
from tests.support.project import COMMAND, ROOT

FIXTURES = ROOT / "tests" / "fixtures"
SMALL = ["longest", "random", "random", "--games", "30", "--seed", "1"]


def test_a_failed_recording_leaves_the_old_file(write, cli):
    write("bad.py", "import impar_sim\n@impar_sim.strategy\ndef bad(view):\n    return view.moves[7]\n")
    old = write("games.jsonl", "mine")
    assert "--force" in cli("record", *SMALL, "--out", old, status=2).stderr
    cli("record", "bad", *SMALL, "--plugin", "bad.py", "--out", old, "--force", status=1)
    assert old.read_text() == "mine" and not list(old.parent.glob(".*"))


def test_replay_replaces_only_its_own_page(write, cli):
    page, words = write("page.html", "mine"), ["replay", FIXTURES / "games-1.jsonl", "--html", "page.html"]
    assert "--force" in cli(*words, status=2).stderr and page.read_text() == "mine"
    cli(*words, "--force")
    first = page.read_text("utf-8")
    cli(*words, "--game", 1)
    assert page.read_text("utf-8") != first


@pytest.mark.parametrize("redirection", ["2>&1 | true", ">&-", "2>&-", ">/dev/full"])
def test_a_result_is_saved_whatever_becomes_of_its_output(redirection, tmp_path):
    script = f'"$@" {redirection}'
    done = subprocess.run(["sh", "-c", script, "sh", *COMMAND, "match", *SMALL, "--out", tmp_path], capture_output=True)
    assert impar_sim.load(tmp_path).games == 30 and b"Traceback" not in done.stderr


@pytest.mark.parametrize("words", [["match", *SMALL[:3]], ["record", *SMALL[:3]], ["run", "job.toml"]])
def test_a_place_to_write_is_checked_before_any_game(words, write, cli):
    write("job.toml", JOB)
    assert "not a folder" in cli(*words, "--games", "1e11", "--out", write("file", "") / "out", status=2).stderr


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


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_replay_reads_a_pipe(name, cli):
    assert "wins" in cli("replay", name, "--game", 1, input=(FIXTURES / "games-1.jsonl").read_text()).stdout


def test_a_lost_index_and_a_damaged_table_are_restored_without_playing(write, tmp_path, monkeypatch):
    job, out = write("job.toml", JOB.replace("seed = 1", "")), tmp_path / "out"
    seed, before = run(job, out)["ação"].seed, tables(out)
    write("out/run.json", ""), write("out/ação/table.csv", "strategy,cop")
    monkeypatch.delattr("impar_sim.running.runner.Runner.play")
    assert run(job, out, force=True)["ação"].seed == seed
    assert tables(out) == before | {"ação/table.csv": b"strategy,cop", "ação/table-2.csv": before["ação/table.csv"]}


def test_a_replaced_result_takes_its_report_and_tables_with_it(write, tmp_path):
    match(SMALL[:3], 30, seed=1, statistics=True).save(tmp_path)
    impar_sim.report(tmp_path), write("notes.png", "mine")
    match(SMALL[:3], 30, seed=2).save(tmp_path, force=True)
    assert {file.name for file in tmp_path.iterdir()} == {"result.json", "table.csv", "by_seat.csv", "notes.png"}


def test_a_job_of_release_1_is_refused_with_the_true_reason(tmp_path):
    out = shutil.copytree(FIXTURES / "format-1", tmp_path / "out")
    before = tables(out)
    with pytest.raises(InputError, match=r"played by impar-sim 0\.1\.0.*--force"):
        run(out / "job.toml", out)
    assert tables(out) == before
    run(out / "job.toml", out, force=True), run(out / "job.toml", tmp_path / "fresh")
    assert tables(out) == tables(tmp_path / "fresh")


@pytest.mark.parametrize("number", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_job_runs_on_a_file_system_without_locks(number, write, tmp_path, monkeypatch):
    def flock(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(fcntl, "flock", flock)
    for _ in range(2):
        assert run(write("job.toml", JOB), tmp_path / "out")["ação"].games == 2000


def test_packed_rows_come_back_whole(tmp_path):
    options = {"seed": 1, "rules": {"points": "sum", "target": 300}, "per_game": True}
    result = match(["tips:high_weight=1,early_weight=2", "random", "random"], 4000, **options)
    result.save(tmp_path)
    assert impar_sim.load(tmp_path).per_game.equals(result.per_game)
    assert (tmp_path / "per_game.csv").read_text() == result.per_game.to_csv(index=False, lineterminator="\n")


@pytest.mark.parametrize("format_", [1, 2])
def test_the_stored_rows_of_each_format_open_whole(format_):
    stored = impar_sim.load(FIXTURES / f"per-game-{format_}")
    assert stored.per_game.equals(match(**stored.arguments, seed=stored.seed, rules=stored.rules).per_game)
