"""One dispute: what may be played, what a tile does, and who takes the points."""

from impar_sim.engine import layout as at
from impar_sim.engine.jit import compiled, inlined
from impar_sim.engine.lanes import Lanes, everywhere, load, maximum, minimum, store, times, true_lanes, where
from impar_sim.engine.layout import RACK, ROW
from impar_sim.engine.memory import add_to_word, set_word, word
from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.engine.tiles import COLOURS, NONE, STRIDE, TEN


@inlined
def round_the_table(seat: Lanes, players: int) -> Lanes:
    """A seat number from -players to 2 * players - 1, brought into range."""
    return seat + ((seat < 0) & players) - ((seat >= players) & players)


@inlined
def dispute_number(table: int) -> int:
    """Of the game, from 0."""
    return (word(table, at.ROUND) + 1) * word(table, at.RACK_TILES) - word(table, at.TILES_LEFT)


@compiled
def open_dispute(table: int) -> None:
    set_word(table, at.TURN, 0)
    store(table, at.CURRENT, NONE)
    store(table, at.HIGHEST, 0)
    store(table, at.LOWEST, TEN)
    store(table, at.DISPUTE_LEADER + dispute_number(table) * at.DISPUTE, load(table, at.LEADER))


@compiled
def offer_moves(table: int) -> None:
    """Work out the legal moves of the player to move, and make the move wherever there is only one."""
    rack = at.RACKS + word(table, at.TURN) * RACK
    tiles = word(table, at.TILES_LEFT)
    current = load(table, at.CURRENT)
    following = before = everywhere(0)
    for colour in range(COLOURS):
        through = everywhere(0)
        for slot in range(tiles):
            through -= load(table, rack + (slot + 1) * ROW) < (colour + 1) * STRIDE
        store(table, at.HELD + colour * ROW, through - before)
        following |= (current == colour) & (through > before)
        before = through

    most = where(load(table, rack) >= (0 if word(table, at.SORTED) else at.SEES_OWN), TEN, 1)
    moves = only_colour = everywhere(0)
    for colour in range(COLOURS):
        options = where(following & (current != colour), 0, minimum(load(table, at.HELD + colour * ROW), most))
        store(table, at.OPTIONS + colour * ROW, options)
        moves += options
        only_colour = where(options > 0, colour, only_colour)
    store(table, at.FOLLOWING, following)
    store(table, at.MOVE_COLOUR, only_colour)
    store(table, at.MOVE_POSITION, 0)
    set_word(table, at.ASKED, true_lanes(moves > 1) & word(table, at.ACTIVE))
    choices = at.REAL_CHOICES + word(table, at.ROUND) * ROW
    store(table, choices, load(table, choices) - (moves > 1))


@compiled
def illegal_lanes(table: int) -> int:
    """The lanes, as bits, whose chosen move breaks the rules."""
    colour, position = load(table, at.MOVE_COLOUR), load(table, at.MOVE_POSITION)
    if word(table, at.NAMING):
        return true_lanes((colour >= word(table, at.COLOURS_USED)) | (position != 0)) & word(table, at.ASKED)
    playable = everywhere(0)
    for each in range(COLOURS):
        allowed = (colour == each) & (load(table, at.OPTIONS + each * ROW) > 0)
        playable |= allowed & load(table, at.HELD + each * ROW)
    return true_lanes(position >= playable) & word(table, at.ACTIVE)


@inlined
def take_from_rack(table: int, colour: Lanes, position: Lanes) -> Lanes:
    """Remove the chosen tile from the rack of the player to move, and close the gap."""
    rack = at.RACKS + word(table, at.TURN) * RACK + ROW
    start = times(colour, STRIDE)
    taken = everywhere(0)
    for slot in range(word(table, at.TILES_LEFT)):
        row = rack + slot * ROW
        tile = load(table, row)
        taken = where(position < 0, taken, tile)
        position += (tile > start) & (tile <= start + TEN)  # counts down, and turns negative at the chosen tile
        store(table, row, where(position < 0, load(table, row + ROW), tile))
    return taken


