"""Sweeps: their grids, their points and their baselines."""

import pytest

import impar_sim
from impar_sim import InputError, match, sweep
from tests.support.aiming import aiming


def test_each_point_of_a_sweep_is_a_match():
    result = sweep(aiming, {"aim": "2:8:6", "players": [3, 5], "RACK_ORDER": "shuffled,Sorted"}, games=300, seed=1)
    assert len(result.table) == 8 and len(result.by_seat) == 32
    assert (result.games, result.deals) == (8 * 300, 300 // 3 + 300 // 5)  # points of one size share their deals
    for row in result.table.itertuples():
        lineup = [aiming.with_params(aim=row.aim)] + ["random"] * (row.players - 1)
        assert match(lineup, 300, seed=1, rules={"rack_order": row.rack_order}).table.win_rate[0] == row.win_rate


def test_a_parameter_may_share_a_rules_name():
    table = sweep(aiming, {"rounds": [1, 2], "params.rounds": [7]}, games=4, seed=1).table
    assert table[["rounds", "params.rounds"]].values.tolist() == [[1, 7], [2, 7]]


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
    assert "take the place of rounds" in impar_sim.sweep("random", rules={"rounds": 2}, **options)._setting()
    assert "take the place" not in str(impar_sim.sweep("random", rules={"ties": "first"}, **options))


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (lambda: sweep("tips", {"high_weight": "0:1:1e-12"}), "1,000,000,000,001 values, and the limit is 10,000"),
        (lambda: sweep("tips", {"high_weight": range(999), "early_weight": range(999)}), "998,001 points.*keep to 100"),
        (
            lambda: sweep("tips", {"high_weight": range(99)}, games=1e11),
            "the limit is 1,000,000,000,000; ask for at most",
        ),
        (lambda: sweep("tips", {"hgh_weight": [1]}), "did you mean 'high_weight'"),
        (lambda: sweep("tips", {"players": [7]}), "2 to 6"),
        (lambda: sweep("random", {"rounds": "1,1"}), "same value twice"),
    ],
)
def test_a_bad_request_is_refused(request_, message):
    with pytest.raises(InputError, match=message):
        request_()


def test_text_none_and_tuples_are_swept_saved_reported_and_repeated(tmp_path):
    @impar_sim.heuristic(interpreted=True)
    def mixed(view, move, mode="Low", spare=None, weights=(1.0, 0.0)):
        return weights[0] * move.colour

    over = {"mode": ["Low", "a, b"], "spare": [None, 1, (1, 2)], "weights": [(1, 0), (-1, 0)]}
    result = sweep(mixed, over, games=4, seed=1, rules={"rounds": 1}, baseline={"spare": None})
    result.save(tmp_path)
    assert result.table.spare.unique().tolist() == ["none", "1", "(1,2)"]
    assert result.table.weights.unique().tolist() == ["(1.0,0.0)", "(-1.0,0.0)"]
    loaded = impar_sim.load(tmp_path)
    assert "(-1.0,0.0)" in str(loaded)
    assert sweep(**loaded.arguments, seed=1, rules=loaded.rules).table.equals(result.table)
