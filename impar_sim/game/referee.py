"""Walks given plays through the engine's own rules, and says which rule a bad one breaks."""

import itertools
from collections.abc import Iterable, Iterator

from impar_sim.engine.driver import by_hand
from impar_sim.engine.driver.state import State
from impar_sim.engine.tiles import COLOUR_NAMES, NONE, Move, Tile
from impar_sim.errors import InputError

Step = tuple[int, Tile] | int  # a seat's play, or the colour that it names
SeatTileAndNaming = tuple[int, Tile, int | None]


def after_play(state: State, seat: int, tile: Tile) -> State:
    """Returns the game after a seat plays a tile, or raises InputError with the rule that this breaks."""
    if state.over:
        raise InputError("the game is already over")
    view = state.view()
    if seat != view.seat:
        raise InputError(f"it is the turn of seat {view.seat}, not of seat {seat}")
    if tile not in state.rack_to_move():
        raise InputError(f"seat {seat} does not hold {tile}")
    later = by_hand.after_tile(state, tile)
    if later is None:
        raise InputError(f"seat {seat} holds {COLOUR_NAMES[view.current_colour]}, and must play it, not {tile}")
    return later


def is_naming(state: State) -> bool:
    return not state.over and state.view().naming


def after_naming(state: State, colour: int | None) -> State:
    """Returns the game after a play's naming. There must be a colour if, and only if, the rules ask for one."""
    top = state.setup.top_value
    if colour is None:
        if is_naming(state):
            raise InputError(f"this {top} must name a colour")
        return state
    if not is_naming(state):
        raise InputError(f"only a {top} that is not played last names a colour, and only under ten_names_colour")
    later = by_hand.after(state, Move(colour, 0))
    if later is None:
        raise InputError(f"{COLOUR_NAMES[colour]} is not in play, so it cannot be named")
    return later


def after_all(state: State, plays: Iterable[SeatTileAndNaming]) -> State | None:
    """Returns the game after many plays. It is far quicker than one at a time, but gives only None for a bad play."""
    return by_hand.after_all(state, [(seat, tile, NONE if names is None else names) for seat, tile, names in plays])


def steps_of(plays: Iterable[SeatTileAndNaming]) -> Iterator[Step]:
    """Yields each play as a step, and any naming as another."""
    for seat, tile, names in plays:
        yield seat, tile
        if names is not None and names != NONE:
            yield names


def steps_in(state: State) -> list[Step]:
    return list(steps_of((play.seat, Tile(play.colour, play.value), play.names) for play in state.plays()))


def states_after(start: State, steps: Iterable[Step]) -> Iterator[State]:
    """Yields the start, and the game after each step."""

    def after(state: State, step: Step) -> State:
        return after_naming(state, step) if isinstance(step, int) else after_play(state, *step)

    return itertools.accumulate(steps, after, initial=start)


def states_of(game: State) -> Iterator[State]:
    """Yields a game at its start, and after each play and naming."""
    return states_after(by_hand.start(game.setup, 0, 0, bags=game.bags()), steps_in(game))
