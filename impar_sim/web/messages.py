"""What the page is told of a game. Until that is over, none of it depends on a tile that the person cannot see."""

from typing import Any

from impar_sim.engine.driver.state import State
from impar_sim.engine.information.view import View
from impar_sim.engine.tiles import Move
from impar_sim.errors import RunError
from impar_sim.game.game import Game
from impar_sim.game.scenes import Scene, closing_scene, dispute_of, ending_of, scene_of
from impar_sim.web.saved_games import SavedGame

Message = dict[str, Any]  # a JSON object, to the page or from it


def table_of(saved: SavedGame) -> Message:
    """The game as the person sees it.

    `last` is the latest finished dispute, and `just_closed` says whether the latest move finished it. `log` has the
    finished disputes of that one's round. `rack` says what the person's tiles might be, as does `odds` in their turn.
    """
    states = [game._state for game in saved.games]
    game = saved.games[-1]
    moves_at_closing, last = _latest_closing(states, saved.seat)
    log = game._state.disputes(last["dispute"] + 1) if last else []
    view = game.view() if game.seat == saved.seat else None
    rack = _odds_of_seat(game, saved.seat)
    return {
        "scene": last if game.over else scene_of(game._state, saved.seat),
        "moves_made": len(saved.moves),
        "last": last,
        "just_closed": moves_at_closing == len(states) - 1,
        "log": list(map(dispute_of, log)),
        "over": game.over,
        "ending": ending_of(game._state) if game.over else None,
        "seed": str(saved.seed) if game.over else None,
        "sorted": saved.setup.rules.rack_order == "sorted",
        "moves": list(view.moves) if view else [],
        "following": bool(view and view.following),
        "odds": rack if view else [],
        "rack": rack,
    }


def _latest_closing(states: list[State], viewer: int) -> tuple[int | None, Scene | None]:
    """How many moves had been made when a dispute was last finished, and its scene. Both are None if none has been."""
    for moves in range(len(states) - 1, 0, -1):
        if scene := closing_scene(states[moves - 1], states[moves], viewer):
            return moves, scene
    return None, None


def odds_in(view: View) -> list[Message]:
    """What each of the mover's colours might be, or on a sorted rack each tile: its values, each with its chance."""
    odds = []
    for colour in range(view.colours):
        held = view.held(colour)
        for position in range(held if view.sorted_racks else min(held, 1)):
            chances = view.odds(Move(colour, position))
            values = [[tile.value, chances[tile.value]] for tile in chances.tiles]
            odds.append({"colour": colour, "position": position, "values": values})
    return odds


def _odds_of_seat(game: Game, seat: int) -> list[Message]:
    """What a seat's tiles might be, whoever is to move. It is empty if the seat has no more turns in this round.

    A view is the mover's, so a copy is played on to that seat's turn. What others play tells it nothing of its own.
    """
    ahead = game.copy()
    try:
        while not ahead.over and ahead.seat != seat:
            ahead.play(ahead.view().moves[0])
        if ahead.over or ahead._state.rounds != game._state.rounds:
            return []
        return odds_in(ahead.view())
    except RunError:  # a house rule may fail on those imagined moves
        return []
