"""Each release's names and flags, and release 1's games and views, which every later version keeps."""

import json

import pytest

import impar_sim
from tests.support import released, released_2
from tests.support.project import ROOT

FOLDER = ROOT / "tests" / "fixtures" / "release-1"
PLAYTHROUGHS = [json.loads(line) for line in (FOLDER / "playthroughs.jsonl").read_text().splitlines()]


def pinned(strategy):
    found = [each for each in PLAYTHROUGHS if each["strategy"] == strategy]
    assert len(found) == len(released.SETTINGS)
    return found


@pytest.mark.parametrize("strategy", released.STRATEGIES)
def test_a_seed_gives_the_games_that_it_gave(strategy):
    """`counter` and `tips` may break a tie otherwise, where two prices agree to within rounding."""
    for each in pinned(strategy):
        records = released.deal_of(strategy, each["players"], each["rules"])
        if strategy in ("counter", "tips"):
            assert_only_ties_differ(strategy, records[0], each["plays"].split())
        else:
            assert each | released.playthrough(records) == each


def assert_only_ties_differ(strategy, record, plays):
    """Make the pinned plays on the record's deal."""
    game = impar_sim.Game.from_record(record, moves=0)
    for step in (step for play in plays for step in play.split(">")):
        view, colour = game.view(), "RYGBP".index(step[0])
        rack = [str(tile) for tile in game._state.rack_to_move() if tile.colour == colour]
        move = (colour, 0 if view.naming else rack.index(step))
        if record["seats"][game.seat] == strategy and len(view.moves) > 1:
            prices = impar_sim.decide(strategy, game).prices
            assert prices[move] - min(prices.values()) < 1e-13
        game.play(move)
    assert game.over


def test_its_counter_and_duck_as_plugins_give_the_games_that_they_gave():
    impar_sim.load_plugin(ROOT / "benchmarks" / "thinking.py")
    for each in pinned("counter") + pinned("duck"):
        records = released.deal_of(f"my_{each['strategy']}", each["players"], each["rules"])
        assert each | released.playthrough(records) == each


def test_the_view_shows_what_it_showed():
    shown = [released.all_that_views_show(*setting) for setting in released.SETTINGS]
    assert shown == json.loads((FOLDER / "views.json").read_text())


@pytest.mark.parametrize("release", ["release-1", "release-2"])
def test_every_name_argument_and_flag_is_still_offered(release):
    pytest.importorskip("pettingzoo")
    then, now = json.loads((FOLDER.with_name(release) / "surface.json").read_text()), released_2.surface()
    assert then["names"].keys() <= now["names"].keys()
    for name, before in then["names"].items():
        before, after = before or [], (before and now["names"][name]) or []
        needed = [each[0] for each in before if each[2] is None]  # any of these may have become optional
        after = [[*each[:2], None] if each[0] in needed else each for each in after]
        by_place = [each for each in before if each[1].startswith("POSITIONAL")]
        assert after[: len(by_place)] == by_place, name
        assert [each for each in before if each not in after and each[0] != "others"] == [], name  # only ever refused
        assert [each for each in after if each not in before and each[2] is None] == [], name
    for strategy, parameters in then["parameters"].items():
        assert parameters.items() <= now["parameters"][strategy].items()
    for command, flags in then["flags"].items():
        assert set(flags) <= set(now["flags"][command])
    for command, arguments in then.get("arguments", {}).items():
        assert now["arguments"][command][: len(arguments)] == arguments
