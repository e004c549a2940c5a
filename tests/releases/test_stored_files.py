"""All that users stored with each release opens whole. tests/support/write_release.py writes a release's fixtures."""

import datetime
import json
import shutil

import pandas as pd
import pytest

import impar_sim
from impar_sim.game.record_file import read_game
from impar_sim.web.host import Host
from tests.support import playing
from tests.support.playthroughs import without_house_rules
from tests.support.project import ROOT, slow

FIXTURES = ROOT / "tests" / "fixtures"
# Release 1's files lie at the top of the fixtures, and its job is in format-1.
RESULTS = [
    *("format-1", "release-2/job", "release-2/train", "release-2/review", "release-2/per-game"),
    *("release-3/job", "release-3/train"),
]
ONLY_FOR_RESUMING = ("identity", "planned_games")  # keys that a job adds to a result
RECORDS = ["games-1.jsonl", "release-2/games.jsonl", "release-3/games.jsonl", "release-3/house-games.jsonl"]


@pytest.fixture
def copy_of(tmp_path, monkeypatch):
    """Copies the fixtures of the release that a path is in, goes there, and loads the release's plug-in if any."""

    def copy_of(path):
        release = path.partition("/")[0]
        if (FIXTURES / release).is_file():
            return FIXTURES / path
        monkeypatch.chdir(shutil.copytree(FIXTURES / release, tmp_path / release))
        if (tmp_path / release / "plugin.py").exists():
            impar_sim.load_plugin("plugin.py")
        return tmp_path / path

    return copy_of


def results_in(folder):
    """Each saved result at or below a folder, with its own folder."""
    found = impar_sim.load(folder)
    if isinstance(found, dict):
        assert not found.failures
        return [(result, folder / name) for name, result in found.items()]
    return [(found, folder)]


@pytest.mark.parametrize("path", RESULTS)
def test_a_result_has_all_that_was_saved(path):
    for result, folder in results_in(FIXTURES / path):
        stored = json.loads((folder / "result.json").read_bytes())
        loaded = result.to_dict()
        assert str(result) and stored["rules"].items() <= loaded["rules"].items()
        if result.kind in ("compare", "tune"):
            stored["arguments"].setdefault("recombine", False)
        for key in stored.keys() - {"format", "rules", *ONLY_FOR_RESUMING}:
            if (folder / f"{key}.csv").exists():
                saved = pd.read_csv(folder / f"{key}.csv")
                table = getattr(result, key)[saved.columns].replace("", float("nan"))
                pd.testing.assert_frame_equal(table, saved, check_dtype=False)
            else:
                assert loaded[key] == stored[key], (folder, key)


@pytest.mark.parametrize("path", RESULTS)
def test_its_tables_are_not_taken_for_the_users_edits(path, copy_of):
    for result, folder in results_in(copy_of(path)):
        result.save(folder, force=True)
        assert not list(folder.glob("*-2.csv"))


@pytest.mark.parametrize("path", ["release-3/train", *(slow(path) for path in RESULTS if path != "release-3/train")])
def test_a_result_is_reported(path, copy_of):
    assert "data:image/png" in impar_sim.report(copy_of(path)).read_text("utf-8")


@pytest.mark.parametrize("path", ["format-1", "release-2/job", "release-3/job"])
def test_a_job_is_read(path, copy_of):
    folder = copy_of(path)
    experiments = json.loads((folder / "run.json").read_bytes())["experiments"]
    assert impar_sim.check_job(folder / "job.toml").kind.tolist() == [each["kind"] for each in experiments]


@pytest.mark.parametrize("path", RECORDS)
def test_a_record_becomes_the_same_game(path, copy_of):
    for line in copy_of(path).read_text("utf-8").splitlines():
        stored = json.loads(line)
        record = impar_sim.Game.from_record(stored).record()
        assert without_house_rules(stored["rules"]).items() <= record["rules"].items()
        assert record | {key: stored[key] for key in ("format", "engine", "rules")} == stored


@pytest.mark.parametrize(("release", "second"), [("release-2", "Leste"), ("release-3", "João")])
def test_a_typed_game_is_read(release, second):
    typed = read_game(FIXTURES / release / "typed.txt", None)
    assert typed.seats == ["Norte", second, "Sul"]
    assert typed.totals == read_game(FIXTURES / release / "games.jsonl", 0).totals


@pytest.mark.parametrize(("release", "moves"), [("release-2", [(0, 0), (2, 0)]), ("release-3", [(0, 0)])])
def test_a_typed_position_is_read(release, moves):
    assert list(impar_sim.decide("counter", FIXTURES / release / "position.toml").prices) == moves


@pytest.mark.parametrize("path", ["release-2/review", "release-3/job/review"])
def test_a_reviews_positions_are_read(path):
    positions = impar_sim.load(FIXTURES / path).positions
    assert positions
    for row, keys in enumerate(positions):
        file = FIXTURES / path / "positions" / f"{row}.toml"
        assert impar_sim.Position.load(file)._seen == impar_sim.Position(**keys)._seen


@pytest.mark.parametrize(("release", "on_the_table", "finished"), [("release-2", 2, 1), ("release-3", 3, 2)])
def test_the_folder_of_play_goes_on(release, on_the_table, finished, copy_of, caplog):
    folder = copy_of(f"{release}/games")
    stored = json.loads((folder / "tables" / f"{on_the_table}.json").read_bytes())
    host = Host([], folder)
    state = playing.settled(host)
    assert (state["number"], state["bots"], state["practice"]) == (on_the_table, stored["bots"], stored["practice"])
    assert state["moves_made"] == len(stored["moves"]) == playing.step(host, state)["moves_made"] - 1
    assert [game["number"] for game in host.summary()["games"]] == [finished]
    assert "<html" in host.review(finished, "en")
    assert "passed over" not in caplog.text


def test_release_3s_drills_and_its_game_under_a_house_rule_go_on(copy_of, caplog, monkeypatch):
    monkeypatch.setattr("impar_sim.web.drills.today", lambda: datetime.date.max)
    host = Host([], copy_of("release-3/games"))
    playing.settled(host)
    assert host.drill({})["drill"]["again"] and "passed over" not in caplog.text
    playing.act(host, host.resume, number=1)
    state = playing.settled(host)
    assert (state["number"], state["moves_made"]) == (1, 7) and "poison" in str(state["rules"])
    assert playing.step(host, state)["moves_made"] == 8
