"""Games to review."""

import impar_sim

MIXED, SORTED = ["counter", "random", "simple", "random"], {"rack_order": "sorted"}


def played(lineup=MIXED, seed=1, **options):
    return next(impar_sim.record(lineup, seed=seed, fixed_seats=True, **options))
