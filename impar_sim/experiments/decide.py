"""One decision: what a strategy does in a game or a typed position."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from typing import Any

from impar_sim.engine.driver import by_hand
from impar_sim.engine.driver.state import State
from impar_sim.engine.driver.table import Failure, Table
from impar_sim.engine.setups import Setup
from impar_sim.errors import InputError, StrategyError
from impar_sim.experiments.results.answers import Decision
from impar_sim.experiments.roster import Roster, StrategyLike
from impar_sim.game.game import Game
from impar_sim.game.position import Position
from impar_sim.inputs import Count, read_seed
from impar_sim.running.audit import Disagreement
from impar_sim.running.spot_checks import check_decision
from impar_sim.running.threads import run_all
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.defining.strategy import CHEATS

PositionLike = Game | Position | Mapping[str, Any] | str | PathLike[str]


class _OwnStream(int):
    """The default seed: a game's own stream, and 0 for a position."""


_OWN_STREAM = _OwnStream(0)


def state_of(position: PositionLike) -> State:
    if isinstance(position, Game):
        return position._going_on()
    if isinstance(position, Position):
        return position._state
    if isinstance(position, Mapping):
        return Position(**position)._state
    if not isinstance(position, str | PathLike):
        raise InputError("a position must be a Game, a Position, a mapping of its keys, or the path of a position file")
    return Position.load(position)._state


def able(player: Player, setup: Setup) -> Player:
    if player.cheats:
        raise InputError(f"{player.label} {CHEATS}, which a position does not give; use search")
    player.check_suits(setup)
    return player


@contextlib.contextmanager
def blaming(players: Sequence[Player], setup: Setup) -> Iterator[None]:
    try:
        yield
    except Failure as failure:
        player = next(each for each in players if each.policy(setup) == failure.policy)
        reason, cause = player.explain_failure(failure, setup)
        if cause is None and not (player.in_python or player.strategy._builtin):
            raise Disagreement(player.title, reason) from None
        raise StrategyError(f"strategy {player.label!r} failed in this position: {reason}") from cause


def decision_of(player: Player, state: State) -> Decision:
    moves, prices = list(state.view().moves), player.strategy._prices or player.batched
    if len(moves) == 1 and not player.strategy._prices:  # as in a match, where a forced move reaches no strategy
        return Decision(moves[0], None)
    table, policy = Table(state.setup, player.depth), player.policy(state.setup)
    check_decision(player, state)
    table.load(state)

    def ask() -> Decision:
        with blaming([player], state.setup):
            move, left = table.decide(policy)
        return Decision(move, dict(zip(moves, left, strict=True)) if prices else None)

    try:
        return run_all([ask], table.stop, player.interpreted or not player.depth)[0]
    except Disagreement as found:  # only its compiled code made an illegal move
        found.announce()
        player.distrust()
        return decision_of(player, state)


def decide(strategy: StrategyLike, position: PositionLike, *, seed: Count | None = _OWN_STREAM) -> Decision:
    """The move that a strategy makes in a Game or a position, and a heuristic's prices.

    `seed` fixes its random stream. By default a Game's own is used, so stepping gives the games that `record` does.
    """
    state = state_of(position)
    if not (isinstance(position, Game) and (seed is _OWN_STREAM or seed is None)):
        state = by_hand.with_stream(state, read_seed(seed))
    return decision_of(able(Roster().add(strategy), state.setup), state)
