"""Jobs that are stopped, changed or damaged, and then run again."""

import errno
import json
import os
import re
import signal
import subprocess
import time

import filelock
import pandas as pd
import pytest

import impar_sim
from impar_sim import InputError, RunError
from impar_sim.running import checkpoint, runner
from tests.support.jobs import JOB, run, tables
from tests.support.project import COMMAND, ROOT

EVERY_KIND = (ROOT / "tests" / "fixtures" / "format-1" / "job.toml").read_text("utf-8")


@pytest.fixture
def played(monkeypatch):
    """The sizes of the chunks that get played, in deals."""
    sizes, play_chunk = [], runner.play_chunk

    def counting(matchup, start, stop, flag):
        sizes.append(stop - start)
        return play_chunk(matchup, start, stop, flag)

    monkeypatch.setattr(runner, "play_chunk", counting)
    return sizes


def test_the_saved_run_of_format_1_opens_whole():
    folder = ROOT / "tests" / "fixtures" / "format-1"
    results = impar_sim.load(folder)
    assert [each.kind for each in results.values()] == ["match", "tournament", "compare", "sweep", "tune"]
    for path in folder.glob("*/*.csv"):
        stored = pd.read_csv(path)
        pd.testing.assert_frame_equal(
            getattr(results[path.parent.name], path.stem)[stored.columns], stored, check_dtype=False
        )
    assert impar_sim.check_job(folder / "job.toml").kind.tolist() == list(results)


def test_a_later_format_is_refused(write):
    with pytest.raises(InputError, match="upgrade"):
        impar_sim.load(write("later/result.json", '{"format": 99}').parent)


def test_raising_games_plays_only_the_new_ones(write, tmp_path, played):
    run(write("job.toml", JOB), tmp_path / "a")
    job = write("job.toml", JOB.replace("2000", "3000"))
    run(job, tmp_path / "a")
    run(job, tmp_path / "a")
    assert sum(played) == 750
    run(job, tmp_path / "b")
    assert tables(tmp_path / "a") == tables(tmp_path / "b")


def test_the_seconds_of_a_resumed_run_include_the_earlier_ones(write, tmp_path):
    saved = tmp_path / "out" / "ação" / "checkpoint.json"
    run(write("job.toml", JOB), tmp_path / "out")
    saved.write_text(json.dumps(json.loads(saved.read_text()) | {"seconds": 1e6}))
    for games in ("3000", "4000"):
        assert run(write("job.toml", JOB.replace("2000", games)), tmp_path / "out")["ação"].seconds > 1e6
    assert (
        run(write("job.toml", JOB.replace("seed = 1", "seed = 2")), tmp_path / "out", force=True)["ação"].seconds < 1e6
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [("seed = 1", "seed = 2"), ('"sorted"', '"shuffled"'), ('"mine"', '"duck"'), ("2000", "1000"), ("[0]", "[-1]")],
)
def test_changed_experiments_are_neither_mixed_nor_overwritten(old, new, write, tmp_path):
    def job(old="", new=""):
        write(
            "jobs/mine.py",
            "import impar_sim\n@impar_sim.strategy\ndef mine(view):\n    return view.moves[0]\n".replace(old, new),
        )
        return write("jobs/job.toml", ('plugins = ["mine.py"]' + JOB.replace("longest", "mine")).replace(old, new))

    run(job(), tmp_path / "a")
    before = tables(tmp_path / "a")
    with pytest.raises(InputError, match="--force"):
        run(job(old, new), tmp_path / "a")
    assert tables(tmp_path / "a") == before
    run(job(old, new), tmp_path / "a", force=True)
    run(job(old, new), tmp_path / "b")
    assert before != tables(tmp_path / "a") == tables(tmp_path / "b")


def test_another_engines_results_load_but_are_not_resumed(write, tmp_path):
    job, stored = write("job.toml", JOB), tmp_path / "out" / "ação" / "result.json"
    run(job, tmp_path / "out")
    stored.write_text(re.sub(r'("engine( version)?"): \d+', r"\1: 0", stored.read_text()))
    assert impar_sim.load(tmp_path / "out")["ação"].engine == 0
    with pytest.raises(InputError, match="engine version changed"):
        run(job, tmp_path / "out")


