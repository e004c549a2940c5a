"""A number is shown as what it is, and a sentence, its chart and its table agree."""

import copy
import functools
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot
from matplotlib.figure import Figure

import impar_sim
from impar_sim.experiments.results.gaps import Gaps
from impar_sim.experiments.results.rate_charts import gap_dots
from impar_sim.reporting.tables import CHANGE, CaptionedTable, text_table
from impar_sim.stats.intervals import Estimate
from tests.support.stored_results import stored


@pytest.fixture(autouse=True)
def no_figures_left():
    yield
    pyplot.close("all")


@functools.cache
def small_tournament():
    return impar_sim.tournament(["random", "longest", "duck", "simple"], games=200, seed=1)


def column(shown, heading):
    return [row[shown.header.index(heading)] for row in shown.rows]


def changed(kind, table, name, rows):
    """A stored result in which one estimate has these values, each with half of its interval's width."""
    result = copy.deepcopy(stored()[kind])
    estimates = [(value, value - half, value + half) for value, half in rows]
    getattr(result, table)[[name, f"{name}_low", f"{name}_high"]] = np.array(estimates)
    return result


def cost_of(value, name="cost"):
    return {name: value, f"{name}_low": value - 0.003, f"{name}_high": value + 0.003}


def solid_dots(ax):
    return [line.get_markerfacecolor() == line.get_color() for line in ax.lines if line.get_marker() == "o"]


def test_tune_shows_its_parameters_as_they_are_typed():
    assert stored()["tune"]._text_tables()[1].rows == [["early_weight", "0.5", "0.9532"], ["high_weight", "2", "3.522"]]


NAMES = ["cost", "gain", "share", "luck", "legal", "p_next", "start", "opinion", "variant", "points", "target", "index"]


@pytest.mark.parametrize(
    "names", [*zip(NAMES[::2], NAMES[1::2], strict=True), ("x", "x_low"), ("x_high", "fair_share_low")]
)
def test_a_parameter_may_have_any_name(names):
    result = copy.deepcopy(stored()["sweep"])
    values = dict(zip(names, ([0.1234567, 0.1234567, 1.5, 1.5], [1000, 2000, 1000, 2000]), strict=True))
    result.table, result.axes = result.table.drop(columns=result.axes).assign(**values), list(names)
    result.table["strategy"] = [
        f"mine:{names[0]}={one},{names[1]}={other}" for one, other in zip(*values.values(), strict=True)
    ]
    (shown,) = result._text_tables()
    assert shown.header[:5] == [*names, "games", "fair share", "win rate"]
    assert [row[:2] for row in shown.rows[::3]] == [["0.1234567", "1000"], ["1.5", "2000"]]
    assert f"{names[0]}=0.1234567, {names[1]}=1000" in result._sentences()[0]
    assert not any(sentence.startswith((f"With {name}", name)) for sentence in result._glossary() for name in names)
    assert result.plot().get_xlabel().startswith(names[0])


def test_a_sweep_over_players_compares_gains_over_the_fair_share_throughout():
    result = impar_sim.sweep("simple", {"players": "3:6:1", "rack_order": "shuffled,sorted"}, games="8k", seed=7)
    (sentence,) = result._sentences()
    (shown,) = result._text_tables()
    ax = result.plot()
    assert "wins 34.6 more games in 100 (33.7 to 35.5) than its fair share" in sentence
    assert "none is clearly best" in sentence and "as well at (players=4, rack_order=sorted)" in sentence
    assert column(shown, "over fair share")[1] == "+34.6 in 100"
    assert column(shown, "is it best?") == ["no", "perhaps", "no", "perhaps", *["no"] * 4]
    (rings,) = (line for line in ax.lines if line.get_fillstyle() == "none")
    assert rings.get_xydata().round(3).tolist() == [[3, 0.346], [4, 0.332]]
    assert "fair share" in ax.get_ylabel().replace("\n", " ")


def test_a_sweep_s_differences_between_table_sizes_are_on_the_scale_of_its_chart():
    result = impar_sim.sweep("simple", {"players": [3, 4]}, baseline={"players": 4}, games="40k", seed=1)
    _, differences = result._text_tables()
    raw = result.table.difference[0]
    assert raw > 0 and differences.rows[0][:2] == ["3", f"{100 * (raw - 1 / 3 + 1 / 4):+.1f} in 100"]
    assert len(differences.rows) == 1
    assert result._sentences()[1].startswith("Lead over the fair share is lower at players=3 than at players=4")


