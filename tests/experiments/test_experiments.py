"""Tournament, compare, sweep and tune."""

import math
import pickle

import pytest

import impar_sim
from impar_sim import InputError, compare, exploit, match, sweep, tournament, tune
from impar_sim.experiments.jobs.keys import KINDS
from impar_sim.experiments.report import call_of
from tests.support.comparing import same

POOL = ["random", "longest", "shortest", "duck", "simple", "play_low"]


@impar_sim.heuristic(bounds={"aim": (0, 10)})
def aiming(view, move, aim=9.0, rounds=1):
    """Plays the tile whose expected value is nearest `aim`."""
    return 0.0 if view.naming else abs(view.odds(move).mean - aim)


def test_six_strategies_at_three_seats():
    result = tournament(POOL, players=3, games=200_000, seed=1)
    table = result.table.set_index("strategy")
    assert result.exhaustive and result.possible_lineups == math.comb(8, 3) and "all 56 line-ups" in repr(result)
    assert table.index[0] == "simple" and table.beats_next.iloc[0] and table.win_rate.mean() == pytest.approx(1 / 3)
    assert (table.games == result.games * 20 // 50).all() and (table.against == "the pool").all()
    direct = [match(["simple", a, b], 6000, seed=2).table.win_rate[0] for a in POOL for b in POOL]
    assert table.win_rate["simple"] == pytest.approx(sum(direct) / 36, abs=0.006)
    invader = result.invasion.set_index(["strategy", "field"]).loc["simple", "random"]
    assert invader.win_rate_low < direct[0] < invader.win_rate_high
    assert (len(result.invasion), len(result.mixes), result.alpha_rank.strategy[0]) == (30, 60, "simple")
    assert result.trajectories.groupby(["start", "time"]).share.sum().to_numpy() == pytest.approx(1)


def test_a_sampled_tournament_agrees_with_the_full_one():
    full, sample = (tournament(POOL, players=4, games=150_000, seed=1, max_lineups=most) for most in (5000, 60))
    assert not sample.exhaustive and "balanced sample of 60" in repr(sample) and len(sample.mixes) == 90
    both = sample.table.merge(full.table, on="strategy", suffixes=("", "_full"))
    assert (abs(both.win_rate - both.win_rate_full) < both.win_rate_high - both.win_rate_low).all()
    assert same(sample, tournament(POOL, players=4, games=150_000, seed=1, max_lineups=60, workers=5))


def test_equal_neighbours_are_not_told_apart():
    twin = impar_sim.get_strategy("random")._but(name="twin")
    assert tournament(["simple", "random", twin], games=60_000, seed=1).table.beats_next.tolist() == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("a", "b", "options", "verdict"),
    [
        ("simple", "longest", {}, "A is better"),
        ("longest", "simple", {"field": ["random", "duck"]}, "B is better"),
        ("longest", "longest", {"margin": 0.01}, "equal within the margin"),
        ("longest", "random", {"games": 400}, "undecided at the game limit"),
    ],
)
def test_compare_stops_at_the_same_point_whatever_the_workers(a, b, options, verdict):
    result = compare(a, b, seed=1, workers=1, **options)
    assert result.verdict == verdict and result.games < 50_000
    assert result.table.difference[0] == pytest.approx(result.rates.win_rate[0] - result.rates.win_rate[1])
    assert same(result, compare(a, b, seed=1, workers=3, **options))


def test_each_point_of_a_sweep_is_a_match():
    result = sweep(aiming, {"aim": "2:8:6", "players": [3, 5], "RACK_ORDER": "shuffled,Sorted"}, games=300, seed=1)
    assert len(result.table) == 8 and len(result.by_seat) == 32
    for row in result.table.itertuples():
        lineup = [aiming.with_params(aim=row.aim)] + ["random"] * (row.players - 1)
        assert match(lineup, 300, seed=1, rules={"rack_order": row.rack_order}).table.win_rate[0] == row.win_rate


def test_a_parameter_may_share_a_rules_name():
    table = sweep(aiming, {"rounds": [1, 2], "params.rounds": [7]}, games=4, seed=1).table
    assert table[["rounds", "params.rounds"]].values.tolist() == [[1, 7], [2, 7]]


def test_tune_gains_on_fresh_deals():
    options = {
        "params": ["aim"],
        "generations": 6,
        "trial_games": 2000,
        "games": 20_000,
        "seed": 1,
        "rules": {"rack_order": "sorted"},
    }
    result = tune(aiming.with_params(aim=5), **options)
    assert result.table.gain_low[0] > 0 and 0 <= result.params["aim"] <= 10 and len(result.history) == 48
    assert same(result, tune(aiming.with_params(aim=5), workers=3, **options))
    tried = result.history.iloc[0]
    lineup = [aiming.with_params(aim=tried.strategy.partition("=")[2] or 9)] + ["random"] * 3
    assert match(lineup, 2000, seed=1, rules=options["rules"]).table.mean_score[0] != tried.mean_score
    lineup[0] = aiming.with_params(**result.params)
    assert match(lineup, 10_000, seed=1, rules=options["rules"]).table.mean_score[0] == result.rates.mean_score[0]


