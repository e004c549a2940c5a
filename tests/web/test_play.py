"""The server of `play`: what it sends, keeps and refuses. test_play_page.py has the page."""

import asyncio
import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest

import impar_sim
from impar_sim.ai.judging.judge import Judge
from impar_sim.engine.setups import Setup
from impar_sim.game.record_file import read_game
from impar_sim.game.scenes import ending_of
from impar_sim.web.app import app_for
from impar_sim.web.host import Host
from impar_sim.web.lessons import lessons_for
from impar_sim.web.refusals import Refusal
from tests.support.playing import SHORT, act, finish, settled, step
from tests.support.project import ROOT


def test_nothing_hidden_is_sent_before_the_end(serve, tmp_path):
    server = serve("counter", "--rule", "rounds=2")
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
        hidden = {*round_.racks[seat], *round_.undealt} - {*plays[: 4 * scene["dispute"] + len(scene["plays"])]}
        sent = {
            (int(colour), int(value))
            for colour, value in re.findall(
                r"\[(\d), (\d+)\]", json.dumps([scene[key] for key in scene if key != "scores"])
            )
        }
        assert len(hidden) >= 2 and not sent & hidden
    assert impar_sim.review(tmp_path / "games" / "game-0001.jsonl").table.strategy[seat] == "you"


def test_the_bytes_sent_do_not_depend_on_the_hidden_tiles(tmp_path, monkeypatch):
    """Each moment of a game is shown again with other tiles where the person cannot see."""
    import random

    from impar_sim.web import messages, saved_games, tutor
    from tests.support.twins import twin_of

    generator, judge = random.Random(1), Judge(samples=8)
    game, differed = impar_sim.Game(rules={"rack_order": "sorted"}), 0
    while game.view().round == 0:
        twin, shown = game.copy(), []
        twin._state = twin_of(game._state, generator)
        differed += twin._state.rack_to_move() != game._state.rack_to_move()
        for each in (game, twin):
            monkeypatch.setattr(saved_games, "_games", lambda *_, each=each: [each])
            saved = saved_games.SavedGame(number=1, seed=id(each), rules={}, bots=["a"] * 3, seat=each.seat)
            hint = len(each.view().moves) > 1 and tutor.hint_for(judge, each._state, "en")
            shown.append(json.dumps([messages.table_of(saved), hint]))
        assert shown[0] == shown[1]
        game.play(generator.choice(game.view().moves))
    assert differed > 5


def test_no_game_is_lost_and_no_move_is_made_twice(serve):
    server = serve("simple", "--seed", 1)
    state = server.state()
    while not state["can_undo"] or not state["moves"]:
        state = server.step(state)
    move = dict(zip(("colour", "position"), state["moves"][0], strict=True), turn=state["turn"])
    with ThreadPoolExecutor(4) as pool:
        assert sorted(status for status, _ in pool.map(server.ask, ["api/move"] * 4, [move] * 4)) == [
            200,
            409,
            409,
            409,
        ]
    state = server.state()
    server.close()
    server = serve()
    assert server.state() == state and not state["practice"]
    undone = server.ask("api/undo", {"turn": state["turn"]})[1]
    assert undone["practice"] and len(undone["moves"]) > 1
    server.ask("api/new", {"turn": undone["turn"], "bots": ["master", "duck"], "rules": {"points": "sum"}})
    variant = server.state()
    assert (variant["bots"], variant["has_model"]) == (["counter", "duck"], False)
    assert [each["number"] for each in server.ask("api/choices")[1]["unfinished"]] == [1]
    assert server.ask("api/resume", {"turn": variant["turn"], "number": 1})[1]["scene"] == undone["scene"]


