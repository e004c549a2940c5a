"""A model's file: weights, with the network and the game that they are for. docs/formats.md describes it."""

import io
import json
from os import PathLike

import numpy as np

from impar_sim.ai import nets
from impar_sim.ai.dispatch import network_of
from impar_sim.ai.network import HEADER, MEAN, NETWORK, SPREAD, TEMPERATURE, Network
from impar_sim.engine.rules import stored_options, stored_rules
from impar_sim.engine.setups import Setup, read_players
from impar_sim.errors import InputError, brief
from impar_sim.io.writing import check_format
from impar_sim.strategies.defining.arrays import read_arrays
from impar_sim.version import HOUSE_FORMAT

STORED, FORMAT = np.float16, 2
MAX_BYTES = 64 << 20
_RELEASE_2 = {"architecture": "v1", "features": 1}  # its files name no network


def _sizes_of(setup: Setup) -> tuple[int, bool]:
    return setup.players, setup.rules.rack_order == "sorted"


def for_game(network: Network, weights: np.ndarray, setup: Setup, scale: tuple[float, float]) -> np.ndarray:
    """The same weights under a header for this game, with no calibration. `scale` is a round's spread and mean."""
    header = np.zeros(HEADER, np.float32)
    header[: MEAN + 1], header[NETWORK] = (*_sizes_of(setup), *scale), nets.number_of(network)
    return np.concatenate([header, weights[HEADER:]], dtype=np.float32)


def as_stored(weights: np.ndarray) -> np.ndarray:
    """Rounded as a file rounds them."""
    return weights.astype(STORED).astype(np.float32)


def as_file(weights: np.ndarray, setup: Setup) -> bytes:
    network, stored = network_of(weights), weights.astype(STORED)
    about = {
        "format": HOUSE_FORMAT if setup.house_rules else FORMAT,
        "architecture": network.architecture,
        "features": network.features,
    }
    about |= {"players": setup.players, "rules": stored_options(setup.rules)}
    stored[NETWORK] = 0
    np.savez_compressed(file := io.BytesIO(), weights=stored, about=np.array(json.dumps(about)))
    return file.getvalue()


def read_model(path: str | PathLike[str]) -> tuple[np.ndarray, Setup]:
    """A network checks no index, so all that it takes on trust is checked here."""
    found = read_arrays(path, MAX_BYTES)
    try:
        weights, about = found["weights"], _RELEASE_2 | json.loads(str(found["about"]))
        stated, players, rules = about["format"], about["players"], about["rules"]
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
    if weights.shape != (network.sizes.weights,) or weights.dtype.kind != "f" or not np.abs(weights).max() < 1e4:
        return False
    is_positive = min(weights[SPREAD : MEAN + 1]) > 0 and weights[TEMPERATURE] >= 0
    return np.array_equal(weights[:SPREAD], _sizes_of(setup)) and is_positive
