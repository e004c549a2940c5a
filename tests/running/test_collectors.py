"""A new measurement needs only a collector and its subtally to get workers, chunks and resuming."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import pytest

import impar_sim
from impar_sim.experiments.shared.roster import Roster
from impar_sim.running import runner
from impar_sim.running.blocks import Recombiner
from impar_sim.running.checkpoint import Checkpoint
from impar_sim.running.collectors import Reader, SeatCollector, StatisticsCollector
from impar_sim.running.matchups import Matchup, entries_of
from impar_sim.running.runner import open_runner
from impar_sim.running.tallies import Subtally

LINEUP = ["longest", "random", "random", "random"]


@dataclass
class Record(Subtally):
    points: int

    def __add__(self, later):
        return Record(max(self.points, later.points))


class WorstRound(Reader):
    subtally = Record

    def read(self, history):
        return Record(int(history.scores.max()))


def matchup_with(*collectors, deals):
    return Matchup(*entries_of(Roster().lineup(LINEUP)), impar_sim.Rules(), 1, deals).collecting(*collectors)


def tally_of(matchup, **options):
    with open_runner("test", 0, progress=False, **options) as playing:
        return playing.play([matchup])[0]


@pytest.fixture
def starts(monkeypatch):
    """The first deal of each chunk that is played."""
    found = []
    play_chunk = runner.play_chunk

    def noting(matchup, start, *rest):
        found.append(start)
        return play_chunk(matchup, start, *rest)

    monkeypatch.setattr(runner, "play_chunk", noting)
    return found


def test_a_new_collector_sees_every_game_and_goes_on_from_a_checkpoint(tmp_path, starts):
    tally_of(matchup_with(WorstRound(), deals=200), checkpoint=Checkpoint(tmp_path))
    starts.clear()
    tally = tally_of(matchup_with(WorstRound(), deals=210), checkpoint=Checkpoint(tmp_path))
    assert min(starts) == 200
    assert tally[Record].points == impar_sim.simulate(LINEUP, 840, rows="racks", seed=1).points.max()


def test_workers_chunks_and_going_on_change_no_digit(tmp_path, monkeypatch, starts):
    matchup = matchup_with(Recombiner(), StatisticsCollector(), SeatCollector(), deals=2250)
    matchup = replace(matchup, rival=Roster().add("duck"))
    whole = tally_of(matchup, workers=1).stored()
    with ThreadPoolExecutor(3) as executor:
        assert tally_of(matchup, executor=executor).stored() == whole

    tally_of(replace(matchup, stop=750), checkpoint=Checkpoint(tmp_path))  # which ends within a block
    starts.clear()
    monkeypatch.setattr(runner, "MAX_CHUNK", 100)
    assert tally_of(matchup, checkpoint=Checkpoint(tmp_path)).stored() == whole
    assert min(starts) == 704

    starts.clear()
    assert tally_of(matchup, checkpoint=Checkpoint(tmp_path)).stored() == whole
    assert not starts


def test_collectors_that_need_more_hooks_than_the_engine_has_are_refused():
    with pytest.raises(impar_sim.RunError, match="hooks"):
        tally_of(matchup_with(Recombiner(), StatisticsCollector(), SeatCollector(), WorstRound(), deals=1))