def test_a_sweep_s_best_setting_heeds_its_paired_differences():
    result = changed("sweep", "table", "win_rate", [(0.3 + step / 200, 0.02) for step in range(4)])
    result.table = result.table.drop(columns=result.axes).assign(x=range(4))
    result.axes = ["x"]
    assert result._headline().startswith("No setting")
    result.arguments["baseline"] = {"x": 3}
    gaps = result.table.win_rate - result.table.win_rate[3]
    result.table = result.table.assign(difference=gaps, difference_low=1.1 * gaps, difference_high=0.9 * gaps)
    assert "does best at x=3" in result._headline()
    assert column(result._text_tables()[0], "is it best?") == ["no", "no", "no", "yes"]
    assert solid_dots(result.plot("differences")) == [True] * 3


def test_a_tournament_says_what_it_leaves_out_and_what_it_allows_for():
    result = impar_sim.tournament(["random", "longest", "duck", "simple"], games=200, shortlist=2, seed=1)
    ax = result.plot("dynamics")
    assert "among the best 2 of 4" in " ".join(ax.get_title().split())
    assert "not drawn: 2 more" in " ".join(ax.get_xlabel().split())
    invaders = result._text_tables()[1]
    assert "allowing for 3 comparisons" in invaders.caption
    cells = {text.get_text().split()[1].replace("\N{EN DASH}", " to ") for text in result.plot("invasion").texts}
    assert cells == set(column(invaders, "95% interval"))


def test_an_interval_never_passes_for_an_exact_figure():
    result = changed("match", "by_seat", "win_rate", [(0.0002, 0.0001), (0.5, 0.02), (0.5, 0.02)])
    assert [row[1:3] for row in result._text_tables()[1].rows[:2]] == [
        ["0.02%", "0.01 to 0.03"],
        ["50.00%", "48.00 to 52.00"],
    ]


@pytest.mark.parametrize(
    ("rows", "first"),
    [
        ([(-0.44, -0.49, -0.38), (0.3, 0.2, 0.4), (-2, -4.5, 0.3)], ["-0.44", "-0.49 to -0.38"]),  # beside a rare group
        ([(-0.03, -0.1, 0.04), (1, -1, 3), (2, 0, 4)], ["-0.03", "-0.10 to +0.04"]),  # among rare groups
        ([(0.44, 0.03, 0.85)], ["+0.44", "+0.03 to +0.85"]),  # which misses 0
        ([(0.44, -0.13, 1.01)], ["+0.4", "-0.1 to +1.0"]),
        ([(-0.02, -1.0, 0.96)], ["0.0", "-1.0 to +1.0"]),  # which has no sign to give
    ],
)
def test_a_column_has_one_precision_which_keeps_its_answers_and_is_its_chart_s(rows, first):
    gaps = Gaps(["x"] * len(rows), [Estimate(*row) for row in rows], CHANGE)
    cells = text_table(CaptionedTable("", gaps.as_table("gap"), {"gap": CHANGE})).rows
    assert cells[0] == first
    assert len({len(row[0].partition(".")[2]) for row in cells}) == 1
    ax = Figure().add_subplot()
    gap_dots(ax, gaps, "x")
    assert [text.get_text() for text in ax.texts] == [cells[place][0] for place in gaps.drawn]


def test_a_difference_keeps_the_precision_of_its_column_where_it_stands_without_the_others():
    halves = [(5, 0.4), (1, 0.02), (0, 0.4)]
    gaps = Gaps(list("abc"), [Estimate(value, value - half, value + half) for value, half in halves], CHANGE, [], 1)
    ax = Figure().add_subplot()
    gap_dots(ax, gaps, "x")
    assert gaps.in_words(0) == "+5.00 (+4.60 to +5.40)" and [text.get_text() for text in ax.texts] == ["+5.00"]


@pytest.mark.parametrize("kind", ["match", "sweep", "tournament", "train"])
def test_a_sentence_quotes_a_figure_with_the_precision_of_its_column(kind):
    """Most intervals are wide, and one needs a second decimal place."""
    others = len(stored()[kind].table) - 2
    result = changed(kind, "table", "win_rate", [(0.6, 0.02), *[(0.3, 0.02)] * others, (0.1, 0.0003)])
    quoted = re.findall(r"([\d.]+%) \(([\d.]+ to [\d.]+)\)", result._sentences()[0])
    shown = result._text_tables()[0]
    at = shown.header.index("win rate")
    assert quoted and set(quoted) <= {tuple(row[at : at + 2]) for row in shown.rows}


