"""Showing a sheet in lane 0 of the stage, where a view and the engine can read it as they do any game."""

import numpy as np

from impar_sim.compiler.kernels import subroutine
from impar_sim.engine.information import knowledge
from impar_sim.engine.information.imagined import sheets
from impar_sim.engine.information.imagined.lifting import lift
from impar_sim.engine.information.sets import colour_values
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.clock import CLOCK_BITS, clock_of
from impar_sim.engine.simulator.columns import bytes_to_column
from impar_sim.engine.simulator.dispute import dispute_number
from impar_sim.engine.simulator.layout import ROW
from impar_sim.engine.simulator.scores import set_round_score
from impar_sim.engine.tiles import NONE, STRIDE
from impar_sim.native.bits import bit_count
from impar_sim.native.bitsets import bits_at, part, placed, set_bits, size
from impar_sim.native.jit import inlined
from impar_sim.native.memory import Block, set_byte, set_word, word


@inlined
def ticket_of(sheet: Block, clock: int) -> int:
    """What the stage's SHOWN is while it shows a sheet as it was at some clock."""
    return (word(sheet, sheets.NUMBER) << CLOCK_BITS) | clock


@inlined
def _first_play_to_show(sheet: Block, stage: Block) -> int:
    """A history only grows, so the stage keeps what it has of this sheet's. Its last play may have named since."""
    shown = word(stage, at.SHOWN)
    is_earlier = ticket_of(sheet, 0) <= shown <= ticket_of(sheet, clock_of(sheet))
    return (shown - ticket_of(sheet, 0)) >> 1 if is_earlier else 0


@inlined
def show_scores(sheet: Block, stage: Block, first_dispute: int) -> None:
    """Show the clock, the scores and the disputes from one on, which is all that the end of a round depends on."""
    round_ = word(sheet, at.ROUND)
    sheets.copy_words(sheet, stage, at.ROUND, sheets.TABLES_WORDS_END)
    set_byte(stage, at.OPENER, word(sheet, sheets.OPENER))
    set_byte(stage, at.LAST_ROUND, round_)
    for each in range(round_ + 1):
        for seat in range(word(sheet, at.PLAYERS)):
            set_round_score(stage, 0, each, seat, word(sheet, sheets.score_at(each, seat)))
    count = (dispute_number(sheet) - first_dispute) * sheets.DISPUTE + int(word(sheet, at.TILES_LEFT) > 0)
    rows = at.dispute_rows(stage, first_dispute)
    bytes_to_column(sheet + sheets.dispute_at(sheet, first_dispute), stage + rows, count)
    set_word(stage, at.SHOWN, 0)


@subroutine("the view of an imagined game")
def show(sheet: Block, stage: Block) -> None:
    """Show all that a view reads, and make the sheet's decision the one in hand."""
    first = _first_play_to_show(sheet, stage)
    played = word(sheet, at.PLAYED)
    show_scores(sheet, stage, first // word(sheet, at.PLAYERS))
    count = (played - first) * sheets.PLAY
    bytes_to_column(sheet + sheets.play_at(sheet, first), stage + at.play_rows(stage, first), count)

    so_far = sheets.dispute_so_far(sheet)
    set_byte(stage, at.LEADER, word(sheet, sheets.LEADER))
    set_byte(stage, at.CURRENT, so_far.current)
    set_byte(stage, at.LOWEST, so_far.lowest)
    set_byte(stage, at.LED, so_far.contest.led)
    set_byte(stage, at.HIGHEST, so_far.contest.highest)
    set_byte(stage, at.WINNING, so_far.contest.winning)
    set_byte(stage, at.STAKE, so_far.contest.stake)

    rack = knowledge.rack_of(sheet, 0, word(sheet, sheets.MOVER))
    moves = bits_at(sheet, sheets.MOVES)
    for colour in range(at.colour_rows()):
        set_byte(stage, at.HELD + colour * ROW, bit_count(colour_values(rack, colour)))
        set_byte(stage, at.OPTIONS + colour * ROW, bit_count(part(moves, colour * STRIDE) & ((1 << STRIDE) - 1)))
    is_following = so_far.current != NONE and colour_values(rack, max(so_far.current, 0)) != 0
    set_byte(stage, at.FOLLOWING, int(is_following))

    set_word(stage, at.ASKED, int(size(moves) > 1))
    set_word(stage, at.ROUNDS_DEALT, word(sheet, at.ROUND) + 1)
    set_word(stage, at.UNDEALT_COUNT, size(knowledge.undealt(sheet, 0)))
    set_word(stage, at.SURVEYED, played)
    set_bits(stage, at.FORECAST_TILES, placed(0, 0))
    knowledge.focus(stage, 0)
    set_word(stage, at.SHOWN, ticket_of(sheet, clock_of(sheet)))


@subroutine("the earlier views of a game")
def show_as_it_was(sheet: Block, stage: Block, clock: int) -> None:
    """Show a sheet as it stood at some decision, since which it may have been played on."""
    show(sheet, stage)
    if clock != clock_of(sheet):
        memory = np.empty(sheets.words_in_a_sheet(sheet), np.uint64)
        earlier = memory.ctypes.data - sheets.FIRST_WORD
        lift(stage, 0, earlier, clock)
        set_word(earlier, sheets.NUMBER, word(sheet, sheets.NUMBER))
        show(earlier, stage)
