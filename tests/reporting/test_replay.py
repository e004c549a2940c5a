"""A recorded game as text, and as a page, which is opened in Chromium."""

import json
import re

import pytest

import impar_sim
from impar_sim.game.record_checks import checked
from impar_sim.game.record_file import read_game
from impar_sim.reporting import replay
from tests.support.browsing import HOSTILE, WIDTHS, assert_readable
from tests.support.project import ROOT

STORED = ROOT / "tests" / "fixtures" / "games-1.jsonl"


def test_the_stored_record_replays(cli, tmp_path):
    text = cli("replay", STORED, "--game", 1).stdout
    record = json.loads(STORED.read_text().splitlines()[1])
    (winner,) = record["winners"]
    assert text.count("dispute") == 36 and f"Seat {winner} ({record['seats'][winner]}) wins" in text
    cli("replay", STORED, "--html", "game.html")
    assert record["seats"][0] in (tmp_path / "game.html").read_text("utf-8")
    with pytest.raises(impar_sim.InputError, match="holds games 0 to 1"):
        read_game(STORED, 9)


def test_a_seat_does_not_see_its_own_values():
    lines = replay.as_text(read_game(STORED, 0), 1).splitlines()
    own = [line.partition("holds")[2] for line in lines if "seat 1 holds" in line]
    assert len(own) == 3 and not any(letter.isdigit() for letter in "".join(own)) and "undealt" not in "".join(lines)


@pytest.mark.parametrize("width", WIDTHS)
def test_the_replay_page_steps_through_a_game(visit, tmp_path, width):
    record = json.loads(STORED.read_text().splitlines()[0])
    record["seats"][0] = "</script>" + HOSTILE
    (tmp_path / "game.html").write_text(replay.as_page(checked(record), None), "utf-8")
    page = visit(tmp_path / "game.html", width)
    first = record["rounds"][0]["disputes"][0]
    assert page.locator(".tile:not(.empty)").count() == 50 and record["seats"][0] in page.inner_text(".own .who")
    page.click("#next")
    assert page.inner_text(".played .tile").split() == [first["plays"][0]["tile"][1:], page.inner_text(".played small")]
    assert (
        "leader" in page.inner_text(".own .who")
        and page.inner_text(".current").split()[-1][0].upper() == first["plays"][0]["tile"][0]
    )
    page.click("#skip")
    assert f"takes the dispute and scores {first['points']}" in page.inner_text("#status")
    page.select_option("#viewer", "2")
    assert (page.locator(".back").count(), page.locator(".tile").count()) == (11, 48)
    page.press("#viewer", "ArrowRight")
    assert (page.input_value("#viewer"), page.input_value("#step")) == ("2", "5")
    page.locator("#step").press("End")
    rows = [list(map(int, row.locator("td").all_inner_texts())) for row in page.locator(".scores tr").all()[1:]]
    assert rows == [
        [*(each["scores"][seat] for each in record["rounds"]), total] for seat, total in enumerate(record["totals"])
    ]
    assert_readable(page)


def typed_disputes():
    record = json.loads(STORED.read_text().splitlines()[0])
    return [
        " ".join(play["tile"] + (f">{play['names']}" if "names" in play else "") for play in dispute["plays"])
        for round_ in record["rounds"]
        for dispute in round_["disputes"]
    ]


def test_a_typed_game_keeps_its_title_and_says_why_it_stops(read, visit, write, tmp_path):
    lines = typed_disputes()
    lines[14] = lines[13]
    (game,) = read(["Friday at the <b>club</b>", "players: Ana, Bia, Caio, Duda", *lines])
    text = replay.as_text(game, None)
    assert text.startswith("Friday at the <b>club</b>") and re.search("unfinished: line 17", text)
    assert "Review of Friday at the <b>club</b>" in str(impar_sim.review(tmp_path / "game.txt", samples=0))
    page = visit(write("game.html", replay.as_page(game, None)), 360)
    assert page.inner_text("h1") == "Friday at the <b>club</b>"
    page.locator("#step").press("End")
    assert re.search(r"stops after round 1\. The reason: line 17", page.inner_text("#status"))


@pytest.mark.parametrize(
    ("last_line", "english", "portuguese"),
    [
        ("", "the text stops before the game ends", "A anotação acaba antes do fim do jogo."),
        ("R1 R1 R2 R3", "line 14: R1 was already played", "A linha 14 tem uma peça que já tinha sido jogada"),
        ("R1 R2 R3", "line 14: a dispute is one tile from each", "Não deu para entender a linha 14."),
        ("Round 3", "line 14: round 3 starts after", "Na linha 14, uma rodada fica com disputas a mais ou a menos."),
    ],
)
def test_a_stored_review_says_why_its_game_stops_in_the_pages_language(write, tmp_path, last_line, english, portuguese):
    file = write("game.txt", "\n".join(["players: Ana, Bia, Caio, Duda", *typed_disputes()[:12], last_line]))
    impar_sim.review(file, samples=0).save(tmp_path / "review")
    review = impar_sim.load(tmp_path / "review")
    assert f"The reason: {english}" in review.to_html()
    assert portuguese in review.to_html("pt") and english not in review.to_html("pt")


def test_a_records_own_key_called_slip_is_passed_over():
    record = json.loads(STORED.read_text().splitlines()[0])
    assert checked(record | {"slip": "Ana dropped a tile"}).remarks == {}
