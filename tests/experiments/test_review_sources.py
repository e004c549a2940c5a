"""What `review` is given: several files, mixed and repeated games, names, and arguments that conflict."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import impar_sim
from impar_sim import InputError
from impar_sim.web.bots import Bots
from impar_sim.web.saved_games import Folder, SavedGame
from impar_sim.web.summary import summary_of
from tests.support.browsing import assert_readable
from tests.support.project import ROOT

FIXTURES = ROOT / "tests" / "fixtures"
EVENING = FIXTURES / "typed" / "evening.txt"


def games(players=3, count=3, seed=1, **rules):
    return list(impar_sim.record(["random"] * players, count, seed=seed, rules=rules, fixed_seats=True))


def as_lines(records):
    return "".join(json.dumps(each) + "\n" for each in records)


@pytest.mark.slow
def test_games_of_other_rules_or_size_are_reviewed_apart(tmp_path, visit):
    three, six = games(3, 4), games(6, 4, rack_order="sorted")
    review = impar_sim.review([game for pair in zip(three, six, strict=True) for game in pair])
    for part, alone in zip(review.apart(), map(impar_sim.review, (three, six)), strict=True):
        pd.testing.assert_frame_equal(part.table, alone.table)
        assert [review.positions[row] for row in part.decisions.index] == alone.positions
    review.save(tmp_path)
    assert str(impar_sim.load(tmp_path)) == str(review) and review.games == 8
    assert "3,default rules,random" in (tmp_path / "table.csv").read_text()
    (tmp_path / "page.html").write_text(review.to_html(), "utf-8")
    page, report = visit(tmp_path / "page.html", 390), impar_sim.report(tmp_path).read_text("utf-8")
    assert_readable(page)
    for shown in (" ".join(str(review).split()), page.inner_text("#account"), page.inner_text("#mistakes"), report):
        assert "4 games, 3 players, default rules" in shown and "4 games, 6 players, rack_order=sorted" in shown


def test_a_game_that_is_given_twice_counts_once(caplog):
    assert impar_sim.review(impar_sim.record(["counter"] * 4, 8, seed=1), samples=0).games == 2
    assert "repeats an earlier game, as do 5 more" in caplog.text
    once = impar_sim.review(EVENING, samples=0)
    assert impar_sim.review([EVENING, EVENING], samples=0).table.equals(once.table)
    assert impar_sim.review([games()[0], games()[0] | {"game": 9}], samples=0).games == 1


def test_a_person_has_one_row_however_the_name_is_typed(caplog):
    tables = [["João", "Leste", "Sul"], ["joao", "leste", "Sul"]]
    review = impar_sim.review(
        [game | {"seats": seats, "seed": None} for game, seats in zip(games(count=2), tables, strict=True)], samples=0
    )
    assert dict(zip(review.table.strategy, review.table.games, strict=True)) == {"João": 2, "Leste": 2, "Sul": 2}
    assert "'joao' is taken to be 'João'" in caplog.text and "From 2 games, it cannot be said" in str(review)


def test_files_and_folders(write, tmp_path, cli):
    write("club/a.jsonl", as_lines(games()))
    write("club/notes.txt", "bring tea")
    write("club/photo.png", "")
    shutil.copy(EVENING, tmp_path / "club")
    write("b.jsonl", as_lines(games(seed=2)))
    done = cli("review", "club", "b.jsonl", "--format", "json", "--out", "saved", "--samples", 0)
    result = json.loads(done.stdout)
    assert result["games"] == 7 and "notes.txt is not a game record" in done.stderr and "photo.png" in done.stderr
    assert {"b.jsonl"} < {row["file"] for row in result["decisions"]}
    assert list(impar_sim.review(tmp_path / "club", seat="leste", samples=0).table.seat) == [1]
    with pytest.raises(InputError, match="'Oeste' is not one of the players, who are Norte, Leste, Sul"):
        impar_sim.review(EVENING, seat="Oeste")
    with pytest.raises(InputError, match="no such file"):
        impar_sim.review([EVENING, tmp_path / "lost.txt"])
    with pytest.raises(InputError, match="--columns"):
        impar_sim.review(FIXTURES / "typed")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"rules": {"rack_order": "sorted"}}, "played with rack_order=shuffled, not rack_order=sorted"),
        ({"rules": impar_sim.Rules(rounds=1)}, "played with rounds=3"),
        ({"seed": 2}, "dealt from seed 1, not 2"),
        ({"columns": "players"}, "columns is for typed games"),
        ({"seat": 3}, "seat must be a whole number from 0 to 2"),
    ],
)
def test_an_argument_that_conflicts_with_the_games_is_refused(write, arguments, complaint):
    for given in (games(), write("games.jsonl", as_lines(games()))):
        with pytest.raises(InputError, match=complaint):
            impar_sim.review(given, **arguments)


def test_an_argument_that_agrees_is_accepted_and_an_executor_is_used():
    class Counting(ThreadPoolExecutor):
        tasks = 0

        def submit(self, *arguments):
            self.tasks += 1
            return super().submit(*arguments)

    with Counting(1) as executor:
        review = impar_sim.review(games(), seed=1, rules={"colours": 4, "rounds": 3}, executor=executor, samples=0)
    assert executor.tasks and review.table.equals(impar_sim.review(games(), samples=0).table)


def test_the_games_of_play_have_their_own_numbers(tmp_path):
    folder, game, moves = Folder(tmp_path), impar_sim.Game(3, seed=5), []
    while not game.over:
        moves.append(tuple(game.view().moves[0]))
        game.play(moves[-1])
    folder.keep(SavedGame(number=3, seed=5, rules={}, bots=["a", "b"], seat=0, moves=tuple(moves)), over=True)
    assert json.loads(folder.record_file(3).read_text())["game"] == 3
    old = {"game": 0, "person": {"seat": 0, "practice": False}}  # as release 2 saved them
    folder.record_file(1).write_text(as_lines([games()[0] | old]))
    (tmp_path / "game-7.jsonl").write_text(as_lines([games()[1] | old]))
    (tmp_path / "game-8.jsonl").write_text(as_lines(games(seed=2)[:1]))
    assert set(impar_sim.review(tmp_path, samples=0).decisions.game) == {0, 1, 3, 7}
    assert impar_sim.review(tmp_path, game=7, samples=0).record["totals"] == games()[1]["totals"]
    assert [each["number"] for each in summary_of(folder, Bots([], None))["games"]] == [1, 3, 7]
    assert folder.finished() == [1, 3] and folder.next_number() == 9


def test_subfolders_are_read_and_every_other_file_is_accounted_for(write, tmp_path, caplog):
    club, bad = tmp_path / "club", games(seed=3)[0] | {"totals": [0, 0, 0]}
    write("club/2026/may/a.jsonl", as_lines([bad, *games()]))
    write("club/tables/b.jsonl", as_lines(games(seed=2)))
    write("club/.old/c.jsonl", as_lines(games(seed=4)))
    write("club/2026/photo.png", "")
    (club / "2026" / "again").symlink_to(club)
    for name in ("tables/current", "tables/1.json", "drills/game-1.json", "result.progress/request.json"):
        write(f"club/play/{name}", "1")
    review = impar_sim.review(club, samples=0)
    told = sorted(caplog.messages)
    assert review.games == 6 and len(told) == 3
    assert "a.jsonl, line 1: game 0" in told[0] and told[1].endswith("not .old") and told[2].endswith("photo.png")
    for place in (club, club / "saved"):
        review.save(place)
    caplog.clear()
    assert impar_sim.review(club, samples=0).table.equals(review.table)
    assert sorted(caplog.messages) == [
        *told,
        f"the saved results in {club} and {club / 'saved'} are no games, and are passed over",
    ]


def test_a_game_counts_once_however_its_names_are_accented(caplog):
    (game,) = games(count=1)
    copies = [game | {"seats": [name, "Leste", "Sul"], "person": {"practice": True}} for name in ("João", "Joao")]
    assert impar_sim.review(copies, samples=0).games == 1
    assert "practice games, which Your record leaves out, are reviewed too: 1 of" in caplog.text


def test_a_saved_review_says_what_was_left_out(write, tmp_path):
    write("club/good.txt", EVENING.read_text("utf-8"))
    write("club/bad.txt", "players: Norte, Leste, Sul\nrules: ties=firts\nR1 R2 R3\n")
    impar_sim.review(tmp_path / "club", samples=0).save(tmp_path / "out")
    assert any("bad.txt" in each for each in impar_sim.load(tmp_path / "out").notices)
    assert "bad.txt" in impar_sim.report(tmp_path / "out").read_text("utf-8")
