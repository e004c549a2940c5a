"""Making a sheet of a table's game: as it is, as it was at an earlier decision, or with other hidden tiles."""

from impar_sim.compiler.kernels import subroutine
from impar_sim.engine.information import knowledge
from impar_sim.engine.information.imagined import sheets
from impar_sim.engine.information.imagined.sheets import VALUE_BITS
from impar_sim.engine.information.plays import play_at
from impar_sim.engine.information.sets import colour_values, in_colour
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.clock import clock_of
from impar_sim.engine.simulator.columns import column_to_bytes
from impar_sim.engine.simulator.layout import LANE_BLOCK, SET, WORD
from impar_sim.engine.simulator.scores import round_score
from impar_sim.engine.simulator.streams import game_key
from impar_sim.engine.tiles import NONE, STRIDE
from impar_sim.native.bits import bit_count, lowest_bit, without_lowest
from impar_sim.native.bitsets import Bits, bits_at, placed, set_bits
from impar_sim.native.jit import inlined
from impar_sim.native.memory import Block, add_to_word, byte, set_byte, set_word, word
from impar_sim.native.splitmix import below, draw


@subroutine("the copying of a game")
def lift(table: Block, lane: int, sheet: Block, clock: int) -> None:
    """Copy a lane's game as it stood at a decision whose plays are known. The table must have been surveyed.

    The sheet can then be shown. Its racks have no order, so it cannot be played until it has been `redrawn`.
    """
    players = word(table, at.PLAYERS)
    sheets.copy_words(table, sheet, sheets.FIRST_WORD, at.LANE_BLOCKS)
    sheets.copy_words(table + lane * LANE_BLOCK, sheet, at.LANE_BLOCKS, sheets.TABLES_WORDS_END)
    disputes = word(table, at.ROUNDS) * word(table, at.TILES_EACH)
    set_word(sheet, sheets.DISPUTES, sheets.scores_end(table))
    set_word(sheet, sheets.PLAYS, sheets.dispute_at(sheet, disputes))
    set_word(sheet, sheets.OPENER, byte(table, at.OPENER + lane))
    set_word(sheet, at.PLAYING, 1)

    dispute, turn = divmod(clock >> 1, players)
    round_, in_round = divmod(dispute, word(table, at.TILES_EACH))
    naming = clock & 1
    played = (clock >> 1) + naming
    set_word(sheet, at.ROUND, round_)
    set_word(sheet, at.TILES_LEFT, word(table, at.TILES_EACH) - in_round)
    set_word(sheet, at.TURN, turn)
    set_word(sheet, at.NAMING, naming)
    set_word(sheet, at.PLAYED, played)

    count = dispute * sheets.DISPUTE + 1  # of the dispute in hand, only the leader is known
    column_to_bytes(table + at.dispute_rows(table, 0) + lane, sheet + sheets.dispute_at(sheet, 0), count)
    column_to_bytes(table + at.play_rows(table, 0) + lane, sheet + sheets.play_at(sheet, 0), played * sheets.PLAY)
    for each in range(round_ + 1):
        for seat in range(players):
            set_word(sheet, sheets.score_at(each, seat), round_score(table, lane, each, seat))
    if clock != clock_of(table):
        _go_back(table, lane, sheet, dispute)

    leader = byte(sheet, sheets.dispute_at(sheet, dispute) + sheets.DISPUTE_LEADER)
    set_word(sheet, sheets.LEADER, leader)
    set_word(sheet, sheets.MOVER, knowledge.seat_from(sheet, leader, turn))
    if naming:
        set_byte(sheet, sheets.play_at(sheet, played - 1) + sheets.PLAY_NAMES, NONE)
    set_word(sheet, sheets.CURRENT, sheets.dispute_so_far(sheet).current)
    if naming:
        sheets.offer_namings(sheet)
    else:
        sheets.offer_moves(sheet)


