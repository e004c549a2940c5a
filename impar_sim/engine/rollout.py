"""Roll-outs: copy one game into every lane of the scratch table, redraw what is hidden, and play on."""

import math

from impar_sim.engine import knowledge
from impar_sim.engine import layout as at
from impar_sim.engine.bits import bit_count, first_bits, lowest_bit, without_lowest
from impar_sim.engine.deal import REDRAW_SHUFFLES, deal_rounds, shuffle, sort
from impar_sim.engine.dispute import dispute_number
from impar_sim.engine.game import advance, owner_mark, play_until, share_win
from impar_sim.engine.jit import compiled
from impar_sim.engine.knowledge import rack_of, stretch, wrap
from impar_sim.engine.lanes import everywhere, load, store
from impar_sim.engine.layout import CERTAIN, DONE, LANES, RACK, ROW, SEES_OWN, STOPPED, WIDE_ROW, WORD
from impar_sim.engine.memory import add_to_word, byte, flag, set_word, wide_cell, word
from impar_sim.engine.rules import MAX_PLAYERS, WIN
from impar_sim.engine.streams import draw

# By number of players: the lead in points that makes a player e times as likely to win, with one round to go.
# It is about the standard deviation of a round's score.
_TELLING_LEAD = (0.0, 0.0, 0.0, 5.6, 4.0, 2.8, 1.9)


@compiled
def copy_rows(table: int, lane: int, scratch: int, start: int, stop: int) -> None:
    for row in range(start, stop, ROW):
        store(scratch, row, byte(table, row + lane))


@compiled
def lay_out(table: int, rows: int, tiles: int) -> int:
    """Write a set of tiles in order, the same in every lane, and return how many there are."""
    count = 0
    while tiles:
        store(table, rows + count * ROW, lowest_bit(tiles))
        tiles = without_lowest(tiles)
        count += 1
    return count


@compiled
def redraw_own(table: int, lane: int, scratch: int) -> None:
    """Split the unseen tiles anew between the rack of the player to move and the undealt pile."""
    turn, ordered = word(table, at.TURN), word(table, at.SORTED) | word(table, at.OPEN)
    rack = at.RACKS + turn * RACK + ROW
    own, undealt = rack_of(table, lane, turn), knowledge.undealt(table, lane)
    if word(table, at.OPEN):
        lay_out(scratch, rack, own)
        lay_out(scratch, at.UNDEALT, undealt)
        return
    dividers = knowledge.own_plays(table, lane) if ordered else 0
    rest, in_rack, in_pile = own | undealt, 0, 0
    while rest:
        first = lowest_bit(rest)
        pool = rest & stretch(dividers, first)
        rest &= ~pool
        count, held = lay_out(scratch, at.SPARE, pool), bit_count(own & pool)
        if held and (held < count or not ordered):
            shuffle(scratch, at.SPARE, count, REDRAW_SHUFFLES + MAX_PLAYERS + first)
        for index in range(count):
            row = rack + (in_rack + index) * ROW if index < held else at.UNDEALT + (in_pile + index - held) * ROW
            store(scratch, row, load(scratch, at.SPARE + index * ROW))
        in_rack += held
        in_pile += count - held
    if ordered:
        sort(scratch, rack, in_rack, everywhere(-1))


@compiled
def redraw(table: int, lane: int, scratch: int, first_sample: int) -> None:
    """Fill the scratch table with games that the player to move cannot tell from the real one."""
    players, round_ = word(table, at.PLAYERS), word(table, at.ROUND)
    for offset in range(0, at.STATE_END, WORD):
        set_word(scratch, offset, word(table, offset))
    copy_rows(table, lane, scratch, at.HELD, at.SEATED)
    copy_rows(table, lane, scratch, at.SCORES, at.SCORES + (round_ + 1) * MAX_PLAYERS * ROW)
    key = knowledge.game_draw(table, lane, knowledge.first_draw(table) - 1)
    for each in range(LANES):
        sample_key = draw(key, first_sample + each)
        set_word(scratch, at.DEAL_KEYS + each * WORD, sample_key)
        set_word(scratch, at.GAME_KEYS + each * WORD, draw(sample_key, -2))
    for turn in range(players):
        rack, seat = at.RACKS + turn * RACK, wrap(byte(table, at.LEADER + lane) + turn, players)
        owner = owner_mark(scratch, word(scratch, at.LINEUP + seat * WORD))
        store(scratch, rack, owner)
        store(scratch, at.SEATED + seat * ROW, owner)
        if turn != word(table, at.TURN):
            count = lay_out(scratch, rack + ROW, rack_of(table, lane, turn))
            if not word(table, at.SORTED) and owner < SEES_OWN:
                shuffle(scratch, rack + ROW, count, REDRAW_SHUFFLES + turn)
    redraw_own(table, lane, scratch)


