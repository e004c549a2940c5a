"""The registry of networks. Each is a package with a NETWORK, which `ai/network.py` describes.

To add one, make such a package and name it in REGISTERED; tests/support/toy_network is a whole one. `train` makes the
last network in that list, and all else uses whichever a model file names. `ai/evaluator.py` calls it by its address, so
nothing else is compiled again for it.

Never change the features or the layers of a network that has been released: add another. One that is no longer trained
keeps only its forward pass.
"""

import importlib

from impar_sim.ai.network import Network

# Add a new network at the end: `train` makes the last. None may be removed or moved, since users' models need them.
REGISTERED = [
    "impar_sim.ai.nets.v1",
    "impar_sim.ai.nets.v2",
]


def numbered(number: int) -> Network:
    network: Network = importlib.import_module(REGISTERED[number]).NETWORK
    return network


def number_of(network: Network) -> int:
    return REGISTERED.index(network.package)


def newest() -> Network:
    return numbered(-1)


def named(architecture: object, features: object) -> Network | None:
    networks = map(numbered, range(len(REGISTERED)))
    return next((each for each in networks if (each.architecture, each.features) == (architecture, features)), None)
