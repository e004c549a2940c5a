"""Every long command goes on from its progress, none replaces work unasked, and two never write one file."""

import contextlib
import json
import math
import subprocess
import threading
import time

import pandas as pd
import pytest

import impar_sim
from impar_sim import InputError, RunError
from impar_sim.ai.judging import reviewer
from impar_sim.ai.train import loop, pipeline
from impar_sim.experiments.assess import kept_models as assess
from impar_sim.experiments.review.experiment import review_of
from impar_sim.experiments.train.experiment import Train
from impar_sim.io.locks import claim_file, claim_folder
from impar_sim.native.cache import cache_folder
from impar_sim.running.checkpoint import Checkpoint
from tests.support.project import COMMAND, slow
from tests.support.training import SMALL

# It plays as `random` does until a file tells it to hang, so that a test can kill a run at a known moment.
HANGING = """
import os, time, numpy as np, impar_sim

@impar_sim.batched
def mine(batch):
    with open("calls", "a") as calls:
        calls.write(".")
    time.sleep(0.03)
    while os.path.exists("hang"):
        time.sleep(0.05)
    return np.sin(batch.random[:, None] * np.arange(1, 1 + len(batch.actions)) * 999)
"""
LINEUP = ["mine", "random", "random", "--plugin", "mine.py", "--rule", "rounds=1", "--rule", "tiles_each=4"]


@contextlib.contextmanager
def stuck(folder, words, has_kept):
    """A run that has kept some progress, and is killed on leaving."""
    with subprocess.Popen([*COMMAND, *map(str, words)], cwd=folder, stderr=subprocess.PIPE) as process:
        try:
            while not has_kept():
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.01)
            (folder / "hang").touch()
            yield
        finally:
            process.kill()
    (folder / "hang").unlink()


def content_of(path):
    if path.suffix == ".parquet":
        return pd.util.hash_pandas_object(pd.read_parquet(path)).tolist()
    return (path / "table.csv" if path.is_dir() else path).read_text()


@pytest.mark.parametrize(
    ("command", "games", "out", "kept"),
    [
        ("match", 40_000, "result", "result/result.progress/checkpoint.json"),
        slow("record", 5000, "games.jsonl", "games.jsonl.progress/*.gz"),
        slow("decisions", 6000, "rows.parquet", "rows.parquet.progress/*.arrow"),
    ],
)
def test_a_killed_command_goes_on_and_is_not_replaced_unasked(command, games, out, kept, cli, write, tmp_path):
    def calls_by(*words):
        (tmp_path / "calls").write_text("")
        return cli(*words).stderr, len((tmp_path / "calls").read_text())

    write("mine.py", HANGING)
    words = [command, *LINEUP, "--games", games, "--out", out]
    with stuck(tmp_path, words, lambda: any(tmp_path.glob(kept))):
        assert "another run is using" in cli(*words, status=1).stderr
    seed = json.loads(next(tmp_path.rglob("request.json")).read_text())["identity"]["seed"]
    assert "its seed changed" in cli(*words, "--seed", seed + 1, status=2).stderr and any(tmp_path.glob(kept))
    told, calls = calls_by(*words)
    whole = calls_by(*words[:-1], f"whole/{out}", "--seed", seed)[1]
    assert "going on from" in told and calls < whole
    assert content_of(tmp_path / out) == content_of(tmp_path / "whole" / out)
    assert not [*tmp_path.rglob(".*"), *tmp_path.rglob("*.progress")]


@pytest.mark.parametrize("of_files", [False, True])
def test_a_stopped_review_goes_on_with_its_costliest_choices(of_files, tmp_path, monkeypatch):
    def games_judged(stop_after=math.inf):
        judged = []

        def counted(judge, subject):
            if len(judged) >= stop_after:
                raise RunError("stopped")
            judged.append(subject.number)
            return steps_of(judge, subject)

        monkeypatch.setattr(reviewer, "steps_of", counted)
        return judged

    def reviewed(checkpoint):
        return review_of(**asked, keep="all", samples=0, workers=1).run(checkpoint).to_dict() | {"seconds": 0}

    asked, steps_of = {"strategy": "random", "games": 160, "seed": 1}, reviewer.steps_of
    if of_files:
        records = [each for players in (3, 4) for each in impar_sim.record(["random"] * players, 80, seed=1)]
        asked = {"file": tmp_path / "games.jsonl"}
        asked["file"].write_text("".join(json.dumps(each) + "\n" for each in records))
    whole = reviewed(None)
    games_judged(stop_after=130)
    with pytest.raises(RunError, match="stopped"):
        reviewed(Checkpoint(tmp_path, force=False))
    again = games_judged()
    assert reviewed(Checkpoint(tmp_path, force=False)) == whole and 0 < len(again) < 160
    if of_files:
        before = review_of(**asked).identity
        asked["file"].write_text(json.dumps(records[0]))
        assert review_of(**asked).identity != before


def test_a_command_that_saves_nothing_goes_on_from_the_cache(cli, write, tmp_path):
    cache, words = cache_folder() / "progress", ["match", *LINEUP, "--games", 40_000, "--format", "json"]
    write("mine.py", HANGING)
    earlier = set(cache.glob("*/request.json"))

    def own_requests():
        for file in set(cache.glob("*/request.json")) - earlier:
            with contextlib.suppress(OSError):  # other tests' come and go
                if (
                    "mine" in (found := json.loads(file.read_text())["identity"])["strategies' code"]
                    and found["rules"].get("tiles_each") == 4
                ):
                    yield file.parent, found["seed"]

    with stuck(tmp_path, words, lambda: any((folder / "checkpoint.json").exists() for folder, _ in own_requests())):
        ((folder, seed),) = own_requests()
    done = cli(*words)
    assert "going on from where" in done.stderr and not folder.exists()
    assert json.loads(done.stdout)["table"] == json.loads(cli(*words, "--seed", seed).stdout)["table"]


