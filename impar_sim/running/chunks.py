"""Playing one chunk of a batch. This is all that a worker does, on this machine or another."""

import shlex
import time
from collections.abc import Callable

import numpy as np

from impar_sim.engine import layout as at
from impar_sim.engine import observers
from impar_sim.engine.cache import kernel
from impar_sim.engine.deals import TALLY_WORDS, play_deals
from impar_sim.engine.memory import call
from impar_sim.engine.rules import WIN, changed_rules
from impar_sim.engine.streams import draw
from impar_sim.engine.table import Table, roll_out_kernel
from impar_sim.errors import RunError, StrategyError
from impar_sim.running.batch import Batch, Tally
from impar_sim.strategies.player import Player

MAX_CHUNK = 1 << 20  # deals: a kernel's 64-bit sums of squares hold ten thousand times as many
_STREAM_STEP = 0x2545F4914F6CDD1D


def stream_seed(seed: int, stream: int) -> int:
    """The seed under which `match` and `record` play a stream's deals. Stream 0 is the seed itself."""
    return (seed + stream * _STREAM_STEP) % 2**63


def prepare(batch: Batch) -> None:
    """Compile or load what a batch needs, so that neither the wait nor an error falls inside the run."""
    for player in batch.players:
        _ = player.policy
        if player.depth:
            roll_out_kernel()
    kernel(play_deals, "the engine")
    for observer in _observers(batch):
        kernel(observer, "the engine's statistics")


def _observers(batch: Batch) -> list[Callable[..., int]]:
    if batch.rival:
        return [observers.observe_first_entry]
    return [getattr(observers, f"observe_{name}") for name in sorted(batch.collect)]


def set_table(batch: Batch, entries: tuple[Player, ...], stop: np.ndarray | None = None) -> Table:
    table = Table(len(batch.lineup), batch.rules, max(player.depth for player in entries), stop)
    table.seat([player.policy for player in entries], batch.lineup)
    table[at.ROTATIONS] = batch.rotations
    table[at.SEED] = draw(stream_seed(batch.seed, batch.stream), 0)
    return table


def play_on(table: Table, batch: Batch, entries: tuple[Player, ...], start: int, stop: int) -> list[int]:
    """Play a range of deals at a table that is set, and return their sums."""
    sums = np.zeros(TALLY_WORDS, np.int64)
    table[at.TALLY] = sums.ctypes.data
    # One deal at a time keeps what an interpreted strategy prints in the order of play.
    step = 1 if any(player.interpreted for player in entries) else stop - start
    table[at.CHUNK_START] = start
    for first in range(start, stop, step):
        status = call(kernel(play_deals, "the engine"), table.address, first, first + step)
        if status != at.DONE:
            raise RunError("the run was stopped") if table.stop[0] else failure(table, batch, entries)
    return sums.tolist()


def failure(table: Table, batch: Batch, entries: tuple[Player, ...]) -> StrategyError:
    """The error for a strategy that has just failed at this table."""
    lane = table[at.LANE]
    player = entries[table.entry_to_move()]
    game = (table[at.FIRST_DEAL] + lane) * batch.rotations + table[at.ROTATION]
    reason, cause = player.explain_failure(table.address, lane)
    command = ["impar-sim", "record", *(entries[entry].label for entry in batch.lineup)]
    command += ["--seed", str(stream_seed(batch.seed, batch.stream)), "--game", str(game)]
    command += [word for rule in changed_rules(batch.rules) for word in ("--rule", rule)]
    command += ["--fixed-seats"] * batch.fixed_seats
    for file in sorted({each.strategy._plugin for each in entries} - {""}):
        command += ["--plugin", file]
    error = StrategyError(
        f"strategy {player.label!r} failed in game {game}: {reason}\n"
        f"To replay that game: {shlex.join(command)} --interpreted"
    )
    error.__cause__ = cause
    return error


def play_chunk(batch: Batch, start: int, stop: int, stop_flag: np.ndarray | None = None) -> tuple[Tally, float]:
    """The tally of the deals from `start` up to `stop`, and the seconds that playing them took."""
    prepare(batch)
    began, players, deals = time.perf_counter(), len(batch.lineup), stop - start

    def play(entries: tuple[Player, ...], outputs: list[np.ndarray]) -> list[int]:
        table = set_table(batch, entries, stop_flag)
        for slot, (observer, output) in enumerate(zip(_observers(batch), outputs, strict=True)):
            table[at.OBSERVERS + slot * at.WORD] = kernel(observer, "the engine's statistics")
            table[at.OBSERVED + slot * at.WORD] = output.ctypes.data
        return play_on(table, batch, entries, start, stop)

    tally = Tally(deals)
    if batch.rival:
        own, rival = np.zeros((2, deals), np.int64)
        tally.sums = play(batch.entries, [own])
        tally.rival_sums = play((batch.rival, *batch.entries[1:]), [rival])
        most = WIN * batch.rotations
        tally.differences = np.bincount(own - rival + most, minlength=2 * most + 1).tolist()
    else:
        bins = observers.MOST_PER_ROUND * batch.rules.rounds + 1
        shapes = {
            "seats": (deals * batch.rotations * players * (2 + batch.rules.rounds), np.int8),
            "statistics": (observers.HISTOGRAMS + (1 + len(batch.entries)) * bins, np.int64),
        }
        outputs = {name: np.zeros(*shapes[name]) for name in sorted(batch.collect)}
        tally.sums = play(batch.entries, list(outputs.values()))
        tally.statistics = outputs["statistics"].tolist() if "statistics" in outputs else []
        tally.seats = [outputs["seats"].tobytes()] if "seats" in outputs else []
    return tally, time.perf_counter() - began
