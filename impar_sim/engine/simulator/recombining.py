"""The game hook that makes more games out of the rounds of a block's deals.

The deals of a block that have the same order round the table form a *group*. Its games with one seating lie side by
side, so a *mixture* is read by shifting each round's scores along by a different number of lanes.

Each of the 36 mixtures takes every round from another deal. If no strategy or rule can tell which round or seat it has,
a round may also stand for another, with the seats turned to match. A mixture's rounds are independent and have the
right distribution, so their mean is an incomplete U-statistic (Blom, 1976).
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from impar_sim.compiler.kernels import kernel
from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.engine.setups import Setup
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator import rulebook
from impar_sim.engine.simulator.layout import DONE, ROW, SEES_OWN, WIDE_ROW
from impar_sim.engine.simulator.rounds import games_in, share_by_standings
from impar_sim.engine.simulator.rulebook import round_the_table
from impar_sim.engine.simulator.scores import round_score
from impar_sim.native.bits import first_bits
from impar_sim.native.jit import compiled, inlined
from impar_sim.native.lanes import LANES, load, load_wide, mask_of, store_wide, times, total, where, widen
from impar_sim.native.memory import Block, byte, word
from impar_sim.native.requests import ArrayKind, WordRows, Words, reader

MIXTURES = 36  # for each game that is played; most numbers of rounds divide it
ENTRY_COLUMNS, SEAT_COLUMNS, COLUMNS = range(0, 3 * MAX_PLAYERS, MAX_PLAYERS)
_ENTRY_BITS = 3  # the code of an order has so many bits for each seat's entry
_ENTRY_MASK = SEES_OWN - 1
_ALREADY_MIXED = -1  # in place of a deal's order
_LINE = 2 * LANES  # a group's scores stand twice over, so that any shift of them is one load
_WON = at.SPARE + MAX_PLAYERS * ROW  # a wide row for each seat, after the shares of one mixture


class Mixing(NamedTuple):
    """The hook's request, with room to work in. A *turning* is how far a game's seats are turned from its order."""

    deals: int  # in the chunk, which starts at the start of a block
    block: int  # deals: a divisor or a multiple of the lanes
    turns_rounds: bool  # whether any round can stand for another, once its seats are turned
    orders: Words  # by deal that is kept, the code of its order
    scores: Annotated[np.ndarray, ArrayKind(np.dtype(np.int16), 4)]  # [turning, round, seat, deal that is kept]
    turnings: Words  # by deal that is kept, how far its first game is turned from that order
    members: Words  # of the group in hand
    lines: Annotated[np.ndarray, ArrayKind(np.dtype(np.int32), 4)]  # that group's scores
    lines_address: int  # from which they are loaded as lanes
    shares: WordRows  # the answer: [block, column], summed over the mixtures


_read = reader(Mixing)


def new_mixing(setup: Setup, deals: int, rotations: int, block: int, turns_rounds: bool) -> Mixing:
    shape = rotations, setup.rules.rounds, setup.players
    kept = max(block, LANES)  # deals
    lines = np.zeros((*shape, _LINE), np.int32)
    return Mixing(
        deals,
        block,
        turns_rounds,
        orders=np.zeros(kept, np.int64),
        scores=np.zeros((*shape, kept), np.int16),
        turnings=np.zeros(kept, np.int64),
        members=np.zeros(LANES, np.int64),
        lines=lines,
        lines_address=lines.ctypes.data,
        shares=np.zeros((math.ceil(deals / block), COLUMNS), np.int64),
    )


@inlined
def _note_order(table: Block, lane: int, request: Mixing, deal: int) -> None:
    """Note a deal's order round the table, and how far its first game is turned from that.

    A seating's code has each seat's entry, with seat 0 in the lowest bits. An order's is the least of its rotations.
    """
    players = word(table, at.PLAYERS)
    code = 0
    for seat in range(players):
        entry = byte(table, at.SEATED + seat * ROW + lane) & _ENTRY_MASK
        code |= entry << (_ENTRY_BITS * seat)
    least = code
    turning = 0
    for places in range(1, word(table, at.ROTATIONS)):
        first_entry = code & _ENTRY_MASK
        code = (code >> _ENTRY_BITS) | (first_entry << (_ENTRY_BITS * (players - 1)))
        turning = where(code < least, places, turning)
        least = min(code, least)
    request.orders[deal] = least
    request.turnings[deal] = turning


@inlined
def _line_up(request: Mixing, size: int) -> None:
    """Copy the scores of the group's `size` members side by side into `lines`, twice over."""
    turnings, rounds, players, _ = request.lines.shape
    for turning in range(turnings):
        for round_ in range(rounds):
            for seat in range(players):
                line = request.lines[turning, round_, seat]
                scores = request.scores[turning, round_, seat]
                for place in range(size):
                    line[place] = line[size + place] = scores[request.members[place]]


