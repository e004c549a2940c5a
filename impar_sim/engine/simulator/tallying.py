"""The kernel behind every experiment: play a range of deals, and add up how each strategy and seat did.

A *measure* is a sum over the games of one deal. The tally holds each measure's sum and sum of squares over
deals, then the sums of products of the entries' shares.
"""

from impar_sim.compiler.kernels import kernel
from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.asking import owner_mark
from impar_sim.engine.simulator.layout import DONE, LANE_BLOCK, ROW, STOPPED, WIDE_ROW, WORD
from impar_sim.engine.simulator.rounds import open_game, play_until, share_win
from impar_sim.engine.simulator.shuffling import SEATING_SHUFFLE, shuffle
from impar_sim.engine.simulator.streams import deal_key, game_key
from impar_sim.native.bits import first_bits
from impar_sim.native.jit import compiled, inlined
from impar_sim.native.lanes import LANES, Lanes, dot, load, load_wide, mask_of, store, store_wide, total, where
from impar_sim.native.memory import Block, add_to_word, atomic_word, call, set_word, word

# Each kind of measure has room for one for each entry, or each seat.
ENTRY_SHARES, ENTRY_POINTS, SEAT_SHARES, SEAT_POINTS, MEASURE_COUNT = range(0, 5 * MAX_PLAYERS, MAX_PLAYERS)
PRODUCTS = 2 * MEASURE_COUNT
TALLY_WORDS = PRODUCTS + MAX_PLAYERS**2


def sum_and_squares(sums: list[int], measure: int) -> tuple[int, int]:
    return sums[2 * measure], sums[2 * measure + 1]


def sum_of_products(sums: list[int], entry: int, earlier: int) -> int:
    """The sum over deals of the product of two entries' shares. `earlier` has the lower number."""
    return sums[PRODUCTS + entry * MAX_PLAYERS + earlier]


@inlined
def measured(table: Block, measure: int) -> Lanes:
    """A measure's value for each lane's deal, and 0 in the lanes that are not in use."""
    return where(mask_of(word(table, at.ACTIVE)), load_wide(table, at.MEASURES + measure * WIDE_ROW), 0)


@inlined
def add_to_measure(table: Block, measure: int, amount: Lanes) -> None:
    row = at.MEASURES + measure * WIDE_ROW
    store_wide(table, row, load_wide(table, row) + amount)


@compiled
def bank_measure(table: Block, measure: int, sums: int) -> None:
    """Add a measure and its square to the two words at `sums`, and clear it for the next deals."""
    values = measured(table, measure)
    add_to_word(sums, 0, total(values))
    add_to_word(sums, WORD, dot(values, values))
    store_wide(table, at.MEASURES + measure * WIDE_ROW, 0)


@compiled
def draw_order(table: Block) -> None:
    """Draw the order of the entries round the table, for the deal in each lane."""
    set_word(table, at.ROUNDS_DEALT, 0)
    for place in range(word(table, at.PLAYERS)):
        store(table, at.ORDER + place * ROW, owner_mark(table, word(table, at.LINEUP + place * WORD)))
    if word(table, at.ROTATIONS) > 1:
        shuffle(table, at.ORDER, word(table, at.PLAYERS), SEATING_SHUFFLE)


@compiled
def prepare_deals(table: Block, first: int, count: int) -> None:
    set_word(table, at.ACTIVE, first_bits(count))
    for lane in range(LANES):
        set_word(table, at.DEAL_KEY + lane * LANE_BLOCK, deal_key(word(table, at.SEED), first + lane))
    draw_order(table)


@inlined
def number_game(table: Block, lane: int, deal: int, rotation: int) -> None:
    """Give a lane, whose deal has its key, its game's number and random stream."""
    block = lane * LANE_BLOCK
    set_word(table, at.GAME_KEY + block, game_key(word(table, at.DEAL_KEY + block), rotation))
    set_word(table, at.GAME_NUMBERS + lane * WORD, deal * word(table, at.ROTATIONS) + rotation)


@inlined
def seat_players(table: Block, rotation: int, lanes: int) -> None:
    """Seat the entries in the order that was drawn, turned by `rotation` seats, in these lanes."""
    players = word(table, at.PLAYERS)
    for place in range(players):
        row = at.SEATED + (place + rotation) % players * ROW
        store(table, row, where(mask_of(lanes), load(table, at.ORDER + place * ROW), load(table, row)))


@compiled
def prepare_games(table: Block, first: int, rotation: int) -> None:
    """Set the table for game number `rotation` of the deals from `first` on."""
    seat_players(table, rotation, first_bits(LANES))
    for lane in range(LANES):
        number_game(table, lane, first + lane, rotation)
    set_word(table, at.ROTATION, rotation)
    open_game(table)


@compiled
def measure_game(table: Block) -> None:
    """Add the games that have just ended to their deals' measures."""
    share_win(table)
    for seat in range(word(table, at.PLAYERS)):
        shares = load(table, at.SHARES + seat * ROW)
        points = load_wide(table, at.TOTALS + seat * WIDE_ROW)
        add_to_measure(table, SEAT_SHARES + seat, shares)
        add_to_measure(table, SEAT_POINTS + seat, points)
        for entry in range(word(table, at.ENTRIES)):
            here = load(table, at.SEATED + seat * ROW) == owner_mark(table, entry)
            add_to_measure(table, ENTRY_SHARES + entry, where(here, shares, 0))
            add_to_measure(table, ENTRY_POINTS + entry, where(here, points, 0))


@compiled
def bank_deals(table: Block) -> None:
    """Add the measures of the deals that have just been played to the tally."""
    tally = word(table, at.TALLY)
    for one in range(word(table, at.ENTRIES)):
        for other in range(one):
            product = dot(measured(table, ENTRY_SHARES + one), measured(table, ENTRY_SHARES + other))
            add_to_word(tally, (PRODUCTS + one * MAX_PLAYERS + other) * WORD, product)
    for measure in range(MEASURE_COUNT):
        is_by_entry = measure < SEAT_SHARES
        in_use = word(table, at.ENTRIES if is_by_entry else at.PLAYERS)
        if measure % MAX_PLAYERS < in_use:
            bank_measure(table, measure, tally + 2 * measure * WORD)


@inlined
def call_game_hooks(table: Block, first: int) -> int:
    """Show the games that have just ended to each game hook. `first` is the deal in lane 0."""
    for slot in range(0, at.MOST_GAME_HOOKS * WORD, WORD):
        hook = word(table, at.GAME_HOOKS + slot)
        if hook:
            output = word(table, at.GAME_HOOK_OUTPUTS + slot)
            status = call(hook, table, output, first - word(table, at.CHUNK_START))
            if status != DONE:
                return status
    return DONE


@kernel("the engine")
def play_deals(table: Block, first: int, stop: int) -> int:
    """Play the deals from `first` up to `stop`."""
    for start in range(first, stop, LANES):
        if atomic_word(word(table, at.STOP)):
            return STOPPED
        prepare_deals(table, start, min(stop - start, LANES))
        for rotation in range(word(table, at.ROTATIONS)):
            if (word(table, at.SKIPPED_ROTATIONS) >> rotation) & 1:
                continue
            prepare_games(table, start, rotation)
            if word(table, at.GAME_SOURCE):
                status = call(word(table, at.GAME_SOURCE), table, word(table, at.GAME_SOURCE_INPUT), 0)
            else:
                status = play_until(table, word(table, at.ROUNDS) - 1)
            if status != DONE:
                return status
            measure_game(table)
            status = call_game_hooks(table, start)
            if status != DONE:
                return status
        bank_deals(table)
    return DONE
