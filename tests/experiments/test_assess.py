"""assess, on variants where the answer is known."""

import copy

import numpy as np
import pytest

import impar_sim
from impar_sim.ai.model_file import read_model
from impar_sim.engine.rules import RULE_NAMES
from impar_sim.experiments.assess import kept_models
from impar_sim.experiments.assess.experiment import Assess
from impar_sim.experiments.assess.measures import MEASURES
from impar_sim.experiments.assess.wishes import Wish, unbeaten, winner_among
from impar_sim.running.checkpoint import Checkpoint
from tests.support import same_game
from tests.support.project import ROOT


def covers(row, name, value):
    return row[f"{name}_low"] - 1e-9 <= value <= row[f"{name}_high"] + 1e-9


def in_one_line(result):
    return " ".join(str(result).split())


def with_changes(rows, **changes):
    """The rows with no differences but these, each a value and a half-width, in all but the rulebook's."""
    rows = rows.copy()
    rows[[name for name in rows if "_difference" in name]] = 0.0
    for name, (value, half) in changes.items():
        columns = [f"{name}_difference{end}" for end in ("", "_low", "_high")]
        rows.loc[rows.variant != "rulebook", columns] = value, value - half, value + half
    return rows


def filled_marks(ax):
    return [line.get_markerfacecolor() == line.get_color() for line in ax.lines if line.get_marker() == "o"]


@pytest.fixture(scope="module")
def of_duck():
    options = {"rules": {"rounds": 2}, "players": 3, "strategy": "duck", "games": 150, "seed": 1}
    return impar_sim.assess({"rack_order": ["sorted"]}, quick=True, **options)


@pytest.fixture(scope="module")
def sorted_racks():
    """Sorted racks give far more choices. A shipped model suits them, so nothing is trained."""
    return impar_sim.assess({"rack_order": ["sorted"]}, rules={"rounds": 2}, players=3, games=75, seed=1)


