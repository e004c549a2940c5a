"""How the current dispute will end for a given tile, exactly, if the later players play at random."""

import numpy as np

from impar_sim import View


def forecast(view: View, colour: int, value: int) -> tuple[float, float]:
    """The chance of taking the dispute and the expected points, with `value` played and `colour` to follow.

    You take it if every later tile is lower than yours, so no later 10 and no later naming need be considered.
    The expected lowest value is the sum, over each `floor`, of the chance that no tile is under that floor.
    """
    if value < view.highest:
        return 0.0, 0.0
    chance = all_between(view, colour, 1, value)
    points = chance
    for floor in range(2, min(value, view.lowest) + 1):
        part = all_between(view, colour, floor, value)
        if part == 0.0:
            break
        points += part
    return chance, points


def all_between(view: View, colour: int, floor: int, ceiling: int) -> float:
    """The chance that each later player plays a value from `floor` up to, but not including, `ceiling`."""
    chance = 1.0
    for place in range(1, view.players - view.turn):
        rack = view.tiles(view.seat_after(place))
        if not rack.of(colour) and view.off_colour_changes:
            return chance * all_between_off_colour(view, place, colour, floor, ceiling)
        playable = rack.of(colour) if rack.of(colour) else rack
        chance *= len(playable.above(floor - 1).below(ceiling)) / len(playable)
    return chance


def all_between_off_colour(view: View, first: int, colour: int, floor: int, ceiling: int) -> float:
    """The same from a player who cannot follow, after whom the current colour is itself a matter of chance."""
    chances = np.zeros(5)
    chances[colour] = 1.0
    for place in range(first, view.players - view.turn):
        rack = view.tiles(view.seat_after(place))
        fitting, free = rack.above(floor - 1).below(ceiling), 0.0
        for each in range(5):
            free += 0.0 if rack.of(each) else chances[each]
        for each in range(5):
            chances[each] = len(fitting.of(each)) * (chances[each] / max(len(rack.of(each)), 1) + free / len(rack))
    return chances[0] + chances[1] + chances[2] + chances[3] + chances[4]


def forecast_play(view: View, colour: int, value: int, names_well: bool) -> tuple[float, float]:
    """`forecast` for a tile from your rack. With `names_well`, a 10 goes on to name the cheapest colour."""
    best = forecast(view, colour if view.leading or view.off_colour_changes else view.current_colour, value)
    if value == 10 and names_well and view.ten_names_colour:
        for named in range(view.colours):
            other = forecast(view, named, value)
            if other[1] < best[1]:
                best = other
    return best