def test_a_drawn_seed_is_kept_for_resuming(write, tmp_path):
    job = write("job.toml", JOB.replace("seed = 1", ""))
    assert run(job, tmp_path / "out")["ação"].seed == run(job, tmp_path / "out")["ação"].seed


@pytest.mark.parametrize(("ending", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_run_resumes_to_the_same_bytes(ending, status, write, tmp_path, played, caplog):
    saved = tmp_path / "out" / "ação" / "checkpoint.json"
    with subprocess.Popen(
        [*COMMAND, "run", write("job.toml", JOB.replace("2000", "1e11")), "--out", tmp_path / "out", "--workers", "1"],
        stderr=subprocess.PIPE,
    ) as process:
        while not saved.exists() and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(ending)
        assert process.wait(60) == status and b"Traceback" not in process.stderr.read()
    (done,) = [each["deals"] for each in json.loads(saved.read_text())["tallies"].values()]
    job = write("job.toml", JOB.replace("2000", str(4 * done + 4000)))
    run(job, tmp_path / "out")
    assert sum(played) == 1000 and "'ação' was begun before" in caplog.text
    run(job, tmp_path / "unbroken")
    assert caplog.text.count("begun before") == 1
    assert tables(tmp_path / "out") == tables(tmp_path / "unbroken")


def test_a_damaged_checkpoint_is_played_again(write, tmp_path, played):
    run(write("job.toml", JOB), tmp_path / "out")
    saved = tmp_path / "out" / "ação" / "checkpoint.json"
    saved.write_text(saved.read_text().replace('"deals":500', '"deals":501'))
    run(write("job.toml", JOB.replace("2000", "3000")), tmp_path / "out")
    assert sum(played) == 500 + 750


def test_a_second_run_on_a_folder_is_turned_away(write, tmp_path):
    (tmp_path / "out").mkdir()
    with filelock.FileLock(tmp_path / "out" / ".lock"), pytest.raises(RunError, match="another run"):
        run(write("job.toml", JOB), tmp_path / "out")


def test_the_users_own_files_are_not_replaced(write, tmp_path):
    mine = write("out/README.md", "mine")
    results = impar_sim.run(write("job.toml", JOB), mine.parent)
    assert "Será que é bom?" in (mine.parent / "README-2.md").read_text("utf-8")
    with pytest.raises(InputError, match="already holds a result"):
        results["ação"].save(write("other/table.csv", "mine").parent)
    assert mine.read_text() == (tmp_path / "other" / "table.csv").read_text() == "mine"


def test_one_failure_does_not_cost_the_others(write, tmp_path, cli):
    write("bad.py", "import impar_sim\n@impar_sim.strategy\ndef bad(view):\n    return view.moves[7]\n")
    write(
        "job.toml",
        'plugins = "bad.py"' + JOB.replace("ação", "first").replace("longest", "bad") + JOB[JOB.index("[[") :],
    )
    assert "1 of 2 experiments failed" in cli("run", "job.toml", "--out", "out", status=1).stderr
    results = impar_sim.load(tmp_path / "out")
    assert (list(results), list(results.failures)) == (["ação"], ["first"])
    assert "has no result" in (tmp_path / "out" / "index.html").read_text("utf-8")


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    """A job with every kind, its tables, and the fewest writes that it can make, however fast the machine is."""
    folder = tmp_path_factory.mktemp("unbroken")
    job = folder / "job.toml"
    job.write_text(EVERY_KIND, "utf-8")
    writes = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", writes.append)
        patch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 1e9)
        run(job, folder / "out")
    return job, tables(folder / "out"), len(writes)


@pytest.mark.parametrize("share", [0, 0.15, 0.5, 0.99])
def test_a_full_disk_loses_nothing(share, unbroken, tmp_path, monkeypatch):
    job, expected, writes = unbroken
    left = iter(range(int(share * writes)))

    def fsync(_):
        if next(left, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(RunError, match=r"No space left.*(same command|are safe)"):
        patch.setattr(os, "fsync", fsync)
        patch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
        run(job, tmp_path / "out")
    run(job, tmp_path / "out")
    assert tables(tmp_path / "out") == expected
