"""A seed gives the games, the views and the observations that it gave in each release."""

import json

import pytest

import impar_sim
from tests.support import playthroughs
from tests.support.project import ROOT, slow

FIXTURES = ROOT / "tests" / "fixtures"
BUILT_INS_OF_RELEASE_1 = [
    *("random", "longest", "shortest", "shed_high", "lead_low", "play_low", "duck", "counter", "simple", "tips"),
    *("expert", "search:budget=40", "cheater:budget=40"),
]
VARIANT = {"colours": 4, "top_value": 7, "points": "sum", "contest": "led_colour", "rack_order": "sorted", "target": 90}
SETTINGS_OF_RELEASE_2 = [
    (2, {}),
    (4, {}),
    (5, {"rack_order": "sorted", "off_colour": "keeps", "next_leader": "left"}),
    (3, VARIANT),
    (6, {"colours": 6, "top_value": 12, "points": "highest", "ties": "first", "rounds": 2}),
]
# Each with its table size and rules, in the order of the lines of playthroughs.jsonl.
PLAYERS_OF_RELEASE_2 = [
    *((name, *setting) for name in ("counter", "tips", "sheet", "simple") for setting in SETTINGS_OF_RELEASE_2),
    ("master:model=4-shuffled.npz", 4, {}),
    ("master:model=4-shuffled.npz", 4, {"off_colour": "keeps", "ten_names_colour": False, "rounds": 1}),
    ("master:model=trained.npz", 3, VARIANT),
]
POISON = {"points": "poison:cost=9", "rounds": 1}


def pinned_games(release):
    lines = (FIXTURES / release / "playthroughs.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def games_of_release_1(strategy):
    found = [each for each in pinned_games("release-1") if each["strategy"] == strategy]
    assert len(found) == len(playthroughs.SETTINGS_OF_RELEASE_1)
    return found


def assert_only_ties_differ(strategy, record, plays):
    """Makes the pinned plays on the record's deal. Each must be as good as the best that the strategy finds now."""
    game = impar_sim.Game.from_record(record, moves=0)
    for step in (step for play in plays for step in play.split(">")):
        view = game.view()
        colour = "RYGBP".index(step[0])
        rack = [str(tile) for tile in game._state.rack_to_move() if tile.colour == colour]
        move = (colour, 0 if view.naming else rack.index(step))
        if record["seats"][game.seat] == strategy and len(view.moves) > 1:
            prices = impar_sim.decide(strategy, game).prices
            assert prices[move] - min(prices.values()) < 1e-13
        game.play(move)
    assert game.over


@pytest.mark.parametrize("strategy", BUILT_INS_OF_RELEASE_1)
def test_release_1s_built_ins_play_as_they_did(strategy):
    """`counter` and `tips` may break a tie otherwise, where two prices agree to within rounding."""
    for pinned in games_of_release_1(strategy):
        records = playthroughs.one_deal(strategy, pinned["players"], pinned["rules"])
        now = pinned | playthroughs.playthrough(records)
        if strategy not in ("counter", "tips"):
            assert now == pinned
        elif now["plays"] != pinned["plays"]:
            assert_only_ties_differ(strategy, records[0], pinned["plays"].split())


def test_release_1s_counter_and_duck_as_plugins_play_as_they_did():
    impar_sim.load_plugin(ROOT / "benchmarks" / "thinking.py")
    for pinned in games_of_release_1("counter") + games_of_release_1("duck"):
        records = playthroughs.one_deal(f"my_{pinned['strategy']}", pinned["players"], pinned["rules"])
        assert pinned | playthroughs.playthrough(records) == pinned


def test_release_2s_heuristics_and_models_play_as_they_did(monkeypatch):
    monkeypatch.chdir(FIXTURES / "release-2")
    for player, pinned in zip(PLAYERS_OF_RELEASE_2, pinned_games("release-2"), strict=True):
        assert playthroughs.playthrough(playthroughs.five_deals(*player)) == pinned, player


@pytest.mark.parametrize(
    ("line", "player"),
    [(0, ("hoarder", 3, POISON)), (1, ("distilled", 4, {})), slow(2, ("master:model=trained.npz", 3, POISON))],
)
def test_release_3s_plugins_and_model_play_as_they_did(line, player, monkeypatch):
    monkeypatch.chdir(FIXTURES / "release-3")
    impar_sim.load_plugin("plugin.py")
    impar_sim.load_plugin("job/distil/distilled.py")
    assert playthroughs.playthrough(playthroughs.five_deals(*player)) == pinned_games("release-3")[line]


def test_the_view_shows_what_it_showed():
    shown = [playthroughs.digest_of_views(*setting) for setting in playthroughs.SETTINGS_OF_RELEASE_1]
    assert shown == json.loads((FIXTURES / "release-1" / "views.json").read_text())


def test_the_observation_and_the_actions_keep_their_order_and_values():
    observed = [playthroughs.digest_of_observations(*setting) for setting in SETTINGS_OF_RELEASE_2]
    assert observed == json.loads((FIXTURES / "release-2" / "observations.json").read_text())
