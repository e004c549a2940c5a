"""A heuristic in which each of the rulebook's three tips is a switch."""

from impar_sim import Move, View, heuristic
from impar_sim.strategies.forecast import forecast, forecast_play


def choose(n: int, k: int) -> int:
    ways = 1
    for step in range(k):
        ways = ways * (n - step) // (step + 1)
    return ways


def blind_odds(view: View, move: Move, value: int) -> float:
    """The chance of a value for someone who looks at no other tile."""
    if not view.sorted_racks:
        return 0.1
    held = view.held(move.colour)
    return choose(value - 1, move.position) * choose(10 - value, held - 1 - move.position) / choose(10, held)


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
) -> float:
    """Minimises its points in the current dispute, and follows the rulebook's tips, each of which can be turned off.

    - Tip 1, `duck_early`: taking a dispute costs up to `early_weight` points extra, most at the start of a round.
    - Tip 1, `plan_high`: getting rid of a high tile is worth up to `high_weight` points.
    - Tip 2, `force_colour`: a 10 names the colour that best passes the dispute on or makes it cheap.
      Off, it names the current colour.
    - Tip 3, `track_tiles`: the odds of its own tiles use what is visible and what is gone.
      Off, it takes all ten values to be possible.
    """
    if view.naming:
        return forecast(view, move.colour, 10)[1] if force_colour else 1.0 * (move.colour != view.current_colour)
    earliness = (view.tiles_left - 1) / 11
    odds = view.odds(move)
    price = 0.0
    for value in range(1, 11):
        likelihood = odds[value] if track_tiles else blind_odds(view, move, value)
        if likelihood > 0:
            chance, points = forecast_play(view, move.colour, value, force_colour)
            if duck_early:
                points += early_weight * earliness * chance
            if plan_high:
                points -= high_weight * (value / 10) * (value / 10)
            price += likelihood * points
    return price
