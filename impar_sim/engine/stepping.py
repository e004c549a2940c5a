"""The kernel that takes one step of the rules, for a game that is played by hand."""

from impar_sim.engine import layout as at
from impar_sim.engine.asking import ask
from impar_sim.engine.dispute import illegal_lanes, offer_moves, open_dispute
from impar_sim.engine.knowledge import survey
from impar_sim.engine.rounds import advance, open_game, open_round, share_win
from impar_sim.native.memory import Block, word

OPEN_GAME, OPEN_DISPUTE, MOVE, ASK = range(4)


def step(table: Block, action: int, policy: int) -> int:
    """Kernel: take one of the steps above. After a move, go on to the next decision or the end of the game."""
    if action == ASK:
        return ask(table, 1, policy) or (at.FAILED if illegal_lanes(table) else at.DONE)
    if action == OPEN_GAME:
        open_game(table)
    elif action == OPEN_DISPUTE:
        open_dispute(table)
        offer_moves(table)
    elif advance(table) != at.DONE:
        return at.FAILED
    if not word(table, at.PLAYING):
        share_win(table)
        return at.DONE
    if word(table, at.TILES_LEFT) == 0:
        open_round(table)
    survey(table)
    return at.DONE
