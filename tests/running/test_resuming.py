"""Every long command goes on from its progress, none replaces work unasked, and two never write one file."""

import json
import math
import subprocess
import threading
import time
import types
from pathlib import Path

import pytest

import impar_sim
from impar_sim import InputError, RunError
from impar_sim.ai.judging import reviewer
from impar_sim.cli import experiments, reading
from impar_sim.experiments.review.experiment import review_of
from impar_sim.io.locks import claim_file, claim_folder
from impar_sim.running import resuming, runner
from impar_sim.running.checkpoint import Checkpoint
from impar_sim.running.resuming import earlier_seed
from tests.support.project import COMMAND

# It is slow for as long as a file says so, which gives a test the time to kill a run in the middle.
PLUGIN = """
import os, time, numpy as np, impar_sim

@impar_sim.batched
def mine(batch):
    if os.path.exists("slow"):
        time.sleep(0.05)
    return np.sin(batch.random[:, None] * np.arange(1, 1 + len(batch.actions)) * 999)
"""
LINEUP = ["mine", "random", "random"]
RULES = {"rounds": 1, "tiles_each": 4}
GAMES = 60_000


def kill_once_it_has_kept(pattern, words, folder):
    """Run impar-sim, and kill it as soon as there is a file that matches the pattern."""
    (folder / "slow").touch()
    with subprocess.Popen([*COMMAND, *map(str, words)], cwd=folder, stderr=subprocess.PIPE) as process:
        try:
            while not any(folder.glob(pattern)):
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.01)
        finally:
            process.kill()
    (folder / "slow").unlink()


@pytest.fixture
def match_command(write, tmp_path, monkeypatch):
    """A function that runs the command `match` in this process, and gives the result that it prints."""

    def match(**flags):
        rule = [f"{name}={value}" for name, value in RULES.items()]
        command(lineup=LINEUP, games=str(GAMES), plugin=[Path("mine.py")], rules=rule, **flags)
        return printed[-1]

    printed = []
    command = experiments.command_for("match")
    write("mine.py", PLUGIN)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(experiments, "show", lambda result, _: printed.append(result))
    monkeypatch.setattr(reading, "reserve_stdout", lambda: None)
    return match


@pytest.fixture
def chunks(monkeypatch):
    """The sizes of the chunks that are played. One fails once there are `chunks.most`."""

    def play(matchup, start, stop, flag):
        if len(found.sizes) >= found.most:
            raise RunError("stopped")
        found.sizes.append(stop - start)
        return usual(matchup, start, stop, flag)

    found = types.SimpleNamespace(sizes=[], most=math.inf)
    usual = runner.play_chunk
    monkeypatch.setattr(runner, "play_chunk", play)
    return found


def test_a_killed_command_goes_on_and_is_not_replaced_unasked(match_command, chunks, tmp_path, caplog):
    out = tmp_path / "out"
    words = ["match", *LINEUP, "--games", GAMES, "--plugin", "mine.py", "--rule", "rounds=1", "--rule", "tiles_each=4"]
    kill_once_it_has_kept("out/result.progress/checkpoint.json", [*words, "--workers", 1, "--out", out], tmp_path)
    seed = earlier_seed(out / "result.progress")
    with pytest.raises(InputError, match="its seed changed"):
        match_command(out=out, seed=str(seed + 1))
    match_command(out=out)
    assert "going on from" in caplog.text
    assert sum(chunks.sizes) < GAMES / len(LINEUP)
    assert impar_sim.load(out).table.equals(impar_sim.match(LINEUP, GAMES, rules=RULES, seed=seed).table)
    assert not [*out.rglob(".*"), *out.rglob("*.progress")]


def test_a_command_that_saves_nothing_goes_on_from_the_cache(match_command, chunks, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(resuming, "cache_folder", lambda: tmp_path / "cache")
    chunks.most = 2
    with pytest.raises(RunError, match="stopped"):
        match_command(workers="1")
    chunks.most = math.inf
    result = match_command()
    assert "going on from where" in caplog.text
    assert not any((tmp_path / "cache" / "progress").iterdir())
    assert result.table.equals(impar_sim.match(LINEUP, GAMES, rules=RULES, seed=result.seed).table)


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

    steps_of = reviewer.steps_of
    asked = {"strategy": "random", "games": 160, "seed": 1}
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


def test_a_result_is_not_saved_into_a_folder_that_another_run_has_claimed(tmp_path):
    def save():
        with pytest.raises(RunError, match="another run is using"):
            result.save(tmp_path)
        refused.append(True)

    result = impar_sim.match(["random"] * 3, 3, seed=1)
    refused = []
    with claim_folder(tmp_path):
        thread = threading.Thread(target=save)
        thread.start()
        thread.join()
    assert refused and not any(tmp_path.iterdir())


def test_a_claim_clears_only_the_drafts_of_its_own_file(write, tmp_path):
    own, other = (write(f".{name}.{'0' * 32}.tmp", "") for name in ("a[1].parquet", "b.parquet"))
    with claim_file(tmp_path / "a[1].parquet"):
        assert not own.exists() and other.exists()
