"""For an observer: a finished game, gone through again as one of its players knew it."""

from impar_sim.engine import knowledge
from impar_sim.engine import layout as at
from impar_sim.engine.layout import LANE_BLOCK, ROW, SET
from impar_sim.engine.lookahead import Eyes, Lookahead, fresh_dispute, own_tiles
from impar_sim.engine.plays import Plays
from impar_sim.native.bits import bit_count
from impar_sim.native.bitsets import placed, set_bits
from impar_sim.native.jit import inlined
from impar_sim.native.memory import Block, byte, set_word, word


@inlined
def games_in(table: Block) -> int:
    return bit_count(word(table, at.ACTIVE))


@inlined
def rounds_played(table: Block, lane: int) -> int:
    return byte(table, at.LAST_ROUND + lane) + 1


@inlined
def plays_of(table: Block, lane: int, round_: int) -> Plays:
    count = word(table, at.PLAYERS) * word(table, at.TILES_EACH)
    return Plays(table, lane, round_ * count, (round_ + 1) * count)


@inlined
def opening(table: Block, lane: int, round_: int) -> Lookahead:
    """A round as the first entry knew it once it was dealt. The lane's sets become that round's."""
    size, bag, seat = word(table, at.TILES_EACH), at.bag_rows(table, round_), 0
    rack, unseen = placed(0, 0), knowledge.in_play(table)
    for each in range(word(table, at.PLAYERS)):
        dealt = knowledge.tiles_in_rows(table, lane, bag + each * size * ROW, size, ROW)
        set_bits(table, at.OWNED_SETS + each * SET + lane * LANE_BLOCK, dealt)
        if byte(table, at.SEATED + each * ROW + lane) == 0:
            seat, rack = each, dealt
        else:
            unseen &= ~dealt
    set_word(table, at.OPEN, 0)
    own, leader = own_tiles(rack, unseen, placed(0, 0)), plays_of(table, lane, round_)[0].seat
    return Lookahead(Eyes(table, lane, seat, round_), own, fresh_dispute(table, leader), placed(0, 0), 0, size)
