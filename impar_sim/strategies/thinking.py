"""master's search. It follows every tile that a move may turn up, by its odds, so it samples nothing.

Work is counted in positions. An *opinion* is the evaluator's, and can be added and scaled.
"""

import numpy as np

from impar_sim import Lookahead, Move
from impar_sim.evaluation.evaluator import (
    Desk,
    Opinion,
    best_move,
    no_opinion,
    opinion_after,
    opinion_of,
    worth_to_mover,
)

TRUST = 0.9  # of what the search finds one choice further on, against the evaluator's own opinion there
REACH = 0.04  # a move that the evaluator thinks this much chance worse than the best is not searched
MOST_SEARCHED = 3
HOPE = 30  # an endgame is tried if the ways to play it, following or not, are at most this many times the work


def thoughtful_move(desk: Desk, ahead: Lookahead, work: float) -> Move:
    if ways_to_play(ahead) <= HOPE * work:
        left = np.array([work])
        move, _ = solved(desk, ahead, left)
        if left[0] >= 0:
            return move
    moves, worths = ahead.moves, worths_of(desk, ahead)
    rivals = rivals_of(worths)
    best, most = rivals[0], -np.inf
    for index in rivals if len(rivals) > 1 else rivals[:0]:
        found = worth_to_mover(desk, ahead, searched_move(desk, ahead, moves[index], work / len(rivals)))
        worth = TRUST * found + (1 - TRUST) * worths[index]
        if worth > most:
            best, most = index, worth
    return moves[best]


def thoughtful_opinion(desk: Desk, ahead: Lookahead, move: Move, work: float) -> Opinion:
    """Of any move, looking as far as `thoughtful_move` does at those that it takes seriously."""
    if ways_to_play(ahead) <= HOPE * work:
        left = np.array([work])
        opinion = solved_move(desk, ahead, move, left)
        if left[0] >= 0:
            return opinion
    found = searched_move(desk, ahead, move, work / MOST_SEARCHED)
    return found * TRUST + opinion_after(desk, ahead, move) * (1 - TRUST)


def worths_of(desk: Desk, ahead: Lookahead) -> np.ndarray:
    """By move, looking one play ahead."""
    worths = np.zeros(len(ahead.moves))
    for index, move in enumerate(ahead.moves):
        worths[index] = worth_to_mover(desk, ahead, opinion_after(desk, ahead, move))
    return worths


def rivals_of(worths: np.ndarray) -> list[int]:
    """The best few, best first."""
    left, found = worths.copy(), [int(worths.argmax())]
    left[found[0]] = -np.inf
    while len(found) < MOST_SEARCHED and left.max() > worths.max() - REACH:
        found.append(int(left.argmax()))
        left[found[-1]] = -np.inf
    return found


def searched(desk: Desk, ahead: Lookahead, work: float) -> Opinion:
    """Each player makes the move that looks best for them, for as far as the work goes."""
    if work < 2 or ahead.disputes_left == 0:
        return opinion_of(desk, ahead)
    if len(ahead.moves) == 1:
        return searched_move(desk, ahead, ahead.moves[0], work)
    cost = len(ahead.moves) if ahead.naming else tiles_playable(ahead)
    if work < cost:
        return opinion_of(desk, ahead)
    move, opinion = best_move(desk, ahead)
    return searched_move(desk, ahead, move, work - cost) * TRUST + opinion * (1 - TRUST)


def searched_move(desk: Desk, ahead: Lookahead, move: Move, work: float) -> Opinion:
    if work < 2:
        return opinion_after(desk, ahead, move)
    if ahead.naming:
        return searched(desk, ahead.after(move), work)
    odds, mean = ahead.odds(move), no_opinion()
    for tile in odds.tiles:
        mean = mean + searched(desk, ahead.after(move, tile.value), work * odds[tile.value]) * odds[tile.value]
    return mean


def solved(desk: Desk, ahead: Lookahead, left: np.ndarray) -> tuple[Move, Opinion]:
    """The best move, from every way to play the rest of the round. If `left[0]` falls below 0, it gave up."""
    left[0] -= 1
    best, best_opinion, most = Move(0, 0), no_opinion(), -np.inf
    if left[0] < 0 or ahead.disputes_left == 0:
        return best, best_opinion if left[0] < 0 else opinion_of(desk, ahead)
    for move in ahead.moves:
        opinion = solved_move(desk, ahead, move, left)
        worth = worth_to_mover(desk, ahead, opinion)
        if worth > most:
            best, best_opinion, most = move, opinion, worth
    return best, best_opinion


def solved_move(desk: Desk, ahead: Lookahead, move: Move, left: np.ndarray) -> Opinion:
    if ahead.naming:
        return solved(desk, ahead.after(move), left)[1]
    odds, mean = ahead.odds(move), no_opinion()
    for tile in odds.tiles:
        mean = mean + solved(desk, ahead.after(move, tile.value), left)[1] * odds[tile.value]
    return mean


def tiles_playable(ahead: Lookahead) -> int:
    count = 0
    for move in ahead.moves:
        count += len(ahead.odds(move).tiles)
    return count


def ways_to_play(ahead: Lookahead) -> float:
    """The rest of the round, if nobody had to follow."""
    ways = 1.0
    for tiles in range(2, ahead.disputes_left + 1):
        for _ in range(ahead.players - ahead.turn * (tiles == ahead.disputes_left)):
            ways *= tiles
    return ways
