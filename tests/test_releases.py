"""Release 1's games, views, names and flags, which every later version keeps."""

import json

import pytest
import released
from conftest import ROOT

FOLDER = ROOT / "tests" / "fixtures" / "release-1"
PLAYTHROUGHS = [json.loads(line) for line in (FOLDER / "playthroughs.jsonl").read_text().splitlines()]


def pinned(strategy):
    found = [each for each in PLAYTHROUGHS if each["strategy"] == strategy]
    assert len(found) == len(released.SETTINGS)
    return found


@pytest.mark.parametrize("strategy", released.STRATEGIES)
def test_a_seed_gives_the_games_that_it_gave(strategy):
    for each in pinned(strategy):
        assert each | released.playthrough(released.deal_of(strategy, each["players"], each["rules"])) == each


def test_the_view_shows_what_it_showed():
    shown = [released.all_that_views_show(*setting) for setting in released.SETTINGS]
    assert shown == json.loads((FOLDER / "views.json").read_text())


def test_every_name_argument_and_flag_is_still_offered():
    then, now = json.loads((FOLDER / "surface.json").read_text()), released.surface()
    assert then["names"].keys() <= now["names"].keys()
    for name, before in then["names"].items():
        before, after = before or [], (before and now["names"][name]) or []
        by_place = [each for each in before if each[1].startswith("POSITIONAL")]
        assert after[: len(by_place)] == by_place, name
        assert [each for each in before if each not in after] == [], name
        assert [each for each in after if each not in before and each[2] is None] == [], name
    for strategy, parameters in then["parameters"].items():
        assert parameters.items() <= now["parameters"][strategy].items()
    for command, flags in then["flags"].items():
        assert set(flags) <= set(now["flags"][command])
