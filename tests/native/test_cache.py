"""The cache of compiled code keeps to its size."""

import os

from impar_sim.native import cache


def test_the_oldest_entries_go_and_other_files_stay(tmp_path, monkeypatch):
    monkeypatch.setenv("IMPAR_SIM_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "MOST_BYTES", 3 * 12_288)
    (tmp_path / "notes.bin").write_bytes(bytes(100_000))
    for number in range(6):
        cache.store(number, bytes(10_000))
        os.utime(cache._path_of(number), (number, number))
    assert [cache.stored(number) is not None for number in range(6)] == [False] * 3 + [True] * 3
    assert (tmp_path / "notes.bin").exists()