@pytest.mark.parametrize(
    "experiment",
    [
        lambda: match(["longest", "random", "duck"], 300, seed=1, statistics=True, per_game=True, rules={"rounds": 2}),
        lambda: tournament(POOL[:3], players=3, games=300, seed=1),
        lambda: compare("simple", "duck", "longest", players=5, games=500, seed=1),
        lambda: sweep("simple", {"players": [3, 4], "name_low": [True, False]}, games=50, seed=1, fixed_seats=True),
        lambda: tune("tips", generations=1, trial_games=9, games=30, seed=1),
        lambda: exploit("duck", players=3, games=20, test_games=9, seed=1),
    ],
)
def test_results_are_saved_loaded_and_repeated_whole(experiment, tmp_path):
    result = experiment()
    result.save(tmp_path)
    result.save(tmp_path)
    loaded = impar_sim.load(tmp_path)
    assert type(loaded) is type(result) and loaded.to_dict() == result.to_dict() and repr(loaded) == repr(result)
    assert same(result, eval(call_of(loaded))) and "<table>" in loaded._repr_html_()
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()
    with pytest.raises(InputError, match="already holds a result"):
        match(["random"] * 3, 3, seed=1).save(tmp_path)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (
            lambda: tournament([f"tips:high_weight={each}" for each in range(31)]),
            "2 to 30 strategies, and this has 31; rank them",
        ),
        (lambda: tournament(["random", "RANDOM"]), "twice"),
        (lambda: sweep("tips", {"high_weight": "0:1:1e-12"}), "1,000,000,000,001 values, and the limit is 10,000"),
        (lambda: sweep("tips", {"high_weight": range(999), "early_weight": range(999)}), "998,001 points.*keep to 100"),
        (
            lambda: sweep("tips", {"high_weight": range(99)}, games=1e11),
            "the limit is 1,000,000,000,000; ask for at most",
        ),
        (lambda: sweep("tips", {"hgh_weight": [1]}), "did you mean 'high_weight'"),
        (lambda: sweep("tips", {"players": [7]}), "2 to 6"),
        (lambda: tune("random"), "no numeric parameters"),
        (lambda: compare("duck", "random", ["random", "duck"], players=5), "one for each of 4"),
    ],
)
def test_refusals(request_, message):
    with pytest.raises(InputError, match=message):
        request_()


@pytest.mark.parametrize("kind", KINDS)
def test_a_misspelt_argument_is_refused(kind):
    given = {
        "match": [POOL],
        "simulate": [POOL],
        "breakdown": [POOL],
        "tournament": [POOL],
        "sweep": ["duck", {"players": [3]}],
        "compare": POOL[:2],
        "tune": ["tips"],
    }
    with pytest.raises(TypeError, match="sead"):
        getattr(impar_sim, kind)(*given.get(kind, ["duck"]), sead=1)


def test_a_sweep_gives_paired_differences_from_a_baseline():
    over = {"shed_high": [True, False], "off_colour": ["changes", "keeps"], "players": [3, 4]}
    plain = impar_sim.sweep("sheet", over, games=3000, seed=1).table
    for baseline in ({"shed_high": "true"}, {"off_colour": "keeps", "shed_high": False}, {"players": 4}):
        table = impar_sim.sweep("sheet", over, games=3000, seed=1, baseline=baseline).table
        assert table[plain.columns].equals(plain)
        chosen = {name: value == "true" if value == "true" else value for name, value in baseline.items()}
        rates = table.set_index(list(over)).win_rate
        others = [rates[tuple((row | chosen).values())] for row in table[list(over)].to_dict("records")]
        assert list(table.difference) == pytest.approx(list(table.win_rate - others))
        assert ((table.difference_low <= table.difference) & (table.difference <= table.difference_high)).all()
    close = impar_sim.sweep("tips", {"high_weight": [2, 2.1]}, games=3000, seed=1, baseline={"high_weight": 2}).table
    assert 0 < close.difference_high[1] - close.difference_low[1] < close.win_rate_high[1] - close.win_rate_low[1]
    with pytest.raises(impar_sim.InputError, match="must be among the points"):
        impar_sim.sweep("sheet", over, baseline={"players": 5})


def test_a_sweep_says_when_its_grid_replaces_a_rule_that_was_given():
    options = {"over": {"rounds": [1, 2]}, "games": 8, "seed": 1}
    assert "take the place of rounds" in str(impar_sim.sweep("random", rules={"rounds": 2}, **options))
    assert "take the place" not in str(impar_sim.sweep("random", rules={"ties": "first"}, **options))
