"""The built-in strategies: legal, as their Python is, and as strong as they are said to be."""

import pytest

import impar_sim
from impar_sim.strategies.builtin.search_opponents import chance_of_care
from impar_sim.strategies.defining.registry import BUILT_IN
from tests.support.project import slow

SEARCHING = ("search", "cheater")
# Each setting compiles a strategy again. These share their code with another, and the next test plays them too.
NEAR_COPIES = ("shortest", "shed_high", "lead_low", "play_low", "cheater")


def with_budget(name, budget):
    return f"{name}:budget={budget}" if name in SEARCHING else name


def against_random(strategy, games, order="shuffled"):
    return impar_sim.match([strategy] + ["random"] * 3, games, seed=31, rules={"rack_order": order}).table.iloc[0]


@pytest.mark.parametrize("name", [slow(name) if name in NEAR_COPIES else name for name in BUILT_IN])
def test_every_built_in_conforms(name):
    result = impar_sim.check(with_budget(name, 60), games=6 if name in SEARCHING else 120)
    assert result.passed and len(result.table) == 28 and result.table.win_rate.notna().all()
    assert impar_sim.get_strategy(name).__doc__ and "passed" in repr(result)


@pytest.mark.parametrize("name", BUILT_IN)
def test_interpreted_gives_the_same_games(name):
    strategy = impar_sim.get_strategy(with_budget(name, 150))
    for players, order in ((4, "shuffled"), (6, "sorted")):
        options = {"games": 1, "seed": 1, "rules": {"rack_order": order, "rounds": 2}}
        one, other = (
            list(impar_sim.record([each] + ["random"] * (players - 1), **options))
            for each in (strategy, strategy.interpreted())
        )
        assert one == other


@pytest.mark.parametrize(
    ("name", "order", "games", "floor"),
    [
        ("simple", "shuffled", 200_000, 0.33),
        ("expert", "shuffled", 4000, 0.44),
        ("expert", "sorted", 4000, 0.75),
        ("counter", "shuffled", 4000, 0.33),
        ("master", "shuffled", 4000, 0.48),
        ("master", "sorted", 4000, 0.86),
    ],
)
def test_strength_against_random(name, order, games, floor):
    assert against_random(name, games, order).win_rate_low > floor


def test_search_beats_experts_and_the_cheater_beats_search():
    among_experts = impar_sim.match(["search:budget=300"] + ["expert"] * 3, 80, seed=31, rules={"rack_order": "sorted"})
    assert among_experts.table.win_rate_low[0] > 0.25
    assert against_random("cheater:budget=50", 120).win_rate_low > against_random("search:budget=50", 120).win_rate_high


def test_the_cheater_is_labelled_in_every_table():
    result = impar_sim.tournament(["cheater:budget=1", "random"], players=3, games=60, seed=1)
    for table in (result.table, result.invasion, result.mixes, result.fixation, result.alpha_rank, result.trajectories):
        assert table.cheats.tolist() == (table.strategy != "random").tolist()
    assert all(
        "(sees its own tiles)" in line
        for line in repr(result).splitlines()
        if line.startswith("  ") and "cheater" in line
    )


@pytest.mark.parametrize("name", ["tips", "simple"])
def test_each_switch_changes_the_play(name):
    switches = [key for key, value in impar_sim.get_strategy(name).params.items() if value is True]
    scores = {
        against_random(label, 400, "sorted").mean_score
        for label in [name, *(f"{name}:{key}=false" for key in switches)]
    }
    assert len(scores) == len(switches) + 1 >= 5


@pytest.mark.parametrize("order", ["shuffled", "sorted"])
def test_careful_opponents_are_told_from_random_ones(order):
    @impar_sim.strategy(interpreted=True)
    def judge(view):
        if view.round == 2 and view.tiles_left > 10:
            chances.append(chance_of_care(view))
        return view.moves[0]

    for field, expected in (("random", 0), ("expert", 1)):
        chances = []
        impar_sim.match([judge] + [field] * 3, 20, seed=1, rules={"rack_order": order})
        assert sum(chances) / len(chances) == pytest.approx(expected, abs=0.3)
