"""Are the opponents playing with care, or at random? Their plays so far tell.

A careful player tends to shed high tiles and to avoid taking dear disputes. Each play is weighed by how much
likelier it is from such a player than from a random one. The constants are rounded from a conditional logit
fitted to `expert`'s games; with any constants, random opponents are expected to leave the odds where they began.
"""

import numpy as np

from impar_sim import Play, View


def chance_of_care(view: View) -> float:
    """The chance that the opponents play with care, starting from evens."""
    odds = odds_of_care(view, False)
    if view.sorted_racks:  # a cheater's own rack is sorted even when its opponents' are not
        odds = (odds + odds_of_care(view, True)) / 2
    return odds / (1 + odds)


def odds_of_care(view: View, by_position: bool) -> float:
    """The odds that the opponents play with care. `by_position` takes them to know where each of their tiles is.

    It goes back through the plays, putting each tile back in its rack to see what else could have been played.
    """
    racks = np.zeros((6, 5, 11), np.int8)  # 1 for each tile that is held, by seat, colour and value
    plays = view.plays
    odds = 1.0
    for place in range(1, view.players):
        for tile in view.tiles(view.seat_after(place)):
            racks[view.seat_after(place), tile.colour, tile.value] = 1
    round_ = view.round
    for index in range(len(plays) - 1, -1, -1):
        play = plays[index]
        if play.round < max(round_ - 1, view.round - 2):  # three rounds are evidence enough
            break
        if play.round < round_:
            racks = np.zeros((6, 5, 11), np.int8)
            round_ = play.round
        if play.seat != view.seat:
            racks[play.seat, play.colour, play.value] = 1
            current, highest, lowest = before(view, index)
            odds *= likelihood_ratio(racks, play, current, highest, lowest, by_position)
    return odds


def before(view: View, index: int) -> tuple[int, int, int]:
    """The current colour and the highest and lowest values, as they stood before a play."""
    highest = 0
    lowest = 10
    for earlier in range(index - index % view.players, index):
        play = view.plays[earlier]
        highest = max(highest, play.value)
        lowest = min(lowest, play.value)
    return view.plays.colour_before(index), highest, lowest


def likelihood_ratio(
    racks: np.ndarray, play: Play, current: int, highest: int, lowest: int, by_position: bool
) -> float:
    """How much likelier a play is from a careful player than from a random one."""
    chosen = 0.0  # the weight of the play that was made
    total = 0.0  # and of all that could have been
    tiles = 0
    for colour in range(5):
        if play.colour == current and colour != current:
            continue
        held = 0
        appeal = 0.0
        above = 0  # the next higher value that is held
        for value in range(10, 0, -1):
            if racks[play.seat, colour, value]:
                cost = min(lowest, value) if value >= highest > 0 else 0
                appeal += 0.25 * value + (2.0 if value == 10 else 0.0) - 0.7 * cost
                if by_position:
                    tops = held == 0 or value < highest <= above  # the highest that takes the lead, or that does not
                    weight = grown((1.3 if tops else 0.0) + (1.0 if value == 10 else 0.0) - 0.4 * cost)
                    total += weight
                    if colour == play.colour and value == play.value:
                        chosen = weight
                held += 1
                above = value
        tiles += held
        if held and not by_position:
            weight = grown(appeal / held)
            total += held * weight
            if colour == play.colour:
                chosen = weight
    return chosen * tiles / total


def grown(x: float) -> float:
    """Stands in for exp(x), whose last digit differs between platforms."""
    power = 1 + x / 32
    for _ in range(5):
        power *= power
    return power