def test_a_browser_that_leaves_in_mid_request_is_no_error():
    sent, asked = [], [{"type": "http.disconnect"}, {"type": "http.request", "body": b"{", "more_body": True}]

    async def receive():
        return asked.pop()

    async def send(message):
        sent.append(message)

    request = {"type": "http", "method": "POST", "path": "/api/move", "query_string": b""}
    app = app_for(mock.Mock(), "127.0.0.1", 80)
    with ThreadPoolExecutor() as pool:  # the browser's tests keep an event loop on this thread
        pool.submit(asyncio.run, app(request | {"headers": [(b"host", b"localhost")]}, receive, send)).result()
    assert sent[0]["status"] == 400 and not asked


def test_the_guards(serve):
    server = serve("random", "--seed", 1)
    state, port = server.state(), int(server.url.rstrip("/").rpartition(":")[2])
    new = {"turn": state["turn"], "bots": ["random"] * 2}
    assert server.url.startswith("http://127.0.0.1:")
    with socket.create_server(("127.0.0.2", port)):  # it would clash with a server on every address
        pass
    assert server.ask("api/state", Host=f"other.example:{port}")[0] == server.ask("", Host="other.example")[0] == 403
    assert (
        server.ask("api/new", new, Origin="http://other.example")[0]
        == server.ask("api/new", new, Origin="null")[0]
        == 403
    )
    assert server.ask("api/hint", **{"Sec-Fetch-Site": "cross-site"})[0] == 403
    assert server.ask("api/new", new | {"seed": " " * 5000})[0] == 413
    assert server.ask("api/new", new, **{"Content-Type": "text/plain"})[0] == 415
    assert [server.ask("api/new", body)[0] for body in (b"[1]", b"{", b"[" * 4000)] == [400] * 3
    for change in (
        {"bots": ["master:model=x.npz"]},
        {"bots": ["cheater"]},
        {"bots": [[]]},
        {"bots": []},
        {"rules": 3},
        {"seed": "x"},
    ):
        assert server.ask("api/new", new | change)[0] == 400
    assert server.ask("api/move", new | {"colour": "x"})[0] == 400 and server.ask("tables/1.json")[0] == 404
    assert server.state() == state


@pytest.mark.parametrize(
    ("rules", "said", "unsaid", "scores"),
    [
        ({}, "lower score in the last round", "highest value in it", min),
        ({"points": "highest"}, "scores the highest value", "get rid of", max),
        ({"points": "sum", "rounds": 1, "top_value": 8}, "top value, 8,", "last round", sum),
        ({"target": 20, "rounds": 5, "ten_names_colour": False}, "5 rounds.*reaches 20", "names", min),
    ],
)
def test_the_lessons_are_of_the_rules_in_force(rules, said, unsaid, scores):
    english, portuguese = (lessons_for(Setup(4, impar_sim.Rules(**rules)), each, True) for each in ("en", "pt"))
    text, (example,) = " ".join(each["text"] for each in english), filter(None, (each["example"] for each in english))
    assert re.search(said, text) and unsaid not in text
    assert example["stake"] == scores(play["tile"][1] for play in example["plays"])
    assert all(one["text"] != other["text"] for one, other in zip(english, portuguese, strict=True))


def test_the_lessons_tell_of_house_rules_and_show_one_at_work():
    impar_sim.load_plugin(ROOT / "examples" / "house.py")
    lessons = lessons_for(Setup(4, impar_sim.Rules(points="poison:cost=20", winners="teams")), "en", True)
    text, (example,) = " ".join(each["text"] for each in lessons), filter(None, (each["example"] for each in lessons))
    assert "poison (cost = 20)" in text and "The red 7 costs extra" in text and "lowest total" not in text
    assert example["stake"] == 20 + min(play["tile"][1] for play in example["plays"])


def test_an_ending_gives_the_places_and_what_decided_them():
    met = set()
    for record in impar_sim.record(["random"] * 6, 300, seed=1):
        ending, totals = ending_of(impar_sim.Game.from_record(record)._state), record["totals"]
        standings = list(zip(totals, record["rounds"][-1]["scores"], strict=True))
        assert ending["places"] == [1 + sorted(standings).index(each) for each in standings]
        lost_a_tie = any(totals[seat] == min(totals) and seat not in record["winners"] for seat in range(6))
        assert ending["decided"] == ("last_round" if lost_a_tie else "total")
        met.add((lost_a_tie, len(record["winners"]) > 1))
    assert len(met) >= 3