@pytest.mark.parametrize(("rate", "clear"), [(0.278, False), (0.29, True)])
def test_an_invasion_is_marked_just_when_the_sentence_finds_it(rate, clear):
    """Both intervals exclude the fair share, but the first is only the best of three."""
    result = copy.deepcopy(small_tournament())
    first, second = result.table.strategy[:2]
    rates = np.where((result.invasion.field == first) & (result.invasion.strategy == second), rate, 0.1)
    result.invasion = result.invasion.assign(win_rate=rates, win_rate_low=rates - 0.025, win_rate_high=rates + 0.025)
    ax = result.plot("invasion")
    finding = result._findings()["invasion"]
    (cell,) = (text.get_text() for text in ax.texts if text.get_position() == (0, 1))
    assert (finding.subject == second) == ("?" not in cell) == (ax.images[0].get_array()[1, 0] != 0.25) == clear
    assert column(result._text_tables()[1], "against fair share")[0] == ("above" if clear else "unclear")


@pytest.mark.parametrize(
    ("edge", "half", "claim", "marks"),
    [
        (0.022, 0.02, "No seat is clearly favoured", ["unclear", "unclear", "unclear"]),
        (0.04, 0.02, "Seat 2 wins most", ["unclear", "unclear", "above"]),
        (0.002, 0.001, "Seats hardly matter", ["unclear", "unclear", "above"]),
    ],
)
def test_seats_are_judged_once_and_alike(edge, half, claim, marks):
    result = changed("match", "by_seat", "win_rate", [(1 / 3 + each * edge, half) for each in (-0.5, -0.5, 1)])
    assert result._sentences()[1].startswith(claim) and " ".join(str(result).lower().split()).count(claim.lower()) == 1
    assert " ".join(str(result).lower().split()).count("seat 2") <= 1
    assert column(result._text_tables()[1], "against fair share") == marks
    assert solid_dots(result.plot("seats")) == [mark != "unclear" for mark in marks]


def test_compare_speaks_for_the_winner_and_keeps_the_order_of_a_and_b():
    for pair, difference in (
        (("longest", "simple"), ["-10.4 in 100", "-19.0 to -2.1"]),
        (("simple", "longest"), ["+10.4 in 100", "+2.1 to +19.0"]),
    ):
        result = impar_sim.compare(*pair, seed=1, recombine=False)
        assert result._sentences() == ["simple is better than longest: it wins 10.4 more games in 100 (2.1 to 19.0)."]
        gap, rates = result._text_tables()
        assert gap.header[:2] == ["A", "B"] and gap.rows == [[*pair, "1,000", *difference]]
        assert column(rates, "strategy") == list(pair)
        ax = result.plot()
        assert ax.lines[0].get_ydata()[-1] == pytest.approx(0.104, abs=5e-4)
        assert [text.get_text() for text in ax.texts] == ["longest ahead", "no difference", "simple ahead"]


@pytest.mark.parametrize("gain", [-0.05, 0.01, 0.05])
def test_tune_says_what_to_keep_and_draws_the_gain_that_it_tested(gain):
    result = changed("tune", "table", "gain", [(gain, 0.02)])
    (sentence,) = result._sentences()
    ax = result.plot()
    harm = "wins 5.0 fewer games in 100 (3.0 to 7.0) than tips. "
    harm += "Keep the starting values: early_weight=0.5 and high_weight=2."
    assert sentence.endswith(harm) == (gain < 0)
    band = ax.patches[0].get_bbox()
    assert band.containsy(result.rates.win_rate[1]) == ("no clear difference" in sentence) == (gain == 0.01)


@pytest.mark.parametrize("kind", ["train", "exploit"])
def test_a_learning_curve_shows_the_test_that_its_title_rests_on(kind):
    result = stored()[kind]
    finals = [line.get_ydata()[0] for line in result.plot().lines if line.get_marker() == "D"]
    assert finals == list(result.table.win_rate)


def test_assess_fills_the_dots_that_its_sentence_names():
    result = stored()["assess"]
    assert result._sentences()[0].endswith(
        "13.2 choices that matter among experts, up from 4.2; a player has 28 real choices among experts, up from 15."
    )
    dots = [line for line in result.plot("measures").lines if line.get_marker() == "o"]
    filled = [dot.get_markerfacecolor() == dot.get_color() for dot in dots]
    assert filled == [False, False, False, True, True, False, False, False, False]


def test_no_two_charts_of_a_result_have_one_title_and_no_difference_is_in_points():
    for result in stored().values():
        claims = [finding.claim for finding in result._findings().values()]
        assert len(set(claims)) == len(claims) and " pts" not in str(result)


def test_advice_marks_the_moves_that_its_sentence_calls_close():
    advice = impar_sim.advise(impar_sim.Game(seed=1), "random", me="random", samples=9, seed=1)
    advice.table = advice.table[:3].assign(
        gap=[0, -0.021, -0.1], gap_low=[0, -0.041, -0.12], gap_high=[0, -0.001, -0.08]
    )
    assert f"not shown to be better than: {advice.table.move[1]}." in str(advice)
    assert advice._repr_html_().count(">no<") == advice._repr_html_().count(">yes<") == 1


