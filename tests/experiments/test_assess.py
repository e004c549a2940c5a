"""assess, on variants where the answer is known."""

import numpy as np
import pytest

import impar_sim
from impar_sim.engine.rules import RULE_NAMES
from impar_sim.experiments.assess.measures import MEASURES
from impar_sim.experiments.assess.wishes import Wish, granting, unbeaten, winner_among
from tests.support.project import ROOT


def covers(row, name, value):
    return row[f"{name}_low"] - 1e-9 <= value <= row[f"{name}_high"] + 1e-9


@pytest.mark.slow
def test_two_disputes_for_a_point_each():
    """Between two players, either one takes both and never lost the lead, or they are level and share the win."""
    rules = {"rounds": 1, "tiles_each": 2, "points": "one"}
    result = impar_sim.assess(players=2, rules=rules, strategy="random", games=4000, seed=1)
    row, games = (
        result.table.iloc[0],
        impar_sim.match(["random"] * 2, 4000, seed=1, rules=rules, fixed_seats=True, per_game=True),
    )
    assert row.lead_changes == 0 and row.length == row.length_low == row.length_high == 2
    assert row.tied_games == pytest.approx((games.per_game.score == 1).mean()) and row.comebacks == pytest.approx(
        row.tied_games / 2
    )
    assert row.seat_advantage == pytest.approx(np.ptp(games.by_seat.win_rate))
    assert covers(row, "skill", 0) and covers(row, "luck", 1) and 0 < row.choices < 1 and np.isnan(row.key_choices)


@pytest.mark.slow
def test_seats_and_skill_show_where_they_are_known_to_matter():
    """With six players and one round the seats are far from equal, and with sorted racks `duck` far outplays chance."""
    rules = {"rounds": 1, "rack_order": "sorted"}
    row = impar_sim.assess(players=6, rules=rules, strategy="duck", games=6000, seed=1).table.iloc[0]
    seats = impar_sim.match(["duck"] * 6, 300_000, seed=2, rules=rules, fixed_seats=True).by_seat.win_rate
    assert row.seat_advantage_low > 0 and covers(row, "seat_advantage", np.ptp(seats))
    assert row.skill_low > 0.05 and row.luck_high < 0.9


@pytest.mark.slow
def test_it_trains_once_and_keeps_the_player(tmp_path, monkeypatch):
    options = {"players": 2, "games": 60, "train_games": 300, "models": tmp_path / "models", "seed": 1}
    result = impar_sim.assess({"tiles_each": [2, "auto"]}, **options)
    (kept,) = (tmp_path / "models").iterdir()
    short, usual = result.table.iloc[0], result.table.iloc[1]
    assert (
        list(result.table.variant) == ["tiles_each=2", "rulebook"]
        and usual.key_choices == result.rulebook.key_choices[0]
    )
    assert (
        short.key_choices <= short.choices <= 3
        and short.key_choices < usual.key_choices < usual.choices
        and short.length == 6
    )
    monkeypatch.delattr("impar_sim.experiments.train.experiment.Train.play")
    assert impar_sim.assess({"tiles_each": [2, "auto"]}, workers=1, **options).table.equals(result.table)
    assert len(
        impar_sim.review(strategy="random", players=2, rules={"tiles_each": 2}, model=kept, games=8, seed=1).decisions
    )


def test_it_is_a_job_and_a_command_and_saves(cli, write, tmp_path):
    words = ["--over", "points=lowest,highest", "--strategy", "counter", "--games", 300, "--seed", 1]
    assert "points=highest changes the game" in cli("assess", *words, "--out", "saved").stdout
    job = 'seed = 1\n[[experiment]]\nkind = "assess"\nstrategy = "counter"\ngames = 300\n'
    job += 'over = { points = "lowest,highest" }'
    saved, run = (
        impar_sim.load(tmp_path / "saved"),
        impar_sim.run(write("job.toml", job), tmp_path / "run")["experiment-1"],
    )
    assert saved.table.equals(run.table) and len(saved.table) == 2 and saved.table.key_choices.isna().all()
    page = (tmp_path / "run" / "index.html").read_text("utf-8")
    defined = {name for name, each in MEASURES.items() if each.meaning.replace("'", "&#39;") in page}
    assert defined == {name for name in MEASURES if saved.table[name].notna().any()}


def test_no_measure_takes_the_column_of_a_rule():
    table = impar_sim.assess({"ties": ["first"]}, strategy="random", games=9, seed=1).table
    assert table.ties[0] == "first" and not MEASURES.keys() & {*RULE_NAMES, "players", "games"}


@pytest.mark.slow
def test_a_player_who_cannot_catch_up_is_left_behind_and_with_two_players_picks_nobody():
    @impar_sim.rule
    def handicap(round):
        return [points + 90 * (seat == 0 and round.number == 0) for seat, points in enumerate(round.points)]

    asked = {"players": 2, "strategy": "random", "games": 640, "seed": 1}
    rules = {"round_scores": handicap, "tiles_each": 3}
    behind, one_round = (impar_sim.assess(rules=rules | {"rounds": each}, **asked).table.iloc[0] for each in (2, 1))
    assert (behind.left_behind, behind.kingmaking, one_round.left_behind) == (0.5, 0, 0)


