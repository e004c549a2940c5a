"""Rules of thumb for a person at the table."""

from impar_sim import Move, View, heuristic


def naming_price(view: View, colour: int) -> int:
    """The highest value that some later player could answer with, or 0 if one of them must answer with the 10."""
    price = 11
    for place in range(1, view.players - view.turn):
        held = view.tiles(view.seat_after(place)).of(colour)
        if held:
            price = min(price, 0 if held.lowest == 10 else held.highest)
    return price


@heuristic
def simple(
    view: View,
    move: Move,
    name_trap: bool = True,
    shed_tens: bool = True,
    stay_under: bool = True,
    long_colour: bool = True,
    pick_end: bool = True,
) -> float:
    """Five rules that need no memory and no calculator. Where they leave a choice, it picks at random.

    1. `name_trap`: After a 10, name a colour in which a player still to play holds only the 10. Failing that, name
       the colour in which one of them has the lowest top tile.
    2. `shed_tens`: When you lead, or a 1 is on the table, play a colour whose 10 you cannot see.
    3. `stay_under`: At other times, look at the values that you cannot see in each colour. Play the colour in which
       the smallest share of them would match or beat the highest tile on the table.
    4. `long_colour`: Of colours that are still equal, play the one that you hold most of.
    5. `pick_end`: On a sorted rack, play your highest tile of the colour when rule 2 applies to it or a 9 or 10 is
       on the table, and otherwise your lowest.
    """
    # Each rule's prices are so far apart that the later rules only break its ties.
    price = view.random()
    if view.naming:
        return price + name_trap * naming_price(view, move.colour)
    hidden, held = view.out_of_sight.of(move.colour), view.held(move.colour)
    cheap = view.leading or view.lowest == 1
    sheds = cheap and hidden.highest == 10
    if shed_tens and sheds:
        price -= 1e6
    if stay_under and not cheap:
        price += 1e6 * len(hidden.above(view.highest - 1)) / len(hidden)
    if long_colour:
        price -= 100 * held
    if pick_end and view.sorted_racks:
        price += held - 1 - move.position if sheds or view.highest >= 9 else move.position
    return price