@inlined
def _go_back(table: Block, lane: int, sheet: Block, dispute: int) -> None:
    """Give a sheet, whose clock is earlier than the table's, the tiles and the scores of that time."""
    players = word(table, at.PLAYERS)
    round_ = word(sheet, at.ROUND)
    in_a_round = players * word(table, at.TILES_EACH)
    is_partly_known = word(table, at.FORGOTTEN) > round_ * in_a_round
    first = max(word(table, at.FORGOTTEN), round_ * in_a_round)
    if round_ != word(table, at.ROUND):
        _deal_as_played(table, lane, sheet, first, (round_ + 1) * in_a_round)
        opener = byte(sheet, sheets.dispute_at(sheet, first // players) + sheets.DISPUTE_LEADER)
        if is_partly_known:
            opener = word(table, at.FORGOTTEN_OPENER)
            set_bits(sheet, at.UNDEALT_SET, knowledge.undealt(sheet, 0) & ~bits_at(table, at.FORGOTTEN_DISCARDS))
        set_word(sheet, sheets.OPENER, opener)

    count = word(sheet, at.PLAYED) - first
    gone = knowledge.tiles_in_rows(table, lane, at.play_rows(table, first) + at.PLAY_TILE, count, at.PLAY)
    set_bits(sheet, at.PLAYED_SET, gone)
    for seat in range(players):
        points = word(table, at.FORGOTTEN_POINTS + seat * WORD) if is_partly_known else 0
        set_word(sheet, sheets.score_at(round_, seat), points)
    for number in range(first // players, dispute):
        place = sheets.dispute_at(sheet, number)
        leader = byte(sheet, place + sheets.DISPUTE_LEADER)
        taker = knowledge.seat_from(sheet, leader, byte(sheet, place + sheets.DISPUTE_WINNING))
        add_to_word(sheet, sheets.score_at(round_, taker), byte(sheet, place + sheets.DISPUTE_POINTS))


@inlined
def _deal_as_played(table: Block, lane: int, sheet: Block, first: int, stop: int) -> None:
    """Give each seat the tiles that it played in a round which is over. All others count as undealt."""
    for seat in range(word(table, at.PLAYERS)):
        set_bits(sheet, at.OWNED_SETS + seat * SET, placed(0, 0))
    undealt = knowledge.in_play(table)
    for number in range(first, stop):
        play = play_at(table, lane, number)
        tile = in_colour(1 << play.value, play.colour)
        set_bits(sheet, at.OWNED_SETS + play.seat * SET, knowledge.owned_by(sheet, 0, play.seat) | tile)
        undealt &= ~tile
    set_bits(sheet, at.UNDEALT_SET, undealt)


@inlined
def lift_redrawn(table: Block, lane: int, sheet: Block, clock: int, rack: Bits, key: int) -> None:
    """Make a sheet of a game in this round, in which the table's mover now holds this rack.

    Nothing hidden is left of the table's game: the racks' order, the later deals and the stream follow from the key.
    """
    lift(table, lane, sheet, clock)
    seat = knowledge.seat_at(table, lane, word(table, at.TURN))
    unseen = knowledge.rack_of(table, lane, seat) | knowledge.undealt(table, lane)
    set_bits(sheet, at.OWNED_SETS + seat * SET, rack | knowledge.played_by(table, lane, seat))
    set_bits(sheet, at.UNDEALT_SET, unseen & ~rack)
    deal = draw(key, 0)
    set_word(sheet, at.DEAL_KEY, deal)
    set_word(sheet, at.GAME_KEY, game_key(deal, 0))
    set_word(sheet, at.BEGAN, clock)
    if not word(sheet, at.SORTED):
        _order_racks(table, lane, sheet, draw(key, 1))


@subroutine("the shuffling of imagined racks")
def _order_racks(table: Block, lane: int, sheet: Block, key: int) -> None:
    """Shuffle each rack. Tiles that the table has seen played since the sheet's time come first, in that order."""
    gone = knowledge.played(table, lane)
    for seat in range(word(sheet, at.PLAYERS)):
        rack = knowledge.owned_by(sheet, 0, seat) & ~gone
        for colour in range(at.colour_rows()):
            queue = _shuffled(colour_values(rack, colour), draw(key, seat * STRIDE + colour))
            set_word(sheet, sheets.queue_at(seat, colour), queue)
    for number in range(word(table, at.PLAYED) - 1, word(sheet, at.PLAYED) - 1, -1):
        play = play_at(table, lane, number)
        sheets.put_first(sheet, play.seat, play.colour * STRIDE + play.value)


@inlined
def _shuffled(values: int, bits: int) -> int:
    """A queue of a set of values, in an order that 64 random bits pick. Each value goes in at a random place."""
    queue = 0
    for count in range(bit_count(values)):
        place = VALUE_BITS * below(bits, count + 1)
        bits *= count + 1  # which leaves the randomness that this pick did not use
        earlier = queue & ((1 << place) - 1)
        queue = ((queue - earlier) << VALUE_BITS) | (lowest_bit(values) << place) | earlier
        values = without_lowest(values)
    return queue
