"""One game, moved by hand: each function takes a State to a new one, through the engine's own rules."""

import functools
import threading
from collections.abc import Sequence

import numpy as np

from impar_sim.engine.driver import stepping
from impar_sim.engine.driver.annex import TABLES
from impar_sim.engine.driver.reopening import Reopening, reopen
from impar_sim.engine.driver.state import State, link_house_rules
from impar_sim.engine.driver.table import Table
from impar_sim.engine.information.deciding import in_hand
from impar_sim.engine.setups import Setup
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.scores import set_round_score
from impar_sim.engine.simulator.streams import deal_key, game_key
from impar_sim.engine.tiles import Move, Tile, code_of
from impar_sim.native.bitsets import set_bits
from impar_sim.native.memory import Memory
from impar_sim.native.requests import Packed
from impar_sim.native.splitmix import draw


@functools.lru_cache(16)
def _workbench(setup: Setup, thread: int) -> Table:
    """A table for each setup and thread, since making one costs more than a step does."""
    return Table(setup)


def table_with(state: State) -> Table:
    """This thread's table, with the game in lane 0. It lasts until the next call."""
    table = _workbench(state.setup, threading.get_ident())
    table.load(state)
    return table


def _step(table: Table, action: int, argument: int = 0) -> bool:
    """Take one step of the rules, with any house rules in plain Python. Return False if a move was illegal."""
    link_house_rules(table.memory, table.setup, in_python=True)
    return table.step(action, argument)


def _write(table: Table, start: int, tiles: Sequence[Tile]) -> None:
    table.rows(start, len(tiles))[:, 0] = [code_of(tile) for tile in tiles]


def start(setup: Setup, seed: int, deal: int, rotation: int = 0, bags: Sequence[Sequence[Tile]] = ()) -> State:
    """A game as a match would start it. `bags` replace the deals of its first rounds."""
    table = Table(setup)
    table[at.DEAL_KEY] = deal_key(seed, deal)
    table[at.GAME_KEY] = game_key(table[at.DEAL_KEY], rotation)
    table[at.ROUNDS_DEALT] = len(bags)
    for round_, bag in enumerate(bags):
        _write(table, at.bag_rows(table.memory, round_), bag)
    _step(table, stepping.OPEN_GAME)
    return table.state()


def join(
    setup: Setup, round_: int, opener: int, leader: int, racks: Sequence[Sequence[Tile]], hidden: Sequence[Tile]
) -> State:
    """A game at the start of a dispute, with all earlier plays forgotten and no points scored."""
    table = Table(setup)
    left = len(racks[0])
    for turn in range(setup.players):
        _write(table, at.rack_rows(turn), sorted(racks[(leader + turn) % setup.players]))
    _write(table, at.UNDEALT, hidden)
    table[at.UNDEALT_COUNT] = len(hidden)
    table[at.ROUND] = round_
    table[at.ROUNDS_DEALT] = round_ + 1
    table[at.TILES_LEFT] = left
    table[at.PLAYING] = 1
    table[at.SURVEYED] = at.NOT_SURVEYED
    disputes_played = (round_ + 1) * setup.tiles_each - left
    table[at.PLAYED] = table[at.FORGOTTEN] = disputes_played * setup.players
    table[at.FORGOTTEN_OPENER] = opener
    discards = set(setup.bag).difference(hidden, *racks)
    set_bits(table.memory, at.FORGOTTEN_DISCARDS, sum(1 << code_of(tile) for tile in discards))
    table.rows(at.OPENER, 1)[:] = opener
    table.rows(at.LEADER, 1)[:] = leader
    table.rows(at.LAST_ROUND, 1)[:] = round_
    _step(table, stepping.OPEN_DISPUTE)
    return table.state()


def after(state: State, move: Move) -> State | None:
    """The game after a move, or None if the move is illegal."""
    table = table_with(state)
    table.memory.cells[at.MOVE_COLOUR], table.memory.cells[at.MOVE_POSITION] = move
    return table.state() if _step(table, stepping.MOVE) else None


def after_tile(state: State, tile: Tile) -> State | None:
    """The game after the move that turns up this very tile, or None if the mover may not play it."""
    table = table_with(state)
    return table.state() if _step(table, stepping.PLAY_TILE, code_of(tile)) else None


def after_all(state: State, plays: Sequence[tuple[int, Tile, int]]) -> State | None:
    """The game after some plays, or None if any breaks a rule. Each is a seat, a tile, and a named colour or NONE."""
    script = stepping.Script(
        seats=np.array([seat for seat, _, _ in plays], np.int64),
        tiles=np.array([code_of(tile) for _, tile, _ in plays], np.int64),
        names=np.array([names for _, _, names in plays], np.int64),
    )
    table = table_with(state)
    request = Packed(script)
    return table.state() if _step(table, stepping.FOLLOW, request.address) else None


def with_scores(state: State, scores: Sequence[Sequence[int]]) -> State:
    """The same game with these scores, which are by round and then by seat."""
    table = table_with(state)
    for round_, points in enumerate(scores):
        for seat, each in enumerate(points):
            set_round_score(table.memory, 0, round_, seat, each)
    is_partly_known = table[at.FORGOTTEN] > table[at.ROUND] * state.setup.players * state.setup.tiles_each
    if is_partly_known:
        for seat, each in enumerate(scores[-1]):
            known = sum(dispute.points for dispute in state.disputes() if dispute.winner == seat)
            table[at.FORGOTTEN_POINTS + seat * at.WORD] = each - known
    return table.state()


def begun_here(state: State) -> State:
    """The same game, in which a strategy with a memory starts fresh at this decision."""
    table = table_with(state)
    table[at.BEGAN] = state.clock
    return table.state()


def reopened(state: State, request: Reopening) -> State:
    """The game as it stood at an earlier decision, or with other hidden tiles."""
    table = table_with(state)
    packed = Packed(request)
    table.require(reopen, packed.address)
    return table.state()


def state_in(memory: Memory, lane: int) -> State:
    """The game of a view in plain Python."""
    return memory.source or TABLES[memory.address].state(lane)


def table_for_roll_outs(memory: Memory) -> Memory:
    """A whole table with a view's game. A State's is put on the stage of any decision that is in hand."""
    if not (memory.source and in_hand.table):
        return memory
    table = TABLES[in_hand.table]
    stage = table.annex.stage
    stage.load(memory.source)
    stage[at.POLICY] = table[at.POLICY]
    return stage.memory


def with_stream(state: State, seed: int) -> State:
    """The same game, in which strategies and roll-outs draw other random numbers."""
    table = table_with(state)
    table[at.GAME_KEY] = draw(seed, 0)
    return table.state()


def with_taken(state: State, taken: Sequence[int]) -> State:
    """The same game, in which each seat has taken so many of this round's forgotten disputes."""
    table = table_with(state)
    for seat, count in enumerate(taken):
        table[at.FORGOTTEN_TAKEN + seat * at.WORD] = count
    return table.state()
