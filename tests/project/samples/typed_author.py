"""What a type checker makes of an author's code. An ignored line is one that it must refuse. Nothing here is run."""

from concurrent.futures import ProcessPoolExecutor
from typing import assert_type

import numpy as np

import impar_sim
from impar_sim import Batch, Game, Move, Moves, Play, Plays, Policy, Position, Strategy, Tile, Tiles, View

expert = impar_sim.get_strategy("expert")


@impar_sim.strategy
def first(view: View, patience: int = 3) -> Move:
    assert_type(view.moves, Moves)
    assert_type(view.moves[0], Move)
    assert_type(view.moves[1:], list[Move])
    assert_type(view.moves[np.argmin([1, 2])], Move)
    assert_type(view.plays, Plays)
    assert_type(view.plays[-1], Play)
    assert_type(view.dispute[0].is_naming, bool)
    assert_type(view.unseen.of(0)[0], Tile)
    assert_type(view.unseen - view.discards, Tiles)
    assert_type(view.odds(view.moves[0])[3], float)
    assert_type(view.lookahead.moves[0], Move)
    assert_type(next(reversed(view.plays)), Play)
    view.moves["red"]  # type: ignore[call-overload]
    return min(view.moves, key=lambda move: view.odds(move).mean)


@impar_sim.heuristic(bounds={"samples": (1, 999)})
def flat(
    view: View, move: Move, samples: int = 64, me: Policy = "random", field: Policy = expert, other: str = "duck"
) -> float:
    assert_type(view.roll_out(move, other, expert, samples).win_chance, float)
    view.roll_out(move, 3, field, samples)  # type: ignore[arg-type]
    return view.roll_out(move, me, field, samples).points


@impar_sim.batched
def model(batch: Batch) -> np.ndarray:
    return batch.observations[:, :5]


@impar_sim.batched
def opposite(batch: Batch) -> np.ndarray:
    return -assert_type(model(batch), np.ndarray)


class Planner:
    def __init__(self, patience: int = 3) -> None:
        self.patience = patience

    def __call__(self, view: View) -> Move:
        assert_type(first(view), Move)
        assert_type(first(view, patience=2), Move)
        assert_type(flat(view), Move)
        assert_type(flat(view, view.moves[0], samples=8), float)
        return expert(view)


@impar_sim.heuristic
class pricer:
    def __call__(self, view: View, move: Move) -> int:
        return view.held(move.colour)


assert_type(first, Strategy)
assert_type(flat.with_params(samples=8), Strategy)
assert_type(impar_sim.strategy(Planner), Strategy)
assert_type(impar_sim.strategy(Planner(), name="planner"), Strategy)
assert_type(impar_sim.strategy(lambda view: view.moves[0], name="first"), Strategy)
assert_type(impar_sim.match([first, pricer, model, "random"], games=100), impar_sim.MatchResult)
assert_type(impar_sim.load("monday"), impar_sim.Result | impar_sim.Results)
impar_sim.match([first, "random"], executor=ProcessPoolExecutor())
impar_sim.match([first, "random"], executor="tcp://scheduler:8786")  # type: ignore[arg-type]

position = Position(seat=0, held={"red": 1}, racks={1: "R5", 2: ["Y4"], 3: [Tile(2, 7)]}, unseen="R8 R9 B1")
assert_type(position.view(), View)
assert_type(position.imagine(seed=1), Game)
assert_type(impar_sim.decide(first, position).move, Move)
Position(seet=0)  # type: ignore[call-arg]
