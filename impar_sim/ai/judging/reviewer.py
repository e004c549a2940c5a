"""A seat's account of a game, its sums over many games, and the choices that are picked as examples."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from impar_sim.ai.judging.choices import choices_in, dues_in, judged, put_verdicts, reviewed_in, steps_of
from impar_sim.ai.judging.judge import Judge
from impar_sim.ai.judging.starts import starts_of
from impar_sim.ai.judging.steps import BEST, CHANCE, CHANCES, CHOICE, GAIN, KIND, LUCK, MADE, MOVER, ROUND, SITUATION
from impar_sim.engine.driver.state import State
from impar_sim.engine.information.situations import KINDS, SITUATIONS, STAGES
from impar_sim.engine.setups import Setup
from impar_sim.running.matchups import FinishedGame, Tally
from impar_sim.running.picks import Pick, Subject, spread
from impar_sim.stats.moments import moments_by_name

TERMS = ("result", "start", "luck", "own_cost", "others_cost", "remainder")
COSTS, COUNTS = len(TERMS), len(TERMS) + len(SITUATIONS)  # where each situation's measures start, after the terms


def costs_of(choices: np.ndarray) -> np.ndarray:
    """What the move that was made gave up, at each of these steps."""
    best, made = (choices[np.arange(len(choices)), CHANCES + choices[:, each].astype(int)] for each in (BEST, MADE))
    return best.astype(float) - made


def measures_of(subject: Subject, steps: np.ndarray, lines: np.ndarray, starts: np.ndarray, seat: int) -> np.ndarray:
    """The terms, then the cost of each situation, then the number of choices in each."""
    own, lines = steps[(steps[:, MOVER] == seat) & (steps[:, KIND] == CHOICE)], lines[:, :, seat]
    costs, situations, winners = costs_of(own), own[:, SITUATION].astype(int), subject.state.winners
    result = (seat in winners) / len(winners) if winners else lines[-1, CHANCE]
    start = starts[seat]
    luck = lines[:, LUCK].sum()
    others = lines[steps[:, MOVER] != seat, GAIN].sum()
    terms = [result, start, luck, costs.sum(), others, result - start - luck + costs.sum() - others]
    return np.concatenate([terms, *(np.bincount(situations, each, len(SITUATIONS)) for each in (costs, None))])


def _viewer_for(state: State) -> int:
    """Any seat, as good as at random, and the same for a deal wherever it is met."""
    return sum(tile.value for tile in state.bags()[0][: state.setup.tiles_each]) % state.setup.players


def _picks_of(subject: Subject, steps: np.ndarray, indexes: np.ndarray) -> list[Pick]:
    """Those that cost anything. A group is a kind of decision in a round."""
    choices = steps[indexes]
    groups = (choices[:, ROUND] * len(KINDS) + choices[:, SITUATION] // len(STAGES)).astype(int)
    found = zip(costs_of(choices).tolist(), indexes.tolist(), groups.tolist(), strict=True)
    return [Pick(-cost, index, group, subject) for cost, index, group in found if cost > 0]


@dataclass(frozen=True)
class Reviewer:
    """As an examiner, it reviews the first entry, whose account it calls `name`.

    Its sums are the evaluator's, unless it `keeps_all` the choices and has a judge that searches.
    """

    judge: Judge
    name: str = ""
    keeps_all: bool = False

    @property
    def key(self) -> str:
        return f"review {self.judge.key} {self.keeps_all}"

    def prepare(self, setup: Setup) -> None:
        self.judge.prepare(setup)

    def examine(self, deals: Sequence[Sequence[FinishedGame]], stop: np.ndarray | None) -> Tally:
        def subject(game: FinishedGame) -> Subject:
            state, seats = game.state, {game.state.entries.index(0): self.name}
            return Subject(game.number, state, state.rounds, seats, deal=game.number // state.setup.players)

        return self.review((map(subject, games) for games in deals), stop)

    def review(self, deals: Iterable[Iterable[Subject]], stop: np.ndarray | None) -> Tally:
        by_deal, tally = [], Tally()
        for subjects in deals:
            measures = defaultdict(list)
            for subject in subjects:
                steps = steps_of(self.judge, subject)
                indexes = reviewed_in(subject, steps)
                if self.keeps_all and self.judge.searches:
                    found = [judged(self.judge, due, stop) for due in dues_in(subject, steps, indexes)]
                    put_verdicts(steps, found)
                    tally.rows += [each.choice for each in found]
                elif self.keeps_all:
                    tally.rows += choices_in(subject, steps, indexes)
                lines = self.judge.lines(subject.state, steps, _viewer_for(subject.state))
                starts = starts_of(self.judge, subject.state.setup)
                for seat, name in subject.seats.items():
                    measures[name].append(measures_of(subject, steps, lines, starts, seat))
                tally.picks += _picks_of(subject, steps, indexes)
            by_deal.append(measures)
        tally.moments, tally.picks = moments_by_name(by_deal), spread(tally.picks)
        return tally
