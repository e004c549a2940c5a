"""The random streams of a deal and of a game. Each has its own key, so no game depends on what another drew."""

from impar_sim.native.jit import inlined
from impar_sim.native.splitmix import draw


@inlined
def deal_key(seed: int, deal: int) -> int:
    """The key of the stream that shuffles a deal."""
    return draw(draw(seed, 0), deal)


@inlined
def game_key(deal: int, rotation: int) -> int:
    """The key of the stream that strategies draw on, from their `deal`'s key.

    A negative index keeps it apart from the shuffles.
    """
    return draw(deal, -2 - rotation)
