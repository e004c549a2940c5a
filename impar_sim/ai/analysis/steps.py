"""The kernel that judges moves and whole games, in lane 0 of a table. docs/review.md explains the terms.

A game is a list of *steps*: its deals, plays and namings.
"""

from typing import NamedTuple

import numpy as np

from impar_sim.ai.evaluator import (
    Values,
    context_for,
    forget_deal,
    greedy_move,
    no_values,
    put_chances,
    values_after,
    values_of,
)
from impar_sim.ai.network import Context
from impar_sim.engine.information import replay
from impar_sim.engine.information.deciding import open_decision
from impar_sim.engine.information.lookahead import Lookahead
from impar_sim.engine.information.replay import MadeMove
from impar_sim.engine.information.view import View
from impar_sim.engine.tiles import MAX_TILES, NONE, Move
from impar_sim.native.jit import compiled, inlined, never_inline
from impar_sim.native.kernels import kernel
from impar_sim.native.memory import Block
from impar_sim.native.requests import FloatRows, Floats, reader
from impar_sim.native.splitmix import draw
from impar_sim.native.vectors import element, write

# What the kernel can be asked: to rank the moves now; to list a game's steps, with the moves of each choice ranked;
# to follow one seat's chance along those steps; or to sum every seat's luck by the true chances.
RANK, LIST_STEPS, FOLLOW_SEAT, SUM_LUCK = range(4)
# The columns of a step. MADE and BEST are indexes into the moves, and CHANCES has one for each, as its mover saw them.
KIND, ROUND, DISPUTE, MOVER, MADE, BEST, CHANCES = range(7)
STEP = CHANCES + MAX_TILES
LEADING, OFF_COLOUR, FOLLOWING, NAMING, FORCED, DEAL = range(6)  # its kinds
# A seat's line for a step: its chance afterwards, its luck, and what it gained because the best move was not made.
CHANCE, LUCK, GAIN, LINE = range(4)
DEALS_SAMPLED = 32


class Request(NamedTuple):
    weights: Floats
    steps: FloatRows  # which RANK and LIST_STEPS write, and FOLLOW_SEAT reads
    out: FloatRows  # the lines of FOLLOW_SEAT, or one row of values for SUM_LUCK
    rounds: int
    seat: int


_request_at = reader(Request)


@inlined
def _index_of(ahead: Lookahead, move: Move) -> int:
    for index, each in enumerate(ahead.moves):
        if each == move:
            return index
    return NONE


@compiled
def _rank(context: Context, equals: Context, ahead: Lookahead, step: np.ndarray) -> None:
    """The best move is the one that master makes. The chances are those at a table of masters."""
    never_inline()
    step[BEST] = _index_of(ahead, greedy_move(context, ahead)[0])
    put_chances(equals, ahead, step[CHANCES:])


@inlined
def _kind_of(ahead: Lookahead) -> int:
    if len(ahead.moves) == 1:
        return FORCED
    if ahead.naming:
        return NAMING
    if ahead.turn == 0:
        return LEADING
    return FOLLOWING if ahead.held(ahead.mover, ahead.current_colour) else OFF_COLOUR


@inlined
def _list_step(context: Context, equals: Context, ahead: Lookahead, move: Move, step: np.ndarray) -> None:
    step[KIND], step[ROUND], step[MOVER] = _kind_of(ahead), ahead.round, ahead.mover
    step[DISPUTE], step[MADE] = context.game.tiles_each - ahead.disputes_left, _index_of(ahead, move)
    if step[KIND] != FORCED:
        _rank(context, equals, ahead, step)


