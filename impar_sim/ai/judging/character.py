"""The character of a game: the measures of `assess`, from whole games."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from impar_sim.ai.judging.endgames import Endgame
from impar_sim.ai.judging.judge import Judge
from impar_sim.ai.judging.luck import outcome_of
from impar_sim.ai.judging.steps import CHANCES, CHOICE, KIND
from impar_sim.engine.driver import stepping
from impar_sim.engine.driver.state import State
from impar_sim.engine.driver.table import flags_of, prepare_kernels
from impar_sim.engine.setups import Setup
from impar_sim.native.splitmix import draw
from impar_sim.running.matchups import FinishedGame, Tally
from impar_sim.stats.intervals import LEVEL, Estimate, wilson
from impar_sim.stats.moments import mean_in, moments_by_name, moments_of
from impar_sim.stats.tables import Row
from impar_sim.strategies.compiling.player import Player

MATTERS = 0.04  # of the chance of winning, between a choice's best move and its worst
ENDGAME_EVERY = 16  # games: replaying one costs as much as playing about fifty
_CHOICES, _KEY_CHOICES, _LEAD_CHANGES, _COMEBACK, _TIE, _LENGTH, _SEATS = range(7)


def _story(state: State) -> list[float]:
    """Changes of lead, the share of the win that went to someone behind at half-way, a tie, and the length."""
    winners, points = np.array(state.outcomes()).T
    gains = np.eye(state.setup.players, dtype=int)[winners] * points[:, None]
    by_round = gains.reshape(state.rounds, -1, state.setup.players)
    by_round[:, -1] += state.scores - by_round.sum(axis=1)  # what a house rule makes of each round
    totals = np.cumsum(gains, axis=0)
    lowest = totals == totals.min(axis=1, keepdims=True)
    sole_leaders = lowest[lowest.sum(axis=1) == 1].argmax(axis=1)
    behind = ~lowest[len(totals) // 2 - 1]
    return [(np.diff(sole_leaders) != 0).sum(), behind[state.winners].mean(), lowest[-1].sum() > 1, len(totals)]


@dataclass(frozen=True)
class Character:
    """An examiner of games between equals. A judge counts key choices, and takes the luck out of seats' wins.

    With their `player`, it also replays some of the games' last rounds.
    """

    judge: Judge | None
    player: Player | None
    seed: int

    @property
    def key(self) -> str:
        return f"character {self.judge and self.judge.key} {bool(self.player)}"

    def prepare(self, setup: Setup) -> None:
        if self.judge:
            self.judge.prepare(setup)
        if self.player:
            prepare_kernels(flags_of(setup), self.player.depth + 1, [stepping.step])

    def examine(self, deals: Sequence[Sequence[FinishedGame]], stop: np.ndarray | None) -> Tally:
        by_deal = []
        for games in deals:
            rows = {"game": [np.array(self._row(each.state)) for each in games]}
            if self.player and games[0].number % ENDGAME_EVERY == 0:
                endgame = Endgame(games[0].state, self.player, draw(self.seed, games[0].number), stop)
                left_behind = len(endgame.left_behind) / games[0].state.setup.players
                rows["endgame"] = [np.array([left_behind, endgame.has_kingmaker()])]
            by_deal.append(rows)
        return Tally(moments=moments_by_name(by_deal))

    def _row(self, state: State) -> list[float]:
        key, wins, players = 0, outcome_of(state)[:, 0], state.setup.players
        if self.judge:
            steps = self.judge.steps(state, state.rounds)
            chances = steps[steps[:, KIND] == CHOICE, CHANCES:]
            key = (np.nanmax(chances, axis=1) - np.nanmin(chances, axis=1) >= MATTERS).sum()
            wins = wins - self.judge.true_luck(state)[:, 0]
        return [state.real_choices / players, key / players, *_story(state), *wins]


class Upsets:
    """An examiner: how often an opponent ends with fewer points than the first entry. Level counts as half."""

    key = "upsets"

    def prepare(self, setup: Setup) -> None:
        """It needs nothing compiled."""

    def examine(self, deals: Sequence[Sequence[FinishedGame]], stop: np.ndarray | None) -> Tally:
        def upsets(state: State) -> list[float]:
            totals, seat = np.sum(state.scores, axis=0), state.entries.index(0)
            return [(1 + np.sign(totals[seat] - np.delete(totals, seat))).mean() / 2]

        return Tally(
            moments={"upsets": moments_of(np.array([upsets(each.state) for each in games]) for games in deals)}
        )


def character_row(setup: Setup, among_equals: Tally, against_random: Tally, wins: Row, judged: bool) -> Row:
    """`wins` is the strong player's row against `random`."""
    moments, most = among_equals.moments["game"], setup.most_moves
    level = 1 - (1 - LEVEL) / setup.players  # so that all the seats' intervals hold at once
    seats = [mean_in(moments, _SEATS + seat, 0, 1, level) for seat in range(setup.players)]
    values, lows, highs = zip(*seats, strict=True)
    disputes, endgames = setup.rules.rounds * setup.tiles_each, among_equals.moments.get("endgame")
    unmeasured = Estimate(math.nan, math.nan, math.nan)
    measures = {
        "seat_advantage": Estimate(max(values) - min(values), max(0.0, max(lows) - min(highs)), max(highs) - min(lows)),
        "skill": Estimate(wins["win_rate"], wins["win_rate_low"], wins["win_rate_high"]).less(1 / setup.players),
        "luck": mean_in(against_random.moments["upsets"], 0, 0, 1).scaled(2),
        "choices": mean_in(moments, _CHOICES, 0, most / setup.players),
        "key_choices": mean_in(moments, _KEY_CHOICES, 0, most / setup.players) if judged else unmeasured,
        "lead_changes": mean_in(moments, _LEAD_CHANGES, 0, disputes),
        "comebacks": wilson(mean_in(moments, _COMEBACK, 0, 1).value, among_equals.deals),
        "left_behind": mean_in(endgames, 0, 0, 1) if endgames else unmeasured,
        "kingmaking": wilson(mean_in(endgames, 1, 0, 1).value, endgames[0]) if endgames else unmeasured,
        "tied_games": wilson(mean_in(moments, _TIE, 0, 1).value, among_equals.deals),
        "length": mean_in(moments, _LENGTH, 0 if setup.rules.target else disputes, disputes),
    }
    columns = itertools.chain.from_iterable(each.columns(name).items() for name, each in measures.items())
    return dict(columns) | {"best_seat": values.index(max(values))}
