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
from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.engine.simulator import dispute
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.asking import ask_strategies, call_decision_hook
from impar_sim.engine.simulator.clock import clock_of
from impar_sim.engine.simulator.columns import bytes_to_column, column_to_bytes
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

# The words of a slot, before its State. ACTION is the answer from outside, NEXT the next slot in its queue, and SINCE
# how many plays the slot holds already. OUTCOME has each seat's points, and SHARES its share of the win.
STATUS, SEED, GAME, ACTION, NEXT, SINCE, OUTCOME = range(0, 7 * WORD, WORD)
SHARES = OUTCOME + MAX_PLAYERS * WORD
STATE = SHARES + MAX_PLAYERS * WORD
# A slot's status: it has no game, one that is yet to be dealt, one with an answer, one without, or one that has ended.
IDLE, NEW, READY, WAITING, OVER = range(5)
_WORDS = STATE - at.GAME_WORDS[0]  # add this to a word's offset in a table, to get its offset in a slot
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
    stores: Words  # by slot, its game's STORES
    news: Words  # by slot, its game's NEWS


_schedule_at = reader(Schedule)


@inlined
def _slot(schedule: Schedule, number: int) -> int:
    return schedule.slots + number * schedule.slot_size


@inlined
def _copy(table: Block, lane: int, slot: int, start: int, stop: int, out: bool) -> None:
    """Copy a lane's bytes of the rows from `start` up to `stop`: `out` of the table to a slot, or else back in."""
    cells = slot + CELLS + (start - at.GAME_ROWS) // ROW
    column = table + start + lane
    count = (stop - start) // ROW
    if out:
        column_to_bytes(column, cells, count)
    else:
        bytes_to_column(cells, column, count)


@inlined
def _copy_block(table: Block, lane: int, slot: int, out: bool) -> None:
    for offset in range(LANE_BLOCKS, LANE_BLOCKS + LANE_BLOCK, WORD):
        if out:
            set_word(slot, _WORDS + offset, word(table, offset + lane * LANE_BLOCK))
        else:
            set_word(table, offset + lane * LANE_BLOCK, word(slot, _WORDS + offset))


@inlined
def _take_memories(table: Block, lane: int, schedule: Schedule) -> None:
    """Give a lane the seats' memories of the game in its slot."""
    number = schedule.lane_slots[lane]
    set_word(table, at.STORES + lane * WORD, schedule.stores[number])
    set_byte(table, at.NEWS + lane, schedule.news[number])


