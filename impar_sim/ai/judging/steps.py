"""The kernel that goes through a whole game with the evaluator, in lane 0 of a table. docs/review.md has the terms.

A game is a list of *steps*: its deals, plays and namings. A *spectator* sees every rack, but not its order.
"""

from typing import NamedTuple

import numpy as np

from impar_sim.ai.evaluator import Values, context_for, forget_deal, no_values, put_chances, values_after, values_of
from impar_sim.ai.network import OUTPUTS, Context
from impar_sim.compiler.kernels import kernel
from impar_sim.engine.information import replay
from impar_sim.engine.information.deciding import open_decision
from impar_sim.engine.information.lookahead import Lookahead
from impar_sim.engine.information.replay import MadeMove
from impar_sim.engine.information.situations import situation_of
from impar_sim.engine.information.view import View
from impar_sim.engine.tiles import MAX_TILES, NONE, Move
from impar_sim.native.jit import compiled, inlined, never_inline
from impar_sim.native.memory import Block
from impar_sim.native.requests import FloatRows, Floats, reader
from impar_sim.native.splitmix import draw
from impar_sim.native.vectors import write

# What the kernel can be asked: each move's chance now; a game's steps, with the chances of each choice's moves; every
# seat's chance along those steps; the sum of every seat's luck; or every seat's chance before the first deal.
RANK, LIST_STEPS, FOLLOW, SUM_LUCK, BEFORE_DEAL = range(5)
# The columns of a step. MADE and BEST are indexes into the moves, and CHANCES has one for each, as its mover saw them.
# Those two moves are also spelt out, each as its colour, its position and how many of the colour were held.
KIND, SITUATION, ROUND, DISPUTE, TURN, MOVER, VALUE, MADE, BEST, MADE_MOVE = range(10)
BEST_MOVE = MADE_MOVE + 3
CHANCES = MADE_MOVE + 6
STEP = CHANCES + MAX_TILES
CHOICE, FORCED, DEAL = range(3)  # the kinds of step
# A step's lines, each by place: the chance afterwards, the luck, and the gain because the best move was not made.
CHANCE, LUCK, GAIN, LINES = range(4)
DEALS_SAMPLED = 32


class StepsRequest(NamedTuple):
    weights: Floats
    steps: FloatRows  # which RANK and LIST_STEPS write, and FOLLOW reads
    out: FloatRows  # the lines of FOLLOW, or one row of values for SUM_LUCK, or a row for each sample of BEFORE_DEAL
    rounds: int
    viewer: int


_request_at = reader(StepsRequest)


@compiled
def _rank(context: Context, ahead: Lookahead, step: np.ndarray) -> int:
    """Write each move's chance into a step, and return the index of the best, the first of equals."""
    never_inline()
    put_chances(context, ahead, step[CHANCES:])
    return int(step[CHANCES : CHANCES + len(ahead.moves)].argmax())


@inlined
def _spell(ahead: Lookahead, move: Move, step: np.ndarray, start: int) -> None:
    """Write a move into three columns of a step: its colour, its position, and how many of the colour were held."""
    step[start] = move.colour
    step[start + 1] = move.position
    step[start + 2] = ahead.held(ahead.mover, move.colour)


@inlined
def _list_step(context: Context, ahead: Lookahead, made: MadeMove, step: np.ndarray) -> None:
    moves = ahead.moves
    move = Move(made.colour, made.position)
    tiles_each = context.game.tiles_each
    step[KIND] = CHOICE if len(moves) > 1 else FORCED
    step[SITUATION] = situation_of(ahead, tiles_each)
    step[ROUND] = ahead.round
    step[DISPUTE] = tiles_each - ahead.disputes_left
    step[TURN] = ahead.turn
    best = _rank(context, ahead, step) if len(moves) > 1 else 0
    step[MOVER] = ahead.mover
    step[VALUE] = made.value
    step[BEST] = best
    for index, each in enumerate(moves):
        if each == move:
            step[MADE] = index
    _spell(ahead, move, step, MADE_MOVE)
    _spell(ahead, moves[best], step, BEST_MOVE)


@inlined
def _list_steps(table: Block, request: StepsRequest) -> None:
    """Fill in a game's steps. Each round is gone through once for each seat, which fills in those that are its own."""
    view = View(table, 0)
    steps = request.steps
    index = 0
    context = context_for(view, request.weights, True)
    for round_ in range(request.rounds):
        deal = index
        steps[deal, KIND] = DEAL
        steps[deal, ROUND] = round_
        steps[deal, MOVER] = NONE
        replay.deal_as_it_was(table, 0, round_)
        for seat in range(view.players):
            forget_deal(context)
            ahead = replay.opening(table, 0, round_, seat, False)
            index = deal + 1
            for made in replay.moves_of(table, 0, round_):
                if ahead.mover == seat:
                    _list_step(context, ahead, made, steps[index])
                ahead = ahead.after(Move(made.colour, made.position), made.value)
                index += 1