def test_the_answer_comes_first_and_fits_a_screen(sorted_racks, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    text = str(sorted_racks)
    assert text.startswith("rack_order=sorted, rounds=2 changes the game: with 3 players, ")
    assert len(text.splitlines()) <= 24 and text.count("95% interval") == 1


def test_each_measure_has_its_difference_at_each_table(sorted_racks):
    rows = sorted_racks.by_table
    assert list(rows.table) == ["experts", "casual", "mixed"] * 2
    for name in MEASURES:
        differences = rows[f"{name}_difference"]
        assert list(differences) == pytest.approx([0, 0, 0, *(rows[name].values[3:] - rows[name].values[:3])])
        assert differences.between(rows[f"{name}_difference_low"], rows[f"{name}_difference_high"]).all()
    levels = sorted_racks.by_level
    assert list(levels.groupby("variant").win_rate.sum()) == pytest.approx([1, 1])
    assert levels.win_rate[3] > levels.win_rate[5] and levels.left_behind[3] < levels.left_behind[5]


def test_each_chart_draws_what_its_title_says(sorted_racks):
    def drawn(chart):
        ax = sorted_racks.plot(chart)
        dots = [line for line in ax.lines if line.get_marker() == "o"]
        return " ".join(ax.get_title().split() or ax.get_title("left").split()), [line.get_xdata()[0] for line in dots]

    rows = sorted_racks.by_table.iloc[[0, 3, 1, 4, 2, 5]]
    title, values = drawn("luck")
    assert "luck counts for less against random players" in title and values[1] < values[0]
    assert values == pytest.approx(list(rows.luck / 2))  # the plain frequency
    title, values = drawn("wins_by_level")
    assert f"the beginner wins {100 * values[-1]:.0f} games in 100, and the expert {100 * values[1]:.0f}" in title


def test_a_strategy_gives_a_verdict_only_where_the_quick_player_agrees(of_duck):
    result = copy.deepcopy(of_duck)
    assert "changes the game" in in_one_line(result) and "The quick player agrees on " in in_one_line(result)
    result.checked = with_changes(result.checked)
    assert "makes a difference to duck" in in_one_line(result) and "changes the game" not in in_one_line(result)
    assert result._findings()["choices"].claim.endswith("no verdict on the game")


@pytest.mark.parametrize(
    ("change", "opinion", "words"),
    [
        ((-0.05, 0.01), "agrees", "on comebacks at a table of its own, and on reward for skill against random players"),
        ((-0.03, 0.022), "too unsure", "-3.0 in 100 (-5.2 to -0.8), which may be chance among so many comparisons."),
        ((-0.015, 0.01), "too unsure", "-1.5 in 100 (-2.5 to -0.5), which may be too small to matter."),
        ((0.01, 0.05), "too unsure", "+1.0 in 100 (-4.0 to +6.0)"),
        ((-0.0001, 0.01), "disagrees", "disagrees: its change against random players is 0.0 in 100 (-1.0 to +1.0)."),
        ((0.1, 0.02), "disagrees", "disagrees: its change against random players is +10.0 in 100"),
    ],
)
def test_a_quick_player_who_disagrees_is_told_from_one_who_is_unsure(of_duck, change, opinion, words):
    result = copy.deepcopy(of_duck)
    result.by_table = with_changes(result.by_table, comebacks=(0.2, 0.01), skill=(-0.03, 0.01))
    result.checked = with_changes(result.checked, comebacks=(0.2, 0.01), skill=change)
    assert words in in_one_line(result)
    assert list(result._shown_tables()[0].table["quick player"]) == [opinion, "agrees"]
    assert any("otherwise is too unsure" in note for note in result._notes())


@pytest.mark.parametrize(
    ("change", "words", "is_filled"),
    [
        ((0.032, 0.033), "in 100, a change of +3.2 (-0.1 to +6.5) that may be chance", False),
        ((0.015, 0.005), "in 100, a change of +1.5 (+1.0 to +2.0) that is too small to matter", False),
        ((0.05, 0.01), "in 100, up from ", True),
    ],
)
def test_a_levels_change_is_stated_flatly_and_filled_only_if_it_is_shown(sorted_racks, change, words, is_filled):
    result = copy.deepcopy(sorted_racks)
    result.by_level = with_changes(result.by_level, win_rate=change)
    assert words in result._on_levels(result._telling())[0]
    assert filled_marks(result.plot("wins_by_level")) == [True, is_filled] * 3
    assert ("neither is shown to change" in result._charts_and_titles()["wins_by_level"][1]) != is_filled


def test_every_undecided_measure_is_named_and_has_its_rows(sorted_racks):
    result = copy.deepcopy(sorted_racks)
    result.by_table = with_changes(result.by_table, skill=(-0.03, 0.022), kingmaking=(-0.125, 0.122))
    assert "what is undecided: kingmaking and reward for skill under" in in_one_line(result)
    undecided = next(each.table for each in result._shown_tables() if each.caption == "What is undecided")
    assert list(undecided.table) == ["vs random", "experts", "vs casual", "casual", "mixed", "mixed"]


def test_a_few_changes_are_all_shown_and_a_doubt_names_its_table(sorted_racks):
    result = copy.deepcopy(sorted_racks)
    result.by_table = with_changes(result.by_table, comebacks=(0.2, 0.01), kingmaking=(-0.125, 0.122))
    result.by_table.loc[result.by_table.table != "casual", "kingmaking_difference"] = 0.0
    assert "what is undecided: kingmaking among casual players under" in in_one_line(result)
    assert list(result._short_table(result._telling()).table.table) == ["experts", "casual", "mixed"]


def test_the_terminal_shows_the_mixed_table_and_counts_the_rows_that_it_leaves_out(sorted_racks):
    short = sorted_racks._short_table(sorted_racks._telling())
    whole = sorted_racks._shown_tables()[0]
    assert f"({len(short.table)} of {len(whole.table)} rows;" in short.caption and "mixed" in set(short.table.table)


def test_it_explains_its_thresholds_its_games_and_its_players(sorted_racks, of_duck):
    assert "among weaker ones. A change matters from 2 in 100." in " ".join(sorted_racks._terms())
    assert "allow for 36 comparisons" in sorted_racks._notes()[0]
    assert "75 games for each set of rules at each table, and more for skill: in all, 750" in in_one_line(sorted_racks)
    assert sorted_racks.deals == 75  # every table and variant shares them
    assert "quick player" not in str(sorted_racks) and "quick player here is the shipped master" in in_one_line(of_duck)
    quick = copy.deepcopy(sorted_racks)
    quick.arguments["quick"] = True
    quick.table["train_games"] = 100
    assert "Each expert here is the quick player: master after a short training" in in_one_line(quick)


def test_the_charts_name_their_scale_and_leave_room_for_a_mark_at_zero(sorted_racks):
    *figures, band = (text.get_text() for text in sorted_racks.plot("measures").texts)
    assert all(figure.endswith("\N{MULTIPLICATION SIGN}") for figure in figures) and "too small to matter" in band
    assert sorted_racks.plot("wins_by_level").get_xlim()[0] < 0
    levels = sorted_racks.by_level.assign(win_rate=0.01)
    assert "wins 1 game in 100" in sorted_racks._telling().title_of_levels(levels, None, "win_rate")


@pytest.mark.slow
def test_a_rule_for_winners_that_needs_a_finished_game_says_what_to_write_and_costs_only_the_verdict(tmp_path):
    @impar_sim.rule
    def most_at_the_end(round):
        if sum(round.taken) < round.tiles_each:
            return []
        return [max(range(round.players), key=lambda seat: round.totals[seat] + round.points[seat])]

    asked = {"rules": {"winners": most_at_the_end}, "train_games": 16, "models": tmp_path, "seed": 1}
    with pytest.raises(impar_sim.RuleError, match=r"(?s)an unfinished game.*return list\(range\(round.players\)\)"):
        impar_sim.assess(games=8, **asked)
    result = impar_sim.assess(strategy="sheet", games=600, **asked)
    assert result.table.skill_difference_high[0] < 0 and result.checked is None
    assert "no verdict on the game" in in_one_line(result) and "The quick player could not play" in in_one_line(result)


@pytest.mark.slow
def test_doubling_every_score_gets_no_verdict_though_the_cheat_sheet_plays_worse():
    result = impar_sim.assess(rules={"points": same_game.twice}, strategy="sheet", seed=1)
    assert result.table.skill_difference_high[0] < -0.02 < result.checked.skill_difference.iloc[-1]
    assert "makes a difference to sheet" in in_one_line(result) and "changes the game" not in in_one_line(result)


@pytest.mark.slow
def test_a_player_who_does_not_understand_a_variant_cannot_reverse_the_answer():
    result = impar_sim.assess(rules={"contest": "led_colour"}, strategy="sheet", games=2000, seed=1)
    assert result.table.skill_difference_high[0] < 0 < result.checked.skill_difference_low.iloc[-1]
    assert "no verdict on reward for skill" in in_one_line(result)


@pytest.mark.slow
def test_seats_and_skill_show_where_they_are_known_to_matter():
    """With six players and one round the seats are far from equal, and with sorted racks `duck` far outplays chance."""
    rules = {"rounds": 1, "rack_order": "sorted"}
    row = impar_sim.assess(players=6, rules=rules, strategy="duck", games=6000, seed=1).table.iloc[0]
    seats = impar_sim.match(["duck"] * 6, 300_000, seed=2, rules=rules, fixed_seats=True).by_seat.win_rate
    assert row.seat_advantage_low > 0 and covers(row, "seat_advantage", np.ptp(seats))
    assert row.skill_low > 0.05 and row.luck_high < 0.9


@pytest.mark.slow
def test_it_trains_both_games_alike_and_once_and_keeps_the_players(tmp_path, monkeypatch):
    options = {"players": 2, "games": 60, "train_games": 100, "models": tmp_path / "models", "seed": 1}
    result = impar_sim.assess({"tiles_each": [2, "auto"]}, **options)
    kept = sorted((tmp_path / "models").iterdir())
    short, usual = result.table.iloc[0], result.table.iloc[1]
    assert list(result.table.variant) == ["tiles_each=2", "rulebook"] and list(result.table.train_games) == [100, 100]
    assert len(kept) == 2 * len(kept_models.TRAINING_SEEDS) and usual.key_choices == result.rulebook.key_choices[0]
    assert short.choices <= 3 and short.key_choices < usual.key_choices < usual.choices and short.length == 6
    monkeypatch.delattr(kept_models, "train")
    assert impar_sim.assess({"tiles_each": [2, "auto"]}, workers=1, **options).by_table.equals(result.by_table)
    model = next(file for file in kept if read_model(file)[1].tiles_each == 2)
    review = impar_sim.review(strategy="random", players=2, rules={"tiles_each": 2}, model=model, games=8, seed=1)
    assert len(review.decisions)
    lineup = impar_sim.assess({"tiles_each": [2]}, lineup=["master", "master:slips=0.5"], **options)
    assert lineup.follows_rules and list(lineup.by_level.level) == ["master", "master:slips=0.5"] * 2


def test_it_is_a_job_and_a_command_and_saves(cli, write, tmp_path):
    words = ["--over", "rounds=1,3", "--lineup", "counter", "--lineup", "random", "--games", 50, "--seed", 1]
    assert "rounds=1 changes the game" in cli("assess", *words, "--out", "saved").stdout
    job = 'seed = 1\n[[experiment]]\nkind = "assess"\nlineup = ["counter", "random"]\ngames = 50\n'
    job += 'over = { rounds = "1,3" }'
    saved = impar_sim.load(tmp_path / "saved")
    run = impar_sim.run(write("job.toml", job), tmp_path / "run")["experiment-1"]
    assert saved.table.equals(run.table) and len(saved.table) == 2 and saved.table.key_choices.isna().all()
    assert saved.by_level.equals(run.by_level) and str(saved) == str(run)
    page = (tmp_path / "run" / "index.html").read_text("utf-8")
    defined = {name for name, each in MEASURES.items() if each.meaning.replace("'", "&#39;") in page}
    assert defined == {name for name in MEASURES if saved.table[name].notna().any()}


def test_a_run_goes_on_from_its_progress_whatever_the_workers(tmp_path):
    def played(games, workers, folder):
        checkpoint = Checkpoint(tmp_path / folder)
        return Assess(lineup=["duck", "random", "random"], games=games, workers=workers, seed=1).run(checkpoint)

    played(90, 1, "resumed")
    assert played(180, 2, "resumed").by_level.equals(played(180, 1, "fresh").by_level)


def test_no_measure_takes_the_column_of_a_rule():
    table = impar_sim.assess({"ties": ["first"]}, strategy="random", games=9, seed=1).table
    assert table.ties[0] == "first" and not MEASURES.keys() & {*RULE_NAMES, "players", "games"}


@pytest.mark.slow
def test_a_player_who_cannot_catch_up_is_left_behind_and_with_two_players_picks_nobody():
    @impar_sim.rule
    def handicap(round):
        return [points + 90 * (seat == 0 and round.number == 0) for seat, points in enumerate(round.points)]

    asked = {"players": 2, "strategy": "random", "games": 640, "train_games": 16, "seed": 1}
    rules = {"round_scores": handicap, "tiles_each": 3}
    behind, one_round = (impar_sim.assess(rules=rules | {"rounds": each}, **asked).table.iloc[0] for each in (2, 1))
    assert (behind.left_behind, behind.kingmaking, one_round.left_behind) == pytest.approx((0.5, 0, 0), abs=1e-3)


def test_a_variant_is_set_beside_the_same_table_size():
    result = impar_sim.assess({"players": [3, 4], "rounds": [1, 3]}, strategy="random", games=12, seed=1)
    assert list(result.rulebook.players) == [4, 3] and list(result.table.length_difference) == [-24, 0, -24, 0]
    assert result.table.choices_difference[0] == pytest.approx(result.table.choices[0] - result.rulebook.choices[1])
    assert "a game has 12 disputes, down from 36" in result._sentences()[0] and "rounds=1 (3 players)" in str(result)


@pytest.mark.slow
def test_a_search_finds_the_variant_that_is_known_to_be_best(cli, tmp_path):
    """Sorting rewards skill, and each round makes the game longer."""
    words = ["--over", "rounds=1,2,5", "--over", "rack_order=shuffled,sorted", "--strategy", "duck", "--games", 100]
    cli("assess", *words, "--want", "Skill=more", "--want", "length=no more", "--seed", 1, "--out", "found")
    result = impar_sim.load(tmp_path / "found")
    assert len(result.screened) == 7 and len(result.finalists) == 4 and set(result.table.rack_order) == {"sorted"}
    assert (
        set(result.table.rounds) <= {1, 2} and "grant" in result._sentences()[0] and (result.table.games == 400).all()
    )
    ax = result.plot("measures")
    assert "the quick player screened 6 variants, and duck tried 3" in result._sentences()[1]
    marked = [" ".join(label.get_text().split()) for label in ax.get_yticklabels() if "wish" in label.get_text()]
    assert marked == ["reward for skill (wish: more)", "length (wish: no more)"]
    stages = (each.skill[0] for each in (result.screened, result.finalists, result.rulebook))
    assert len(set(stages)) == 3  # each has its own deals
    options = {"strategy": "duck", "games": 8, "seed": 1}
    hopeless = impar_sim.assess({"rounds": [4, 5]}, want={"length": "less"}, **options)
    assert hopeless._findings()["answer"][::2] == ("No variant is shown to grant every wish", None)
    for want, complaint in [({"skil": "more"}, "mean 'skill'"), ({"skill": "lots"}, "no_less"), ("skill", "must give")]:
        with pytest.raises(impar_sim.InputError, match=complaint):
            impar_sim.assess({"rounds": [4, 5]}, want=want, **options)


def test_a_search_gives_each_figure_once_and_draws_the_variant_that_it_quotes():
    result = impar_sim.assess({"rounds": [1, 2]}, lineup=["random", "duck", "random"], games=12, seed=1)
    result.screened = result.finalists = result.table
    result.checked = None
    result.arguments["want"] = {"length": "less"}
    sentences = result._sentences()
    assert sentences[0].startswith("rounds=1 grants every wish for this table, and best: ")
    assert [" ".join(sentences).count(f"a game has {length} disputes") for length in (12, 24)] == [1, 1]

    result.arguments["want"] = {"skill": "more"}
    result.by_table = with_changes(result.by_table, skill=(0.05, 0.01))
    greatest = result.by_table.variant == "rounds=1"
    result.by_table.loc[greatest, [f"skill_difference{end}" for end in ("", "_low", "_high")]] = -0.3, -0.31, -0.29
    assert result._sentences()[0].startswith("rounds=2 grants") and "rounds=2" in result._findings()["measures"].claim


@pytest.mark.parametrize("measure", MEASURES.values(), ids=MEASURES)
def test_a_sentence_s_figures_never_round_away_a_change_that_matters(measure):
    before = 13.55 / measure.unit.scale
    assert measure.figure(before) != measure.figure(before + measure.matters)


def test_no_winner_is_named_among_variants_that_are_all_the_same():
    generator, wishes, granted, named = np.random.default_rng(1), [Wish("skill", "more")], 0, 0

    def measured(truth):
        value = generator.normal(truth, 0.01)
        return {"skill": value, "skill_low": value - 0.0196, "skill_high": value + 0.0196}

    for _ in range(400):
        rows = [measured(0.3) for _ in range(4)]
        rulebook = measured(0.3)
        granted += any(wishes[0].outcome(row, rulebook, among=len(rows)) > 0 for row in rows)
        named += winner_among(rows, wishes) is not None
    assert granted <= 20 and named <= 8
    rows = [measured(0.3), measured(0.4), measured(0.3)]
    assert unbeaten(rows, wishes) == [1] and winner_among(rows, wishes) is rows[1]


def test_a_change_that_only_looks_clear_asks_for_more_games():
    result = impar_sim.assess({"next_round": ["last_winner"]}, strategy="random", games=20, seed=1)
    result.by_table = with_changes(result.by_table, skill=(0.03, 0.028))
    assert "More games may settle what is undecided: reward for skill" in in_one_line(result)


def test_an_assessment_of_release_3_keeps_the_meanings_that_it_had():
    result = impar_sim.load(ROOT / "tests" / "fixtures" / "release-3" / "job" / "assess")
    result.table.loc[1, ["tied_games", "tied_games_low", "tied_games_high"]] = 0.6, 0.55, 0.65
    assert "the lowest total is shared in 60 games in 100" in " ".join(result._sentences())
    assert "how often the win is shared" not in " ".join(result._terms())


@pytest.mark.slow
def test_a_parameter_that_is_varied_is_named_even_at_its_default():
    impar_sim.load_plugin(ROOT / "examples" / "house.py")
    result = impar_sim.assess({"points.cost": [15, 20]}, rules={"points": "poison"}, strategy="duck", games=4, seed=1)
    assert list(result.table.variant) == ["points=poison:cost=15", "points=poison:cost=20"]
