"""The features by which `expert` judges a move. All are scaled to lie near 0 to 1."""

import numpy as np

from impar_sim import Tiles, View
from impar_sim.strategies.builtin.expert_network import BY_COLOUR, BY_MOVE

ROWS = 13  # one for each of up to 12 moves, and a spare
# The opponents' tiles. The code for them is written out five times, so that they can stay in registers.
Racks = tuple[Tiles, Tiles, Tiles, Tiles, Tiles]
_SHARE = np.array([0.0] + [1 / count for count in range(1, 51)])  # 1 / count, and 0 for none


def racks_in_turn(view: View) -> Racks:
    """The opponents' racks, from the left. Places beyond the last opponent are filler."""
    first = view.tiles(view.seat_after(1))
    second = view.tiles(view.seat_after(2))
    third = view.tiles(view.seat_after(3)) if view.players > 3 else first
    fourth = view.tiles(view.seat_after(4)) if view.players > 4 else first
    fifth = view.tiles(view.seat_after(5)) if view.players > 5 else first
    return first, second, third, fourth, fifth


def answers(racks: Racks, count: int, colour: int, changes: bool) -> tuple[Racks, float]:
    """What each of the next `count` players may play on `colour`, and 1 / the number of combinations.

    Once the colour has changed, any tile is taken to be as likely as another. That is what makes this cheaper
    than `view.forecast`.
    """
    first, loose = answer(racks[0], colour, False, changes)
    second, loose = answer(racks[1], colour, loose, changes)
    third, loose = answer(racks[2], colour, loose, changes)
    fourth, loose = answer(racks[3], colour, loose, changes)
    fifth, loose = answer(racks[4], colour, loose, changes)
    playable = (first, second, third, fourth, fifth)
    return playable, 1 / max(ways(playable, count, first | second | third | fourth | fifth), 1)


def answer(rack: Tiles, colour: int, loose: bool, changes: bool) -> tuple[Tiles, bool]:
    """What one player may play on `colour`, and whether the colour is then `loose`, which is to say changed."""
    following = rack.of(colour)
    return (rack, changes) if loose or not following else (following, False)


def ways(playable: Racks, count: int, allowed: Tiles) -> int:
    """In how many ways the first `count` players can all play one of the `allowed` tiles."""
    product = len(playable[0] & allowed) if count > 0 else 1
    product *= len(playable[1] & allowed) if count > 1 else 1
    product *= len(playable[2] & allowed) if count > 2 else 1
    if count > 3:
        product *= len(playable[3] & allowed) * (len(playable[4] & allowed) if count > 4 else 1)
    return product


def lowest_sum(playable: Racks, count: int, allowed: Tiles, cap: int) -> int:
    """Over those ways, the sum of the lowest value played, counting at most `cap`."""
    total = 0
    for floor in range(cap):
        part = ways(playable, count, allowed.above(floor))
        if part == 0:
            break
        total += part
    return total


def describe(view: View, memory: bool, rows: np.ndarray) -> None:
    """Fill a row for each of `view.moves`. `rows` are ROWS of INPUTS zeros, and the last is spare.

    The columns that all moves share are filled in the first row only, and those that the moves of one colour
    share are filled for position 0 only.
    """
    racks, moves = racks_in_turn(view), view.moves
    theirs = racks[0] | racks[1] | racks[2] | racks[3] | racks[4]
    mine = view.unseen if memory else view.out_of_sight
    describe_table(view, rows, racks, theirs, mine)
    rows[0, 19] = memory

    later = view.players - 1 - view.turn  # the players who are still to play
    dangers = len(rows) - 1  # the spare row
    # How the dispute ends after a 10 is the same for every colour, so it is worked out at most once.
    ten_known = False
    ten_chance, ten_points = 0.0, 0.0
    playable, unit = racks, 0.0
    for row, move in enumerate(moves):
        colour = move.colour
        held = view.held(colour)
        unseen = mine.of(colour)
        against = theirs.of(colour)
        if move.position == 0:
            playable, unit = answers(racks, later, view.colour_after(move), view.off_colour_changes)
            describe_colour(view, rows, row, racks, colour, unseen, against)
            rows[row, BY_COLOUR + 7] = lowest_sum(playable, later, theirs, view.lowest) * unit * 0.2

        # Each of these is an expectation over the tiles that the move may turn up.
        chance = 0.0  # of taking the dispute
        points = 0.0
        mean = 0.0
        danger = 0.0
        ten = 0.0  # the chance that it names a colour
        smallness = 0.0
        above = 0.0  # how many of the opponents' tiles of its colour are higher
        candidates = unseen
        rest = unseen  # what the other tiles of its colour may be
        if view.naming:
            chance = ways(playable, later, theirs.below(10)) * unit
            points = lowest_sum(playable, later, theirs.below(10), view.lowest) * unit
        else:
            odds = view.odds(move, memory)
            candidates = odds.tiles
            rest = unseen - candidates if view.sorted_racks and held > 1 else unseen
            for tile in candidates:
                value = tile.value
                likelihood = odds[value]
                mean += likelihood * value
                danger += likelihood * float(rows[dangers, 12 * colour + value])
                above += likelihood * len(against.above(value))
                smallness += likelihood * _SHARE[value]
                if value == 10 and later and view.ten_names_colour:
                    if not ten_known:
                        ten_chance, ten_points = cheapest_naming(view, racks, theirs.below(10))
                        ten_known = True
                    ten = likelihood
                    chance += likelihood * ten_chance
                    points += likelihood * ten_points
                elif value >= view.highest:
                    under = theirs.below(value)
                    chance += likelihood * ways(playable, later, under) * unit
                    points += likelihood * lowest_sum(playable, later, under, min(value, view.lowest)) * unit

        rows[row, BY_MOVE] = chance
        rows[row, BY_MOVE + 1] = points * 0.3
        rows[row, BY_MOVE + 2] = mean * 0.1
        rows[row, BY_MOVE + 3] = danger
        rows[row, BY_MOVE + 4] = ten
        rows[row, BY_MOVE + 5] = smallness
        rows[row, BY_MOVE + 6] = above * 0.25
        rows[row, BY_MOVE + 7] = candidates.lowest * 0.1
        rows[row, BY_MOVE + 8] = candidates.highest * 0.1
        rows[row, BY_MOVE + 9] = move.position == 0
        rows[row, BY_MOVE + 10] = move.position == held - 1
        rows[row, BY_MOVE + 11] = rest.lowest * 0.1
        rows[row, BY_MOVE + 12] = rest.highest * 0.1
        rows[row, BY_MOVE + 13] = len(against.below(rest.lowest)) * 0.25
        rows[row, BY_MOVE + 14] = len(against.above(rest.highest)) * 0.25
        rows[row, BY_MOVE + 15] = danger * min(against.total * _SHARE[len(against)] if against else 5.0, mean) * 0.2


