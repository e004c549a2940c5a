"""The meter that counts an author's work, and ends it."""

import numpy as np

from impar_sim import Dispute, Tile
from impar_sim.strategies.probing.tracing import Meter


def test_the_meter_never_ends_our_own_generated_methods():
    """An author's dataclass puts "<string>" among their files, and our own named tuples and dataclasses share it."""
    meter = Meter({"<string>"}, np.zeros(1, np.int64))
    with meter.counting(0):
        dispute = Dispute([Tile(0, 1)])
    assert meter.is_over and dispute.tiles == [(0, 1)]
