"""The strategy that counts tiles and looks no further than the current dispute."""

from impar_sim import Forecast, Move, Tile, View, heuristic


def best_forecast(view: View, tile: Tile) -> Forecast:
    """The forecast for a tile of yours which, if it names a colour, names the cheapest."""
    if not view.would_name(tile):
        return view.forecast(tile)
    best, usual = view.forecast(tile), view.colour_after(Move(tile.colour, 0))
    for colour in range(view.colours):
        if colour != usual and best.points > 0:
            other = view.forecast(tile, colour)
            best = other if other.points < best.points else best
    return best


@heuristic
def counter(view: View, move: Move, memory: bool = True) -> float:
    """Works out the odds of its own tile, and minimises its expected points in the current dispute.

    The price is those points, exact against later players who play at random. Of equal moves it sheds the higher
    tile. With `memory=false` it forgets the discards.
    """
    if view.naming:
        return view.forecast_naming(move.colour).points
    odds = view.odds(move, memory)
    points = 0.0
    for tile in odds.tiles.above(view.highest - 1):
        points += odds[tile.value] * best_forecast(view, tile).points
    return points - 1e-9 * odds.mean
