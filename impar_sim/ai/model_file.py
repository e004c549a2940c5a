"""A model's file: weights, with the network and the game that they are for. docs/formats.md describes it."""

import io
import json
from os import PathLike

import numpy as np

from impar_sim.ai import nets
from impar_sim.ai.dispatch import network_of
from impar_sim.ai.network import HEADER, MEAN, NETWORK, PLAYERS, SORTED, SPREAD, TEMPERATURE, Network
from impar_sim.engine.rules import stored_options, stored_rules
from impar_sim.engine.setups import Setup, read_players
from impar_sim.errors import InputError, brief
from impar_sim.io.writing import check_format
from impar_sim.strategies.defining.arrays import read_arrays
from impar_sim.version import FORMAT

STORED = np.float16
MAX_BYTES = 64 << 20
_LARGEST_WEIGHT = 1e4
_RELEASE_2 = {"architecture": "v1", "features": 1}  # its files name no network


def _table_of(setup: Setup) -> tuple[int, bool]:
    """The header's PLAYERS and SORTED."""
    return setup.players, setup.rules.rack_order == "sorted"


def for_game(network: Network, weights: np.ndarray, setup: Setup, scale: tuple[float, float]) -> np.ndarray:
    """The same weights under a header for this game, with no calibration. `scale` is a round's spread and mean."""
    header = np.zeros(HEADER, np.float32)
    header[PLAYERS], header[SORTED] = _table_of(setup)
    header[SPREAD], header[MEAN] = scale
    header[NETWORK] = nets.number_of(network)
    return np.concatenate([header, weights[HEADER:]], dtype=np.float32)


def as_stored(weights: np.ndarray) -> np.ndarray:
    """The weights, rounded as a file rounds them."""
    return weights.astype(STORED).astype(np.float32)


def as_file(weights: np.ndarray, setup: Setup) -> bytes:
    """The content of the model file for these weights."""
    network = network_of(weights)
    about = {
        "format": FORMAT,
        "architecture": network.architecture,
        "features": network.features,
        "players": setup.players,
        "rules": stored_options(setup.rules),
    }
    stored = weights.astype(STORED)
    stored[NETWORK] = 0  # a file names its network, and does not number it
    file = io.BytesIO()
    np.savez_compressed(file, weights=stored, about=np.array(json.dumps(about)))
    return file.getvalue()


def read_model(path: str | PathLike[str]) -> tuple[np.ndarray, Setup]:
    """A file's weights, and the game that they are for.

    A network checks no index, so all that it takes on trust is checked here.
    """
    found = read_arrays(path, MAX_BYTES)
    try:
        weights = found["weights"]
        about = _RELEASE_2 | json.loads(str(found["about"]))
        stated = about["format"]
        players = about["players"]
        rules = about["rules"]
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{path} is not a model; make one with `impar-sim train`") from None
    check_format(stated, path)
    network = nets.named(about["architecture"], about["features"])
    if network is None:
        raise InputError(
            f"{path} is for the network {brief(about['architecture'])} with features {brief(about['features'])}, "
            "which this version does not have; upgrade impar-sim"
        )
    setup = Setup(read_players(players), stored_rules(rules))
    if not _fits(weights, network, setup):
        raise InputError(f"{path} is damaged: its weights do not fit the network; train it again")
    weights[NETWORK] = nets.number_of(network)
    return weights, setup


def _fits(weights: np.ndarray, network: Network, setup: Setup) -> bool:
    if weights.shape != (network.sizes.weights,) or weights.dtype.kind != "f":
        return False
    are_moderate = (np.abs(weights) < _LARGEST_WEIGHT).all()  # which no NaN is
    is_for_the_table = (weights[PLAYERS], weights[SORTED]) == _table_of(setup)
    has_a_scale = weights[SPREAD] > 0 and weights[MEAN] > 0
    return bool(are_moderate and is_for_the_table and has_a_scale and weights[TEMPERATURE] >= 0)
