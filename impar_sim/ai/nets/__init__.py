"""The registry of networks. Each is a package with a NETWORK, which `ai/network.py` describes.

To add one, make such a package and put its NETWORK in REGISTERED; tests/support/toy_network is a whole one. `train`
makes the last network in that list, and all else uses whichever a model file names. `ai/dispatch.py` calls it by its
address, so nothing else is compiled again for it.

Never change the features or the layers of a network that has been released: add another. One that is no longer trained
keeps only its forward pass.
"""

from impar_sim.ai.nets import v1, v2
from impar_sim.ai.network import Network

# Add a new network at the end: `train` makes the last. None may be removed, since users' models need them.
REGISTERED = [v1.NETWORK, v2.NETWORK]


def numbered(number: int) -> Network:
    return REGISTERED[number]


def number_of(network: Network) -> int:
    return REGISTERED.index(network)


def newest() -> Network:
    return REGISTERED[-1]


def named(architecture: object, features: object) -> Network | None:
    """The network that a model file names, or None if this version does not have it."""
    for network in REGISTERED:
        if network.architecture == architecture and network.features == features:
            return network
    return None
