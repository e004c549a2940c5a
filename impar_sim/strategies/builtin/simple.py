"""Rules of thumb for a person at the table."""

from collections.abc import Iterator

from impar_sim import Move, Tiles, View, heuristic


def later_players_tiles(view: View, colour: int) -> Iterator[Tiles]:
    """What each player who is still to play in this dispute holds of a colour."""
    for place in range(1, view.players - view.turn):
        yield view.tiles(view.seat_after(place)).of(colour)


def naming_price(view: View, colour: int, name_trap: bool, name_low: bool) -> int:
    """The price of naming a colour: a later player's lowest top tile in it, or 0 if one must answer with the 10."""
    racks = [held for held in later_players_tiles(view, colour) if held]
    if name_trap and any(held.lowest == view.top_value for held in racks):
        return 0
    return min((held.highest for held in racks if name_low), default=view.top_value + 1)


@heuristic
def simple(
    view: View,
    move: Move,
    name_trap: bool = True,
    name_low: bool = True,
    stay_under: bool = True,
    high_colour: bool = True,
    step_down: bool = True,
) -> float:
    """Five rules that need no memory and no calculator. Where they leave a choice, it picks at random.

    1. `name_trap`: After a 10, name a colour in which a player still to play holds only the 10.
    2. `name_low`: Failing that, name the colour in which one of those players has the lowest top tile.
    3. `stay_under`: When you cannot follow and no 1 is on the table, look at the values that you cannot see in each
       colour. Play the colour in which the smallest share of them would match or beat the highest tile on the table.
    4. `high_colour`: When you lead, or colours are still equal, play the one with the highest value that you cannot
       see. That gets rid of your 10s while they are cheap.
    5. `step_down`: On a sorted rack, start from your highest tile of the colour. Unless you lead or a 1 is on the
       table, step down one tile for each value that you cannot see and that would match or beat the highest there.
    """
    # Each rule's prices are so far apart that the later rules only break its ties.
    price = view.random()
    if view.naming:
        return price + naming_price(view, move.colour, name_trap, name_low)
    hidden = view.out_of_sight.of(move.colour)
    dangerous = 0 if view.leading or view.lowest == 1 else len(hidden.above(view.highest - 1))
    if stay_under:
        price += 1e6 * dangerous / len(hidden)
    if high_colour:
        price -= 100 * hidden.highest
    if step_down and view.sorted_racks:
        price += abs(move.position - max(0, view.held(move.colour) - 1 - dangerous))
    return price
