"""The scheduler: it plays games that wait for external agents, on a table whose lanes share one clock.

A game that waits is *suspended* in a slot, laid out as a State. The scheduler runs the table's clock forward. At each
turn it suspends the games that need an answer, and resumes those that were suspended at that turn and now have one. So
every game has a question ready at once, and the lanes stay nearly full.
"""

from typing import NamedTuple

from impar_sim.compiler.kernels import kernel
from impar_sim.engine.external.decision_rows import write_row
from impar_sim.engine.information.deciding import leave_move
from impar_sim.engine.information.knowledge import survey
from impar_sim.engine.information.observation import move_of
from impar_sim.engine.simulator import dispute
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.asking import ask_strategies, call_decision_hook
from impar_sim.engine.simulator.layout import DONE, LANE_BLOCK, LANE_BLOCKS, ROW, WORD
from impar_sim.engine.simulator.rounds import end_turn, games_in, make_move, open_game, open_round, share_win
from impar_sim.engine.simulator.scores import round_score
from impar_sim.engine.simulator.streams import deal_key
from impar_sim.engine.simulator.tallying import draw_order, number_game, seat_players
from impar_sim.engine.tiles import NONE
from impar_sim.native.bits import first_bits, lowest_bit, without_lowest
from impar_sim.native.jit import compiled, inlined, never_inline
from impar_sim.native.lanes import LANES, everywhere, load, true_lanes
from impar_sim.native.memory import Block, add_to_word, atomic_word, byte, set_byte, set_word, word
from impar_sim.native.requests import Words, reader

# The words of a slot, before its State. SINCE is how many plays it has, and OUTCOME each seat's points, then shares.
STATUS, SEED, GAME, ACTION, NEXT, SINCE, OUTCOME = range(0, 7 * WORD, WORD)
SHARES = OUTCOME + at.MAX_PLAYERS * WORD
STATE = SHARES + at.MAX_PLAYERS * WORD
IDLE, NEW, READY, WAITING, OVER = range(5)  # a status
_WORDS = STATE - at.GAME_WORDS[0]  # added to a word's offset in a table
CELLS = _WORDS + LANE_BLOCKS + LANE_BLOCK


class Schedule(NamedTuple):
    """The kernels' request."""

    slots: int  # the address of the first
    slot_size: int
    slot_count: int
    rows: int  # the address of the Rows that hold each waiting game's question
    external: int  # as bits, the entries whose moves come from outside
    first_game: int  # the number of the game in slot 0, for `supply_games`
    queues: Words  # for each clock, the first slot that is ready there; each slot's NEXT goes on from it
    lane_slots: Words  # by lane, the slot of its game


_schedule_at = reader(Schedule)


@inlined
def _slot(schedule: Schedule, number: int) -> int:
    return schedule.slots + number * schedule.slot_size


@inlined
def _clock(base: Block, shift: int) -> int:
    """It rises with each play and each naming."""
    return 2 * word(base, shift + at.PLAYED) - word(base, shift + at.NAMING)


