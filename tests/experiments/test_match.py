"""Matches: fairness, reproducibility and their tables."""

import gc
import tracemalloc
import weakref
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import impar_sim
from impar_sim import InputError, match
from impar_sim.experiments.match.experiment import Match
from impar_sim.running.chunks import set_table
from tests.support import naive
from tests.support.comparing import same

LINEUP = ["longest", "random", "random", "random"]


def test_one_seed_gives_one_result_whatever_the_workers():
    first, *others = (match(LINEUP, 50_001, seed=1, statistics=True, workers=workers) for workers in (1, 2, 5))
    assert all(same(first, other) for other in others)
    assert (first.games, first.deals) == (50_004, 12_501)
    assert not first.table.equals(match(LINEUP, 50_001, seed=2).table)


def test_a_seed_pins_its_games():
    """If this changes, so must ENGINE."""
    (record,) = impar_sim.record(LINEUP, seed=1, game=5)
    assert (record["engine"], record["totals"]) == (2, [34, 23, 30, 17])


def test_a_drawn_seed_is_reported_and_repeats(caplog):
    result = match(LINEUP, 100)
    assert result.seed < 2**53 and str(result.seed) in caplog.text
    assert same(result, match(LINEUP, 100, seed=result.seed))


def test_copies_of_a_strategy_get_the_fair_share():
    def copies(original):
        return [impar_sim.get_strategy(original)._but(name=f"copy{number}") for number in range(4)]

    assert match(copies("longest"), 10_000, seed=1).table.win_rate.tolist() == [0.25] * 4
    same_name = match(["random"] * 4, 400, seed=1).table
    assert same_name[["win_rate", "win_rate_low", "win_rate_high"]].values.tolist() == [[0.25] * 3]
    table = match(copies("random"), 100_000, seed=1).table
    assert (abs(table.win_rate - 0.25) < 4 * (table.win_rate_high - table.win_rate_low) / 3.92).all()


def test_each_deal_is_played_from_every_seat_in_a_fresh_order():
    records = list(impar_sim.record(["longest", "shortest", "random", "random"], 200, seed=1))
    for deal in range(50):
        games = records[4 * deal : 4 * deal + 4]
        assert all(game["rounds"][2]["racks"] == games[0]["rounds"][2]["racks"] for game in games)
        assert sorted(game["seats"].index("longest") for game in games) == [0, 1, 2, 3]
    assert {(game["seats"].index("shortest") - game["seats"].index("longest")) % 4 for game in records} == {1, 2, 3}
    assert all(game["seats"] == LINEUP for game in impar_sim.record(LINEUP, 9, seed=1, fixed_seats=True))


def test_a_game_alone_is_the_game_in_its_batch():
    matchup = list(impar_sim.record(LINEUP, 300, seed=3))
    for number in (0, 7, 258):
        assert list(impar_sim.record(LINEUP, seed=3, game=number)) == [matchup[number]]


@pytest.mark.parametrize(("players", "rounds"), [(3, 1), (6, 2)])
def test_every_table_agrees_with_the_records(players, rounds):
    lineup, options = ["longest"] + ["random"] * (players - 1), {"seed": 4, "rules": {"rounds": rounds}}
    result, records = (
        match(lineup, 900, statistics=True, per_game=True, **options),
        list(impar_sim.record(lineup, 900, **options)),
    )
    rows = pd.DataFrame(
        {
            "game": each["game"],
            "seat": seat,
            "strategy": name,
            "win": (seat in each["winners"]) / len(each["winners"]),
            "score": each["totals"][seat],
        }
        for each in records
        for seat, name in enumerate(each["seats"])
    )
    pd.testing.assert_frame_equal(result.per_game[rows.columns], rows, check_dtype=False)
    assert (rows.win == 0.5).any() and (result.table.copies * result.table.win_rate).sum() == pytest.approx(1)
    for table, key in ((result.table, "strategy"), (result.by_seat, "seat")):
        assert table[["win_rate", "mean_score"]].to_numpy() == pytest.approx(
            rows.groupby(key)[["win", "score"]].mean().to_numpy()
        )

    margins = [sorted(each["totals"])[1] - min(each["totals"]) for each in records]
    disputes = [dispute for each in records for round_ in each["rounds"] for dispute in round_["disputes"]]
    turns = [(each["winner"] - each["plays"][0]["seat"]) % players for each in disputes]
    shared = np.mean([len(each["winners"]) > 1 for each in records])
    assert result.statistics.share.tolist() == pytest.approx(
        [margins.count(0) / 900, shared, np.mean(list(real_choices(records)))]
    )
    assert result.by_turn.share.tolist() == pytest.approx(np.bincount(turns) / len(turns))
    assert result.margins["count"].tolist() == np.bincount(margins).tolist()
    counted = result.scores[result.scores["count"] > 0].set_index(["strategy", "score"])["count"]
    assert counted.to_dict() == rows.groupby(["strategy", "score"]).size().to_dict()
    leaders = rows[result.per_game.round_0 == result.per_game.groupby("game").round_0.transform("min")]
    assert result.leaders.win_rate[0] == pytest.approx(leaders.groupby("game").win.mean().mean())
    assert result.table.equals(match(lineup, 900, **options).table)


