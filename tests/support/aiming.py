"""A heuristic with numbers to sweep and to tune. One of them shares its name with a rule."""

import impar_sim


@impar_sim.heuristic(bounds={"aim": (0, 10)})
def aiming(view, move, aim=9.0, rounds=1):
    """Plays the tile whose expected value is nearest `aim`."""
    return 0.0 if view.naming else abs(view.odds(move).mean - aim)
