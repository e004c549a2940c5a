"""One dispute, in every lane: what may be played, the play, the naming, and who takes the points."""

from impar_sim.engine.simulator import house_questions, rulebook
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.layout import RACK, ROW, colour_rows, top_value
from impar_sim.engine.simulator.rulebook import Contest, round_the_table
from impar_sim.engine.simulator.scores import add_points
from impar_sim.engine.tiles import NONE, STRIDE
from impar_sim.native.jit import compiled, inlined
from impar_sim.native.lanes import Lanes, everywhere, load, mask_of, minimum, ones, store, times, true_lanes, where
from impar_sim.native.memory import Block, add_to_word, set_word, word


@inlined
def dispute_number(table: Block) -> int:
    """The number of the dispute in hand, counted from 0 over the whole game."""
    return (word(table, at.ROUND) + 1) * word(table, at.TILES_EACH) - word(table, at.TILES_LEFT)


@inlined
def has_sorted_rack(table: Block, owner: Lanes) -> Lanes:
    """The lanes in which this owner's rack is sorted. A cheater's always is, so that its move can pick any tile."""
    least_sorted_owner = 0 if word(table, at.SORTED) else at.SEES_OWN
    return owner >= least_sorted_owner


@compiled
def open_dispute(table: Block) -> None:
    set_word(table, at.TURN, 0)
    store(table, at.CURRENT, NONE)
    store(table, at.LED, NONE)
    store(table, at.HIGHEST, 0)
    store(table, at.LOWEST, top_value(table))
    store(table, at.STAKE, rulebook.opening_stake(table))
    store(table, at.dispute_rows(table, dispute_number(table)) + at.DISPUTE_LEADER, load(table, at.LEADER))


@inlined
def count_held(table: Block) -> None:
    """Fill in HELD: how many tiles of each colour the player to move holds.

    One pass over the rack counts the tiles up to the end of each colour, and HELD is the differences of those counts.
    They are separate variables so that they stay in registers.
    """
    rack = at.rack_rows(word(table, at.TURN))
    left = word(table, at.TILES_LEFT)
    first = second = third = fourth = fifth = everywhere(0)
    for slot in range(left):
        tile = load(table, rack + slot * ROW)
        first += ones(tile <= STRIDE)
        second += ones(tile <= 2 * STRIDE)
        third += ones(tile <= 3 * STRIDE)
        fourth += ones(tile <= 4 * STRIDE)
        fifth += ones(tile <= 5 * STRIDE)
    if not at.varied():
        fifth = everywhere(left)  # the rulebook has no sixth colour, so the loop need not count this
    before = (everywhere(0), first, second, third, fourth, fifth, everywhere(left))
    for colour in range(colour_rows()):
        store(table, at.HELD + colour * ROW, before[colour + 1] - before[colour])


@inlined
def offer_moves(table: Block) -> None:
    """Rule 3: play the current colour if you hold it, or else any tile. Where there is one move, it is chosen."""
    count_held(table)
    current = load(table, at.CURRENT)
    following = everywhere(0)
    for colour in range(colour_rows()):
        following |= (current == colour) & (load(table, at.HELD + colour * ROW) > 0)

    is_sorted = has_sorted_rack(table, load(table, at.owner_row(word(table, at.TURN))))
    moves = only_colour = everywhere(0)
    for colour in range(colour_rows()):
        options = rulebook.options(load(table, at.HELD + colour * ROW), is_sorted, following & (current != colour))
        store(table, at.OPTIONS + colour * ROW, options)
        moves += options
        only_colour = where(options > 0, colour, only_colour)
    store(table, at.FOLLOWING, following)
    store(table, at.MOVE_COLOUR, only_colour)
    store(table, at.MOVE_POSITION, 0)
    set_word(table, at.ASKED, true_lanes(moves > 1) & word(table, at.PLAYING))
    choices = at.REAL_CHOICES + word(table, at.ROUND) * at.ROUND_ROWS
    store(table, choices, load(table, choices) + ones(moves > 1))


@compiled
def illegal_lanes(table: Block) -> int:
    """The lanes, as bits, whose chosen move is not among those on offer."""
    colour = load(table, at.MOVE_COLOUR)
    position = load(table, at.MOVE_POSITION)
    if word(table, at.NAMING):
        is_no_colour = (colour >= word(table, at.COLOURS)) | (position != 0)
        return true_lanes(is_no_colour) & word(table, at.ASKED)
    options = everywhere(0)
    for each in range(colour_rows()):
        options = where(colour == each, load(table, at.OPTIONS + each * ROW), options)
    return true_lanes(position >= options) & word(table, at.PLAYING)


@inlined
def take_from_rack(table: Block, colour: Lanes, position: Lanes) -> Lanes:
    """Remove the chosen tile from the rack of the player to move, close the gap, and return the tile's code."""
    rack = at.rack_rows(word(table, at.TURN))
    colour_start = times(colour, STRIDE)
    taken = everywhere(0)
    for slot in range(word(table, at.TILES_LEFT)):
        row = rack + slot * ROW
        tile = load(table, row)
        taken = where(position < 0, taken, tile)
        has_the_colour = (tile > colour_start) & (tile <= colour_start + STRIDE)
        position -= ones(has_the_colour)  # it turns negative at the chosen tile, and stays so
        store(table, row, where(position < 0, load(table, row + ROW), tile))
    return taken


