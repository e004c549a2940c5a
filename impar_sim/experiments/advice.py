"""One position: what a strategy does in it, and how each move turns out."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from impar_sim.analysis.intervals import Estimate, difference_interval, mean_interval, rate_interval
from impar_sim.engine import layout as at
from impar_sim.engine.memory import call, word
from impar_sim.engine.rules import MAX_PLAYERS, WIN
from impar_sim.engine.stepping import ADVANCE
from impar_sim.engine.streams import draw
from impar_sim.engine.table import Table, new_stop_flag
from impar_sim.engine.tiles import COLOUR_NAMES, TEN, Move
from impar_sim.engine.view import View
from impar_sim.errors import InputError, RunError, StrategyError
from impar_sim.experiments.base import Cast, Count, Field, StrategyLike, read_seed
from impar_sim.experiments.position import Position, PositionLike, as_position
from impar_sim.inputs import whole_number
from impar_sim.running.batch import entries_of
from impar_sim.running.executors import run_all
from impar_sim.strategies.compiling import open_decision
from impar_sim.strategies.definition import CHEATS
from impar_sim.strategies.player import Player
from impar_sim.version import FORMAT

USUAL_DISPUTES = 400_000  # played out over all the moves: about a second with `expert` at every seat
MAX_SAMPLES = 10**7


@dataclass(frozen=True)
class Decision:
    """A strategy's move. `prices` has a heuristic's price for every legal move, and is None for other strategies."""

    move: Move
    prices: dict[Move, float] | None


@dataclass(repr=False, eq=False)
class Advice:
    """`table` ranks the legal moves, best first. `samples` is for each move, and `field` runs from your left."""

    table: pd.DataFrame
    field: list[str]
    me: str
    samples: int
    seed: int
    note: str = "The intervals cover sampling error only, not the chance that your opponents play differently."

    @property
    def move(self) -> Move:
        """The best move."""
        return Move(int(self.table.colour[0]), int(self.table.position[0]))

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `--format json` prints it."""
        return {"format": FORMAT, **vars(self), "table": self.table.to_dict("records")}

    def __repr__(self) -> str:
        from impar_sim.reporting.text import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from impar_sim.reporting.text import as_html

        return as_html(self)


def _honest(player: Player) -> Player:
    if player.cheats:
        raise InputError(f"{player.label} {CHEATS}, which a position does not give; use search")
    return player


def _table_for(position: Position, depth: int, seed: int, stop: np.ndarray) -> Table:
    table = position._table(depth, stop)
    table[at.GAME_KEYS] = draw(seed, 0)
    return table


def _failure(player: Player, table: Table) -> StrategyError:
    reason, cause = player.explain_failure(table.address, table[at.LANE])
    error = StrategyError(f"strategy {player.label!r} failed in this position: {reason}")
    error.__cause__ = cause
    return error


def decide(strategy: StrategyLike, position: PositionLike, *, seed: Count = 0) -> Decision:
    """The move that a strategy makes in one position, and a heuristic's prices. `seed` fixes its random stream."""
    player = _honest(Cast().add(strategy))
    table = _table_for(as_position(position), player.depth, read_seed(seed), new_stop_flag())
    moves, policy = open_decision(table.address, 0).moves, player.policy
    ask = functools.partial(call, word(policy, at.POLICY_CODE), table.address, 1, policy)
    if run_all([ask], table.stop, player.interpreted) != [at.DONE]:
        raise _failure(player, table)
    move = Move(int(table.row(at.MOVE_COLOUR)[0]), int(table.row(at.MOVE_POSITION)[0]))
    view, prices = open_decision(table.address, 0), None
    if player.strategy._prices:
        prices = {each: float(player.function()(view, each, *player.values())) for each in moves}
    table[at.ASKED] = 1
    if not table.step(ADVANCE):
        raise _failure(player, table)
    return Decision(move, prices)