@inlined
def _put_standings(table: Block, request: Mixing, turning: int, later: int, step: int, size: int) -> None:
    """Fill in STANDINGS for one mixture.

    Each round is taken from so many rounds `later`, and from `step` more lanes on than the round before it.
    """
    turnings, rounds, players, _ = request.lines.shape
    shift = 0
    for round_ in range(rounds):
        source = round_the_table(round_ + later, rounds)
        places = (source - round_) % players  # each round opens one seat further on
        seating = round_the_table(turning + places, players) if turnings > 1 else 0
        for seat in range(players):
            line = (seating * rounds + source) * players + round_the_table(seat + places, players)
            scores = load_wide(request.lines_address, 4 * (line * _LINE + shift))
            row = at.STANDINGS + seat * WIDE_ROW
            so_far = scores + load_wide(table, row) if round_ else scores
            store_wide(table, row, rulebook.standing(so_far, scores) if round_ == rounds - 1 else so_far)
        shift = round_the_table(shift + step, size)


@compiled
def _mix_group(table: Block, request: Mixing, order: int, size: int, shares: np.ndarray) -> None:
    """Add the wins of all the mixtures of one group to `shares`, by seat and by entry."""
    turnings, rounds, players, _ = request.lines.shape
    starts = rounds if request.turns_rounds else 1
    _line_up(request, size)
    for turning in range(turnings):
        for seat in range(players):
            store_wide(table, _WON + seat * WIDE_ROW, 0)
        for later in range(starts):
            first = later * MIXTURES // starts
            stop = (later + 1) * MIXTURES // starts
            for step in range(first, min(stop, first + size)):
                _put_standings(table, request, turning, later, step % size, size)
                share_by_standings(table, at.SPARE)
                repeats = (stop - step + size - 1) // size  # in a small group the steps come round again
                for seat in range(players):
                    row = _WON + seat * WIDE_ROW
                    won = widen(load(table, at.SPARE + seat * ROW))
                    store_wide(table, row, load_wide(table, row) + times(won, repeats))
        for seat in range(players):
            in_group = mask_of(first_bits(size))
            seat_shares = total(where(in_group, load_wide(table, _WON + seat * WIDE_ROW), 0))
            place_in_order = (seat - turning) % players
            entry = (order >> (_ENTRY_BITS * place_in_order)) & _ENTRY_MASK
            shares[SEAT_COLUMNS + seat] += seat_shares
            shares[ENTRY_COLUMNS + entry] += seat_shares


@inlined
def _mix_block(table: Block, request: Mixing, start: int, stop: int, shares: np.ndarray) -> None:
    """Gather a block's deals into groups that have one order and fit the lanes, and mix each group."""
    for first in range(start, stop):
        order = request.orders[first]
        size = 0
        if order == _ALREADY_MIXED:
            continue
        for deal in range(first, stop):
            if request.orders[deal] == order and size < LANES:
                request.members[size] = deal
                request.orders[deal] = _ALREADY_MIXED
                size += 1
        _mix_group(table, request, order, size, shares)


@kernel("recombining")
def recombine(table: Block, address: int, offset: int) -> int:
    """Keep each game's scores, and mix the blocks that are complete."""
    request = _read(address)
    rotation = word(table, at.ROTATION)
    turnings, rounds, players, room = request.scores.shape
    first = offset % room
    games = games_in(table)
    for lane in range(games):
        if rotation == 0:
            _note_order(table, lane, request, first + lane)
        turning = round_the_table(request.turnings[first + lane] + rotation, turnings)
        for round_ in range(rounds):
            for seat in range(players):
                request.scores[turning, round_, seat, first + lane] = round_score(table, lane, round_, seat)
    kept = first + games
    is_complete = kept == room or offset + games == request.deals
    if is_complete and rotation == turnings - 1:
        for start in range(0, kept, request.block):
            shares = request.shares[(offset - first + start) // request.block]
            _mix_block(table, request, start, min(start + request.block, kept), shares)
    return DONE
