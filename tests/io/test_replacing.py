"""No file and no result is lost, or replaced unasked."""

import shutil

import pytest

import impar_sim
from impar_sim import InputError, match
from tests.support.jobs import JOB, run, tables
from tests.support.project import ROOT, slow

FIXTURES = ROOT / "tests" / "fixtures"
SMALL = ["longest", "random", "random", "--games", "30", "--seed", "1"]


def test_a_failed_recording_leaves_the_old_file(write, cli):
    write("bad.py", "import impar_sim\n@impar_sim.strategy\ndef bad(view):\n    return view.moves[7]\n")
    old = write("games.jsonl", "mine")
    assert "--force" in cli("record", *SMALL, "--out", old, status=2).stderr
    cli("record", "bad", *SMALL, "--plugin", "bad.py", "--out", old, "--force", status=1)
    assert old.read_text() == "mine" and not list(old.parent.glob(".*"))


@pytest.mark.parametrize("words", [["match", *SMALL[:3]], slow(["record", *SMALL[:3]]), ["run", "job.toml"]])
def test_a_place_to_write_is_checked_before_any_game(words, write, cli):
    write("job.toml", JOB)
    assert "not a folder" in cli(*words, "--games", "1e11", "--out", write("file", "") / "out", status=2).stderr


def test_a_lost_index_and_a_damaged_table_are_restored_without_playing(write, tmp_path, monkeypatch):
    job = write("job.toml", JOB.replace("seed = 1", ""))
    out = tmp_path / "out"
    seed = run(job, out)["ação"].seed
    before = tables(out)
    write("out/run.json", "")
    write("out/ação/table.csv", "strategy,cop")
    monkeypatch.delattr("impar_sim.running.runner.Runner.play")
    assert run(job, out, force=True)["ação"].seed == seed
    assert tables(out) == before | {"ação/table.csv": b"strategy,cop", "ação/table-2.csv": before["ação/table.csv"]}


def test_a_replaced_result_takes_its_report_and_tables_with_it(write, tmp_path):
    match(SMALL[:3], 30, seed=1, per_game=True).save(tmp_path)
    impar_sim.report(tmp_path)
    write("notes.png", "mine")
    match(SMALL[:3], 30, seed=2).save(tmp_path, force=True)
    assert {file.name for file in tmp_path.iterdir()} == {"result.json", "table.csv", "by_seat.csv", "notes.png"}


def test_a_job_of_release_1_is_refused_with_the_true_reason(tmp_path):
    out = shutil.copytree(FIXTURES / "format-1", tmp_path / "out")
    before = tables(out)
    with pytest.raises(InputError, match=r"played by impar-sim 0\.1\.0.*--force"):
        run(out / "job.toml", out)
    assert tables(out) == before


@pytest.mark.slow
def test_a_job_of_release_1_is_played_afresh_when_forced(tmp_path):
    out = shutil.copytree(FIXTURES / "format-1", tmp_path / "out")
    run(out / "job.toml", out, force=True)
    run(out / "job.toml", tmp_path / "fresh")
    assert tables(out) == tables(tmp_path / "fresh")
