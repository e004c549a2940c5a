"""One game of a table, read as sets of tiles. The view decides which of these a player may see."""

import numpy as np

from impar_sim.engine.information.sets import VALUES, colour_at, in_colour, nth_member, values_below, values_of
from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.layout import LANE_BLOCK, ROW, SET
from impar_sim.engine.tiles import MAX_VALUE, STRIDE
from impar_sim.native.bits import highest_bit, lowest_bit
from impar_sim.native.bitsets import Bits, any_in, bits_at, first, placed, set_bits, size
from impar_sim.native.jit import compiled, inlined, never_inline
from impar_sim.native.memory import Block, byte, set_word, word
from impar_sim.native.splitmix import below, draw
from impar_sim.native.symbols import demand, link_flag, lookup

# The survey works out the sets. A strategy that never reads one is linked without it, and so runs faster.
_uses_sets, needs_survey = demand("sets"), link_flag("sets")
_STEPS = tuple(range(-MAX_PLAYERS, 2 * MAX_PLAYERS))
_seat = lookup("seats", np.array([np.mod(_STEPS, max(players, 1)) for players in range(MAX_PLAYERS + 1)], np.uint8))


@inlined
def first_draw(table: Block) -> int:
    """Each decision has its own stretch of the game's stream, whatever other decisions drew."""
    return (2 * word(table, at.PLAYED) + 1 - word(table, at.NAMING)) << 40


@inlined
def game_key_of(table: Block, lane: int) -> int:
    return word(table, at.GAME_KEY + lane * LANE_BLOCK)


@inlined
def game_draw(table: Block, lane: int, index: int) -> int:
    return draw(game_key_of(table, lane), index)


@inlined
def seat_from(table: Block, seat: int, places: int) -> int:
    """The seat `places` to the left, from -players to players."""
    return _seat(word(table, at.PLAYERS) * len(_STEPS) + MAX_PLAYERS + seat + places)


@inlined
def seat_at(table: Block, lane: int, turn: int) -> int:
    """The seat that has this turn in the dispute."""
    return seat_from(table, byte(table, at.LEADER + lane), turn)


@inlined
def tiles_in_rows(table: Block, lane: int, start: int, count: int, step: int) -> Bits:
    bits = placed(0, 0)
    for index in range(count):
        bits |= placed(1, byte(table, start + index * step + lane))
    return bits


@inlined
def _add_play(table: Block, lane: int, sets: int, play: int) -> None:
    place = sets + lane * LANE_BLOCK
    tile = placed(1, byte(table, play + at.PLAY_TILE + lane))
    set_bits(table, place, bits_at(table, place) | tile)


