"""What to add to Python's own error, for the usual mistakes with the view."""

import difflib
import traceback

from impar_sim.engine.information.odds import Odds
from impar_sim.engine.tiles import Move


def hint_for(error: BaseException) -> str:
    """It is "" if there is nothing to add."""
    if isinstance(error, AttributeError) and error.name:
        if isinstance(error.obj, Move) and error.name == "value":
            return "you cannot see your own values; view.odds(move) gives their chances"
        if isinstance(error.obj, Odds) and hasattr(dict, error.name):
            return "use odds[tile.value] for each of odds.tiles"
        public = [name for name in dir(error.obj) if not name.startswith("_")]
        near = difflib.get_close_matches(error.name, public, n=1)
        return f"did you mean {near[0]!r}?" if near else ""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if not isinstance(error, TypeError) or not frames[-1].f_globals.get("__name__", "").startswith("impar_sim."):
        return ""
    if frames[-1].f_code.co_name == "__contains__":
        return "ask with a whole Tile(colour, value) or Move(colour, position)"
    return "colours and seats are numbers, from 0" if "'str' object" in str(error) else ""