def test_a_review_s_sentence_chart_and_table_rank_the_same_kinds_of_decision():
    """Leading early is the costliest situation, but naming costs more in all."""
    costs = {("leading", "early"): 0.05, ("naming", "early"): 0.04, ("naming", "late"): 0.04, ("leading", "late"): 0.01}
    rows = [
        {"strategy": "mine", "situation": ", ".join(key), "kind": key[0], "stage": key[1], **cost_of(cost)}
        for key, cost in costs.items()
    ]
    result = copy.deepcopy(stored()["review"])
    result.chances = result.record = None
    result.situations = pd.DataFrame(rows)
    result.deals = 500
    others = cost_of(0.1, "luck") | cost_of(0.1, "others_cost") | cost_of(0.1, "remainder")
    result.table = pd.DataFrame([{"strategy": "mine", "games": 500, **cost_of(0.14, "own_cost"), **others}])
    assert result._sentences()[0].startswith(
        "mine gives up most when naming: 8.0 wins in 100 games (7.6 to 8.4), of 14"
    )
    assert [row[:2] for row in result._text_tables()[1].rows] == [["naming", "8.0 in 100"], ["leading", "6.0 in 100"]]
    ax = result.plot()
    assert [text.get_text() for text in ax.texts] == ["8.0", "6.0"] and solid_dots(ax) == [True, False]


def test_sentences_say_when_an_interval_includes_no_effect():
    few, many = (impar_sim.match(["simple"] + ["random"] * 5, games, seed=1)._sentences() for games in (12, 200_000))
    assert "no clear effect" in few[0] and "No seat is clearly favoured" in few[1]
    assert re.match(r"simple wins .* above the fair share", many[0]) and many[1].startswith("Seat 2 wins most")
    assert "includes no effect" in impar_sim.compare("longest", "random", games=80, seed=1)._sentences()[0]


def assert_each_claim_is_made_once(result):
    sentences, captions = result._sentences(), [shown.caption for shown in result._text_tables()]
    for number, (chart, finding) in enumerate(result._findings().items()):
        ax = result.plot(chart)
        assert "".join(ax.get_title().split()) == "".join(finding.claim.split())
        assert not finding.evidence or any(each.startswith(finding.claim) for each in sentences)
        assert number or sentences[0].startswith(finding.claim)
        assert " ".join(sentences + captions).lower().count(finding.claim.lower()) == bool(finding.evidence)
        pyplot.close(ax.figure)


QUICK = st.sampled_from(["random", "longest", "duck", "simple"])


@settings(max_examples=15)
@given(
    st.lists(QUICK, min_size=3, max_size=4),
    st.sampled_from([3, 300, 2000, 30_000]),
    st.integers(0, 99),
    st.integers(1, 3),
)
@pytest.mark.slow
def test_sentence_title_and_table_agree_with_the_intervals(lineup, games, seed, rounds):
    options = {"games": games, "seed": seed, "rules": {"rounds": rounds}}
    match = impar_sim.match(lineup, statistics=True, **options)
    tournament = impar_sim.tournament(["random", "longest", "duck"], players=3, **options)
    for result in (
        match,
        tournament,
        impar_sim.compare(*lineup[:2], **options),
        impar_sim.sweep(lineup[0], {"players": [3, 4]}, **options),
    ):
        assert_each_claim_is_made_once(result)
    if winner := match._findings()["win_rates"].subject:
        assert match.table.set_index("strategy").win_rate_low[winner] > 1 / len(lineup)
    assert bool(tournament._findings()["ranking"].subject) == tournament.table.beats_next[0]


def test_claims_go_no_further_than_the_games():
    assert_each_claim_is_made_once(impar_sim.match(["duck", "random", "random"], 2000, seed=9))
    assert_each_claim_is_made_once(impar_sim.tournament(["random", "longest", "duck", "simple"], games=10_000, seed=1))
    few = small_tournament()
    assert few._findings()["alpha_rank"].subject is None and few._text_tables()[0].rows[-1][-2:] == ["", ""]
    (idle,) = impar_sim.sweep("simple", {"step_down": [True, False]}, games=2000, seed=1)._sentences()
    assert idle.startswith("No setting") and idle.count("step_down=") == 1
    level = impar_sim.match(["random"] * 6, 600, seed=1, statistics=True, rules={"rounds": 1, "tiles_each": 2})
    assert "level on points" in level._findings()["margins"].claim
    assert not any("leader goes on" in shown.caption for shown in level._text_tables())


def test_results_and_advice_fit_a_terminal_of_80_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    advice = impar_sim.advise(impar_sim.Game(seed=1), "random", me="random", samples=9, seed=1)
    for shown in (*stored().values(), advice):
        assert max(map(len, str(shown).splitlines())) <= 80