def test_your_tiles_odds_are_known_out_of_turn_too(tmp_path):
    host = Host(["random"], tmp_path, seed=1, rules=SHORT | {"rack_order": "sorted"})
    state, waiting = settled(host), []
    while not state["over"]:
        waiting.append(state["rack"])
        if state["moves"]:
            assert all(each == state["odds"] for each in waiting)
            waiting = []
        state = step(host, state)


def test_the_record_compares_like_with_like_and_leaves_out_what_was_seen(tmp_path):
    host = Host(["random"], tmp_path, seed=1, rules=SHORT)
    finish(host)
    three, variant = ["random"] * 3, SHORT | {"points": "sum"}
    for seed, rules, with_hint in [(1, SHORT, False), (2, SHORT, True), (3, variant, False), (4, SHORT, False)]:
        act(host, host.start, bots=three, rules=rules, seed=seed)
        last = finish(host, with_hint)
    found = host.summary()
    assert [game["seen"] for game in found["games"]] == [[], ["deal"], ["hint"], [], []]
    assert [(each["numbers"], "without_luck" in each) for each in found["tables"]] == [([5, 1], True), ([4], False)]
    assert found["counted"] == 3 and "without_luck" not in found
    assert found["games"][-1]["place"] == last["ending"]["places"][last["seat"]] and found["games"][-1]["bots"] == three
    record = json.loads((tmp_path / "game-0002.jsonl").read_text())  # as release 2 would have written it
    (tmp_path / "game-0002.jsonl").write_text(json.dumps(record | {"person": {"seat": 0, "practice": False}}))
    assert host.summary()["counted"] == 3


def test_a_game_that_is_taken_up_after_its_deal_was_played_again_is_practice(tmp_path):
    host = Host(["random"], tmp_path, seed=1, rules=SHORT)
    assert not step(host, settled(host))["practice"]
    act(host, host.start, bots=["random"] * 3, rules=SHORT, seed=1)
    finish(host)
    assert act(host, host.resume, number=1)["seen"] == ("deal",)


def test_a_restart_goes_on_with_the_game_on_the_table_and_offers_the_other(tmp_path):
    host = Host(["random"], tmp_path, players=3)
    act(host, host.start, bots=["random"] * 3)
    for accept in (False, True):
        host = Host(["random"], tmp_path, players=3)
        state = host.state("en")
        assert (state["number"], len(state["bots"]), len(state["offer"]["bots"])) == (2, 3, 2)
        state = act(host, host.answer_offer, accept=accept)
        assert (state["number"], len(state["bots"]), state["offer"]) == ((3, 2, None) if accept else (2, 3, None))
    assert Host(["random"], tmp_path, players=3).state("en")["offer"] is None


@pytest.mark.parametrize(
    ("change", "words"),
    [({"seed": "x"}, "semente"), ({"rules": {"tiles_each": 15}}, "não há peças"), ({"bots": ["x"]}, "adversários")],
)
def test_a_refusal_has_words_in_portuguese(change, words, tmp_path):
    with pytest.raises(Refusal) as caught:
        Host(["random"], tmp_path).preview({"bots": ["random"] * 3} | change)
    assert words in caught.value.words_in("pt") and words not in caught.value.words_in("en")


def test_a_record_that_is_copied_in_costs_neither_itself_nor_the_game_on_the_table(tmp_path):
    Host(["random"] * 2, tmp_path, seed=5)
    copied = json.dumps(next(impar_sim.record(["random"] * 3, seed=6)))
    (tmp_path / "game-0001.jsonl").write_text(copied)
    current = Host(folder=tmp_path)._current
    assert (current.number, current.seed) == (2, 5) and (tmp_path / "game-0001.jsonl").read_text() == copied
