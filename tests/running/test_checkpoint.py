"""The store of progress, and the folder in which a command keeps it."""

import json
import shutil

import pytest

from impar_sim import InputError
from impar_sim.running.checkpoint import Checkpoint
from impar_sim.running.collectors import SeatRows, Statistics
from impar_sim.running.resuming import Request, earlier_seed, keeping_progress
from impar_sim.running.tallies import Tally
from tests.support.project import ROOT

TALLY = Tally(5, [1, 2**70]).including(Statistics([3, 4]), SeatRows([b"rows"]))
KINDS = [Statistics, SeatRows]
REQUEST = Request({"seed": 7}, games=100)


def saved_in(folder):
    checkpoint = Checkpoint(folder)
    checkpoint.note("key", TALLY)
    checkpoint.save()
    return folder / "checkpoint.json"


def stop_a_run(progress, request=REQUEST, **options):
    with pytest.raises(KeyboardInterrupt), keeping_progress(progress, request, force=False, **options) as checkpoint:
        checkpoint.keep_part("part", b"work")
        raise KeyboardInterrupt


def work_found(progress, request=REQUEST, force=False, **options):
    with keeping_progress(progress, request, force, **options) as checkpoint:
        return checkpoint.recall_part("part")


def test_a_tally_comes_back_whole_and_a_shorter_one_does_not_replace_it(tmp_path):
    saved_in(tmp_path)
    checkpoint = Checkpoint(tmp_path)
    checkpoint.note("key", Tally(4))
    assert checkpoint.recall("key", KINDS) == TALLY
    assert checkpoint.recall("other", KINDS) == Tally()


@pytest.mark.parametrize("spoil", [lambda text: text.replace('"deals":5', '"deals":6'), lambda text: text[:-9], len])
def test_damaged_tallies_are_dropped_with_a_notice(spoil, tmp_path, caplog):
    file = saved_in(tmp_path)
    file.write_text(str(spoil(file.read_text())))
    assert not Checkpoint(tmp_path).has_tallies
    assert "is damaged" in caplog.text


@pytest.mark.parametrize("job", ["format-1", "release-2/job"])
def test_an_earlier_releases_tallies_are_dropped_with_a_notice(job, tmp_path, caplog):
    shutil.copy(ROOT / "tests" / "fixtures" / job / "match" / "checkpoint.json", tmp_path)
    assert not Checkpoint(tmp_path).has_tallies
    assert "from another version" in caplog.text


def test_a_damaged_part_is_not_used(tmp_path, caplog):
    checkpoint = Checkpoint(tmp_path)
    checkpoint.keep_part("first", b"work")
    assert checkpoint.recall_part("first") == b"work"
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes().replace(b"work", b"fork"))
    assert checkpoint.recall_part("first") is None
    assert "is damaged" in caplog.text


def test_a_stopped_run_goes_on_with_more_games_and_then_leaves_nothing(tmp_path):
    stop_a_run(tmp_path / "progress")
    assert earlier_seed(tmp_path / "progress") == 7
    assert work_found(tmp_path / "progress", REQUEST._replace(games=200)) == b"work"
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        (Request({"seed": 8}, 100), "its seed changed"),
        (Request({"seed": 7}, 99), "it was for 100 games, more than"),
        (Request({"seed": 7}, 101, can_grow=False), "it was for 100 games, not 101"),
    ],
)
def test_another_runs_work_is_discarded_only_with_force(other, reason, tmp_path):
    stop_a_run(tmp_path)
    with pytest.raises(InputError, match=f"{reason}.*--force"):
        work_found(tmp_path, other)
    assert Checkpoint(tmp_path).recall_part("part") == b"work"
    assert work_found(tmp_path, other, force=True) is None


def test_a_folder_of_the_users_is_never_discarded(write, tmp_path):
    notes = write("progress/notes.txt", "mine")
    with pytest.raises(InputError, match="move it away"):
        work_found(tmp_path / "progress", force=True)
    assert notes.exists()


@pytest.mark.parametrize("spare", [False, True])
def test_another_versions_progress_leads_to_a_fresh_start(spare, tmp_path, caplog):
    stop_a_run(tmp_path)
    request = {"format": 1, "version": "0.4.0", "games": 100, "identity": {"seed": 7}}
    (tmp_path / "request.json").write_text(json.dumps(request))
    assert work_found(tmp_path, spare=spare) is None
    assert "another version" in caplog.text


def test_progress_in_the_cache_gives_way_unasked_and_need_not_be_writable(write, tmp_path):
    progress = tmp_path / "progress"
    for request, force, found in ((REQUEST, False, b"work"), (REQUEST, True, None), (Request({}, 9), False, None)):
        stop_a_run(progress, spare=True)
        assert work_found(progress, request, force, spare=True) == found
    stop_a_run(write("file", "") / "progress", spare=True)
