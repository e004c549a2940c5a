"""A lookahead as a network reads it: who holds which values, and how the dispute in hand is likely to end.

A set of values is an integer with a bit for each. All of it is worked out from what the lookahead's owner knows.
"""

import numpy as np

from impar_sim.engine.information.knowledge import seat_from, stretch
from impar_sim.engine.information.lookahead import Lookahead
from impar_sim.engine.information.sets import values_below, values_of
from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.engine.simulator import house_questions as house
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator import rulebook
from impar_sim.engine.simulator.rulebook import Contest
from impar_sim.native.bits import bit_count, highest_bit, lowest_bit, without_lowest
from impar_sim.native.jit import compiled, inlined, never_inline
from impar_sim.native.memory import word


@inlined
def leader_of(ahead: Lookahead) -> int:
    return ahead._dispute.leader


@inlined
def values_held(ahead: Lookahead, seat: int, colour: int) -> int:
    """For the owner, they are all that it may hold."""
    values = values_of(ahead._rack(seat), colour)
    return values_of(ahead._own.unseen, colour) if values and seat == ahead.seat else values


@inlined
def own_values(ahead: Lookahead, colour: int) -> tuple[int, int, int]:
    """Those that the owner surely holds, those that it more likely holds than not, and the rest that it may."""
    rest, guess = values_of(ahead._own.unseen, colour), values_of(ahead._own.guess, colour)
    if rest == guess:
        return rest, 0, 0
    surely = probably = perhaps = 0
    while rest:
        group = rest & stretch(values_of(ahead._own.marks, colour), lowest_bit(rest))
        held, size, rest = bit_count(guess & group), bit_count(group), rest & ~group
        surely |= group if held == size else 0
        probably |= group if size < 2 * held < 2 * size else 0
        perhaps |= group if 0 < 2 * held <= size else 0
    return surely, probably, perhaps


@inlined
def _harmless(ahead: Lookahead, contest: Contest, run: int, turn: int, colour: int, values: int) -> int:
    """Those of some values that would not be taking the dispute, if they were played at this turn."""
    table = ahead._table
    if not at.has_rule(table, at.TAKER_RULE):
        can_win = rulebook.strength(table, colour, 1, contest.led)
        return values & values_below(rulebook.value_to_win(table, contest.highest)) if can_win else values
    found, moment = 0, house.moment_of(table, ahead.round, ahead.disputes_left)
    while values:
        value, values = lowest_bit(values), without_lowest(values)
        found |= (house.taker_of(table, house.run_with(run, turn, colour, value), moment) != turn) << value
    return found


@inlined
def _likely_play(ahead: Lookahead, contest: Contest, run: int, turn: int, current: int) -> tuple[int, int]:
    """The colour that a player who ducks would choose, and the values that may turn up, each as likely."""
    table = ahead._table
    seat, ordered = seat_from(table, leader_of(ahead), turn), word(table, at.SORTED)
    follows = values_held(ahead, seat, current)
    if follows and not ordered:
        return current, follows
    best, best_values, most = 0, 0, -np.inf
    for colour in range(current if follows else 0, current + 1 if follows else word(table, at.COLOURS)):
        values = values_held(ahead, seat, colour)
        if values:
            harmless = _harmless(ahead, contest, run, turn, colour, values)
            if ordered:
                values = 1 << (highest_bit(harmless) if harmless else lowest_bit(values))
                harmless &= values
            height = highest_bit(harmless) if harmless else -lowest_bit(values)
            merit = 1000 * bit_count(harmless) / bit_count(values) + height
            if merit > most:
                best, best_values, most = colour, values, merit
    return best, best_values


@compiled
def _add_endings(
    ahead: Lookahead, contest: Contest, run: int, turn: int, current: int, chance: float, found: np.ndarray
) -> None:
    never_inline()
    table = ahead._table
    colour, values = _likely_play(ahead, contest, run, turn, current)
    chance /= bit_count(values)
    while values:
        value, values = lowest_bit(values), without_lowest(values)
        after = rulebook.contest_after(table, contest, turn, colour, value)
        longer = house.run_with(run, turn, colour, value)
        if turn + 1 < ahead.players:
            following = rulebook.colour_after(table, turn, current, colour)
            _add_endings(ahead, after, longer, turn + 1, following, chance, found)
        else:
            ending = house.overruled(table, after, longer, house.moment_of(table, ahead.round, ahead.disputes_left))
            found[ending.winning] = np.float64(found[ending.winning]) + chance
            found[MAX_PLAYERS + ending.winning] = (
                np.float64(found[MAX_PLAYERS + ending.winning]) + chance * ending.stake
            )


@inlined
def add_outlook(ahead: Lookahead, found: np.ndarray) -> None:
    """By turn, the chance of taking a dispute that has begun, and from MAX_PLAYERS on the points to expect of it.

    The later players duck if they can, and a top tile names its own colour. The rules in force judge each ending.
    """
    now = ahead._dispute
    _add_endings(ahead, now.contest, now.run, now.turn + now.naming, now.current, 1.0, found)
