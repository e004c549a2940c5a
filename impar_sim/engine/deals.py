"""The kernel behind every experiment: play a range of deals, and add up how each strategy and seat did.

A *measure* is a sum over the games of one deal. The tally holds each measure's sum and sum of squares over
deals, then the sums of products of the entries' shares.
"""

from impar_sim.engine import layout as at
from impar_sim.engine.bits import first_bits
from impar_sim.engine.deal import SEATING_SHUFFLE, deal_rounds, shuffle
from impar_sim.engine.game import owner_mark, play_until, share_win, total_score
from impar_sim.engine.jit import compiled, inlined
from impar_sim.engine.lanes import Lanes, dot, load, load_wide, mask_of, store, store_wide, total
from impar_sim.engine.layout import DONE, LANES, ROW, STOPPED, WIDE_ROW, WORD
from impar_sim.engine.memory import add_to_word, call, flag, set_word, word
from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.engine.streams import draw

ENTRY_SHARES, ENTRY_POINTS, SEAT_SHARES, SEAT_POINTS, MEASURE_COUNT = range(0, 5 * MAX_PLAYERS, MAX_PLAYERS)
PRODUCTS = 2 * MEASURE_COUNT
TALLY_WORDS = PRODUCTS + MAX_PLAYERS**2


@inlined
def add_to_measure(table: int, measure: int, amount: Lanes) -> None:
    row = at.MEASURES + measure * WIDE_ROW
    store_wide(table, row, load_wide(table, row) + amount)


@compiled
def bank_measure(table: int, measure: int, sums: int) -> None:
    """Add a measure and its square to the two words at `sums`, and clear it for the next deals."""
    values = load_wide(table, at.MEASURES + measure * WIDE_ROW) & mask_of(word(table, at.ACTIVE))
    add_to_word(sums, 0, total(values))
    add_to_word(sums, WORD, dot(values, values))
    store_wide(table, at.MEASURES + measure * WIDE_ROW, 0)


@compiled
def prepare_deals(table: int, first: int, count: int) -> None:
    """Deal `count` deals into the lanes, and draw each one's order round the table."""
    players, seed = word(table, at.PLAYERS), word(table, at.SEED)
    set_word(table, at.FIRST_DEAL, first)
    set_word(table, at.ACTIVE, first_bits(count))
    for lane in range(LANES):
        set_word(table, at.DEAL_KEYS + lane * WORD, draw(seed, first + lane))
    deal_rounds(table, 0)
    for place in range(players):
        store(table, at.ORDER + place * ROW, owner_mark(table, word(table, at.LINEUP + place * WORD)))
    if word(table, at.ROTATIONS) > 1:
        shuffle(table, at.ORDER, players, SEATING_SHUFFLE)


@compiled
def seat_players(table: int, rotation: int) -> None:
    """Set the table for the deals' game number `rotation`."""
    players = word(table, at.PLAYERS)
    for place in range(players):
        store(table, at.SEATED + (place + rotation) % players * ROW, load(table, at.ORDER + place * ROW))
    for lane in range(LANES):  # negative indexes keep the strategies' streams apart from the shuffles
        set_word(table, at.GAME_KEYS + lane * WORD, draw(word(table, at.DEAL_KEYS + lane * WORD), -2 - rotation))
    set_word(table, at.ROTATION, rotation)
    set_word(table, at.ROUND, -1)
    set_word(table, at.TILES_LEFT, 0)


@compiled
def measure_game(table: int) -> None:
    last_round = word(table, at.ROUND)
    share_win(table, last_round)
    for seat in range(word(table, at.PLAYERS)):
        shares, points = load(table, at.SHARES + seat * ROW), total_score(table, seat, last_round)
        add_to_measure(table, SEAT_SHARES + seat, shares)
        add_to_measure(table, SEAT_POINTS + seat, points)
        for entry in range(word(table, at.ENTRIES)):
            here = load(table, at.SEATED + seat * ROW) == owner_mark(table, entry)
            add_to_measure(table, ENTRY_SHARES + entry, here & shares)
            add_to_measure(table, ENTRY_POINTS + entry, here & points)


@compiled
def bank_deals(table: int) -> None:
    tally = word(table, at.TALLY)
    for one in range(word(table, at.ENTRIES)):
        shares = load_wide(table, at.MEASURES + (ENTRY_SHARES + one) * WIDE_ROW) & mask_of(word(table, at.ACTIVE))
        for other in range(one):
            product = dot(shares, load_wide(table, at.MEASURES + (ENTRY_SHARES + other) * WIDE_ROW))
            add_to_word(tally, (PRODUCTS + one * MAX_PLAYERS + other) * WORD, product)
    for measure in range(MEASURE_COUNT):
        if measure % MAX_PLAYERS < word(table, at.ENTRIES if measure < SEAT_SHARES else at.PLAYERS):
            bank_measure(table, measure, tally + 2 * measure * WORD)


def play_deals(table: int, first: int, stop: int) -> int:
    """Kernel: play the deals from `first` up to `stop`."""
    for start in range(first, stop, LANES):
        if flag(word(table, at.STOP)):
            return STOPPED
        prepare_deals(table, start, min(stop - start, LANES))
        for rotation in range(word(table, at.ROTATIONS)):
            if word(table, at.SKIPPED_ROTATIONS) >> rotation & 1:
                continue
            seat_players(table, rotation)
            status = play_until(table, word(table, at.ROUNDS) - 1)
            if status != DONE:
                return status
            measure_game(table)
            for slot in (0, WORD):
                observer = word(table, at.OBSERVERS + slot)
                if observer:
                    call(observer, table, word(table, at.OBSERVED + slot), start - word(table, at.CHUNK_START))
        bank_deals(table)
    return DONE
