"""House rules and bots from plug-ins: what the form offers, and that one which is lacking or fails costs no game."""

import json
import re
import threading

import pytest

import impar_sim
from impar_sim.engine.setups import Setup
from impar_sim.errors import RunError
from impar_sim.reporting.rule_trials import teams_in
from impar_sim.strategies.defining import registry
from impar_sim.web import host as hosting
from impar_sim.web import judgements
from impar_sim.web.host import Host
from impar_sim.web.refusals import without_values
from tests.support.browsing import ThreadServer
from tests.support.playing import SHORT, act, finish, next_drill, settled, step
from tests.support.project import ROOT

HOUSE = ROOT / "examples" / "house.py"
POISON = SHORT | {"points": "poison"}


def text_of(page):
    return re.sub("</?span[^>]*>", "", page)


def test_a_plugin_alone_offers_each_of_its_rules_for_the_option_that_it_fits(tmp_path):
    impar_sim.load_plugin(HOUSE)
    options = Host(["random"], tmp_path).choices()["options"]
    offered = {option["name"]: option["words"][-1] for option in options if option["house_rules"]}
    assert offered == {
        "points": "“poison” (cost is 15)",
        "taker": "“trumps”",
        "round_scores": "“moon” (needs is 6)",
        "next_round": "“loser”",
        "winners": "“teams”",
    }
    assert all(option["now"] == option["values"][0] for option in options)
    by_name = {option["name"]: option for option in options}
    assert "“poison” (cost is 15): The red 7 costs extra." in by_name["points"]["house_rules"]
    assert by_name["target"]["span"] == [0, 1000] and max(len(option["values"]) for option in options) < 50


def test_partners_are_those_who_win_only_together():
    impar_sim.load_plugin(HOUSE)

    @impar_sim.rule
    def highest(round):
        return [max(range(round.players), key=lambda seat: round.totals[seat] + round.points[seat])]

    teams = [teams_in(Setup(players, impar_sim.Rules(winners="teams"))) for players in range(2, 7)]
    assert teams == [[], [[0, 2]], [[0, 2], [1, 3]], [[0, 2, 4], [1, 3]], [[0, 2, 4], [1, 3, 5]]]
    assert not any(teams_in(Setup(players, impar_sim.Rules(winners=highest))) for players in range(2, 7))


def test_without_its_plugin_a_game_stays_on_the_table_and_in_the_record_and_with_it_goes_on(tmp_path):
    with registry.scope():
        impar_sim.load_plugin(HOUSE)
        host = Host(["random"], tmp_path, seed=1, rules=POISON)
        finish(host)
        record = host.summary()
        act(host, host.start, bots=["random"] * 3, rules=POISON, seed=2)
        left = step(host, settled(host))

    host = Host(folder=tmp_path)
    needs = "This game needs the house rule “poison”. Start impar-sim play with --plugin house.py."
    needs += " For hints and the review, also give --model and a file from impar-sim train."
    assert (host.state("en")["number"], host.state("en")["stopped"]) == (2, needs)
    assert [(game["number"], game["needs"]) for game in host.choices()["unfinished"]] == [(2, needs)]
    assert host.summary()["games"] == [record["games"][0] | {"needs": needs}]
    assert "“poison”" in json.dumps(host.lessons("en"), ensure_ascii=False)

    server = ThreadServer(tmp_path, [])
    try:
        for address, words in (("review/1", needs), ("review/1?language=pt", "Este jogo"), ("review/9", "Game 9 is")):
            status, page = server.ask(address)
            assert status == 400 and words in text_of(page) and '<a href="/">' in page
        assert '<a href="/">' in server.ask("review/x")[1]
    finally:
        server.close()

    impar_sim.load_plugin(HOUSE)
    host = Host(folder=tmp_path)
    state = settled(host)
    assert state["scene"] == left["scene"]
    assert [(game["needs"], game["has_model"]) for game in host.summary()["games"]] == [("", False)]
    for told in (state["model_remedy"]["en"], text_of(host.review(1, "en"))):
        assert re.search("adding --model .* impar-sim train --players 4 .*points=poison --plugin .*house.py", told)


def test_a_rule_that_fails_ends_only_its_own_game_and_shows_no_number(tmp_path, caplog):
    @impar_sim.rule
    def dear(dispute):
        return 101 if dispute.number == 1 and len(dispute.tiles) == dispute.players == 4 else 1

    host = Host(["random"], tmp_path, seed=1, rules={"points": dear})
    state = settled(host)
    while "stopped" not in state:
        state = step(host, state)
    for each in (host, Host(folder=tmp_path)):
        assert settled(each)["stopped"] == "A house rule failed. The terminal has the whole message."
        assert [game["number"] for game in each.choices()["unfinished"]] == [1]
        assert each.summary()["games"] == [] and each.lessons("en")["lessons"]
    assert "101" in caplog.text
    act(host, host.start, bots=["random"] * 3, rules=SHORT)
    assert finish(host)["number"] == 2


def test_a_game_whose_rule_fails_in_the_judge_is_tried_only_once(tmp_path, monkeypatch, caplog):
    tries = []

    def fail(judge, subject):
        tries.append(subject)
        raise RunError("dear returned 101")

    host = Host(["random"], tmp_path, seed=1, rules=SHORT)
    finish(host)
    monkeypatch.setattr(judgements, "steps_of", fail)
    for _ in range(2):
        record = host.summary()
        assert record["pending"] == 0 and ["cost" in game for game in record["games"]] == [False]
        assert next_drill(host, game=1) == {"drill": {"none": "game"}}
    assert len(tries) == 1 and "game 1 cannot be judged: dear returned 101" in caplog.text


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        ("mine failed: it raised ValueError at my2.py, line 5: R7, line 9", "my2.py, line 5: R#, line #"),
        ("dear returned 101 for R7 B10: too much", "dear returned # for R# B#: too much"),
    ],
)
def test_a_plugins_error_is_shown_with_no_number_but_its_lines(error, shown):
    assert without_values(error).endswith(shown)


def test_a_bot_that_never_answers_leaves_the_table_free(tmp_path, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(hosting, "SECONDS_FOR_A_BOT", 0.2)
    host = Host(["simple"], tmp_path, seed=1, rules=SHORT)
    state = settled(host)
    while state["moves"]:
        state = step(host, state)
    move_of = host._bots.move_of
    monkeypatch.setattr(
        host._bots, "move_of", lambda name, at: released.wait() if name == "simple" else move_of(name, at)
    )
    try:
        assert act(host, host.bot_moves)["is_slow"] and settled(host)["turn"] == state["turn"]
        while (later := act(host, host.bot_moves, stand_in=True))["is_slow"]:
            pass
        assert later["moves_made"] == state["moves_made"] + 1
    finally:
        released.set()


def test_a_game_against_a_bot_that_is_lacking_says_so_and_goes_on_with_a_stand_in(tmp_path, write):
    plugin = write(
        "mine.py",
        "import impar_sim\n\n@impar_sim.strategy(interpreted=True)\ndef mine(view):\n    return view.moves[0]\n",
    )
    with registry.scope():
        impar_sim.load_plugin(plugin)
        Host(["mine"], tmp_path / "games", seed=1, rules=SHORT)
    host = Host(folder=tmp_path / "games")
    state = settled(host)
    while not state["failure"]:
        state = step(host, state)
    assert re.search("needs the strategy “mine”.*--plugin mine.py", state["needs"])
    settled(host)
    assert act(host, host.bot_moves, stand_in=True)["moves_made"] == state["moves_made"] + 1