@compiled
def survey_afresh(table: Block, lanes: int) -> None:
    """Work out who owns which tiles in this round."""
    players = word(table, at.PLAYERS)
    for lane in range(lanes):
        block = lane * LANE_BLOCK
        for turn in range(players):
            count = word(table, at.TILES_LEFT) - (turn < word(table, at.TURN) + word(table, at.NAMING))
            rack = tiles_in_rows(table, lane, at.rack_rows(turn), count, ROW)
            set_bits(table, at.OWNED_SETS + seat_at(table, lane, turn) * SET + block, rack)
        pile = tiles_in_rows(table, lane, at.UNDEALT, word(table, at.UNDEALT_COUNT), ROW)
        set_bits(table, at.UNDEALT_SET + block, pile)
        set_bits(table, at.PLAYED_SET + block, placed(0, 0))
    start = max(word(table, at.FORGOTTEN), word(table, at.ROUND) * word(table, at.TILES_EACH) * players)
    for number in range(start, word(table, at.PLAYED)):
        leaders, play = at.dispute_rows(table, number // players) + at.DISPUTE_LEADER, at.play_rows(table, number)
        turn = number % players
        for lane in range(lanes):
            _add_play(table, lane, at.OWNED_SETS + seat_from(table, byte(table, leaders + lane), turn) * SET, play)
    set_word(table, at.SURVEYED, start)


@compiled
def survey(table: Block) -> None:
    """Bring every lane's sets up to date. All that follows relies on it."""
    never_inline()
    lanes = highest_bit(word(table, at.ACTIVE)) + 1
    if word(table, at.SURVEYED) == at.NOT_SURVEYED:
        survey_afresh(table, lanes)
    for number in range(word(table, at.SURVEYED), word(table, at.PLAYED)):
        play = at.play_rows(table, number)
        for lane in range(lanes):
            _add_play(table, lane, at.PLAYED_SET, play)
    set_word(table, at.SURVEYED, word(table, at.PLAYED))


@inlined
def _surveyed(table: Block, lane: int, offset: int) -> Bits:
    _uses_sets()
    return bits_at(table, offset + lane * LANE_BLOCK)


@inlined
def focus(table: Block, lane: int) -> None:
    """Cache the seat, rack and unseen tiles of the player to move. This alone does not demand a survey."""
    block, seat = lane * LANE_BLOCK, seat_at(table, lane, word(table, at.TURN))
    own = bits_at(table, at.OWNED_SETS + seat * SET + block) & ~bits_at(table, at.PLAYED_SET + block)
    set_word(table, at.SEAT, seat)
    set_bits(table, at.OWN_SET, own)
    set_bits(table, at.UNSEEN_SET, own if word(table, at.OPEN) else own | bits_at(table, at.UNDEALT_SET + block))


@inlined
def own_rack(table: Block) -> Bits:
    return _surveyed(table, 0, at.OWN_SET)


@inlined
def unseen(table: Block) -> Bits:
    return _surveyed(table, 0, at.UNSEEN_SET)


@inlined
def own_seat(table: Block, lane: int) -> int:
    return word(table, at.SEAT) if needs_survey() else seat_at(table, lane, word(table, at.TURN))


@inlined
def owned_by(table: Block, lane: int, seat: int) -> Bits:
    """A seat's rack, with the tiles that it is remembered to have played in this round."""
    return _surveyed(table, lane, at.OWNED_SETS + seat * SET)


@inlined
def played(table: Block, lane: int) -> Bits:
    return _surveyed(table, lane, at.PLAYED_SET)


@inlined
def rack_of(table: Block, lane: int, seat: int) -> Bits:
    return owned_by(table, lane, seat) & ~played(table, lane)


@inlined
def played_by(table: Block, lane: int, seat: int) -> Bits:
    return owned_by(table, lane, seat) & played(table, lane)


@inlined
def undealt(table: Block, lane: int) -> Bits:
    return _surveyed(table, lane, at.UNDEALT_SET)


@inlined
def in_dispute(table: Block, lane: int) -> Bits:
    count = word(table, at.TURN) + word(table, at.NAMING)
    led = at.play_rows(table, word(table, at.PLAYED) - count)
    return tiles_in_rows(table, lane, led + at.PLAY_TILE, count, at.PLAY)


@inlined
def in_play(table: Block) -> Bits:
    tiles, values = placed(0, 0), values_below(at.top_value(table) + 1)
    for colour in range(at.colour_rows()):
        tiles |= in_colour(values if colour < word(table, at.COLOURS) else 0, colour)
    return tiles


@inlined
def stretch(dividers: int, value: int) -> int:
    """The values round `value` with none of `dividers` between.

    A tile played from a sorted rack shows how many of the rest are lower. So its owner knows how many tiles they
    hold in each stretch between their own plays, and nothing more.
    """
    edges = dividers | 1 | 2 << MAX_VALUE
    return (1 << lowest_bit(edges >> value << value)) - (2 << highest_bit(edges & (1 << value) - 1)) & VALUES


@inlined
def marks_of(table: Block, lane: int, seat: int) -> Bits:
    """The seat's own earlier plays, which divide its unseen tiles into groups. A shuffled rack has none."""
    return played_by(table, lane, seat) if word(table, at.SORTED) | word(table, at.OPEN) else placed(0, 0)


@inlined
def first_group(marks: Bits, tiles: Bits) -> Bits:
    """The first of the groups into which unseen tiles fall.

    A player knows how many tiles they hold from each group, and nothing about which. To redraw a rack is therefore
    to draw as many again from each.
    """
    colour = colour_at(first(tiles) - 1)
    return tiles & in_colour(stretch(values_of(marks, colour), first(tiles) - STRIDE * colour), colour)


@inlined
def redrawn(rack: Bits, unseen: Bits, marks: Bits, key: int, index: int, step: int) -> Bits:
    """A rack drawn evenly from all that its owner cannot tell from this one.

    Each tile takes one number of the key's stream, from `index` on in steps of `step`.
    """
    rest, drawn = unseen, placed(0, 0)
    while any_in(rest):
        group = first_group(marks, rest)
        rest &= ~group
        for _ in range(size(rack & group)):
            tile = placed(1, nth_member(group, below(draw(key, index + step * size(drawn)), size(group))))
            drawn, group = drawn | tile, group & ~tile
    return drawn