def describe_table(view: View, rows: np.ndarray, racks: Racks, theirs: Tiles, mine: Tiles) -> None:
    """Fill the columns that all moves share, and the spare row with each tile's danger and each colour's mean danger.

    The danger of a tile is the chance that it would take a dispute if it were led now.
    """
    dangers = len(rows) - 1
    opponents = view.players - 1
    rack_danger = 0.0
    rack_total = 0.0
    colours_held = 0
    safest = 1.0
    for colour in range(5):
        held = view.held(colour)
        unseen = mine.of(colour)
        if held:
            playable, unit = answers(racks, opponents, colour, view.off_colour_changes)
            mean = 0.0
            for tile in unseen:
                danger = ways(playable, opponents, theirs.below(tile.value)) * unit
                rows[dangers, 12 * colour + tile.value] = danger
                mean += danger * _SHARE[len(unseen)]
            rows[dangers, 12 * colour] = mean
            rack_danger += held * mean
            rack_total += held * unseen.total * _SHARE[len(unseen)]
            colours_held += 1
            safest = min(safest, float(rows[dangers, 12 * colour + unseen.lowest]) if view.sorted_racks else mean)
    rows[0, 0] = view.naming
    rows[0, 1] = view.leading
    rows[0, 2] = view.following
    rows[0, 3] = view.tiles_left * 0.1
    rows[0, 4] = _SHARE[view.tiles_left]
    rows[0, 5] = (opponents - view.turn) * 0.25
    rows[0, 6] = view.highest * 0.1
    rows[0, 7] = view.lowest * 0.1
    rows[0, 8] = view.off_colour_changes
    rows[0, 9] = view.winner_leads
    rows[0, 10] = view.ten_names_colour
    rows[0, 11] = rack_danger * _SHARE[view.tiles_left]
    rows[0, 12] = rack_total * _SHARE[view.tiles_left] * 0.1
    rows[0, 13] = colours_held * 0.2
    rows[0, 14] = safest
    rows[0, 15] = theirs.total * _SHARE[len(theirs)] * 0.1
    rows[0, 16] = _SHARE[theirs.lowest]
    rows[0, 17] = len(theirs.below(3)) * _SHARE[len(theirs)] * 4
    rows[0, 18] = len(theirs.above(8)) * _SHARE[len(theirs)] * 4


def describe_colour(
    view: View, rows: np.ndarray, row: int, racks: Racks, colour: int, unseen: Tiles, against: Tiles
) -> None:
    """Fill the columns that the moves of one colour share. `against` are the opponents' tiles of that colour."""
    rows[row, BY_COLOUR] = view.held(colour) * 0.25
    rows[row, BY_COLOUR + 1] = view.held(colour) == 1
    rows[row, BY_COLOUR + 2] = rows[len(rows) - 1, 12 * colour]
    rows[row, BY_COLOUR + 3] = unseen.total * _SHARE[len(unseen)] * 0.1
    rows[row, BY_COLOUR + 4] = len(against) * 0.2
    rows[row, BY_COLOUR + 5] = against.lowest * 0.1
    rows[row, BY_COLOUR + 6] = against.highest * 0.1
    for place in range(5):
        if place < view.players - 1:
            held = racks[place].of(colour)
            column = BY_COLOUR + 8 + 4 * place
            rows[row, column] = not held
            rows[row, column + 1] = _SHARE[len(held)]
            rows[row, column + 2] = held.lowest * 0.1
            rows[row, column + 3] = held.highest * 0.1


def cheapest_naming(view: View, racks: Racks, under_ten: Tiles) -> tuple[float, float]:
    """The chance of taking the dispute with a 10, and the expected points, after naming the best colour."""
    later = view.players - 1 - view.turn
    chance = 0.0
    cheapest = 11.0  # more than any dispute is worth
    for colour in range(view.colours):
        playable, unit = answers(racks, later, colour, view.off_colour_changes)
        points = lowest_sum(playable, later, under_ten, view.lowest) * unit
        if points < cheapest:
            chance = ways(playable, later, under_ten) * unit
            cheapest = points
    return chance, cheapest
