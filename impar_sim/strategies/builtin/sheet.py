"""The cheat sheet. reports/study has the page to print, and `distil` finds such rules for any game."""

from impar_sim import Move, Tiles, View, heuristic
from impar_sim.strategies.builtin.simple import later_players_tiles, naming_price

DEAR = 2  # points at stake


def sorted_value(view: View, move: Move, noted: Tiles) -> int:
    """The value that a person takes a tile on a sorted rack to have.

    The noted tiles stand at the top of their colour. Of the rest, the lowest counts as a 3 and any other as a 6.
    """
    above = view.held(move.colour) - 1 - move.position
    if above < len(noted):
        return noted[-1 - above].value
    return 3 if move.position == 0 else 6


def somebody_must_go_over(view: View, colour: int, value: int) -> bool:
    """Whether a later player holds this colour, and only at this value or above."""
    return any(held and held.lowest >= value for held in later_players_tiles(view, colour))


@heuristic
def sheet(
    view: View,
    move: Move,
    remember: bool = True,
    stay_under: bool = True,
    shed_high: bool = True,
    go_short: bool = True,
    name_trap: bool = True,
    name_low: bool = True,
) -> float:
    """Six rules for a person at the table, learned from master. Where they leave a choice, it picks at random.

    `remember` notes the 8s, 9s and 10s that it could not see at the deal, and on a sorted rack the 7s, until it plays
    them; off, it takes any that are out of sight now to be its own. `stay_under` ducks unless a 1 is on the table.
    `shed_high` gets rid of the highest tile. `go_short` prefers the shortest colour: on a shuffled rack after that,
    and on a sorted one before it, but only to lead. `name_trap` and `name_low` name a colour as simple does.
    """
    # Each rule's prices are so far apart that the later rules only break its ties.
    price = view.random()
    if view.naming:
        return price + naming_price(view, move.colour, name_trap, name_low)
    hidden = (view.unseen if remember else view.out_of_sight).of(move.colour)
    noted = hidden.above(view.top_value - (4 if view.sorted_racks else 3))
    held = view.held(move.colour)
    ducking = stay_under and not view.leading and view.stake >= DEAR
    if not view.sorted_racks:
        if ducking:
            price += 1e7 * min(1.0, len(noted.above(view.highest - 1)) / held)
        if shed_high:
            price -= 100 * noted.highest
        if go_short:
            price += held
        return price
    value = sorted_value(view, move, noted)
    if ducking and value >= view.highest and not somebody_must_go_over(view, move.colour, value):
        price += 1e7
    if go_short and view.leading:
        price += 1e4 * held
    if shed_high:
        price -= 100 * value + move.position
    return price
