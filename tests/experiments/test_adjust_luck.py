"""Win rates and scores with the luck of the tiles taken out."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import impar_sim
from impar_sim.ai.model_file import as_file
from impar_sim.ai.models import SHIPPED
from impar_sim.stats.sequential import unbounded_sequence


def poor_model(folder, setup):
    weights = SHIPPED.weights_for(setup).copy()
    weights[16:] = np.random.default_rng(1).permuted(weights[16:])
    (folder / "poor.npz").write_bytes(as_file(weights, setup))
    return folder / "poor.npz"


@pytest.mark.parametrize("poor", [False, True])
@pytest.mark.slow
def test_adjusted_intervals_cover_the_truth(tmp_path, poor):
    lineup, rules = ["simple", "longest", "random"], {"rounds": 1}
    model = poor_model(tmp_path, impar_sim.Game(3)._state.setup) if poor else None
    truth = impar_sim.match(lineup, 2_000_000, seed=0, rules=rules).table.iloc[0]
    rows = pd.concat(
        impar_sim.match(lineup, 120, seed=seed, rules=rules, adjust_luck=True, model=model).table[:1]
        for seed in range(1, 121)
    )
    for name in ("win_rate", "mean_score"):
        assert 0.89 < ((rows[f"{name}_low"] < truth[name]) & (truth[name] < rows[f"{name}_high"])).mean() < 1
        assert abs(rows[name].mean() - truth[name]) < 3 * rows[name].sem()


def test_adjusting_narrows_the_same_columns_whatever_the_workers(write, tmp_path):
    lineup = ["counter", "simple", "simple"]
    plain, one, other = (
        impar_sim.match(lineup, 900, seed=1, statistics=True, per_game=True, **options)
        for options in (
            {},
            {"adjust_luck": True, "workers": 1},
            {"adjust_luck": True, "executor": ThreadPoolExecutor(3)},
        )
    )
    assert one.table.equals(other.table) and one.by_seat.equals(other.by_seat) and one.per_game.equals(plain.per_game)
    assert list(one.table) == list(plain.table) and (one.table.win_rate @ one.table.copies) == pytest.approx(
        1, abs=1e-5
    )
    assert (
        one.table.win_rate_high - one.table.win_rate_low < plain.table.win_rate_high - plain.table.win_rate_low
    ).all()
    job = write(
        "job.toml", f'seed = 1\n[[experiment]]\nkind = "match"\nlineup = {lineup}\ngames = 900\nadjust-luck = true'
    )
    assert impar_sim.run(job, tmp_path / "out", report=False)["experiment-1"].table.equals(one.table)
    assert impar_sim.compare("counter", "random", seed=1, adjust_luck=True).verdict == "A is better"
    with pytest.raises(impar_sim.InputError, match="--model"):
        impar_sim.match(lineup, rules={"points": "sum"}, adjust_luck=True)


def test_the_unbounded_sequence_covers_at_every_look():
    results = np.random.default_rng(1).standard_t(4, (300, 2000)) * 0.2 + 0.1
    looks = [16, 32, 64, 128, 256, 512, 1024, 2000]
    found = np.array([[unbounded_sequence(row[:n].mean(), n * row[:n].var(), n) for n in looks] for row in results])
    assert ((found[..., 1] < 0.1) & (found[..., 2] > 0.1)).all(axis=1).mean() > 0.95 and (found[:, -1, 1] > 0.06).all()
