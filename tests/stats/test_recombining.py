"""Recombining gives what its method says, and narrower intervals that still hold."""

import itertools
from collections import defaultdict

import numpy as np
import pytest

import impar_sim

LINEUP = ["longest", "random", "random", "random"]


def by_seat_number(view):
    """It plays otherwise in each seat and each round, so no round can stand for another."""
    return view.moves[0] if view.seat == view.round else view.moves[view.random_below(len(view.moves))]


def mixed_by_hand(rows, players, block, turns_rounds):
    """The wins of each strategy and each seat, from the games as they were played."""
    scores = rows.filter(like="round_").to_numpy().reshape(-1, players, rows.filter(like="round_").shape[1])
    seatings = rows.strategy.to_numpy().reshape(-1, players)
    deals = rows.deal.to_numpy()[::players]
    rounds = scores.shape[2]
    groups = defaultdict(lambda: defaultdict(list))  # by block and seating, then by deal
    wins = defaultdict(float)
    for deal, seating, game in zip(deals, map(tuple, seatings), scores, strict=True):
        groups[deal // block, seating][deal].append(game)
    starts = rounds if turns_rounds else 1
    for (number, seating), group in groups.items():
        copies = len(next(iter(group.values())))  # of a deal's games that have this seating
        for later in range(starts):
            steps = range(later * 36 // starts, (later + 1) * 36 // starts)
            for step, copy in itertools.product(steps, range(copies)):
                taken = []
                for round_ in range(rounds):
                    source = (round_ + later) % rounds
                    turned = tuple(np.roll(seating, source - round_))
                    games = np.array([each[copy] for each in groups[number, turned].values()])
                    taken.append(np.roll(games[:, :, source], (-round_ * step, round_ - source), (0, 1)))
                standing = 1000 * sum(taken) + taken[-1]
                won = standing == standing.min(1, keepdims=True)
                for seat, share in enumerate((won / won.sum(1, keepdims=True)).sum(0) / 36 / len(deals)):
                    wins[seat] += share
                    wins[seating[seat]] += share
    return wins


@pytest.mark.parametrize(
    ("lineup", "options", "block", "turns_rounds"),
    [
        (LINEUP, {}, 64, True),
        (["longest", "random"], {"rules": {"rounds": 5}}, 64, True),
        (["longest", "random", "duck"], {"fixed_seats": True}, 64, False),
        (["random"] * 3, {"fixed_seats": True}, 64, True),
        (["numbered", "random", "random", "longest"], {"rules": {"rounds": 2, "rack_order": "sorted"}}, 64, False),
        (["longest", "random", "duck", "simple", "shortest"], {}, 192, True),
        (["longest", "random", "random", "duck", "duck", "duck"], {}, 128, True),
    ],
)
def test_it_gives_the_mean_of_its_mixtures(lineup, options, block, turns_rounds):
    impar_sim.strategy(by_seat_number, name="numbered")
    deals = block + 37
    games = deals * (1 if options.get("fixed_seats") else len(lineup))
    plain, mixed = (
        impar_sim.match(lineup, games, seed=1, per_game=True, recombine=x, **options) for x in (False, True)
    )
    assert mixed.per_game.equals(plain.per_game)
    assert mixed.table.mean_score.equals(plain.table.mean_score)
    wins = mixed_by_hand(plain.per_game, len(lineup), block, turns_rounds)
    assert list(mixed.by_seat.win_rate) == pytest.approx([wins[seat] for seat in range(len(lineup))])
    assert list(mixed.table.win_rate * mixed.table.copies) == pytest.approx([wins[x] for x in mixed.table.strategy])


@pytest.mark.parametrize(("precision", "block"), [(0.02, 4), (0.01, 16), (0.007, 32)])
def test_a_short_run_to_a_precision_mixes_smaller_blocks(precision, block):
    lineup = ["longest", "random", "random", "duck"]
    mixed = impar_sim.match(lineup, 4 * 101, precision=precision, seed=1, per_game=True)
    wins = mixed_by_hand(mixed.per_game, len(lineup), block, turns_rounds=True)
    assert list(mixed.by_seat.win_rate) == pytest.approx([wins[seat] for seat in range(len(lineup))])


def widths(table, name="win_rate"):
    return (table[f"{name}_high"] - table[f"{name}_low"]).to_numpy()


@pytest.mark.parametrize("games", [40, 600, 6000])
@pytest.mark.slow
def test_it_has_no_bias_and_its_intervals_hold(games):
    lineup = ["duck", "longest", "random"]
    truth = impar_sim.match(lineup, 1_500_000, seed=10**6)
    runs = [impar_sim.match(lineup, games, seed=seed, recombine=True, workers=1) for seed in range(200)]
    for name in ("table", "by_seat"):
        known = getattr(truth, name).win_rate.to_numpy()
        rate, low, high = (
            np.array([getattr(x, name)[f"win_rate{end}"] for x in runs]) for end in ("", "_low", "_high")
        )
        assert (abs(rate.mean(0) - known) < 3.5 * np.hypot(rate.std(0) / 200**0.5, 0.0005)).all()
        assert ((low <= known) & (known <= high)).mean() > 0.925


def test_every_experiment_gets_narrower_intervals():
    options = {"seed": 1, "games": 40_000}
    for play, table, column in (
        (lambda **x: impar_sim.match(LINEUP, **x), "by_seat", "win_rate"),
        (lambda **x: impar_sim.sweep("duck", {"players": [3, 5]}, **x), "table", "win_rate"),
        (
            lambda **x: impar_sim.sweep("simple", {"name_low": [0, 1]}, baseline={"name_low": 1}, **x),
            "table",
            "difference",
        ),
        (lambda **x: impar_sim.tournament(["duck", "random"], **x), "table", "win_rate"),
        (
            lambda **x: impar_sim.tune("tips", params="high_weight", generations=1, trial_games=4, **x),
            "rates",
            "win_rate",
        ),
    ):
        plain = play(recombine=False, **options)
        mixed = play(recombine=True, **options)
        assert widths(getattr(mixed, table), column)[0] < 0.8 * widths(getattr(plain, table), column)[0]
        assert not plain.arguments.get("recombine")
        assert "with the rounds recombined" in " ".join(str(mixed).split())


def test_stopping_takes_fewer_games():
    plain, mixed = (impar_sim.match(LINEUP, precision=0.003, seed=1, recombine=x) for x in (False, True))
    assert mixed.games < 0.4 * plain.games
    assert max(*widths(mixed.table), *widths(mixed.by_seat)) <= 0.006
    assert impar_sim.compare("duck", "random", seed=1, recombine=True).verdict == "A is better"
    assert impar_sim.compare("random", "random", seed=1, recombine=True).verdict == "equal within the margin"


@pytest.mark.slow
def test_stopping_names_no_winner_among_equals():
    @impar_sim.strategy
    def twin(view):
        view.random()
        return any_tile(view)

    any_tile = impar_sim.get_strategy("random")
    runs = [impar_sim.compare(twin, "random", games=10_000, seed=seed, recombine=True) for seed in range(60)]
    assert sum("better" in each.verdict for each in runs) <= 4


def test_it_runs_in_a_job(write, tmp_path):
    job = f'seed = 1\nrecombine = true\n[[experiment]]\nname = "it"\nkind = "match"\nlineup = {LINEUP}\ngames = 3000'
    impar_sim.run(write("job.toml", job), tmp_path / "job", report=False)
    expected = impar_sim.match(LINEUP, 3000, seed=1, recombine=True).table
    assert impar_sim.load(tmp_path / "job" / "it").table.equals(expected)
