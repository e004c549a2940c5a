"""It runs wherever its dependencies are installed, and bad files and local faults get their true cause."""

import io
import json
import os
import subprocess
import sys
import tomllib
import tracemalloc
import zipfile
from pathlib import Path

import numba
import numpy as np
import pandas as pd
import pyarrow.parquet
import pytest
from packaging.requirements import Requirement

import impar_sim
from impar_sim import InputError, RunError
from impar_sim.running import runner
from impar_sim.strategies.defining.arrays import read_arrays
from tests.support.project import ROOT

FINGERPRINT = """
import json, statistics, site, sys
{}
import numpy, impar_sim
from impar_sim.strategies.compiling.player import Player

@impar_sim.heuristic
def mine(view, move):
    return numpy.ones(2).sum() + statistics.fmean([1]) + len(json.dumps(1))

print(Player(mine).fingerprint, impar_sim.decide("expert", impar_sim.Game()).move)
"""


def output_of(script, *flags, **settings):
    done = subprocess.run(
        [sys.executable, *flags, "-c", script], env=os.environ | settings, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout


def test_where_packages_are_installed_changes_nothing(tmp_path):
    usual = output_of(FINGERPRINT.format(""))
    (tmp_path / "target").symlink_to(Path(numba.__file__).parent.parent)  # as with `pip install --target`
    path = os.pathsep.join(map(str, [ROOT, tmp_path / "target"]))
    assert output_of(FINGERPRINT.format(""), "-S", PYTHONPATH=path) == usual
    # Outside a virtual environment, Windows lists Python's own folder among those of installed packages.
    assert output_of(FINGERPRINT.format("site.getsitepackages = lambda: [sys.base_prefix]")) == usual


@pytest.mark.parametrize(("platform", "machine", "newest"), [("darwin", "x86_64", False), ("darwin", "arm64", True)])
def test_an_intel_mac_is_kept_to_the_last_numba_with_wheels_for_it(platform, machine, newest):
    given = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"])
    system = {"sys_platform": platform, "platform_machine": machine}
    limits = [
        each.specifier for each in given if each.name == "numba" and (not each.marker or each.marker.evaluate(system))
    ]
    assert all("0.62.1" in each for each in limits) and all("0.63.0" in each for each in limits) == newest


def test_decisions_reserves_little_more_than_it_fills():
    """Windows charges all that is reserved, used or not."""
    impar_sim.decisions(["random"] * 4, 4, seed=1)
    tracemalloc.start()
    table = impar_sim.decisions(["random"] * 4, 6000, seed=1, workers=1)
    reserved = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert reserved < 1.15 * table.memory_usage().sum()


def test_parquet_keeps_the_seed_and_the_rules_where_any_pandas_finds_them(cli, tmp_path):
    cli("decisions", "random", "random", "--games", 2, "--seed", 5, "--rule", "rounds=1", "--out", "rows.parquet")
    stored = json.loads(pyarrow.parquet.read_schema(tmp_path / "rows.parquet").metadata[b"PANDAS_ATTRS"])
    assert (stored["seed"], stored["rules"]["rounds"]) == (5, 1)
    assert pd.read_parquet(tmp_path / "rows.parquet").attrs == stored


def test_no_damage_to_an_arrays_header_gives_a_traceback(tmp_path):
    np.save(sound := io.BytesIO(), np.ones(3))
    refused = 0
    for place in range(80):
        for byte in b"(\0'9":
            (tmp_path / "a.npy").write_bytes(sound.getvalue()[:place] + bytes([byte]) + sound.getvalue()[place + 1 :])
            try:
                read_arrays(tmp_path / "a.npy")
            except InputError:
                refused += 1
    assert refused > 200


def test_a_model_past_the_limit_is_refused_before_it_is_read(tmp_path):
    with (tmp_path / "long.npz").open("wb") as file:
        file.truncate(1 << 30)
    with zipfile.ZipFile(tmp_path / "packed.npz", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr("weights.npy", bytes(65 << 20))
    impar_sim.get_strategy("master")
    tracemalloc.start()
    for name in ("long.npz", "packed.npz"):
        with pytest.raises(InputError, match="more than the limit of 64 MiB"):
            impar_sim.get_strategy(f"master:model={tmp_path / name}")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1 << 20


def test_a_local_error_is_not_blamed_on_workers(monkeypatch):
    def failing(*_):
        raise MemoryError("no room")

    monkeypatch.setattr(runner, "play_chunk", failing)
    with pytest.raises(RunError, match=r"^playing failed: MemoryError\('no room'\)$"):
        impar_sim.match(["random"] * 3, 3, seed=1)
