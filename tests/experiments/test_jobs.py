"""Job files, and runs that are stopped, changed or damaged."""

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
from impar_sim.io.tables import as_csv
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


@pytest.mark.parametrize(
    "saved",
    [
        JOB.encode("utf-8-sig"),
        JOB.replace("\n", "\r\n").encode("utf-16"),
        JOB.encode("utf-16-be"),
        JOB.encode("cp1252"),
        JOB.replace("ã", "a\u0303").replace(" = ", "\xa0=\t").encode(),
        JOB.replace('"longest"', '" LONGEST "').replace('"sorted"', '"Sorted"').replace('"match"', '"Match "').encode(),
        JOB.replace("2000", "2e3").replace("rack_order", "Rack-Order").encode(),
        *(JOB.replace("2000", games).encode() for games in ("2.000", '"2,000"', "2,000", "2 000", "2k", '"2 mil"')),
        re.sub('"(.*?)"', "\u201c\\1\u201d", JOB).encode(),
        (JOB + "fixed_seats = False\nstatistics = 'sim'").encode(),
        ("format = 1" + JOB.replace("2000", '"2k"')).encode(),
    ],
)
def test_files_as_people_save_them(saved, write, tmp_path):
    (tmp_path / "saved.toml").write_bytes(saved)
    assert run(tmp_path / "saved.toml", tmp_path / "a").title == run(write("clean.toml", JOB), tmp_path / "b").title
    assert tables(tmp_path / "a") == tables(tmp_path / "b")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("games", "gmes", "experiment 'ação': unknown key of a match: 'gmes'; did you mean 'games'"),
        ('"longest"', '"lngest"', "experiment 'ação': key 'lineup': unknown strategy 'lngest'; did you mean"),
        ("2000", '"2,000k"', "games '2,000k' is ambiguous"),
        ("2000", "2.5", "whole number"),
        ('"match"', "match", "put text in quotes"),
        ("title", "```toml\ntitle", "remove the ``` lines"),
        ("2000", "1e15", "to 1,000,000,000,000"),
        ("2000", "[" * 5000, "nests deeper"),
        ("2000", "1\n#" + "x" * 2**20, "over the limit"),
        ('"match"', "\u201cmatch", "straight quotes"),
        ("[[experiment]]", "[experiment]", "double brackets"),
        ("seed", "sed", "did you mean 'seed'"),
        ("seed = 1", 'plugins = ["absent.py"]', "cannot read .*absent.py"),
        ('"sorted" }', '"sorted" }\n[[experiment]]\nname = "AÇÃO"', "used twice"),
        ('"sorted" }', '"sorted" }' + "\n[[experiment]]" * 1000, "limit is 1,000"),
        *[
            ("ação", name, "cannot name a folder")
            for name in ("../out", "/tmp/x", "..", "a\\\\b", "C:x", "index.html", "a\\u0000", "")
        ],
    ],
    ids=lambda value: value[:20],
)
def test_the_whole_file_is_checked_before_any_game(old, new, message, write, tmp_path):
    with pytest.raises(InputError, match=message) as error:
        run(write("job.toml", JOB.replace(old, new)), tmp_path / "out")
    assert "job.toml" in str(error.value) and not (tmp_path / "out").exists()


def test_no_cell_becomes_a_formula():
    table = pd.DataFrame({"=name": ["=1+1", "+a", "-b", "@c", " =d", "fine"], "number": -1.5})
    assert as_csv(table).splitlines() == [
        "'=name,number",
        *(f"{cell},-1.5" for cell in ("'=1+1", "'+a", "'-b", "'@c", "' =d", "fine")),
    ]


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
    stored.write_text(
        stored.read_text().replace('"engine": 1', '"engine": 0').replace('"engine version": 1', '"engine version": 0')
    )
    assert impar_sim.load(tmp_path / "out")["ação"].engine == 0
    with pytest.raises(InputError, match="engine version changed"):
        run(job, tmp_path / "out")


def test_a_drawn_seed_is_kept_for_resuming(write, tmp_path):
    job = write("job.toml", JOB.replace("seed = 1", ""))
    assert run(job, tmp_path / "out")["ação"].seed == run(job, tmp_path / "out")["ação"].seed


@pytest.mark.parametrize("share", [0, 0.05, 0.15, 0.3, 0.5, 0.75, 0.99])
def test_a_full_disk_loses_nothing(share, write, tmp_path, monkeypatch):
    """The disk fills after a share of the fewest writes that the job can make, however fast the machine is."""
    job, writes = write("job.toml", EVERY_KIND), []
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", writes.append)
        patch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 1e9)
        run(job, tmp_path / "unbroken")
    left = iter(range(int(share * len(writes))))

    def fsync(_):
        if next(left, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(RunError, match=r"No space left.*(same command|are safe)"):
        patch.setattr(os, "fsync", fsync)
        patch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
        run(job, tmp_path / "out")
    run(job, tmp_path / "out")
    assert tables(tmp_path / "out") == tables(tmp_path / "unbroken")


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
    assert "at most 4,000 games" in cli("run", "job.toml", "--dry-run").stdout
    assert "1 of 2 experiments failed" in cli("run", "job.toml", "--out", "out", status=1).stderr
    results = impar_sim.load(tmp_path / "out")
    assert (list(results), list(results.failures)) == (["ação"], ["first"])
    assert "has no result" in (tmp_path / "out" / "index.html").read_text("utf-8")