def test_force_discards_another_runs_progress_but_never_a_folder_of_the_users(cli, write, tmp_path):
    write("mine.py", HANGING)
    with stuck(
        tmp_path,
        ["record", *LINEUP, "--games", 5000, "--out", "a.jsonl"],
        lambda: any(tmp_path.glob("*.progress/*.gz")),
    ):
        pass
    fewer = ["record", *LINEUP, "--games", 3, "--out", "a.jsonl"]
    assert "5,001 games, more than" in cli(*fewer, status=2).stderr
    cli(*fewer, "--force")
    notes = write("a.jsonl.progress/notes.txt", "mine")
    assert "move it away" in cli(*fewer, "--force", status=2).stderr and notes.exists()


@pytest.fixture
def stops_once(monkeypatch):
    """The fifth fitting is interrupted."""
    calls, fitted = iter(range(9999)), pipeline.fitted

    def fitting(*arguments):
        if next(calls) == 4:
            raise KeyboardInterrupt
        return fitted(*arguments)

    monkeypatch.setattr(pipeline, "fitted", fitting)
    monkeypatch.setattr(loop, "SECONDS_BETWEEN_SAVES", 0)


def test_a_forgotten_flag_does_not_destroy_a_training(stops_once, tmp_path):
    def trained(**options):
        return impar_sim.train(3, out=tmp_path / "m.npz", **{"games": 400, "rules": SMALL, "field": "random"} | options)

    with pytest.raises(KeyboardInterrupt):
        trained()
    kept = (tmp_path / "m.npz.checkpoint").read_bytes()
    for other, reason in [
        ({"games": 300}, "it was for 400 games, not 300"),
        ({"seed": 1}, "its seed changed"),
        ({"field": "longest"}, "its field changed"),
        ({"rules": SMALL | {"target": 21}}, "its rules changed"),
    ]:
        with pytest.raises(InputError, match=f"{reason}.*--force"):
            trained(**other)
        assert (tmp_path / "m.npz.checkpoint").read_bytes() == kept
    assert trained(games=300, force=True).arguments["games"] == 300
    assert [file.name for file in tmp_path.iterdir()] == ["m.npz"]


def test_a_training_that_is_stopped_while_it_is_measured_goes_on(tmp_path, monkeypatch, caplog):
    def stopping(self, runner, player, deals, stream=0):
        if stream == 0:
            raise KeyboardInterrupt
        return measure(self, runner, player, deals, stream)

    measure, options = Train.measure, {"out": tmp_path / "m.npz", "games": 200, "rules": SMALL, "field": "random"}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Train, "measure", stopping)
        impar_sim.train(3, **options)
    assert len(impar_sim.train(3, **options).table) == 1 and "going on from" in caplog.text


def test_exploit_keeps_its_training_under_out(stops_once, tmp_path, caplog, monkeypatch):
    from impar_sim.cli import experiments, reading

    monkeypatch.setattr(experiments, "show", lambda *_: None)
    monkeypatch.setattr(reading, "reserve_stdout", lambda: None)
    exploit = experiments.command_for("exploit")
    given = {"strategy": "random", "games": "400", "test_games": "8", "out": tmp_path / "out"}
    with pytest.raises(KeyboardInterrupt):
        exploit(**given)
    exploit(**given)
    assert "training.npz" in caplog.text and not (tmp_path / "out" / "result.progress").exists()
    resumed = impar_sim.load(tmp_path / "out")
    assert resumed.curve.equals(impar_sim.exploit("random", games=400, test_games=8, seed=resumed.seed).curve)


def test_two_assessments_that_need_one_model_train_it_once(tmp_path, monkeypatch, caplog):
    def play(self, runner):
        trainings.append(self.out)
        while "waiting for another run" not in caplog.text:
            assert time.monotonic() < deadline
            time.sleep(0.01)
        return usual(self, runner)

    def assessed():
        results.append(impar_sim.assess(players=3, rules=SMALL, games=6, train_games=200, models=tmp_path, seed=1))

    trainings, results, usual, deadline = [], [], assess.Train.play, time.monotonic() + 120
    monkeypatch.setattr(assess.Train, "play", play)
    threads = [threading.Thread(target=assessed) for _ in range(2)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert len(trainings) == 1 and results[0].table.equals(results[1].table)


def test_a_result_is_not_saved_into_a_folder_that_another_run_has_claimed(tmp_path):
    def save():
        with pytest.raises(RunError, match="another run is using"):
            result.save(tmp_path)
        refused.append(True)

    result, refused = impar_sim.match(["random"] * 3, 3, seed=1), []
    with claim_folder(tmp_path):
        (thread := threading.Thread(target=save)).start()
        thread.join()
    assert refused and not any(tmp_path.iterdir())


def test_a_claim_clears_only_the_drafts_of_its_own_file(write, tmp_path):
    own, other = (write(f".{name}.{'0' * 32}.tmp", "") for name in ("a[1].parquet", "b.parquet"))
    with claim_file(tmp_path / "a[1].parquet"):
        assert not own.exists() and other.exists()