@inlined
def _list_steps(table: Block, request: Request) -> None:
    """Each round is gone through once for each seat, which fills in the steps that are its own."""
    view, steps, index = View(table, 0), request.steps, 0
    context, equals = context_for(view, request.weights, False), context_for(view, request.weights, True)
    for round_ in range(request.rounds):
        deal = index
        steps[deal, KIND], steps[deal, ROUND], steps[deal, MOVER] = DEAL, round_, NONE
        replay.deal_as_it_was(table, 0, round_)
        for seat in range(view.players):
            forget_deal(context)
            forget_deal(equals)
            ahead, index = replay.opening(table, 0, round_, seat, False), deal + 1
            for made in replay.moves_of(table, 0, round_):
                move = Move(made.colour, made.position)
                if ahead.mover == seat:
                    _list_step(context, equals, ahead, move, steps[index])
                ahead, index = ahead.after(move, made.value), index + 1


@compiled
def _mean_over_deals(context: Context, table: Block, round_: int, seat: int, knows_own_set: bool, key: int) -> Values:
    """Afterwards the table and the context are ready for the round as it was dealt."""
    never_inline()
    forget_deal(context)
    mean = no_values()
    for sample in range(DEALS_SAMPLED):
        replay.deal_otherwise(table, 0, draw(key, sample))
        mean = mean + values_of(context, replay.opening(table, 0, round_, seat, knows_own_set)) * (1 / DEALS_SAMPLED)
        forget_deal(context)
    replay.deal_as_it_was(table, 0, round_)
    return mean


@inlined
def _follow_step(context: Context, ahead: Lookahead, made: MadeMove, step: np.ndarray, line: np.ndarray) -> Lookahead:
    move = Move(made.colour, made.position)
    later = ahead.after(move, made.value)
    expected = line[CHANCE] = element(values_of(context, later), 0)
    if not ahead.naming and len(ahead.odds(move).tiles) > 1:
        expected = element(values_after(context, ahead, move), 0)
    line[LUCK] = line[CHANCE] - expected
    if step[BEST] != step[MADE]:
        line[GAIN] = expected - element(values_after(context, ahead, ahead.moves[int(step[BEST])]), 0)
    return later


@inlined
def _follow_seat(table: Block, request: Request) -> None:
    lines, index, context = request.out, 0, context_for(View(table, 0), request.weights, True)
    for round_ in range(request.rounds):
        key = replay.deal_as_it_was(table, 0, round_)
        expected = element(_mean_over_deals(context, table, round_, request.seat, False, key), 0)
        ahead = replay.opening(table, 0, round_, request.seat, False)
        lines[index, CHANCE] = chance = element(values_of(context, ahead), 0)
        lines[index, LUCK] = chance - expected
        index += 1
        for made in replay.moves_of(table, 0, round_):
            ahead = _follow_step(context, ahead, made, request.steps[index], lines[index])
            index += 1


@inlined
def _sum_luck(table: Block, request: Request) -> None:
    """As seen by a seat 0 that knows which tiles it holds, so that every tile turns up by its true chance."""
    luck, context = no_values(), context_for(View(table, 0), request.weights, True)
    for round_ in range(request.rounds):
        expected = _mean_over_deals(context, table, round_, 0, True, replay.spare_key(table, 0, round_))
        ahead = replay.opening(table, 0, round_, 0, True)
        luck = luck + (values_of(context, ahead) - expected)
        for made in replay.moves_of(table, 0, round_):
            move = Move(made.colour, made.position)
            if not ahead.naming and not replay.chooses_its_tile(table, 0, ahead.mover):
                odds = ahead.odds(move)
                if len(odds.tiles) > 1:
                    for tile in odds.tiles:
                        surprise = (tile.value == made.value) - odds[tile.value]
                        luck = luck + values_of(context, ahead.after(move, tile.value)) * surprise
            ahead = ahead.after(move, made.value)
    write(request.out, 0, luck)


@kernel("the judge", by_numba=False)
def answer(table: Block, address: int, question: int) -> int:
    """Answer one of the questions above."""
    request = _request_at(address)
    if question == RANK:
        view, weights = open_decision(table, 0), request.weights
        _rank(context_for(view, weights, False), context_for(view, weights, True), view.lookahead, request.steps[0])
    elif question == LIST_STEPS:
        _list_steps(table, request)
    elif question == FOLLOW_SEAT:
        _follow_seat(table, request)
    else:
        _sum_luck(table, request)
    return 0
