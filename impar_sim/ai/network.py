"""What a network must provide. Each architecture is a folder of `nets/`, which declares one Network.

Players are counted by *place*: 0 is the one whose information state it is, and the rest follow to the left.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, NoReturn

import numpy as np

from impar_sim.engine.information.lookahead import Lookahead
from impar_sim.engine.information.view import View
from impar_sim.engine.setups import Setup
from impar_sim.engine.simulator.rulebook import places_left, round_the_table
from impar_sim.native.jit import inlined
from impar_sim.native.requests import Floats, Shorts, Words
from impar_sim.own_code import digest_of_files
from impar_sim.strategies.inspecting.digests import digest_of

# Weights are one row of float32. It starts with a header that gradients never change: the game's size and rack order,
# and the spread and mean of a player's points in a round. From CALIBRATION on, the header is the network's own, but
# for its last two numbers: master's default temperature, and the network's place in the registry, which is set as a
# file is read and is not stored.
PLAYERS, SORTED, SPREAD, MEAN, CALIBRATION = range(5)
TEMPERATURE = 14
NETWORK = 15
HEADER = 16

# A network gives OUTPUTS numbers, and its targets have the same layout. By place they are the chance of winning, and
# from POINTS on the points still to come in this round, in units of SPREAD.
POINTS = 8
OUTPUTS = 16


class Context(NamedTuple):
    """An evaluation context: a model's weights, and memory to work in while it values positions of one deal."""

    game: View  # to ask about the rules alone; the position is a Lookahead
    weights: Floats
    among_equals: bool  # whether the opponents are taken to be copies of master, or to be anyone
    floats: Floats  # the outputs, and then the network's scratch memory, which starts unset
    shorts: Shorts
    keys: Words  # for a cache. They start at -1, and are set to that again when the deal changes.


class Features(NamedTuple):
    """One position, as a network keeps it for training."""

    sparse: Shorts
    dense: Floats


class Sizes(NamedTuple):
    """The lengths of a network's arrays."""

    weights: int  # the header included
    floats: int = OUTPUTS  # these three are a Context's
    shorts: int = 0
    keys: int = 0
    sparse: int = 0  # and these two are its Features'
    dense: int = 0


def _not_trained(*_: object) -> NoReturn:
    raise RuntimeError("this network is no longer trained")


@dataclass(frozen=True)
class Network:
    """One architecture, with one version of its features.

    `evaluate`, `encode` and `add_gradient` must be `compiled`. Like all such code, they also run as plain Python. A
    network that is no longer trained keeps only `evaluate`, for its users' models.

    Args:
        architecture: its name in model files.
        features: the version of its features. Models trained on other features need a Network of their own.
        folder: where its code is.
        sizes: how much memory it needs.
        evaluate: `(context, position)` writes the outputs at the start of `context.floats`. The game is not over.
        encode: `(context, position, features)` fills in the position that it has just evaluated.
        add_gradient: `(weights, features, target, scratch, gradients)` adds that of one example's loss. `scratch` is
            as long as a Context's floats, and starts as zeros.
        initial_weights: `(generator)` gives the weights to train from, with any header.
        calibrate: `(weights, dense, chances, wins)` may set its part of the header, so that its chances match the
            wins of games between equals. The arrays have a row for each position.
    """

    architecture: str
    features: int
    folder: Path
    sizes: Sizes
    evaluate: Callable[[Context, Lookahead], None]
    encode: Callable[[Context, Lookahead, Features], None] = _not_trained
    add_gradient: Callable[[np.ndarray, Features, np.ndarray, np.ndarray, np.ndarray], None] = _not_trained
    initial_weights: Callable[[np.random.Generator], np.ndarray] = _not_trained
    calibrate: Callable[[np.ndarray, np.ndarray, np.ndarray, np.ndarray], None] | None = None

    @functools.cached_property
    def identity(self) -> str:
        """A digest of all the code that turns its weights into values and moves: its folder, and this one."""
        own_code = digest_of_files(self.folder.rglob("*.py"))
        shared_code = digest_of_files(Path(__file__).parent.glob("*.py"))
        return digest_of((own_code, shared_code))


def usual_temperature(setup: Setup) -> float:
    """The temperature of a new model, and of the judge's roll-outs."""
    temperature = 0.005 if setup.rules.rack_order == "sorted" else 0.001
    if setup.players == 6:  # moves differ less there, so the same temperature would cost more
        temperature *= 0.4
    return temperature


@inlined
def seat_of(view: View, ahead: Lookahead, place: int) -> int:
    return round_the_table(ahead.seat + place, view.players)


@inlined
def place_of(view: View, ahead: Lookahead, seat: int) -> int:
    return places_left(ahead.seat, seat, view.players)
