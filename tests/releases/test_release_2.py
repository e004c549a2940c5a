"""Release 2's games, observation, routes and stored files. test_releases.py has its names and flags."""

import json
import pickle
import shutil

import pandas as pd
import pytest

import impar_sim
from tests.support import released_2
from tests.support.browsing import Server
from tests.support.project import ROOT

FOLDER = ROOT / "tests" / "fixtures" / "release-2"


def pinned(name):
    return json.loads((FOLDER / name).read_text())


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """A copy of the fixtures, as the current folder."""
    monkeypatch.chdir(shutil.copytree(FOLDER, tmp_path / "stored"))
    return tmp_path / "stored"


def test_the_observation_and_the_actions_keep_their_order_and_values():
    assert [released_2.observations(*each) for each in released_2.SETTINGS] == pinned("observations.json")
    pytest.importorskip("pettingzoo")
    now, then = released_2.surface()["observation"], pinned("surface.json")["observation"]
    assert now == [*then[:3], [*then[3], "deal", "cheats", "seed"], *then[4:]]


def test_its_heuristics_and_model_files_play_the_games_that_they_played(stored):
    lines = (stored / "playthroughs.jsonl").read_text().splitlines()
    for player, line in zip(released_2.PLAYERS, lines, strict=True):
        assert released_2.playthrough(*player) == json.loads(line), player


def test_play_answers_on_every_route_that_it_had(tmp_path):
    with released_2.serve(tmp_path) as server:
        now = released_2.visit_every_route(server)
    for route, (status, keys) in pinned("routes.json").items():
        assert now[route][0] == status == 200 and set(keys) <= set(now[route][1]), route


def test_its_folder_of_play_goes_on(stored):
    server = Server(stored)
    try:
        state, summary = server.state(), server.ask("api/summary")[1]
        assert (state["number"], state["bots"], state["practice"]) == (2, ["random", "random"], True)
        assert state["turn"] != server.step(state)["turn"]
        assert [each["number"] for each in summary["games"]] == [1] and server.ask("review/1")[0] == 200
    finally:
        server.close()


@pytest.mark.parametrize("name", ["job", "train", "review", "per-game"])
def test_its_saved_results_open_whole_and_report(stored, name):
    found, tables = impar_sim.load(name), list((stored / name).rglob("*.csv"))
    assert tables
    for path in tables:
        result, saved = found[path.parent.name] if name == "job" else found, pd.read_csv(path)
        loaded = getattr(result, path.stem)[saved.columns].replace("", float("nan"))
        pd.testing.assert_frame_equal(loaded, saved, check_dtype=False)
    assert "data:image/png" in impar_sim.report(name).read_text("utf-8")


def test_its_job_position_records_and_typed_game_are_read(stored):
    kinds = ["match", "tournament", "compare", "sweep", "tune", "exploit", "assess"]
    assert impar_sim.check_job("job/job.toml").kind.tolist() == kinds
    assert list(impar_sim.decide("counter", "position.toml").prices) == [(0, 0), (2, 0)]
    records = [json.loads(line) for line in (stored / "games.jsonl").read_text().splitlines()]
    assert [impar_sim.Game.from_record(each).record() for each in records] == records
    typed = impar_sim.review("typed.txt").record
    assert (typed["seats"], typed["totals"]) == (["Norte", "Leste", "Sul"], records[0]["totals"])
    for row, position in enumerate(impar_sim.load("review").positions):
        assert impar_sim.decide("counter", f"review/positions/{row}.toml") == impar_sim.decide("counter", position)


@pytest.mark.skipif(pd.__version__ < "3", reason="they hold tables of pandas 3, which no older pandas reads")
def test_its_pickles_open(stored):
    then, now = pickle.loads((stored / "things.pickle").read_bytes()), released_2.things_to_pickle()
    assert set(then["classes"]) <= set(now["classes"]) and len(then["classes"]) > 25
    for name in ("game", "position", "strategies", "results"):
        assert repr(then[name]) == repr(now[name])
    assert then["answers"][0] == now["answers"][0] and "Best" in repr(then["answers"][1])
    for old, new in zip(then["strategies"], now["strategies"], strict=True):
        assert impar_sim.decide(old, impar_sim.Game()) == impar_sim.decide(new, impar_sim.Game())
    assert impar_sim.decide("counter", then["position"]) == impar_sim.decide("counter", now["game"])
