"""A disk without locks blocks nobody. tests/running has two runs that meet in one folder."""

import errno
import fcntl
import os
import shutil

import pytest

import impar_sim
from impar_sim.io.locks import claim_folder
from tests.support.jobs import JOB, run
from tests.support.stored_results import stored


@pytest.fixture(params=[errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def no_locks(request, monkeypatch):
    def flock(*_):
        raise OSError(request.param, os.strerror(request.param))

    monkeypatch.setattr(fcntl, "flock", flock)


def test_a_job_runs_and_runs_again(no_locks, write, tmp_path):
    for _ in range(2):
        assert run(write("job.toml", JOB), tmp_path / "out")["ação"].games == 2000


def test_what_a_killed_run_left_blocks_nobody(no_locks, tmp_path):
    with claim_folder(tmp_path / "first"):
        left = shutil.copytree(tmp_path / "first", tmp_path / "killed")
    stored()["compare"].save(left)
    assert impar_sim.load(left).kind == "compare"