def advise(
    position: PositionLike,
    field: Field = "builtin.expert",
    *,
    me: StrategyLike = "builtin.expert",
    samples: Count | None = None,
    seed: Count | None = None,
    workers: int | None = None,
) -> Advice:
    """Rank the legal moves by playing each out to the end of the game, over the same redrawn hidden tiles.

    Args:
        position: a Position, a mapping of its keys, or the path of a position file.
        field: how the opponents are taken to play: one strategy, or one for each, from your left.
        me: how you are taken to play afterwards.
        samples: games for each move. By default, as many as take about a second.
        seed: fixes the samples. Without one, one is drawn and reported.
        workers: threads to use; every core by default. It changes no result.

    The intervals cover sampling error only.
    """
    position, cast = as_position(position), Cast()
    seen, table = position._seen, position._table(0)
    around = [_honest(player) for player in (cast.add(me), *cast.field(field, seen.players))]
    view = open_decision(table.address, 0)
    moves, depth = list(view.moves), 1 + max(player.depth for player in around)
    if samples is None:
        disputes = view.tiles_left + 1 + (view.rounds - 1 - view.round) * table[at.RACK_TILES]
        slow = depth > 1 or any(player.interpreted for player in around)
        samples = at.LANES * (1 if slow else min(500, max(4, USUAL_DISPUTES // (disputes * len(moves) * at.LANES))))
    count, number, stop = whole_number("samples", samples, 1, MAX_SAMPLES), read_seed(seed), new_stop_flag()
    by_seat = around[-seen.seat :] + around[: -seen.seat] if seen.seat else around
    for player in around:
        _ = player.policy
    tasks = [functools.partial(_try, _table_for(position, depth, number, stop), move, by_seat, count) for move in moves]
    outcomes = run_all(tasks, stop, any(player.interpreted for player in around), workers)

    order = sorted(range(len(moves)), key=lambda index: (-outcomes[index][1].sum(), outcomes[index][0].sum()))
    most, rows = TEN * table[at.TILES_LEFT], []
    for index in order:
        (points, shares), move = outcomes[index], moves[index]
        gaps = np.bincount(shares - outcomes[order[0]][1] + WIN, minlength=2 * WIN + 1).tolist()
        rows.append(
            {"move": _in_words(view, move), **move._asdict()}
            | mean_interval(*_sums(points), count, 0, most).columns("points")
            | rate_interval(*_sums(shares), count, WIN).columns("win_chance")
            | (Estimate(0.0, 0.0, 0.0) if index == order[0] else difference_interval(gaps)).columns("gap")
        )
    return Advice(pd.DataFrame(rows), [player.label for player in around[1:]], around[0].label, count, number)


def _sums(values: np.ndarray) -> tuple[int, int]:
    return int(values.sum(dtype=np.int64)), int(np.square(values, dtype=np.int32).sum(dtype=np.int64))


def _in_words(view: View, move: Move) -> str:
    colour = COLOUR_NAMES[move.colour]
    if view.naming:
        return f"name {colour}"
    if not view.sorted_racks or view.held(move.colour) == 1:
        return f"play {colour}"
    return f"play {colour}, number {move.position + 1} of {view.held(move.colour)} from the lowest"


def _try(table: Table, move: Move, by_seat: list[Player], samples: int) -> tuple[np.ndarray, np.ndarray]:
    """For each sample: the points that the move leads to in the rest of the round, and the shares of the win."""
    scratch, seat = table.scratch, open_decision(table.address, 0).seat
    entries, lineup = entries_of(by_seat)
    scratch.seat([player.policy for player in entries], lineup)
    scratch[at.TRIED_COLOUR], scratch[at.TRIED_POSITION], scratch[at.TO_THE_END] = *move, 1
    score = at.SCORES + (table[at.ROUND] * MAX_PLAYERS + seat) * at.ROW
    points, shares = np.zeros((2, samples), np.int8)
    for start in range(0, samples, at.LANES):
        scratch[at.FIRST_SAMPLE], count = start, min(at.LANES, samples - start)
        if call(table[at.ROLL_OUT], table.address, 0, count) != at.DONE:
            raise (
                RunError("the run was stopped")
                if table.stop[0]
                else _failure(entries[scratch.entry_to_move()], scratch)
            )
        points[start : start + count] = scratch.row(score)[:count] - table.row(score)[0]
        shares[start : start + count] = scratch.row(at.SHARES + seat * at.ROW)[:count]
    return points, shares
