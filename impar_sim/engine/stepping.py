"""The rules one step at a time, for checking a record or a typed position against them."""

from impar_sim.engine import layout as at
from impar_sim.engine.dispute import offer_moves, open_dispute
from impar_sim.engine.game import advance, open_round, share_win

ADVANCE, OPEN_ROUND, OPEN_DISPUTE, SHARE_WIN = range(4)


def step(table: int, action: int, round_: int) -> int:
    """Kernel: take one of the steps above."""
    if action == ADVANCE:
        return advance(table)
    if action == OPEN_ROUND:
        open_round(table, round_)
    elif action == OPEN_DISPUTE:
        open_dispute(table)
        offer_moves(table)
    else:
        share_win(table, round_)
    return at.DONE