@inlined
def _spectator(table: Block, round_: int, viewer: int) -> Lookahead:
    """The start of a round as a spectator knows it.

    That is a seat which knows what it holds, so every tile has its true odds.
    """
    return replay.opening(table, 0, round_, viewer, True)


@compiled
def _mean_over_deals(context: Context, table: Block, round_: int, viewer: int, key: int) -> Values:
    """The mean values at the start of a round, over a sample of other deals.

    Afterwards the table and the context are ready for the round as it was dealt.
    """
    never_inline()
    forget_deal(context)
    mean = no_values()
    for sample in range(DEALS_SAMPLED):
        replay.deal_otherwise(table, 0, draw(key, sample))
        mean = mean + values_of(context, _spectator(table, round_, viewer)) * (1 / DEALS_SAMPLED)
        forget_deal(context)
    replay.deal_as_it_was(table, 0, round_)
    return mean


@inlined
def _follow_step(context: Context, ahead: Lookahead, made: MadeMove, step: np.ndarray, lines: np.ndarray) -> Lookahead:
    """Fill in one step's lines, and return the position after it."""
    move = Move(made.colour, made.position)
    later = ahead.after(move, made.value)
    expected = chances = values_of(context, later)
    if not ahead.naming and len(ahead.odds(move).tiles) > 1:
        expected = values_after(context, ahead, move)
    write(lines, CHANCE * OUTPUTS, chances)
    write(lines, LUCK * OUTPUTS, chances - expected)
    if step[BEST] != step[MADE]:
        write(lines, GAIN * OUTPUTS, expected - values_after(context, ahead, ahead.moves[int(step[BEST])]))
    return later


@inlined
def _follow(table: Block, request: StepsRequest) -> None:
    """Fill in the lines of every step."""
    lines = request.out
    index = 0
    context = context_for(View(table, 0), request.weights, True)
    for round_ in range(request.rounds):
        key = replay.deal_as_it_was(table, 0, round_)
        expected = _mean_over_deals(context, table, round_, request.viewer, key)
        ahead = _spectator(table, round_, request.viewer)
        chances = values_of(context, ahead)
        write(lines[index], CHANCE * OUTPUTS, chances)
        write(lines[index], LUCK * OUTPUTS, chances - expected)
        index += 1
        for made in replay.moves_of(table, 0, round_):
            ahead = _follow_step(context, ahead, made, request.steps[index], lines[index])
            index += 1


@inlined
def _sum_luck(table: Block, request: StepsRequest) -> None:
    """Add up every seat's luck.

    It values only the steps that have luck in them, and samples deals from a stream that the game did not use.
    """
    luck = no_values()
    context = context_for(View(table, 0), request.weights, True)
    for round_ in range(request.rounds):
        expected = _mean_over_deals(context, table, round_, 0, replay.unused_stream_key(table, 0, round_))
        ahead = _spectator(table, round_, 0)
        luck = luck + (values_of(context, ahead) - expected)
        for made in replay.moves_of(table, 0, round_):
            move = Move(made.colour, made.position)
            if not ahead.naming and not replay.chooses_its_tile(table, 0, ahead.mover):
                odds = ahead.odds(move)
                if len(odds.tiles) > 1:
                    for tile in odds.tiles:
                        happened = 1.0 if tile.value == made.value else 0.0
                        surprise = happened - odds[tile.value]
                        luck = luck + values_of(context, ahead.after(move, tile.value)) * surprise
            ahead = ahead.after(move, made.value)
    write(request.out, 0, luck)


@inlined
def _before_deal(table: Block, request: StepsRequest) -> None:
    """Fill each row with the values before the first deal, as the mean over a sample of deals of its own."""
    context = context_for(View(table, 0), request.weights, True)
    for row in range(len(request.out)):
        write(request.out[row], 0, _mean_over_deals(context, table, 0, request.viewer, draw(request.viewer, row)))


@kernel("the judge")
def go_through_game(table: Block, address: int, question: int) -> int:
    """Answer one of the five questions about the game in lane 0."""
    request = _request_at(address)
    if question == RANK:
        view = open_decision(table, 0)
        _rank(context_for(view, request.weights, True), view.lookahead, request.steps[0])
    elif question == LIST_STEPS:
        _list_steps(table, request)
    elif question == FOLLOW:
        _follow(table, request)
    elif question == SUM_LUCK:
        _sum_luck(table, request)
    else:
        _before_deal(table, request)
    return 0
