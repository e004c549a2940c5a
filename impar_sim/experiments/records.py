"""Game records: writing them from the engine that plays matches."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from impar_sim.engine import layout as at
from impar_sim.engine.memory import Callback
from impar_sim.engine.rules import COLOURS_IN_PLAY, MAX_PLAYERS, RACK_SIZE, RulesLike
from impar_sim.engine.table import Table
from impar_sim.engine.tiles import LETTERS, NONE, STRIDE, TEN, tile_of
from impar_sim.experiments.base import MAX_GAMES, Count, StrategyLike
from impar_sim.experiments.match import Match
from impar_sim.inputs import whole_number
from impar_sim.running.batch import Batch
from impar_sim.running.chunks import play_on, prepare, set_table
from impar_sim.running.executors import run_all
from impar_sim.version import ENGINE, FORMAT

Record = dict[str, Any]
_WRITTEN = [str(tile_of(code)) for code in range(STRIDE * len(LETTERS))]


def record(
    lineup: Sequence[StrategyLike],
    games: Count = 1,
    *,
    seed: Count | None = None,
    rules: RulesLike = None,
    fixed_seats: bool = False,
    game: Count | None = None,
) -> Iterator[Record]:
    """Yield the games that `match` plays with the same arguments, each as a dict (see docs/formats.md).

    With `game`, play only the one of that number, counted from 0.
    """
    only = None if game is None else whole_number("game", game, 0, MAX_GAMES + MAX_PLAYERS)
    batch = Match(lineup, games, seed, rules, fixed_seats).batch()
    prepare(batch)
    return _records(batch, only)


def _records(batch: Batch, only: int | None) -> Iterator[Record]:
    table, interpreted = set_table(batch, batch.entries), any(player.interpreted for player in batch.entries)
    first, stop = 0, batch.stop
    if only is not None:
        first, rotation = divmod(only, batch.rotations)
        stop, table[at.SKIPPED_ROTATIONS] = first + 1, ~(1 << rotation)
    finished: list[Record] = []

    def keep(*_: int) -> int:
        finished.extend(_read_game(table, lane, batch) for lane in range((table[at.ACTIVE] % 2**64).bit_count()))
        return at.DONE

    observer = Callback(keep)
    table[at.OBSERVERS] = observer.address

    def play(start: int, stop: int) -> None:
        play_on(table, batch, batch.entries, start, stop)
        if error := Callback.caught():
            raise error

    step = 1 if interpreted or any(player.depth for player in batch.entries) else at.LANES
    for start in range(first, stop, step):
        run_all([functools.partial(play, start, min(start + step, stop))], table.stop, interpreted)
        yield from sorted(finished, key=lambda each: each["game"])
        finished.clear()


def _read_game(table: Table, lane: int, batch: Batch) -> Record:
    players = table.players
    seated = [batch.entries[owner % at.SEES_OWN] for owner in table.rows(at.SEATED, players)[:, lane]]
    rounds = [_read_round(table, lane, round_) for round_ in range(batch.rules.rounds)]
    cheaters = [seat for seat, player in enumerate(seated) if player.cheats]
    return {
        "format": FORMAT,
        "engine": ENGINE,
        "rules": asdict(batch.rules),
        "seed": batch.seed,
        "game": (table[at.FIRST_DEAL] + lane) * batch.rotations + table[at.ROTATION],
        "seats": [player.label for player in seated],
        **({"cheaters": cheaters} if cheaters else {}),
        "rounds": rounds,
        "totals": [sum(scores) for scores in zip(*(each["scores"] for each in rounds), strict=True)],
        "winners": np.flatnonzero(table.rows(at.SHARES, players)[:, lane]).tolist(),
    }


def _read_round(table: Table, lane: int, round_: int) -> Record:
    players, size = table.players, RACK_SIZE[table.players]

    def column(start: int, count: int, step: int) -> list[int]:
        return table.rows(start + round_ * count * step, count, step)[:, lane].tolist()

    bag = column(at.DEALT, at.BAG, at.ROW)[: COLOURS_IN_PLAY[players] * TEN]
    tiles, names = (column(start, size * players, at.PLAY) for start in (at.PLAY_TILE, at.PLAY_NAMES))
    outcomes = (column(start, size, at.DISPUTE) for start in (at.DISPUTE_LEADER, at.DISPUTE_WINNING, at.DISPUTE_POINTS))
    disputes = []
    for number, (leader, winning, points) in enumerate(zip(*outcomes, strict=True)):
        plays = [
            {"seat": (leader + turn) % players, "tile": _WRITTEN[tiles[play]]}
            | ({} if names[play] == NONE else {"names": LETTERS[names[play]]})
            for turn, play in enumerate(range(number * players, (number + 1) * players))
        ]
        disputes.append({"plays": plays, "winner": (leader + winning) % players, "points": points})
    grouping = 1 if table[at.SORTED] else STRIDE
    racks = [sorted(bag[seat * size :][:size], key=lambda code: code // grouping) for seat in range(players)]
    return {
        "racks": [[_WRITTEN[code] for code in rack] for rack in racks],
        "undealt": [_WRITTEN[code] for code in bag[players * size :]],
        "scores": column(at.SCORES, MAX_PLAYERS, at.ROW)[:players],
        "disputes": disputes,
    }
