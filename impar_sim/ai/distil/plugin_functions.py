"""The functions that features may call. Each is copied, as it stands here, into any plug-in that needs it."""

from collections.abc import Callable

from impar_sim.engine.information.sets import Tiles
from impar_sim.engine.information.view import View
from impar_sim.engine.tiles import Move, Tile


def keep(best: Callable, moves: list[Move], measure: Callable[[Move], float]) -> list[Move]:
    """The moves whose measure is best. `best` is min or max."""
    measures = [measure(move) for move in moves]
    wanted = best(measures)
    return [moves[index] for index in range(len(moves)) if measures[index] == wanted]


def noted(view: View, move: Move, least: int) -> Tiles:
    """The tiles of its colour, from `least` up, that you have not seen in this round. Count them as yours."""
    return view.unseen.of(move.colour).above(least - 1)


def share_that_would_take(view: View, move: Move, least: int) -> float:
    """The share of your tiles of its colour that would be taking the dispute, going by the noted ones."""
    dangerous = sum(1 for tile in noted(view, move, least) if view.would_win(tile))
    return min(1.0, dangerous / view.held(move.colour))


def counted_as(view: View, move: Move, least: int) -> Tile:
    """The tile that you take a move to be, on a sorted rack. The noted tiles stand at the top of their colour."""
    high = noted(view, move, least)
    tiles_above = view.held(move.colour) - 1 - move.position
    if tiles_above < len(high):
        return high[-1 - tiles_above]
    return Tile(move.colour, least // 2 if move.position == 0 else least - 1)


def later(view: View, move: Move) -> list[Tiles]:
    """What each player after you in this dispute holds of its colour, leaving out those who have none."""
    racks = [view.tiles(view.seat_after(place)).of(move.colour) for place in range(1, view.players - view.turn)]
    return [rack for rack in racks if rack]


def is_covered(view: View, move: Move, least: int) -> bool:
    """Whether a later player holds its colour, and nothing lower in it."""
    return any(rack.lowest >= counted_as(view, move, least).value for rack in later(view, move))


def in_sight(view: View, move: Move) -> int:
    """How many tiles of its colour the others hold."""
    return sum(len(view.tiles(view.seat_after(place)).of(move.colour)) for place in range(1, view.players))


def chance_to_take(view: View, move: Move) -> float:
    """The chance that the move takes this dispute, if the later players play at random."""
    if view.naming:
        return view.forecast_naming(move.colour).chance
    odds = view.odds(move)
    return sum(odds[tile.value] * view.forecast(tile).chance for tile in odds.tiles)


def points_now(view: View, move: Move) -> float:
    """The points that you can expect from this dispute, if the later players play at random."""
    if view.naming:
        return view.forecast_naming(move.colour).points
    odds = view.odds(move)
    return sum(odds[tile.value] * view.forecast(tile).points for tile in odds.tiles)


def height(view: View, move: Move, power: int) -> float:
    """How high a tile you expect to turn up: 1 for the top value, and falling off faster for a higher power."""
    odds = view.odds(move)
    return sum(odds[tile.value] * (tile.value / view.top_value) ** power for tile in odds.tiles)


def danger(view: View, move: Move) -> float:
    """The chance that the tile would go over one tile from each opponent, of its colour if they have any."""
    odds = view.odds(move)
    racks = [view.tiles(view.seat_after(place)) for place in range(1, view.players)]
    total = 0.0
    for tile in odds.tiles:
        chance = odds[tile.value]
        for rack in racks:
            playable = rack.of(move.colour) or rack
            chance *= (len(playable.below(tile.value)) + 0.5) / (len(playable) + 0.5)
        total += chance
    return total
