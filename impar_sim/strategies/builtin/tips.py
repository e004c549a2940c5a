"""A heuristic in which each of the rulebook's three tips is a switch."""

from math import comb

from impar_sim import Move, Tile, View, heuristic
from impar_sim.strategies.builtin.one_idea import keep_colour

WELL, THE_SAME, AT_RANDOM = range(3)  # how it names a colour
BEST_COLOUR = -1  # as `view.forecast` takes it


def blind_odds(view: View, move: Move, value: int) -> float:
    """The chance of a value for someone who looks at no other tile."""
    if not view.sorted_racks:
        return 1 / view.top_value
    held = view.held(move.colour)
    top = view.top_value
    return comb(value - 1, move.position) * comb(top - value, held - 1 - move.position) / comb(top, held)


def tile_price(view: View, tile: Tile, naming: int, early: float, high: float) -> float:
    """The price of turning up this very tile: its points, `early` more if it takes, and up to `high` less if high."""
    if naming == AT_RANDOM and view.would_name(tile):
        chance = 0.0
        points = 0.0
        for colour in range(view.colours):
            ending = view.forecast(tile, colour)
            chance += ending.chance / view.colours
            points += ending.points / view.colours
    else:
        named = BEST_COLOUR if naming == WELL else view.colour_after(Move(tile.colour, 0))
        chance, points = view.forecast(tile, named)
    height = tile.value / view.top_value
    return points + early * chance - high * height * height


@heuristic
def tips(
    view: View,
    move: Move,
    duck_early: bool = True,
    plan_high: bool = True,
    force_colour: bool = True,
    track_tiles: bool = True,
    early_weight: float = 0.5,
    high_weight: float = 2.0,
    indifferent: bool = False,
) -> float:
    """Minimises its points in the current dispute, and follows the rulebook's tips, each of which can be turned off.

    - Tip 1, `duck_early`: taking a dispute costs up to `early_weight` points extra, most at the start of a round.
    - Tip 1, `plan_high`: getting rid of a high tile is worth up to `high_weight` points.
    - Tip 2, `force_colour`: a 10 names the colour that best passes the dispute on or makes it cheap.
      Off, it names the current colour.
    - Tip 3, `track_tiles`: the odds of its own tiles use what is visible and what is gone.
      Off, it takes all values to be possible.

    A tip that is off may still be leaned against: equal prices fall to the first move, which on a sorted rack is the
    lowest tile. To measure a tip, set `indifferent` on both sides. Ties then fall at random, and so does a naming
    without tip 2.
    """
    price = 1e-9 * view.random() if indifferent else 0.0
    if force_colour:
        naming = WELL
    elif indifferent:
        naming = AT_RANDOM
    else:
        naming = THE_SAME
    if view.naming:
        if naming == WELL:
            return price + view.forecast_naming(move.colour).points
        return price if indifferent else keep_colour(view, move)
    early = early_weight * ((view.tiles_left - 1) / 11) if duck_early else 0.0
    high = high_weight if plan_high else 0.0
    if track_tiles:
        odds = view.odds(move)
        for tile in odds.tiles:
            price += odds[tile.value] * tile_price(view, tile, naming, early, high)
    else:
        for value in range(1, view.top_value + 1):
            tile = Tile(move.colour, value)
            price += blind_odds(view, move, value) * tile_price(view, tile, naming, early, high)
    return price
