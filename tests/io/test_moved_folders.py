"""What is saved can be used from another folder."""

import shutil

import numpy as np
import pytest

import impar_sim

JOB = """
    seed = 1
    games = 40
    lineup = ["duck", "random"]
    experiment = [{ name = "a", kind = "match", statistics = false }, { name = "b", kind = "simulate", format = "csv" }]
"""


def test_the_copy_of_a_job_runs_where_it_is_kept(write, tmp_path):
    write("jobs/mine.py", "import impar_sim\n@impar_sim.strategy\ndef mine(view):\n    return view.moves[0]\n")
    job = write("jobs/job.toml", 'plugins = ["mine.py"]' + JOB.replace("duck", "mine"))
    first = impar_sim.run(job, tmp_path / "out", report=False)["a"].table
    assert impar_sim.run(tmp_path / "out" / "job.toml", tmp_path / "again", report=False)["a"].table.equals(first)
    sent = shutil.copytree(tmp_path / "out", tmp_path / "far" / "sent")
    shutil.copy(job.with_name("mine.py"), sent)
    assert impar_sim.run(sent / "job.toml", tmp_path / "there", report=False)["a"].table.equals(first)


def test_a_distilled_plugin_takes_its_original_and_its_arrays_with_it(write, tmp_path):
    write("code/helpers/counting.py", "def held(view, move):\n    return view.held(move.colour)\n")
    write("code/private.txt", "not named by the strategy")
    np.save(tmp_path / "code" / "bias.npy", np.arange(5.0) / 100)
    source = """
        from pathlib import Path
        import numpy as np
        import impar_sim
        from helpers.counting import held

        BIAS = np.load(Path(__file__).parent / "bias.npy")

        @impar_sim.heuristic
        def mine(view, move, weights=np.ones(6)):
            return weights[move.colour] * held(view, move) + BIAS[move.colour]
    """
    (mine,) = impar_sim.load_plugin(write("code/mine.py", source))
    start = mine.with_params(weights=np.array([-1, 1 / 3, -2, 1e-300, 5, np.nan]))
    result = impar_sim.distil(start, games=2000, most=1, seed=1)
    expected = impar_sim.match([result.strategy, "random", "random", "random"], 200, seed=1).by_seat
    result.save(tmp_path / "saved")
    write("far/code/mine.py", "raise SystemExit('another file of the same name')")
    sent = shutil.move(tmp_path / "saved", tmp_path / "far" / "sent")
    shutil.rmtree(tmp_path / "code")
    del start, result
    impar_sim.strategies.defining.registry.forget({mine._origin})
    with pytest.raises(impar_sim.InputError, match=r"first give the distilled\.py"):
        _ = impar_sim.load(sent).strategy
    impar_sim.load_plugin(sent / "distilled.py")
    for strategy in ("distilled", impar_sim.load(sent).strategy):
        assert impar_sim.match([strategy, "random", "random", "random"], 200, seed=1).by_seat.equals(expected)
    assert not (sent / "original" / "private.txt").exists()
