"""What the server of `play` sends holds nothing that the person cannot see."""

import json
import random
import re

import impar_sim
from impar_sim.ai.judging.judge import Judge
from impar_sim.game.record_file import read_game
from impar_sim.reporting.languages import ENGLISH
from impar_sim.web import messages, saved_games, tutor
from impar_sim.web.host import Host
from tests.support.playing import SHORT, settled, step
from tests.support.twins import twin_of


def test_nothing_hidden_is_sent_before_the_end(table, tmp_path):
    server = table("counter", players=3, rules={"rounds": 2})
    state, moments = server.state(), []
    seed = json.loads((tmp_path / "games" / "tables" / "1.json").read_text())["seed"]
    while not state["over"]:
        moments.append(state)
        server.ask("api/hint" if len(state["moves"]) > 1 else "review/1")
        state = server.step(state)
    assert not any(str(seed) in text for text in server.sent[:-1]) and state["seed"] == str(seed)
    game, seat = read_game(tmp_path / "games" / "game-0001.jsonl", None), state["seat"]
    for scene in (each[key] for each in moments for key in ("scene", "last") if each[key]):
        round_ = game.rounds[scene["round"]]
        plays = [play.tile for dispute in round_.disputes for play in dispute.plays]
        hidden = {*round_.racks[seat], *round_.undealt} - {*plays[: 3 * scene["dispute"] + len(scene["plays"])]}
        sent = {
            (int(colour), int(value))
            for colour, value in re.findall(
                r"\[(\d), (\d+)\]", json.dumps([scene[key] for key in scene if key != "scores"])
            )
        }
        assert len(hidden) >= 2 and not sent & hidden
    assert impar_sim.review(tmp_path / "games" / "game-0001.jsonl", samples=0).table.strategy[seat] == "you"


def test_the_bytes_sent_do_not_depend_on_the_hidden_tiles(tmp_path, monkeypatch):
    """Each moment of a game is shown again with other tiles where the person cannot see."""
    generator, judge = random.Random(1), Judge(samples=8)
    game, differed = impar_sim.Game(rules={"rack_order": "sorted"}), 0
    while game.view().round == 0:
        twin, shown = game.copy(), []
        twin._state = twin_of(game._state, generator)
        differed += twin._state.rack_to_move() != game._state.rack_to_move()
        for each in (game, twin):
            monkeypatch.setattr(saved_games, "_games", lambda *_, each=each: [each])
            saved = saved_games.SavedGame(number=1, seed=id(each), rules={}, bots=["a"] * 3, seat=each.seat)
            hint = len(each.view().moves) > 1 and tutor.hint_for(judge, each._state, ENGLISH)
            shown.append(json.dumps([messages.table_of(saved), hint]))
        assert shown[0] == shown[1]
        game.play(generator.choice(game.view().moves))
    assert differed > 5


def test_your_tiles_odds_are_known_out_of_turn_too(tmp_path):
    host = Host(["random"], tmp_path, seed=1, rules=SHORT | {"rack_order": "sorted"})
    state, waiting = settled(host), []
    while not state["over"]:
        waiting.append(state["rack"])
        if state["moves"]:
            assert all(each == state["odds"] for each in waiting)
            waiting = []
        state = step(host, state)
