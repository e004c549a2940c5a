"""The character of a game: the measures of `assess`, from whole games."""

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
from impar_sim.running.collectors import Examiner, FinishedGame
from impar_sim.running.tallies import Tally
from impar_sim.stats.intervals import LEVEL, Estimate, wilson
from impar_sim.stats.moments import Moments, mean_in, moments_by_name, moments_of
from impar_sim.stats.tables import Row
from impar_sim.strategies.compiling.player import Player

MATTERS = 0.04  # a choice matters if its best move and its worst differ by this much chance of winning
ENDGAME_EVERY = 16  # only one game in so many has its ending replayed, which costs as much as playing about fifty
# The measures of a game. From _SEATS on come the seats' shares of the win.
_CHOICES, _KEY_CHOICES, _LEAD_CHANGES, _COMEBACK, _TIE, _LENGTH, _SEATS = range(7)
_LEFT_BEHIND, _KINGMAKING = range(2)  # the measures of an endgame


def _running_totals(state: State) -> np.ndarray:
    """[dispute, seat]: the totals after each dispute. A round's last includes what a house rule makes of the round."""
    winners, points = np.array(state.outcomes()).T
    gains = np.zeros((len(winners), state.setup.players), int)
    gains[np.arange(len(winners)), winners] = points
    by_round = gains.reshape(state.rounds, state.setup.tiles_each, -1)
    by_round[:, -1] += state.scores - by_round.sum(axis=1)
    return np.cumsum(by_round.reshape(gains.shape), axis=0)


def _story(state: State) -> list[float]:
    """A game's changes of lead, the share of its win that went to someone behind at half-way, its tie and length."""
    totals = _running_totals(state)
    leads = totals == totals.min(axis=1, keepdims=True)
    sole_leaders = leads[leads.sum(axis=1) == 1].argmax(axis=1)
    lead_changes = int(np.count_nonzero(np.diff(sole_leaders)))
    was_behind = ~leads[len(totals) // 2 - 1]
    is_tied = leads[-1].sum() > 1
    return [lead_changes, was_behind[state.winners].mean(), is_tied, len(totals)]


@dataclass(frozen=True)
class Character(Examiner):
    """An examiner of games between equals. A judge counts key choices, and takes the luck out of seats' wins.

    With their `player`, it also replays some of the games' last rounds.
    """

    judge: Judge | None
    player: Player | None
    seed: int
    subtally = Moments

    @property
    def key(self) -> str:
        return f"character {self.judge and self.judge.key} {bool(self.player)}"

    def prepare(self, setup: Setup) -> None:
        if self.judge:
            self.judge.prepare(setup)
        if self.player:
            prepare_kernels(flags_of(setup), self.player.depth + 1, [stepping.step])

    def examine(self, deals: Sequence[Sequence[FinishedGame]], stop: np.ndarray | None) -> Moments:
        by_deal = []
        for games in deals:
            rows = {"game": [np.array(self._row(each.state)) for each in games]}
            if self.player and games[0].number % ENDGAME_EVERY == 0:
                endgame = Endgame(games[0].state, self.player, draw(self.seed, games[0].number), stop)
                left_behind = len(endgame.left_behind) / games[0].state.setup.players
                rows["endgame"] = [np.array([left_behind, endgame.has_kingmaker()])]
            by_deal.append(rows)
        return Moments(moments_by_name(by_deal))

    def _row(self, state: State) -> list[float]:
        """The measures of one game."""
        players = state.setup.players
        key_choices = 0
        wins = outcome_of(state)[:, 0]
        if self.judge:
            steps = self.judge.steps(state, state.rounds)
            chances = steps[steps[:, KIND] == CHOICE, CHANCES:]
            best_less_worst = np.nanmax(chances, axis=1) - np.nanmin(chances, axis=1)
            key_choices = int((best_less_worst >= MATTERS).sum())
            wins = wins - self.judge.true_luck(state)[:, 0]
        return [state.real_choices / players, key_choices / players, *_story(state), *wins]


def _upsets_in(state: State) -> float:
    """The share of the first entry's opponents who ended with fewer points than it. Level counts as half."""
    totals = np.sum(state.scores, axis=0)
    seat = state.entries.index(0)
    opponents = np.delete(totals, seat)
    fewer = np.count_nonzero(opponents < totals[seat])
    level = np.count_nonzero(opponents == totals[seat])
    return float((fewer + level / 2) / len(opponents))


class Upsets(Examiner):
    """An examiner that measures how often an opponent ends with fewer points than the first entry."""

    subtally = Moments

    def examine(self, deals: Sequence[Sequence[FinishedGame]], stop: np.ndarray | None) -> Moments:
        by_deal = [np.array([[_upsets_in(game.state)] for game in games]) for games in deals]
        return Moments({"upsets": moments_of(by_deal)})


def character_row(setup: Setup, among_equals: Tally, against_random: Tally, wins: Row, judged: bool) -> Row:
    """Every measure of `assess` with its interval, as columns. `wins` is the strong player's row against `random`."""
    games = among_equals[Moments].by_name["game"]
    endgames = among_equals[Moments].by_name.get("endgame")
    level = 1 - (1 - LEVEL) / setup.players  # so that all the seats' intervals hold at once
    seats = [mean_in(games, _SEATS + seat, 0, 1, level) for seat in range(setup.players)]
    rates, lows, highs = zip(*seats, strict=True)
    most_choices = setup.most_moves / setup.players
    most_disputes = setup.rules.rounds * setup.tiles_each
    unmeasured = Estimate(math.nan, math.nan, math.nan)
    measures = {
        "seat_advantage": Estimate(max(rates) - min(rates), max(0.0, max(lows) - min(highs)), max(highs) - min(lows)),
        "skill": Estimate(wins["win_rate"], wins["win_rate_low"], wins["win_rate_high"]).less(1 / setup.players),
        "luck": mean_in(against_random[Moments].by_name["upsets"], 0, 0, 1).scaled(2),
        "choices": mean_in(games, _CHOICES, 0, most_choices),
        "key_choices": mean_in(games, _KEY_CHOICES, 0, most_choices) if judged else unmeasured,
        "lead_changes": mean_in(games, _LEAD_CHANGES, 0, most_disputes),
        "comebacks": wilson(mean_in(games, _COMEBACK, 0, 1).value, among_equals.deals),
        "left_behind": mean_in(endgames, _LEFT_BEHIND, 0, 1) if endgames else unmeasured,
        "kingmaking": wilson(mean_in(endgames, _KINGMAKING, 0, 1).value, endgames[0]) if endgames else unmeasured,
        "tied_games": wilson(mean_in(games, _TIE, 0, 1).value, among_equals.deals),
        "length": mean_in(games, _LENGTH, 0 if setup.rules.target else most_disputes, most_disputes),
    }
    row: Row = {}
    for name, estimate in measures.items():
        row |= estimate.columns(name)
    return row | {"best_seat": rates.index(max(rates))}