@compiled
def play_tile(table: Block) -> None:
    """Play the chosen tile. Where it names a colour, ask for that next."""
    turn = word(table, at.TURN)
    colour = load(table, at.MOVE_COLOUR)
    position = load(table, at.MOVE_POSITION)
    tile = take_from_rack(table, colour, position)
    value = tile - times(colour, STRIDE)

    contest = Contest(load(table, at.LED), load(table, at.HIGHEST), load(table, at.WINNING), load(table, at.STAKE))
    contest = rulebook.contest_after(table, contest, turn, colour, value)
    store(table, at.LED, contest.led)
    store(table, at.HIGHEST, contest.highest)
    store(table, at.WINNING, contest.winning)
    store(table, at.STAKE, contest.stake)
    store(table, at.LOWEST, minimum(value, load(table, at.LOWEST)))
    store(table, at.CURRENT, rulebook.colour_after(table, turn, load(table, at.CURRENT), colour))

    play = at.play_rows(table, word(table, at.PLAYED))
    store(table, play + at.PLAY_TILE, tile)
    store(table, play + at.PLAY_POSITION, where(word(table, at.SORTED), position, 0))
    store(table, play + at.PLAY_NAMES, NONE)
    add_to_word(table, at.PLAYED, 1)

    names = value == top_value(table)
    naming_lanes = true_lanes(names) & word(table, at.PLAYING)
    if naming_lanes and rulebook.may_name(table, turn):
        offer_namings(table, names, colour)


@inlined
def offer_namings(table: Block, names: Lanes, played: Lanes) -> None:
    """Ask for a colour in the lanes of the mask `names`. `played` is the colour of the tile just played."""
    set_word(table, at.NAMING, 1)
    set_word(table, at.ASKED, true_lanes(names) & word(table, at.PLAYING))
    store(table, at.MOVE_COLOUR, where(names, played, NONE))
    store(table, at.MOVE_POSITION, 0)
    for colour in range(colour_rows()):
        store(table, at.HELD + colour * ROW, load(table, at.HELD + colour * ROW) - ones(played == colour))


@compiled
def name_colour(table: Block) -> None:
    """Make the named colour current, in the lanes that named one."""
    named = load(table, at.MOVE_COLOUR)
    store(table, at.CURRENT, where(named == NONE, load(table, at.CURRENT), named))
    store(table, at.play_rows(table, word(table, at.PLAYED) - 1) + at.PLAY_NAMES, named)
    set_word(table, at.NAMING, 0)


@compiled
def close_dispute(table: Block) -> None:
    """Give the dispute's winner the points at stake, and pass the lead on."""
    if at.has_rule(table, at.TAKER_RULE) or at.has_rule(table, at.POINTS_RULE):
        house_questions.judge_disputes(table)
    players = word(table, at.PLAYERS)
    winning = load(table, at.WINNING)
    winner = round_the_table(load(table, at.LEADER) + winning, players)
    points = load(table, at.STAKE)
    if at.variant(table, at.TARGET):  # some lanes' games may be over
        points = where(mask_of(word(table, at.PLAYING)), points, 0)
    for seat in range(players):
        add_points(table, word(table, at.ROUND), seat, where(winner == seat, points, 0))
    dispute = at.dispute_rows(table, dispute_number(table))
    store(table, dispute + at.DISPUTE_WINNING, winning)
    store(table, dispute + at.DISPUTE_POINTS, points)
    store(table, at.NEXT_OPENER, winner)
    add_to_word(table, at.TILES_LEFT, -1)
    pass_lead(table, rulebook.places_to_next_leader(table, winning))


@compiled
def pass_lead(table: Block, places: Lanes) -> None:
    """Move the lead `places` seats to the left, and turn the racks so that they stay in turn order.

    Lanes differ in how far they turn, so it takes two passes: by 0 or 1 into SPARE, and by 0, 2 or 4 back again.
    """
    players = word(table, at.PLAYERS)
    rows = word(table, at.TILES_LEFT) + 1  # with the owner's
    store(table, at.LEADER, round_the_table(load(table, at.LEADER) + places, players))
    by_one = (places & 1) == 1
    by_two = (places & 2) == 2
    by_four = places >= 4
    for turn in range(players):
        here = turn * RACK
        one_on = round_the_table(turn + 1, players) * RACK
        for slot in range(rows):
            row = at.RACKS + slot * ROW
            moved = where(by_one, load(table, row + one_on), load(table, row + here))
            store(table, at.SPARE + here + slot * ROW, moved)
    for turn in range(players):
        two_on = round_the_table(turn + 2, players)
        here = turn * RACK
        four_on = round_the_table(two_on + 2, players)
        for slot in range(rows):
            row = at.SPARE + slot * ROW
            moved = where(by_two, load(table, row + two_on * RACK), load(table, row + here))
            store(table, at.RACKS + here + slot * ROW, where(by_four, load(table, row + four_on * RACK), moved))