@inlined
def _copy_game(table: Block, lane: int, slot: int, since: int, out: bool) -> None:
    """Copy a lane's block, its rows that are in use, and its history from play number `since` on."""
    players = word(table, at.PLAYERS)
    played = word(table, at.PLAYED)
    _copy_block(table, lane, slot, out)
    for turn in range(players):
        _copy(table, lane, slot, at.owner_row(turn), at.rack_rows(turn) + word(table, at.TILES_LEFT) * ROW, out)
    _copy(table, lane, slot, at.SEATED, at.UNDEALT + word(table, at.UNDEALT_COUNT) * ROW, out)
    _copy(table, lane, slot, at.SHARES, at.SCORES + (word(table, at.ROUND) + 1) * at.ROUND_ROWS, out)
    disputes = dispute.dispute_number(table)
    if word(table, at.TILES_LEFT) > 0:  # one more is under way
        disputes += 1
    _copy(table, lane, slot, at.dispute_rows(table, since // players), at.dispute_rows(table, disputes), out)
    _copy(table, lane, slot, at.play_rows(table, since), at.play_rows(table, played), out)


@compiled
def _suspend(table: Block, schedule: Schedule, lanes: int, status: int) -> None:
    """Move the games in these lanes out to their slots, and give them this status."""
    never_inline()
    set_word(table, at.PLAYING, word(table, at.PLAYING) & ~lanes)
    set_word(table, at.ASKED, word(table, at.ASKED) & ~lanes)
    round_ = word(table, at.ROUND)
    while lanes:
        lane = lowest_bit(lanes)
        lanes = without_lowest(lanes)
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
        schedule.stores[number] = word(table, at.STORES + lane * WORD)
        schedule.news[number] = byte(table, at.NEWS + lane)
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
    queues = schedule.queues
    clock = clock_of(table)
    while queues[clock] != NONE and ~word(table, at.PLAYING):
        lane = lowest_bit(~word(table, at.PLAYING))
        number = queues[clock]
        slot = _slot(schedule, number)
        queues[clock] = word(slot, NEXT)
        _copy_game(table, lane, slot, 0, False)
        leave_move(table, lane, move_of(word(slot, ACTION)))
        schedule.lane_slots[lane] = number
        _take_memories(table, lane, schedule)
        set_word(table, at.GAME_NUMBERS + lane * WORD, word(slot, GAME))
        set_word(table, at.PLAYING, word(table, at.PLAYING) | (1 << lane))
        set_word(table, at.ASKED, word(table, at.ASKED) | (1 << lane))
        add_to_word(table, at.DECISIONS, 1)
    set_word(table, at.ACTIVE, word(table, at.PLAYING))


@inlined
def _external_lanes(table: Block, schedule: Schedule) -> int:
    """The lanes in which an external agent has a choice to make, as bits."""
    owner = load(table, at.owner_row(word(table, at.TURN)))
    lanes = 0
    for entry in range(word(table, at.ENTRIES)):
        if (schedule.external >> entry) & 1:
            lanes |= true_lanes(owner == entry)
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
        playing = word(table, at.PLAYING)
        was_naming = word(table, at.NAMING)
        if not playing:
            return DONE
        status = call_decision_hook(table)
        if status == DONE:
            status = make_move(table)
        if status != DONE:
            return status
        # A suspended game may be ready to name a colour here. The clock then stops for it, though no lane names one.
        waiting_to_name = not was_naming and schedule.queues[2 * word(table, at.PLAYED) - 1] != NONE
        if waiting_to_name and not word(table, at.NAMING):
            nowhere = everywhere(0) != 0
            dispute.offer_namings(table, nowhere, everywhere(NONE))
        if not word(table, at.NAMING):
            end_turn(table)
        ended = playing & ~word(table, at.PLAYING)
        if ended:
            share_win(table)
            _suspend(table, schedule, ended, OVER)
            if not word(table, at.PLAYING):
                return DONE


@compiled
def _open_games(table: Block, schedule: Schedule, count: int) -> None:
    """Open the games whose slots the first `count` lanes have been given, just as a match would."""
    rotations = word(table, at.ROTATIONS)
    for lane in range(count):
        slot = _slot(schedule, schedule.lane_slots[lane])
        for offset in range(SINCE, schedule.slot_size, WORD):
            set_word(slot, offset, 0)
        deal, rotation = divmod(word(slot, GAME), rotations)
        set_word(table, at.DEAL_KEY + lane * LANE_BLOCK, deal_key(word(slot, SEED), deal))
        number_game(table, lane, deal, rotation)
        _take_memories(table, lane, schedule)
    draw_order(table)
    for rotation in range(rotations):
        lanes = 0
        for lane in range(count):
            if word(table, at.GAME_NUMBERS + lane * WORD) % rotations == rotation:
                lanes |= 1 << lane
        seat_players(table, rotation, lanes)
    set_word(table, at.ACTIVE, first_bits(count))
    set_word(table, at.NAMING, 0)
    open_game(table)


@inlined
def _queue_ready_slots(schedule: Schedule) -> None:
    """Put each slot that has its answer in the queue of the clock at which it was suspended."""
    queues = schedule.queues
    for clock in range(len(queues)):
        queues[clock] = NONE
    for number in range(schedule.slot_count):
        slot = _slot(schedule, number)
        if word(slot, STATUS) == READY:
            clock = clock_of(slot + _WORDS)
            set_word(slot, NEXT, queues[clock])
            queues[clock] = number


@inlined
def _take_words(table: Block, slot: int) -> None:
    """Give the table a slot's game words, which set its clock."""
    for offset in range(at.GAME_WORDS[0], at.GAME_WORDS[1], WORD):
        set_word(table, offset, word(slot, _WORDS + offset))


@kernel("the scheduler")
def run_scheduler(table: Block, request: int, _: int) -> int:
    """Play on every game that is NEW or READY, until it is WAITING or OVER."""
    schedule = _schedule_at(request)
    queues = schedule.queues
    _queue_ready_slots(schedule)
    number = clock = 0
    while not atomic_word(word(table, at.STOP)):
        new_games = 0
        while number < schedule.slot_count and new_games < LANES:
            if word(_slot(schedule, number), STATUS) == NEW:
                schedule.lane_slots[new_games] = number
                new_games += 1
            number += 1
        if new_games:
            _open_games(table, schedule, new_games)
        else:  # start, with empty lanes, from the earliest clock at which a game is still ready
            while clock < len(queues) and queues[clock] == NONE:
                clock += 1
            if clock == len(queues):
                return DONE
            _take_words(table, _slot(schedule, queues[clock]))
            set_word(table, at.PLAYING, 0)
            set_word(table, at.ASKED, 0)
        status = _run_clock(table, schedule)
        if status != DONE:
            return status
    return at.STOPPED


@kernel("the scheduler")
def supply_games(table: Block, request: int, _: int) -> int:
    """The game source that stands in for playing: each lane gets its game from the slots, where all are over."""
    schedule = _schedule_at(request)
    most_rounds = 0
    for lane in range(games_in(table)):
        slot = _slot(schedule, word(table, at.GAME_NUMBERS + lane * WORD) - schedule.first_game)
        _copy(table, lane, slot, at.GAME_ROWS, word(table, at.SIZE), False)
        if word(slot, _WORDS + at.ROUNDS_DEALT) > most_rounds:  # the table's clock is that of its longest game
            most_rounds = word(slot, _WORDS + at.ROUNDS_DEALT)
            _take_words(table, slot)
    return DONE
