"""Determinisation: a *world* is a rack that a lookahead's owner might hold, and an order for every shuffled rack.

It is drawn from a key and from what the owner knows, never from the tiles that they really hold. Drawing one overwrites
the lane's sets, so use a table that is loaded for the purpose.
"""

from impar_sim.engine.information import knowledge
from impar_sim.engine.information.lookahead import Lookahead, Perspective, own_tiles
from impar_sim.engine.information.odds import nth_value
from impar_sim.engine.information.sets import colour_values
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.layout import LANE_BLOCK, SET
from impar_sim.engine.tiles import STRIDE, Move
from impar_sim.native.bits import lowest_bit, without_lowest
from impar_sim.native.bitsets import Bits, placed, set_bits
from impar_sim.native.jit import compiled, inlined
from impar_sim.native.memory import word
from impar_sim.native.splitmix import below, draw

_PLACES = 1 << 40  # a shuffled rack is in the order of a random number under this for each tile


@inlined
def _owned(ahead: Lookahead, seat: int) -> Bits:
    return knowledge.owned_by(ahead._table, ahead._perspective.lane, seat)


@compiled
def draw_world(ahead: Lookahead, key: int) -> None:
    """Give the lookahead's owner a rack in the lane's sets, drawn evenly from all that fit what they know."""
    table = ahead._table
    block = ahead._perspective.lane * LANE_BLOCK
    own = ahead._own
    rack = knowledge.redrawn(own.guess, own.unseen, own.marks, key, -1, -1)
    already_played = _owned(ahead, ahead.seat) & ahead._gone
    set_bits(table, at.OWNED_SETS + ahead.seat * SET + block, rack | already_played)
    set_bits(table, at.UNDEALT_SET + block, own.unseen & ~rack)


@compiled
def seen_by(ahead: Lookahead, seat: int) -> Lookahead:
    """The same position of the world, as another seat knows it."""
    table = ahead._table
    lane = ahead._perspective.lane
    owned = _owned(ahead, seat)
    rack = owned & ~ahead._gone
    marks = owned & ahead._gone if word(table, at.SORTED) else placed(0, 0)
    own = own_tiles(rack, rack | knowledge.undealt(table, lane), marks)
    perspective = Perspective(table, lane, seat, ahead.round)
    return Lookahead(perspective, own, ahead._dispute, ahead._gone, ahead._board, ahead._left)


@inlined
def true_values(ahead: Lookahead, move: Move) -> int:
    """The set of values that a move may turn up from the world's rack, all as likely. A naming turns up 0."""
    if ahead.naming:
        return 1
    values = colour_values(_owned(ahead, ahead.mover) & ~ahead._gone, move.colour)
    return 1 << nth_value(values, move.position) if word(ahead._table, at.SORTED) else values


@inlined
def value_turned_up(ahead: Lookahead, move: Move, key: int) -> int:
    """The value that a move turns up in the world of this key.

    The key gives each tile its place in its rack, so the order is the same whatever was played before.
    """
    values = true_values(ahead, move)
    found = 0
    earliest = _PLACES
    while values:
        value = lowest_bit(values)
        values = without_lowest(values)
        place = below(draw(key, move.colour * STRIDE + value), _PLACES)
        if place < earliest:
            found = value
            earliest = place
    return found
