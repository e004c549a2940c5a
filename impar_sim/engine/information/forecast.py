"""How the current dispute will end for the player to move, exactly, if the later players play at random.

Forecasts have much of their work in common. So a decision's first one works out all that the mover is likely to ask
for, and keeps them in the table. `closed_form.py` does that work, or `enumeration.py` under a house rule for the
dispute.
"""

from impar_sim.compiler.kernels import subroutine
from impar_sim.engine.information import closed_form, enumeration
from impar_sim.engine.information.kept_forecasts import Forecast, keep_zeros, kept, naming_slot
from impar_sim.engine.information.knowledge import rack_of, seat_at, unseen
from impar_sim.engine.information.sets import VALUES, in_colour, in_every_colour, values_below, values_present
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator import rulebook
from impar_sim.engine.simulator.layout import ROW, colour_rows, has_rule, top_value, variant
from impar_sim.engine.tiles import NONE, STRIDE, USUAL_COLOURS, USUAL_TOP, Tile, code_of
from impar_sim.native.bitsets import Bits, any_in, bits_at, part, placed, set_bits
from impar_sim.native.jit import inlined
from impar_sim.native.memory import Block, byte, word

# For arithmetic on all the colours of a set at once. The rulebook's game leaves a bit free above each colour's values.
_ONES = sum(1 << (STRIDE * colour + 1) for colour in range(USUAL_COLOURS))
_FREE_BITS = _ONES << USUAL_TOP


@inlined
def forecast(table: Block, lane: int, tile: Tile, named: int) -> Forecast:
    """The forecast for the mover's tile, which must be winning unless a house rule says who takes the dispute.

    `named` is the colour that the tile names. NONE is for the one that costs least, and for a tile that names none.
    """
    if word(table, at.TURN) == word(table, at.PLAYERS) - 1 and not at.has_dispute_rule(table):
        return Forecast(1.0, float(rulebook.stake_with(table, lane, tile.value)))
    code = code_of(tile)
    if not part(bits_at(table, at.FORECAST_TILES), code) & 1:
        _work_out(table, lane, tile)
    return kept(table, code if named == NONE else naming_slot(table, tile.colour, named))


@subroutine("forecasts")
def _work_out(table: Block, lane: int, tile: Tile) -> None:
    """Keep this tile's forecasts. If they are the decision's first, add those that are likely to be wanted."""
    is_leading = word(table, at.TURN) + word(table, at.NAMING) == 0
    led = tile.colour if is_leading else byte(table, at.LED + lane)
    known = bits_at(table, at.FORECAST_TILES)
    # Where only the led colour can win, each colour that may be led is a decision of its own.
    allowed = in_every_colour(VALUES)
    if variant(table, at.LED_COLOUR_ONLY) and not has_rule(table, at.TAKER_RULE):
        allowed = in_colour(VALUES, led)
        known &= allowed
    tiles = in_colour(1 << tile.value, tile.colour)
    if not any_in(known):
        if not word(table, at.NAMING):
            known = _hopeless(table, lane)
            tiles |= _likely_tiles(table, lane) & allowed
        if any_in(known) or at.has_dispute_rule(table):  # an enumeration adds to what is kept
            keep_zeros(table)
    tiles &= ~known
    if any_in(tiles):
        if at.has_dispute_rule(table):
            enumeration.work_out(table, lane, tiles, led)
        else:
            closed_form.work_out(table, lane, tiles, led)
    set_bits(table, at.FORECAST_TILES, known | tiles)  # only now, since a house rule may have failed


@inlined
def _likely_tiles(table: Block, lane: int) -> Bits:
    """The tiles that a strategy is likely to ask about: those that its moves may turn up, and that may win."""
    least = 0 if has_rule(table, at.TAKER_RULE) else rulebook.value_to_win(table, byte(table, at.HIGHEST + lane))
    values = VALUES & ~values_below(least)
    tiles = placed(0, 0)
    for colour in range(colour_rows()):
        is_playable = byte(table, at.OPTIONS + colour * ROW + lane) > 0
        tiles |= in_colour(values * int(is_playable), colour)
    return tiles & unseen(table)


@inlined
def _hopeless(table: Block, lane: int) -> Bits:
    """The tiles that some later player is bound to beat, whose forecasts need no work.

    It finds none if the tiles, the winner of a dispute or the current colour do not go as in the rulebook.
    """
    if at.varied():
        has_free_bits = word(table, at.COLOURS) <= USUAL_COLOURS and top_value(table) == USUAL_TOP
        if not has_free_bits or variant(table, at.FIRST_OF_EQUALS) or variant(table, at.LED_COLOUR_ONLY):
            return placed(0, 0)
    if has_rule(table, at.TAKER_RULE) or not word(table, at.OFF_COLOUR_CHANGES):
        return placed(0, 0)
    may_take = placed(_FREE_BITS - _ONES, 0)  # by current colour, the values that the players from here on may duck
    for turn in range(word(table, at.PLAYERS) - 1, word(table, at.TURN), -1):
        rack = part(rack_of(table, lane, seat_at(table, lane, turn)), 0) | _FREE_BITS
        up_to_lowest = rack ^ (rack - _ONES)  # which reaches the free bit of a colour that the player lacks
        lacked = up_to_lowest & _FREE_BITS
        may_take &= placed(~up_to_lowest, 0)
        may_take |= placed(lacked - (lacked >> USUAL_TOP), 0) & in_every_colour(values_present(may_take))
    return in_every_colour(values_below(USUAL_TOP)) & ~may_take  # a top tile may name another colour