@inlined
def _copy(table: Block, lane: int, slot: int, start: int, stop: int, out: bool) -> None:
    cells, rows = slot + CELLS + (start - at.GAME_ROWS) // ROW, table + start + lane
    for index in range((stop - start) // ROW):
        if out:
            set_byte(cells, index, byte(rows, index * ROW))
        else:
            set_byte(rows, index * ROW, byte(cells, index))


@inlined
def _copy_block(table: Block, lane: int, slot: int, out: bool) -> None:
    for offset in range(LANE_BLOCKS, LANE_BLOCKS + LANE_BLOCK, WORD):
        if out:
            set_word(slot, _WORDS + offset, word(table, offset + lane * LANE_BLOCK))
        else:
            set_word(table, offset + lane * LANE_BLOCK, word(slot, _WORDS + offset))


@inlined
def _copy_game(table: Block, lane: int, slot: int, since: int, out: bool) -> None:
    """The rows in use, and the history from play number `since` on."""
    players, played = word(table, at.PLAYERS), word(table, at.PLAYED)
    _copy_block(table, lane, slot, out)
    for turn in range(players):
        _copy(table, lane, slot, at.owner_row(turn), at.rack_rows(turn) + word(table, at.TILES_LEFT) * ROW, out)
    _copy(table, lane, slot, at.SEATED, at.UNDEALT + word(table, at.UNDEALT_COUNT) * ROW, out)
    _copy(table, lane, slot, at.SHARES, at.SCORES + (word(table, at.ROUND) + 1) * at.ROUND_ROWS, out)
    disputes = dispute.dispute_number(table) + (word(table, at.TILES_LEFT) > 0)
    _copy(table, lane, slot, at.dispute_rows(table, since // players), at.dispute_rows(table, disputes), out)
    _copy(table, lane, slot, at.play_rows(table, since), at.play_rows(table, played), out)


@compiled
def _suspend(table: Block, schedule: Schedule, lanes: int, status: int) -> None:
    never_inline()
    set_word(table, at.PLAYING, word(table, at.PLAYING) & ~lanes)
    set_word(table, at.ASKED, word(table, at.ASKED) & ~lanes)
    round_ = word(table, at.ROUND)
    while lanes:
        lane, lanes = lowest_bit(lanes), without_lowest(lanes)
        number = schedule.lane_slots[lane]
        slot = _slot(schedule, number)
        dealt = word(slot, _WORDS + at.ROUNDS_DEALT)
        _copy(table, lane, slot, at.bag_rows(table, dealt), at.bag_rows(table, round_ + 1), True)
        _copy_game(table, lane, slot, max(word(slot, SINCE) - 1, 0), True)  # the last play may have named since
        for offset in range(at.GAME_WORDS[0], at.GAME_WORDS[1], WORD):
            set_word(slot, _WORDS + offset, word(table, offset))
        set_word(slot, _WORDS + at.PLAYING, status != OVER)
        set_word(slot, SINCE, word(table, at.PLAYED))
        set_word(slot, STATUS, status)
        for seat in range(word(table, at.PLAYERS)):
            points = 0
            for each in range(round_ + 1):
                points += round_score(table, lane, each, seat)
            set_word(slot, OUTCOME + seat * WORD, points)
            set_word(slot, SHARES + seat * WORD, byte(table, at.SHARES + seat * ROW + lane) if status == OVER else 0)
        if status == WAITING:
            write_row(table, lane, schedule.rows, number)


@compiled
def _resume(table: Block, schedule: Schedule) -> None:
    """Fill free lanes with the games that are ready at this clock."""
    never_inline()
    queues, clock = schedule.queues, _clock(table, 0)
    while queues[clock] != NONE and ~word(table, at.PLAYING):
        lane, number = lowest_bit(~word(table, at.PLAYING)), queues[clock]
        slot = _slot(schedule, number)
        queues[clock] = word(slot, NEXT)
        _copy_game(table, lane, slot, 0, False)
        leave_move(table, lane, move_of(word(slot, ACTION)))
        schedule.lane_slots[lane] = number
        set_word(table, at.GAME_NUMBERS + lane * WORD, word(slot, GAME))
        for lanes in (at.PLAYING, at.ASKED):
            set_word(table, lanes, word(table, lanes) | 1 << lane)
        add_to_word(table, at.DECISIONS, 1)
    set_word(table, at.ACTIVE, word(table, at.PLAYING))


@inlined
def _external_lanes(table: Block, schedule: Schedule) -> int:
    owner, lanes = load(table, at.owner_row(word(table, at.TURN))), 0
    for entry in range(word(table, at.ENTRIES)):
        lanes |= true_lanes(owner == entry) if schedule.external >> entry & 1 else 0
    return lanes & word(table, at.ASKED)


@compiled
def _run_clock(table: Block, schedule: Schedule) -> int:
    """Play on, for as long as any lane has a game."""
    never_inline()
    while True:
        if word(table, at.PLAYING):
            if word(table, at.TILES_LEFT) == 0:
                open_round(table)
            survey(table)
            _suspend(table, schedule, _external_lanes(table, schedule), WAITING)
            status = ask_strategies(table)
            if status != DONE:
                return status
        _resume(table, schedule)
        playing, was_naming = word(table, at.PLAYING), word(table, at.NAMING)
        if not playing:
            return DONE
        status = call_decision_hook(table) or make_move(table)
        if status != DONE:
            return status
        waiting_to_name = not was_naming and schedule.queues[2 * word(table, at.PLAYED) - 1] != NONE
        if waiting_to_name and not word(table, at.NAMING):
            dispute.offer_namings(table, everywhere(0) != 0, everywhere(NONE))
        if not word(table, at.NAMING):
            end_turn(table)
        if playing & ~word(table, at.PLAYING):
            share_win(table)
            _suspend(table, schedule, playing & ~word(table, at.PLAYING), OVER)
            if not word(table, at.PLAYING):
                return DONE


@compiled
def _open_games(table: Block, schedule: Schedule, count: int) -> None:
    """Those whose slots the first `count` lanes have been given, as a match would open them."""
    rotations = word(table, at.ROTATIONS)
    for lane in range(count):
        slot = _slot(schedule, schedule.lane_slots[lane])
        for offset in range(SINCE, schedule.slot_size, WORD):
            set_word(slot, offset, 0)
        deal, rotation = divmod(word(slot, GAME), rotations)
        set_word(table, at.DEAL_KEY + lane * LANE_BLOCK, deal_key(word(slot, SEED), deal))
        number_game(table, lane, deal, rotation)
    draw_order(table)
    for rotation in range(rotations):
        lanes = 0
        for lane in range(count):
            lanes |= (word(table, at.GAME_NUMBERS + lane * WORD) % rotations == rotation) << lane
        seat_players(table, rotation, lanes)
    set_word(table, at.ACTIVE, first_bits(count))
    set_word(table, at.NAMING, 0)
    open_game(table)


@kernel("the scheduler")
def run_scheduler(table: Block, request: int, _: int) -> int:
    """Play every game that is NEW or READY on, until it is WAITING or OVER."""
    schedule = _schedule_at(request)
    queues, slots = schedule.queues, schedule.slot_count
    for clock in range(len(queues)):
        queues[clock] = NONE
    for number in range(slots):
        slot = _slot(schedule, number)
        if word(slot, STATUS) == READY:
            set_word(slot, NEXT, queues[_clock(slot, _WORDS)])
            queues[_clock(slot, _WORDS)] = number
    number = clock = 0
    while not atomic_word(word(table, at.STOP)):
        count = 0
        while number < slots and count < LANES:
            if word(_slot(schedule, number), STATUS) == NEW:
                schedule.lane_slots[count] = number
                count += 1
            number += 1
        if count:
            _open_games(table, schedule, count)
        else:
            while clock < len(queues) and queues[clock] == NONE:
                clock += 1
            if clock == len(queues):
                return DONE
            for offset in range(at.GAME_WORDS[0], at.GAME_WORDS[1], WORD):
                set_word(table, offset, word(_slot(schedule, queues[clock]), _WORDS + offset))
            set_word(table, at.PLAYING, 0)
            set_word(table, at.ASKED, 0)
        status = _run_clock(table, schedule)
        if status != DONE:
            return status
    return at.STOPPED


@kernel("the scheduler")
def supply_games(table: Block, request: int, _: int) -> int:
    """Take the place of playing: each lane gets its game from the slots, where all are over."""
    schedule, rounds = _schedule_at(request), 0
    for lane in range(games_in(table)):
        slot = _slot(schedule, word(table, at.GAME_NUMBERS + lane * WORD) - schedule.first_game)
        _copy(table, lane, slot, at.GAME_ROWS, word(table, at.SIZE), False)
        if word(slot, _WORDS + at.ROUNDS_DEALT) > rounds:
            rounds = word(slot, _WORDS + at.ROUNDS_DEALT)
            for offset in range(at.GAME_WORDS[0], at.GAME_WORDS[1], WORD):
                set_word(table, offset, word(slot, _WORDS + offset))
    return DONE
