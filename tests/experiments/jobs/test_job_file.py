"""Reading a job file, and checking all of it before any game is played."""

import re

import pytest

import impar_sim
from impar_sim import InputError
from impar_sim.experiments.jobs.job_file import read_job
from tests.support.jobs import JOB, run


def what_is_asked(path):
    job = read_job(path, earlier_seed=lambda name: None)
    return job.title, {name: (each.arguments, each.rules, each.seed) for name, each in job.experiments.items()}


@pytest.mark.parametrize(
    "saved",
    [
        JOB.encode("utf-8-sig"),
        JOB.replace("\n", "\r\n").encode("utf-16"),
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
    assert what_is_asked(tmp_path / "saved.toml") == what_is_asked(write("clean.toml", JOB))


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


def test_a_jobs_defaults_give_way_to_an_experiments_own_keys(write, tmp_path, caplog):
    defaults = "seed = 1\ngames = 4\nplayers = 5\nmargin = 0.1\nrules = { rounds = 3, rack_order = 'sorted' }\n"
    sweep = "[[experiment]]\nkind = 'sweep'\nstrategy = 'random'\nover = { players = [3], rounds = [1] }\n"
    (result,) = impar_sim.run(write("job.toml", defaults + sweep), tmp_path / "out", report=False).values()
    assert (result.table.players[0], result.table.rounds[0], result.rules.rack_order) == (3, 1, "sorted")
    assert (
        all(f"key '{key}' has no effect" in caplog.text for key in ("margin", "players"))
        and "key 'games'" not in caplog.text
    )
    with pytest.raises(InputError, match="players=6 would never"):
        impar_sim.check_job(write("job.toml", defaults + sweep + "players = 6"))


def test_a_review_of_a_file_finds_it_beside_the_job_and_takes_no_defaults_for_playing(write):
    games = write("jobs/games/one.txt", "")
    job = write("jobs/job.toml", "seed = 1\ngames = 9\n[[experiment]]\nkind = 'review'\nfile = 'games\\one.txt'")
    (review,) = read_job(job, earlier_seed=lambda name: None).experiments.values()
    assert review.arguments["file"] == str(games)
    assert review.seed is None