@compiled
def win_chance(scratch: int, sample: int, seat: int) -> int:
    """A seat's chance of the game in units of 1 / CERTAIN: exact once it is over, else judged from the totals."""
    players, to_come = word(scratch, at.PLAYERS), word(scratch, at.ROUNDS) - 1 - word(scratch, at.ROUND)
    if to_come == 0:
        return byte(scratch, at.SHARES + seat * ROW + sample) * (CERTAIN // WIN)
    own = wide_cell(scratch, at.STANDING + seat * WIDE_ROW + 4 * sample) >> 8
    scale = 1 / (32 * _TELLING_LEAD[players] * math.sqrt(to_come))
    rivals = 0.0
    for other in range(players):
        # (1 + x/32)**32 stands in for exp(x), whose last digit differs between platforms.
        weight = max(0.0, 1 + scale * (own - (wide_cell(scratch, at.STANDING + other * WIDE_ROW + 4 * sample) >> 8)))
        for _ in range(5):
            weight *= weight
        rivals += weight
    return int(CERTAIN / rivals)


@compiled
def add_outcomes(table: int, lane: int, scratch: int, samples: int) -> None:
    players = word(table, at.PLAYERS)
    own_seat = wrap(byte(table, at.LEADER + lane) + word(table, at.TURN), players)
    share_win(scratch, word(scratch, at.ROUND))
    for seat in range(players):
        score = at.SCORES + (word(table, at.ROUND) * MAX_PLAYERS + seat) * ROW
        points = -samples * byte(table, score + lane)
        for sample in range(samples):
            points += byte(scratch, score + sample)
        add_to_word(scratch, at.ALL_POINTS, points)
        if seat == own_seat:
            add_to_word(scratch, at.OWN_POINTS, points)
    for sample in range(samples):
        add_to_word(scratch, at.CHANCES, win_chance(scratch, sample, own_seat))


def roll_out(table: int, lane: int, samples: int) -> int:
    """Kernel: answer the request in the scratch table. Its lanes keep the last 64 samples."""
    scratch = word(table, at.SCRATCH)
    for sums in (at.OWN_POINTS, at.ALL_POINTS, at.CHANCES):
        set_word(scratch, sums, 0)
    last_round = word(table, at.ROUNDS) - 1 if word(scratch, at.TO_THE_END) else word(table, at.ROUND)
    copy_rows(table, lane, scratch, at.PLAY_TILE, at.PLAY_TILE + word(table, at.PLAYED) * at.PLAY)
    copy_rows(table, lane, scratch, at.DISPUTE_LEADER, at.DISPUTE_LEADER + (dispute_number(table) + 1) * at.DISPUTE)
    for start in range(0, samples, LANES):
        if flag(word(table, at.STOP)):
            return STOPPED
        count = min(samples - start, LANES)
        redraw(table, lane, scratch, word(scratch, at.FIRST_SAMPLE) + start)
        if word(scratch, at.TO_THE_END):
            deal_rounds(scratch, word(table, at.ROUND) + 1)
        set_word(scratch, at.ACTIVE, first_bits(count))
        set_word(scratch, at.ASKED, first_bits(count))
        store(scratch, at.MOVE_COLOUR, word(scratch, at.TRIED_COLOUR))
        store(scratch, at.MOVE_POSITION, word(scratch, at.TRIED_POSITION))
        status = advance(scratch) or play_until(scratch, last_round)
        if status != DONE:
            return status
        add_outcomes(table, lane, scratch, count)
    return DONE
