"""What a tile does in a dispute. The numbers are those of docs/rules.md.

Each rule takes lanes, for the engine's 64 games, or plain numbers, for a view's one.
"""

from typing import NamedTuple

from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.layout import top_value, variant
from impar_sim.native.jit import inlined
from impar_sim.native.lanes import Lanes, maximum, minimum, where
from impar_sim.native.memory import Block, byte, word

_SCORE_BITS = 12  # room for any round's score


class Contest(NamedTuple):
    """A dispute so far: the colour led, the value and the turn that are taking it, and what it is worth."""

    led: Lanes
    highest: Lanes
    winning: Lanes
    stake: Lanes


@inlined
def round_the_table(seat: Lanes, players: int) -> Lanes:
    """A seat or turn from 0 to 2 * players - 1, brought into range without a division."""
    return seat - where(seat >= players, players, 0)


@inlined
def places_left(origin: int, seat: int, players: int) -> int:
    """How many places to the left of `origin` a seat is."""
    return seat - origin + (players if seat < origin else 0)


@inlined
def colour_after(table: Block, turn: int, current: Lanes, colour: Lanes) -> Lanes:
    """Rules 2 and 3: the leader's tile sets the current colour, and so may a tile played for want of it."""
    return colour if turn == 0 or word(table, at.OFF_COLOUR_CHANGES) else current


@inlined
def options(held: Lanes, is_sorted: Lanes, must_follow_another: Lanes) -> Lanes:
    """Rule 3: the number of distinct legal moves in a colour. Only a sorted rack tells its tiles apart."""
    return where(must_follow_another, 0, where(is_sorted, held, minimum(held, 1)))


@inlined
def may_name(table: Block, turn: int) -> bool:
    """Rule 4: a tile of the top value names the current colour, unless it is played last."""
    return word(table, at.TOP_NAMES) != 0 and turn < word(table, at.PLAYERS) - 1


@inlined
def naming_values(table: Block, turn: int) -> int:
    """Rule 4: the set of the values that name a colour at this turn, as bits. It has the top value, or is empty."""
    return 1 << top_value(table) if may_name(table, turn) else 0


@inlined
def value_to_win(table: Block, highest: Lanes) -> Lanes:
    """Rule 5: the highest value wins, and of equals the one played last."""
    return highest + 1 if variant(table, at.FIRST_OF_EQUALS) else highest


@inlined
def strength(table: Block, colour: Lanes, value: Lanes, led: Lanes) -> Lanes:
    """A tile's value in the contest, which is 0 if its colour cannot win."""
    return where(colour == led, value, 0) if variant(table, at.LED_COLOUR_ONLY) else value


@inlined
def opening_stake(table: Block) -> int:
    """What a dispute is worth before its first tile, for `stake_after` to start from."""
    points = variant(table, at.POINTS)
    if points == at.LOWEST_VALUE:
        return top_value(table)
    return 1 if points == at.ONE_POINT else 0


@inlined
def stake_after(table: Block, stake: Lanes, value: Lanes) -> Lanes:
    """Rule 6: the winner scores the lowest value in the dispute."""
    points = variant(table, at.POINTS)
    if points == at.LOWEST_VALUE:
        return minimum(stake, value)
    if points == at.HIGHEST_VALUE:
        return maximum(stake, value)
    return stake + value if points == at.SUM_OF_VALUES else stake


@inlined
def stake_with(table: Block, lane: int, value: int) -> int:
    """The stake in one game once the mover's tile, of this value, is down. When naming, it already is."""
    stake = byte(table, at.STAKE + lane)
    return stake if word(table, at.NAMING) else stake_after(table, stake, value)


@inlined
def contest_after(table: Block, contest: Contest, turn: int, colour: Lanes, value: Lanes) -> Contest:
    """Rules 5 and 6: the contest once one more tile has been played, at this turn."""
    led = colour if turn == 0 else contest.led
    own = strength(table, colour, value, led)
    wins = own >= value_to_win(table, contest.highest)
    stake = stake_after(table, contest.stake, value)
    return Contest(led, where(wins, own, contest.highest), where(wins, turn, contest.winning), stake)


@inlined
def places_to_next_leader(table: Block, winning: Lanes) -> Lanes:
    """How many places to the left the lead moves, given the turn that took this dispute."""
    return where(word(table, at.WINNER_LEADS), winning, 1)


@inlined
def has_round_after(table: Block, round_: int) -> bool:
    """Rule 7: whether the game's length allows another round after this one."""
    return round_ < word(table, at.ROUNDS) - 1


@inlined
def under_target(table: Block, total: Lanes) -> Lanes:
    """Rule 7: whether a total lets the game go on. It ends after the round in which one reaches the target."""
    return total < (variant(table, at.TARGET) or 1 << 30)


@inlined
def standing(total: Lanes, last_round: Lanes) -> Lanes:
    """Rule 8: a number by which to rank the seats.

    The lowest total wins, and of equals the lowest score in the last round.
    """
    return (total << _SCORE_BITS) + last_round