def test_a_verdict_gives_sizes_beside_the_same_table_size_and_the_chart_says_what_it_leaves_out():
    result = impar_sim.assess({"players": [3, 4], "rounds": range(1, 11)}, strategy="random", games=48, seed=1)
    first, *others = result._sentences()
    assert first.startswith(
        "rounds=10 changes the game most: with 3 players, played by random, a game has 120 disputes"
    )
    assert "120 disputes, up from 36" in first and "a stronger player may find otherwise" in others[-1]
    assert list(result.rulebook.players) == [4, 3] and "rulebook (3 players)" in str(result)
    ax = result.plot()
    drawn = " ".join(label.get_text().replace("\n", " ") for label in ax.get_yticklabels())
    left_out = next(each for each in others if "leaves out" in each)
    for row in result.table[result.table.rounds != 3].itertuples():
        assert (f"rounds={row.rounds} ({row.players} players" in drawn) != (
            f"={row.rounds} ({row.players} pl" in left_out
        )
    assert "left out" in ax.get_xlabel()


@pytest.mark.slow
def test_a_search_finds_the_variant_that_is_known_to_be_best(cli, tmp_path):
    """Sorting rewards skill, and each round makes the game longer."""
    words = ["--over", "rounds=1,2,5", "--over", "rack_order=shuffled,sorted", "--strategy", "duck", "--games", 800]
    cli("assess", *words, "--want", "Skill=more", "--want", "length=no more", "--seed", 1, "--out", "found")
    result = impar_sim.load(tmp_path / "found")
    assert len(result.screened) == 7 and len(result.finalists) == 4 and set(result.table.rack_order) == {"sorted"}
    assert (
        set(result.table.rounds) <= {1, 2} and "grant" in result._sentences()[0] and (result.table.games == 3200).all()
    )
    ax = result.plot()
    assert "All that duck screened" in str(result) and "played by duck" in ax.get_xlabel()
    headings = {label.get_position()[1]: label.get_text() for label in ax.get_yticklabels()}
    marked = {headings[each.xy[1]]: each.get_text() for each in ax.texts if "wish" in each.get_text()}
    assert marked == {"reward for skill": "wish: more", "length": "wish: no more"}
    stages = (each.skill[0] for each in (result.screened, result.finalists, result.rulebook))
    assert len(set(stages)) == 3  # each has its own deals
    options = {"strategy": "duck", "games": 200, "seed": 1}
    hopeless = impar_sim.assess({"rounds": [4, 5]}, want={"length": "less"}, **options)
    assert hopeless._findings()["measures"][::2] == ("No variant is shown to grant every wish", None)
    for want, complaint in [({"skil": "more"}, "mean 'skill'"), ({"skill": "lots"}, "no_less"), ("skill", "must give")]:
        with pytest.raises(impar_sim.InputError, match=complaint):
            impar_sim.assess({"rounds": [4, 5]}, want=want, **options)


def test_no_winner_is_named_among_variants_that_are_all_the_same():
    generator, wishes, granted, named = np.random.default_rng(1), [Wish("skill", "more")], 0, 0

    def measured(truth):
        value = generator.normal(truth, 0.01)
        return {"skill": value, "skill_low": value - 0.0196, "skill_high": value + 0.0196}

    for _ in range(400):
        rows = [measured(0.3) for _ in range(4)]
        granted += bool(granting(rows, measured(0.3), wishes))
        named += winner_among(rows, wishes) is not None
    assert granted <= 20 and named <= 8
    rows = [measured(0.3), measured(0.4), measured(0.3)]
    assert unbeaten(rows, wishes) == [1] and winner_among(rows, wishes) is rows[1]


def test_a_change_that_only_looks_clear_asks_for_more_games():
    result = impar_sim.assess({"rounds": [3, 4]}, strategy="duck", games=200, seed=1)
    result.table.loc[1, list(MEASURES)] = result.rulebook.loc[0, list(MEASURES)]
    for table, skill in ((result.rulebook, 0.1), (result.table, 0.13)):
        table[["skill", "skill_low", "skill_high"]] = skill, skill - 0.019, skill + 0.019
    assert "More games would tell whether there is a change in reward for skill under rounds=4." in result._sentences()


@pytest.mark.slow
def test_a_parameter_that_is_varied_is_named_even_at_its_default():
    impar_sim.load_plugin(ROOT / "examples" / "house.py")
    result = impar_sim.assess({"points.cost": [15, 20]}, rules={"points": "poison"}, strategy="duck", games=40, seed=1)
    assert list(result.table.variant) == ["points=poison:cost=15", "points=poison:cost=20"]
