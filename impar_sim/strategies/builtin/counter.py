"""The strategy that counts tiles and looks no further than the current dispute."""

from impar_sim import Move, View, heuristic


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
    # Unless a house rule says who takes the dispute, a tile below the highest on the table cannot.
    may_take = odds.tiles.above(0 if view.house_taker else view.highest - 1)
    for tile in may_take:
        points += odds[tile.value] * view.forecast(tile).points
    return points - 1e-9 * odds.mean
