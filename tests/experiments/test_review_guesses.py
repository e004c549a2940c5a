"""A guess is marked as one in every output, and what it leaves unjudged is counted."""

import pickle
import tomllib

import pytest

import impar_sim
from impar_sim import Game, Position
from impar_sim.game.record_file import read_game
from impar_sim.reporting import replay
from impar_sim.reporting.languages import read_language
from tests.support.browsing import assert_readable
from tests.support.project import slow
from tests.support.typed_games import EVENING, NAMES, TYPED, by_seat, disputes_of, joined, played, short

UNWRITTEN = EVENING.replace(" (pede vermelho)", "")  # in dispute 8, after which Sul plays R2
STEP = 26  # of that naming


def without_namings(record):
    lines = [joined(each, lambda play: play["tile"]) for each in disputes_of(record)]
    return "\n".join([f"players: {', '.join(NAMES[: len(record['seats'])])}", *lines])


@pytest.mark.parametrize("rules", [{}, {"off_colour": "keeps"}, {"rack_order": "sorted"}])
def test_every_choice_is_judged_rightly_or_counted(write, rules):
    records = [played(4, seed, **rules) for seed in range(3)]
    files = [write(f"{seed}.txt", without_namings(each)) for seed, each in enumerate(records)]
    review = impar_sim.review(files, rules=rules, keep="all", samples=0)
    true = impar_sim.review(records, keep="all", samples=0).decisions.set_index(["deal", "step"])
    judged = review.decisions.set_index(["deal", "step"])
    assert list(judged.cost) == pytest.approx(list(true.cost[judged.index]), abs=1e-6)
    lost, guesses = true.drop(judged.index), review.guesses
    namings = lost.situation.str.startswith("naming").sum()
    assert guesses["unjudged_namings"] == guesses["inferred_namings"] == namings > 15
    assert 0 < len(lost) - namings <= guesses["unjudged_plays"] == review.table.unjudged.sum() - namings
    assert f"{namings} namings, and {guesses['unjudged_plays']} plays that may" in " ".join(str(review).split())
    assert judged.named.dropna().str.endswith(" (inferred)").all() and judged.named.notna().any()


def test_what_a_review_saves_marks_the_guess(write, tmp_path):
    review = impar_sim.review(write("game.txt", UNWRITTEN), samples=0)
    review.save(tmp_path / "saved")
    assert list(review.table.unjudged) == [0, 1, 1]
    assert "unjudged" in (tmp_path / "saved" / "table.csv").read_text()
    last = tmp_path / "saved" / "positions" / f"{len(review.positions) - 1}.toml"
    assert "B10 at 0 names R/G/B (inferred)" in tomllib.loads(last.read_text())["earlier"][7]["plays"]
    assert impar_sim.advise(last, samples=0).table.move[0] == review.decisions.best.iloc[-1]
    assert str(impar_sim.load(tmp_path / "saved")) == str(review)
    assert "The result of 1 unfinished game is the evaluator's guess." in str(review)
    assert impar_sim.review(played(), samples=0).guesses is None


def test_a_game_keeps_the_guess_of_its_record(write):
    record = read_game(write("game.txt", UNWRITTEN), None, {"rounds": 1}).record()
    assert pickle.loads(pickle.dumps(Game.from_record(record).copy())).record() == record
    game = Game.from_record(record, STEP)
    assert "B10 names R/G/B (inferred)" in repr(game) and "(inferred)" in game._repr_html_()
    assert "guessed to be red, and could have been green or blue" in impar_sim.advise(game, samples=0).note
    own = Game.from_record(record, STEP - 1)
    own.play(own.view().moves[1])
    assert "inferred" not in repr(own)


def test_advice_says_what_it_guessed_of_the_round():
    keys = tomllib.loads((TYPED / "three_answers.toml").read_text())
    assert "guessed" not in impar_sim.advise(keys, samples=0).note
    assert "guessed to be" in impar_sim.advise(Position(**keys | {"scores": [21, 18, 25, 30]}), samples=0).note
    del keys["round"]
    assert "it is guessed to be the first" in impar_sim.advise(keys | {"scores": keys["scores"][-1]}, samples=0).note


def test_a_guess_at_the_columns_is_marked(write):
    rows = [",".join(map(short, by_seat(each))) for each in disputes_of(played())]
    file = write("game.csv", "\n".join(["Norte,Leste,Sul", *rows[:20], "R1,R1,R1"]))
    assert "a guess that they have a column for each player" in replay.as_text(read_game(file, None), None)
    assert "what the columns mean is a guess" in " ".join(str(impar_sim.review(file, samples=0)).split())
    assert read_game(file, None, columns="players").inferred_columns is None


@pytest.mark.parametrize(
    ("language", "told", "heading"),
    [
        ("en", "Nobody wrote down what Leste named: red, green, or blue (inferred).", "Not judged"),
        slow("pt", "Ninguém anotou o que Leste pediu: vermelho, verde ou azul (deduzido).", "Sem análise"),
    ],
)
def test_the_pages_show_an_inferred_naming_as_such(write, visit, language, told, heading):
    file = write("game.txt", UNWRITTEN)
    pages = (
        replay.as_page(read_game(file, None), None, read_language(language)),
        impar_sim.review(file, samples=0).to_html(language),
    )
    for html, data in zip(pages, ("game", "review"), strict=True):
        page = visit(write("page.html", html), 390)
        scenes = page.evaluate(f"JSON.parse(byId('{data}').textContent).scenes.map((scene) => scene.step)")
        page.fill("#step", str(scenes.index(STEP)))
        assert page.inner_text("#status").endswith(told) and page.inner_text(".guess") == "→●■◆?"
        assert page.inner_text(".current").endswith(told.partition(": ")[2][:-1])
        assert_readable(page)
    assert heading in page.inner_text("#account")