@compiled
def play_tile(table: int) -> None:
    """Play the chosen tile. Where it is a 10 that names a colour, ask for the colour next."""
    colour, position = load(table, at.MOVE_COLOUR), load(table, at.MOVE_POSITION)
    turn = word(table, at.TURN)
    tile = take_from_rack(table, colour, position)
    value = tile - times(colour, STRIDE)

    if turn == 0 or word(table, at.OFF_COLOUR_CHANGES):
        store(table, at.CURRENT, colour)
    highest = load(table, at.HIGHEST)
    store(table, at.WINNING, where(value >= highest, turn, load(table, at.WINNING)))  # the later of equals wins
    store(table, at.HIGHEST, maximum(value, highest))
    store(table, at.LOWEST, minimum(value, load(table, at.LOWEST)))

    play = word(table, at.PLAYED) * at.PLAY
    store(table, at.PLAY_TILE + play, tile)
    store(table, at.PLAY_POSITION + play, position & -word(table, at.SORTED))
    store(table, at.PLAY_NAMES + play, NONE)
    add_to_word(table, at.PLAYED, 1)

    tens = true_lanes(value == TEN) & word(table, at.ACTIVE)
    if tens and word(table, at.TEN_NAMES) and turn < word(table, at.PLAYERS) - 1:
        set_word(table, at.NAMING, 1)
        set_word(table, at.ASKED, tens)
        store(table, at.MOVE_COLOUR, where(value == TEN, colour, NONE))
        store(table, at.MOVE_POSITION, 0)
        for each in range(COLOURS):
            store(table, at.HELD + each * ROW, load(table, at.HELD + each * ROW) + (colour == each))


@compiled
def name_colour(table: int) -> None:
    """Make the named colour current, in the lanes that named one."""
    named = load(table, at.MOVE_COLOUR)
    store(table, at.CURRENT, where(named == NONE, load(table, at.CURRENT), named))
    store(table, at.PLAY_NAMES + (word(table, at.PLAYED) - 1) * at.PLAY, named)
    set_word(table, at.NAMING, 0)


@compiled
def close_dispute(table: int) -> None:
    """The winner scores the lowest value, and the lead passes on."""
    players = word(table, at.PLAYERS)
    winning, points = load(table, at.WINNING), load(table, at.LOWEST)
    winner = round_the_table(load(table, at.LEADER) + winning, players)
    for seat in range(players):
        score = at.SCORES + (word(table, at.ROUND) * MAX_PLAYERS + seat) * ROW
        store(table, score, load(table, score) + ((winner == seat) & points))
    dispute = dispute_number(table) * at.DISPUTE
    store(table, at.DISPUTE_WINNING + dispute, winning)
    store(table, at.DISPUTE_POINTS + dispute, points)
    store(table, at.LAST_WINNER, winner)
    add_to_word(table, at.TILES_LEFT, -1)
    pass_lead(table, winning if word(table, at.WINNER_LEADS) else everywhere(1))


@compiled
def pass_lead(table: int, places: Lanes) -> None:
    """Move the lead `places` seats to the left, and the racks with it: first by 0 or 1, then by 0, 2 or 4."""
    players, rows = word(table, at.PLAYERS), word(table, at.TILES_LEFT) + 1
    store(table, at.LEADER, round_the_table(load(table, at.LEADER) + places, players))
    odd, two, four = (places & 1) == 1, (places & 2) == 2, places >= 4
    for turn in range(players):
        here, one_on = turn * RACK, (turn + 1 if turn + 1 < players else 0) * RACK
        for slot in range(rows):
            row = at.RACKS + slot * ROW
            store(table, at.SPARE + here + slot * ROW, where(odd, load(table, row + one_on), load(table, row + here)))
    for turn in range(players):
        here, two_on, four_on = turn * RACK, (turn + 2) % players * RACK, (turn + 4) % players * RACK
        for slot in range(rows):
            row = at.SPARE + slot * ROW
            moved = where(two, load(table, row + two_on), load(table, row + here))
            store(table, at.RACKS + here + slot * ROW, where(four, load(table, row + four_on), moved))
