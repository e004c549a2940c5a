"""A position in any of the forms in which it is given, and what has to be assumed of it."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

from impar_sim.engine.driver.state import State
from impar_sim.errors import InputError
from impar_sim.game.game import Game
from impar_sim.game.position import Position
from impar_sim.reporting.phrases import counted

PositionLike = Game | Position | Mapping[str, Any] | str | PathLike[str]


def read_position(position: PositionLike) -> Game | Position:
    """A Game or a Position as it is, or else the Position that a mapping or a file describes."""
    if isinstance(position, Game | Position):
        return position
    if isinstance(position, Mapping):
        return Position(**position)
    if not isinstance(position, str | PathLike):
        raise InputError("a position must be a Game, a Position, a mapping of its keys, or the path of a position file")
    return Position.load(position)


def state_of(position: Game | Position) -> State:
    """The engine's state at the decision that is to be made. A game that has ended is refused."""
    return position._going_on() if isinstance(position, Game) else position._state


def names_in(position: Game | Position) -> tuple[str, ...]:
    """The players' names by seat, if the position gives them."""
    return position._seen.names if isinstance(position, Position) else ()


def assumptions_in(position: Game | Position) -> list[str]:
    """A sentence for each thing that the position leaves out, or that had to be guessed of it."""
    return [*_what_is_forgotten(state_of(position)), *_guesses_in(position)]


def _guesses_in(position: Game | Position) -> list[str]:
    """A sentence for each thing that had to be guessed of the position."""
    if isinstance(position, Game):
        return position.position()._guesses if position._inferred else []
    seen = position._seen
    guesses = position._guesses
    if not seen.round_is_given and seen.setup.rules.rounds > 1:
        guesses.append("No round is given, so it is guessed to be the first.")
    if seen.lacks_scores:
        guesses.append("No scores are given, so the game is taken to be level but for the disputes that are listed.")
    return guesses


def _what_is_forgotten(state: State) -> list[str]:
    """A sentence, if the position leaves out some tiles that have been played."""
    view = state.view()
    setup = state.setup
    undealt = setup.bag_size - setup.players * setup.tiles_each
    count = len(view.unseen) - view.tiles_left - undealt
    if not count:
        return []
    return [
        f"The position leaves out {counted(count, 'played tile')}, so the hidden rack may hold any of those too. "
        "Giving them could change which move is best."
    ]
