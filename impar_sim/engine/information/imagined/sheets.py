"""Where everything lies in a sheet, and what can be read from it at a glance.

A sheet has a table's words, from the house rules to the first lane's block, at the same offsets. So a rule or a set of
tiles is read from it as from lane 0 of a table. Its own words follow, then its scores, and then a byte for each of the
table's rows of disputes and plays.
"""

from typing import NamedTuple

from impar_sim.engine.information import knowledge
from impar_sim.engine.information.sets import VALUES, colour_values, in_colour, in_every_colour, tile_with
from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator import rulebook, tile_runs
from impar_sim.engine.simulator.layout import SET, WORD
from impar_sim.engine.simulator.rulebook import Contest
from impar_sim.engine.tiles import MAX_COLOURS, NONE
from impar_sim.native.bits import bit_count
from impar_sim.native.bitsets import any_in, placed, set_bits
from impar_sim.native.jit import inlined
from impar_sim.native.lanes import where
from impar_sim.native.memory import Block, byte, set_word, word

FIRST_WORD = at.TAKER_RULE  # a sheet's memory starts here, so its address is that of the memory less this
TABLES_WORDS_END = at.LANE_BLOCKS + at.LANE_BLOCK
_OWN_WORDS = range(TABLES_WORDS_END, TABLES_WORDS_END + 8 * WORD, WORD)
# NUMBER tells the sheets of one stage apart. CURRENT is the colour to follow, and WINNERS are seats, as bits. The last
# two are the offsets of the first dispute's bytes and of the first play's.
NUMBER, OPENER, LEADER, MOVER, CURRENT, WINNERS, DISPUTES, PLAYS = _OWN_WORDS
MOVES = _OWN_WORDS.stop  # the mover's, as a set
# By seat and colour, the values of a shuffled rack as they will turn up, the first in the lowest bits.
QUEUES = MOVES + SET
VALUE_BITS = 4
SCORES = QUEUES + MAX_PLAYERS * MAX_COLOURS * WORD  # by round and seat
# The bytes of one dispute and of one play, in the order of the table's rows.
DISPUTE_LEADER, DISPUTE_WINNING, DISPUTE_POINTS, DISPUTE = range(4)
PLAY_TILE, PLAY_POSITION, PLAY_NAMES, PLAY = range(4)


@inlined
def scores_end(table: Block) -> int:
    return SCORES + word(table, at.ROUNDS) * MAX_PLAYERS * WORD


@inlined
def words_in_a_sheet(table: Block) -> int:
    """The size of a sheet's memory, under the rules of a table or of another sheet."""
    disputes = word(table, at.ROUNDS) * word(table, at.TILES_EACH)
    history = disputes * (DISPUTE + PLAY * word(table, at.PLAYERS))
    return (scores_end(table) - FIRST_WORD + history) // WORD + 1


@inlined
def copy_words(source: Block, target: Block, start: int, stop: int) -> None:
    for offset in range(start, stop, WORD):
        set_word(target, offset, word(source, offset))


@inlined
def score_at(round_: int, seat: int) -> int:
    return SCORES + (round_ * MAX_PLAYERS + seat) * WORD


@inlined
def queue_at(seat: int, colour: int) -> int:
    return QUEUES + (seat * MAX_COLOURS + colour) * WORD


@inlined
def dispute_at(sheet: Block, number: int) -> int:
    return word(sheet, DISPUTES) + number * DISPUTE


@inlined
def play_at(sheet: Block, number: int) -> int:
    return word(sheet, PLAYS) + number * PLAY


@inlined
def clear_queues(sheet: Block) -> None:
    for offset in range(QUEUES, SCORES, WORD):
        set_word(sheet, offset, 0)


@inlined
def put_first(sheet: Block, seat: int, code: int) -> None:
    """Make a tile the next of its colour that a seat will turn up."""
    colour, value = tile_with(code)
    queue = queue_at(seat, colour)
    set_word(sheet, queue, (word(sheet, queue) << VALUE_BITS) | value)


class DisputeSoFar(NamedTuple):
    """A dispute under the rulebook, before any house rule has its say, and its tiles as a run."""

    contest: Contest
    lowest: int
    current: int
    run: int


@inlined
def dispute_so_far(sheet: Block) -> DisputeSoFar:
    """What the plays of the dispute in hand come to."""
    count = word(sheet, at.TURN) + word(sheet, at.NAMING)
    contest = Contest(NONE, 0, 0, rulebook.opening_stake(sheet))
    lowest = at.top_value(sheet)
    current = NONE
    run = 0
    for turn in range(count):
        play = play_at(sheet, word(sheet, at.PLAYED) - count + turn)
        colour, value = tile_with(byte(sheet, play + PLAY_TILE))
        contest = rulebook.contest_after(sheet, contest, turn, colour, value)
        lowest = min(lowest, value)
        named = byte(sheet, play + PLAY_NAMES)
        current = rulebook.colour_after(sheet, turn, current, colour) if named == NONE else named
        run = tile_runs.run_with(run, turn, colour, value)
    return DisputeSoFar(contest, lowest, current, run)


@inlined
def offer_moves(sheet: Block) -> None:
    """Fill in MOVES for a mover who is to play a tile."""
    rack = knowledge.rack_of(sheet, 0, word(sheet, MOVER))
    current = word(sheet, CURRENT)
    to_follow = rack & in_colour(where(current == NONE, 0, VALUES), max(current, 0))
    allowed = to_follow | (rack & in_every_colour(where(any_in(to_follow), 0, VALUES)))
    moves = placed(0, 0)
    for colour in range(at.colour_rows()):
        held = bit_count(colour_values(allowed, colour))
        options = rulebook.options(held, word(sheet, at.SORTED), False)
        moves |= in_colour((1 << options) - 1, colour)
    set_bits(sheet, MOVES, moves)


@inlined
def offer_namings(sheet: Block) -> None:
    moves = placed(0, 0)
    for colour in range(word(sheet, at.COLOURS)):
        moves |= in_colour(1, colour)
    set_bits(sheet, MOVES, moves)