def real_choices(records):
    for round_ in (round_ for record in records for round_ in record["rounds"]):
        racks = [list(rack) for rack in round_["racks"]]
        for dispute in round_["disputes"]:
            current = None
            for play in dispute["plays"]:
                yield len({tile[0] for tile in naive.playable(racks[play["seat"]], current)}) > 1
                racks[play["seat"]].remove(play["tile"])
                current = play.get("names", play["tile"][0])


def test_two_parameter_sets_are_two_rows():
    table = match(["simple", "simple:high_colour=false", "SIMPLE:high_colour=true"], 30, seed=1).table
    assert table[["strategy", "copies"]].values.tolist() == [["simple", 2], ["simple:high_colour=false", 1]]


@pytest.mark.parametrize("fixed", [False, True])
@pytest.mark.parametrize("seed", range(2))
def test_one_game_claims_no_certainty(seed, fixed):
    result = match(LINEUP, 1, seed=seed, fixed_seats=fixed)
    for table in (result.table, result.by_seat):
        assert (
            (table.win_rate_low >= 0) & (table.win_rate_high <= 1) & (table.win_rate_high - table.win_rate_low > 0.2)
        ).all()
        assert (table.mean_score_high - table.mean_score_low > 20).all()


def test_precision_is_reached_whatever_the_workers():
    one, two = (match(LINEUP, precision=0.004, seed=1, workers=workers) for workers in (1, 3))
    widest = max((table.win_rate_high - table.win_rate_low).max() for table in (one.table, one.by_seat)) / 2
    assert same(one, two) and 0.0035 < widest <= 0.004


def test_chunks_in_flight_are_bounded():
    class Counting(ThreadPoolExecutor):
        def submit(self, *arguments) -> Future:
            futures.append(super().submit(*arguments))
            peaks.append(sum(not each.done() for each in futures))
            return futures[-1]

    futures, peaks = [], []
    with Counting(1) as pool:
        impar_sim.sweep("longest", {"rounds": range(1, 21)}, games=4000, seed=1, workers=2, executor=pool)
    assert len(futures) >= 20 and max(peaks) <= 4


def test_a_tally_is_the_same_size_however_many_games():
    """Peak memory is in the benchmark. This checks that nothing is kept for each game."""
    match(LINEUP, 100, seed=1, statistics=True)
    tracemalloc.start()
    result = match(LINEUP, "1M", seed=1, statistics=True, workers=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * result.games


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"lineup": LINEUP[:1]}, "2 to 6 players"),
        ({"lineup": ["random"] * 7}, "2 to 6 players"),
        ({"lineup": "random"}, "must be a list"),
        ({"lineup": ["conter", "random", "random"]}, "did you mean 'counter'"),
        ({"lineup": ["counter:memry=0", "random", "random"]}, "did you mean 'memory'"),
        ({"lineup": ["search:budget=0", "random", "random"]}, "from 1 to"),
        ({"lineup": ["tips:high_weight=nan", "random", "random"]}, "finite"),
        ({"lineup": [len, "random", "random"]}, "not a strategy"),
        ({"rules": {"rack": "sorted"}}, "unknown rule"),
        ({"rules": {"rack_order": "sortd"}}, "did you mean 'sorted'"),
        ({"rules": {"rounds": 31}}, "1 to 30"),
        ({"games": 0}, "games must be"),
        ({"games": True}, "games must be"),
        ({"games": 1.5}, "games must be"),
        ({"games": "1,500k"}, "ambiguous"),
        ({"games": 1e13}, "1,000,000,000,000"),
        ({"games": "1G", "per_game": True}, "limit is 2,000,000"),
        ({"seed": -1}, "seed must be"),
        ({"workers": 0}, "workers must be"),
        ({"precision": 0}, "precision must be"),
    ],
)
def test_bad_input_names_the_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        match(**{"lineup": LINEUP, "games": 4, "seed": 1} | arguments)


@pytest.mark.parametrize(
    "games", [2000, 2e3, "2e3", "2_000", " 2K ", "0.002M", "2.000", "2,000", "2 000", "2 mil", np.int64(2000)]
)
def test_counts_as_people_type_them(games):
    assert Match(LINEUP, games, seed=1).games == 2000


def test_parameters_as_people_type_them():
    assert (
        impar_sim.get_strategy("tips:high_weight=0,5,plan_high=não").params
        == impar_sim.get_strategy("tips:high_weight=.5,plan_high=False").params
    )
    with pytest.raises(InputError, match="ambiguous"):
        impar_sim.get_strategy("tips:high_weight=1,500")


def test_a_table_is_freed_without_waiting_for_the_collector():
    matchup = Match(LINEUP, 4, seed=1).matchup()
    table = set_table(matchup, matchup.entries)
    gc.disable()
    try:
        assert sum(table.play(range(1))) > 0
        table, alive = None, weakref.ref(table)
        assert alive() is None
    finally:
        gc.enable()
