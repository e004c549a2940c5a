"""Heuristics of one idea each, as a new player might try them. All name the current colour after a 10."""

from impar_sim import Move, View, heuristic


def keep_colour(view: View, move: Move) -> float:
    """The price of a naming, for a player who always names the current colour."""
    return 0.0 if move.colour == view.current_colour else 1.0


@heuristic
def shortest(view: View, move: Move) -> float:
    """Plays the colour that it holds least of, to be free of that colour soon."""
    return keep_colour(view, move) if view.naming else view.held(move.colour)


@heuristic
def shed_high(view: View, move: Move) -> float:
    """Always plays the tile that is probably highest."""
    return keep_colour(view, move) if view.naming else -view.odds(move).mean


@heuristic
def play_low(view: View, move: Move) -> float:
    """Always plays the tile that is probably lowest."""
    return keep_colour(view, move) if view.naming else view.odds(move).mean


@heuristic
def lead_low(view: View, move: Move) -> float:
    """Leads the tile that is probably lowest, and otherwise plays the one that is probably highest."""
    if view.naming:
        return keep_colour(view, move)
    mean = view.odds(move).mean
    return mean if view.leading else -mean


@heuristic
def duck(view: View, move: Move) -> float:
    """Plays the tile most likely to stay under the highest on the table, and of equals the higher one."""
    if view.naming:
        return keep_colour(view, move)
    odds = view.odds(move)
    if view.leading:
        return odds.mean
    risk = 0.0
    for tile in odds.tiles.above(view.highest - 1):
        risk += odds[tile.value]
    return risk - odds.mean / 1000
