"""The one simple fact that best explains why a move beats another. A fact that does not favour it is never given.

Facts come from the roll-outs that judged the two moves. With none, they come from the view's forecast of this dispute.
"""

from typing import NamedTuple

import numpy as np

from impar_sim.ai.network import POINTS
from impar_sim.ai.search.roll_outs import BY_TILE, NOW, TOOK
from impar_sim.engine.information.kept_forecasts import Forecast
from impar_sim.engine.information.view import View
from impar_sim.engine.tiles import MAX_COLOURS, MAX_VALUE, Move, Tile
from impar_sim.native.jit import compiled

LEAST_POINTS = 0.3  # fewer are not worth a sentence
_ERRORS = 2.5  # so many standard errors make a difference clear


class SavesNow(NamedTuple):
    """The worse move scores more in this dispute. Each forecast is a chance of taking it, and the expected points."""

    better: Forecast
    worse: Forecast


class SavesLater(NamedTuple):
    """The better move `costs` some points more in this dispute, and `saves` more than that later in the round.

    Most of those may fall on a `tile` that it gets rid of, or else on one `colour`.
    """

    costs: float
    saves: float
    tile: Tile | None
    colour: int | None


class HurtsRival(NamedTuple):
    """The opponent so many `places` to the left, who would gain most by the worse move, scores more otherwise."""

    places: int
    points: float


Fact = SavesNow | SavesLater | HurtsRival


@compiled
def expected_forecast(view: View, move: Move) -> Forecast:
    """The mean of `view.forecast` over the tiles that a move may turn up."""
    if view.naming:
        return view.forecast_naming(move.colour)
    odds = view.odds(move)
    chance = points = 0.0
    for tile in odds.tiles:
        ending = view.forecast(tile)
        chance += odds[tile.value] * ending.chance
        points += odds[tile.value] * ending.points
    return Forecast(chance, points)


def forecast_fact(view: View, better: Move, worse: Move) -> Fact | None:
    """The fact that the forecasts of two moves give, which take this dispute's later players to choose at random."""
    good = expected_forecast(view, better)
    bad = expected_forecast(view, worse)
    if bad.points > good.points + LEAST_POINTS and not view.house_winners:
        return SavesNow(good, bad)
    return None


def rolled_out_fact(view: View, better: Move, good: np.ndarray, bad: np.ndarray) -> Fact | None:
    """The fact that the roll-outs of the better move (`good`) and the worse (`bad`) give.

    If a house rule says who wins, points need not be bad, so they explain nothing.
    """
    pairs = min(len(good), len(bad))
    if view.house_winners or pairs < 2:
        return None
    good = good[:pairs].astype(float)
    bad = bad[:pairs].astype(float)
    rivals_gains = (bad - good)[:, 1 : view.players].mean(axis=0)
    rival = 1 + int(rivals_gains.argmax())
    saved = _clear_mean((bad - good)[:, POINTS])
    given = _clear_mean((good - bad)[:, POINTS + rival])
    if saved and 2 * saved >= given:  # one's own points count against every opponent
        return _how_it_saves(view, better, good, bad)
    return HurtsRival(rival, given) if given else None


def _clear_mean(differences: np.ndarray) -> float:
    """The mean of some differences, if it is clearly above 0 and large enough to speak of, and otherwise 0."""
    mean = float(differences.mean())
    error = differences.std(ddof=1) / np.sqrt(len(differences))
    return mean if mean >= max(LEAST_POINTS, _ERRORS * error) else 0.0


def _forecast_in(rows: np.ndarray) -> Forecast:
    return Forecast(float(rows[:, TOOK].mean()), float(rows[:, NOW].mean()))


def _how_it_saves(view: View, better: Move, good: np.ndarray, bad: np.ndarray) -> Fact:
    saved = (bad - good).mean(axis=0)
    now = float(saved[NOW])
    later = float(saved[POINTS] - saved[NOW])
    if now >= later:
        return SavesNow(_forecast_in(good), _forecast_in(bad))
    by_tile = saved[BY_TILE:].reshape(MAX_COLOURS, MAX_VALUE)
    colour = int(by_tile.sum(axis=1).argmax())
    tile = Tile(colour, 1 + int(by_tile[colour].argmax()))
    sheds_the_tile = not view.naming and tile in view.odds(better).tiles and by_tile[colour].max() > later / 2
    is_mostly_the_colour = by_tile[colour].sum() > later / 2
    return SavesLater(-now, later, tile if sheds_the_tile else None, colour if is_mostly_the_colour else None)
