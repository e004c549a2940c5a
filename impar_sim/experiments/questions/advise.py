"""How each move in a position turns out."""

import functools
from collections.abc import Sequence
from types import SimpleNamespace

import numpy as np
import pandas as pd

from impar_sim.ai.judging.judge import MOST_SAMPLES, USUAL_SAMPLES, Judge
from impar_sim.ai.judging.reasons import label_in, reasons_for
from impar_sim.ai.judging.verdicts import Verdict
from impar_sim.ai.network import POINTS
from impar_sim.engine.driver import by_hand
from impar_sim.engine.driver.state import State
from impar_sim.engine.driver.table import LANES, Table, Tried, new_stop_flag
from impar_sim.engine.information.view import View
from impar_sim.engine.rules import WIN
from impar_sim.engine.setups import Setup
from impar_sim.engine.tiles import Move
from impar_sim.errors import notice
from impar_sim.experiments.questions.decide import blaming, check_can_decide
from impar_sim.experiments.questions.declarations import AdviseArguments
from impar_sim.experiments.results.answers import Advice
from impar_sim.experiments.shared.declaration import declared_by
from impar_sim.experiments.shared.positions import assumptions_in, names_in, read_position, state_of
from impar_sim.experiments.shared.roster import Roster
from impar_sim.inputs import read_seed, whole_number
from impar_sim.running.audit import ensure_audited
from impar_sim.running.collectors import count_gaps
from impar_sim.running.executors import count_workers
from impar_sim.running.matchups import Matchup, entries_of
from impar_sim.running.spot_checks import check_house_rules
from impar_sim.running.threads import run_all
from impar_sim.stats.intervals import Estimate, difference_interval, mean_interval, rate_interval
from impar_sim.strategies.compiling.player import Player

USUAL_DISPUTES = 400_000  # played out over all the moves: about a second with `expert` at every seat
MAX_SAMPLES = 10**7
_AUDITED_DEALS = 8  # whole games of the same strategies stand in for the roll-outs
_STAND_IN = "expert was fitted to the rulebook's game, so counter plays in its place."
_NO_MODEL = "No model suits these rules, so the judge cannot advise; give --model with one from `impar-sim train`."
_INFERS_NOTHING = "Nothing is inferred from the opponents' earlier choices."
_NO_GAP = Estimate(0.0, 0.0, 0.0)  # between the best move and itself


@declared_by(AdviseArguments)
def advise(asked: SimpleNamespace) -> Advice:
    position = read_position(asked.position)
    state = state_of(position)
    names_players = asked.field is not None or asked.me is not None
    if asked.samples is not None:
        asked.samples = whole_number("samples", asked.samples, 1 if names_players else 0, MAX_SAMPLES)
    count_workers(asked.workers, None)  # refuses a bad number even if only the judge is asked

    judge = _second_opinion(asked) if names_players else _adviser(asked)
    verdict = _verdict_on(state, judge) if asked.model is not None or judge.suits(state.setup) else None
    if names_players:
        advice = _against_field(state, asked)
    elif verdict:
        advice = _by_judge(state, verdict, judge.seed, names_in(position))
    else:
        advice = _against_field(state, asked)
        advice.note += f" {_NO_MODEL}"

    if verdict:
        chances = dict(zip(state.view().moves, verdict.chances, strict=True))
        advice.table["opinion"] = [chances[move] for move in map(Move, advice.table.colour, advice.table.position)]
    advice.note = " ".join([advice.note, *assumptions_in(position)])
    return advice


def _adviser(asked: SimpleNamespace) -> Judge:
    """The judge, with the samples and the seed that were asked for."""
    samples = USUAL_SAMPLES if asked.samples is None else min(asked.samples, MOST_SAMPLES)
    return Judge(asked.model, samples, seed=read_seed(asked.seed or 0))


def _second_opinion(asked: SimpleNamespace) -> Judge:
    """The judge, when it only adds its opinion to roll-outs against a field. It takes no more than its usual effort."""
    return Judge(asked.model, min(asked.samples or USUAL_SAMPLES, USUAL_SAMPLES))


def _verdict_on(state: State, judge: Judge) -> Verdict:
    judge.prepare(state.setup)
    check_house_rules(state.setup)
    stop = new_stop_flag()
    return run_all([lambda: judge.verdict(state, stop=stop)], stop, inline=False)[0]


def _points_range(view: View, setup: Setup) -> tuple[int, int]:
    """The least and the most that the mover can score in the rest of the round."""
    if "round_scores" in setup.house_rules:
        most = 2 * setup.most_in_a_round
    else:
        disputes = view.tiles_left + 1 if view.naming else view.tiles_left  # a namer has already played to this one
        most = min(setup.most_in_a_round, setup.most_in_a_dispute * disputes)
    least = -most if setup.has_house_scores else 0
    return least, most


def _by_judge(state: State, verdict: Verdict, seed: int, names: Sequence[str]) -> Advice:
    view = state.view()
    rows = []
    for index in verdict.order:
        points = Estimate(np.nan, np.nan, np.nan)
        if verdict.rows:
            scored = np.rint(verdict.rows[index][:, POINTS]).astype(int) - view.round_score(view.seat, view.round)
            points = mean_interval(*_sums(scored), len(scored), *_points_range(view, state.setup))
        cost = _NO_GAP if index == verdict.best else verdict.cost(index)
        gap = Estimate(0.0 - cost.value, 0.0 - cost.high, 0.0 - cost.low)  # negating would give -0.0
        row = _row_for(view, view.moves[index], points, verdict.chance(index), gap)
        rows.append(row | {"method": verdict.method, "worse": verdict.is_worse(index)})
    samples = max(map(len, verdict.rows), default=0)
    why = reasons_for(view, verdict, None, names)["en"] if len(rows) > 1 else ""
    return Advice(pd.DataFrame(rows), ["master"] * (view.players - 1), "master", samples, seed, _INFERS_NOTHING, why)


def _against_field(state: State, asked: SimpleNamespace) -> Advice:
    """Play each move out to the end of the game, over the same redrawn hidden tiles."""
    setup = state.setup
    view = state.view()
    around, note = _players_around(setup, asked)
    samples = asked.samples or _usual_samples(view, setup, around)
    seed = read_seed(asked.seed)
    ensure_audited(Matchup(*entries_of(around), setup.rules, seed, _AUDITED_DEALS))
    outcomes = _play_out(by_hand.with_stream(state, seed), around, samples, asked.workers)

    def rank(move: Move) -> tuple[int, int]:
        """The most wins come first, and among equals the fewest points."""
        return -outcomes[move].shares.sum(), outcomes[move].points.sum()

    best, *others = sorted(outcomes, key=rank)
    rows = []
    for move in [best, *others]:
        outcome = outcomes[move]
        points = mean_interval(*_sums(outcome.points), samples, *_points_range(view, setup))
        chance = rate_interval(*_sums(outcome.shares), samples, WIN)
        gap = _NO_GAP if move == best else difference_interval(count_gaps(outcome.shares - outcomes[best].shares, WIN))
        rows.append(_row_for(view, move, points, chance, gap))
    me, *field = (player.label for player in around)
    return Advice(pd.DataFrame(rows), field, me, samples, seed, note)


def _players_around(setup: Setup, asked: SimpleNamespace) -> tuple[list[Player], str]:
    """The mover and then the opponents from their left, and the advice's note. One that is not named is `expert`."""
    roster = Roster()
    usual = "builtin.expert"
    note = Advice.note
    if (asked.me is None or asked.field is None) and not roster.add(usual).suits(setup):
        notice(_STAND_IN)
        usual = "builtin.counter"
        note = f"{_STAND_IN} {note}"
    me = roster.add(usual if asked.me is None else asked.me)
    around = [me, *roster.field(usual if asked.field is None else asked.field, setup.players)]
    for player in around:
        check_can_decide(player, setup)
    return around, note


def _play_out(state: State, around: list[Player], samples: int, workers: int | None) -> dict[Move, Tried]:
    """The outcomes of each legal move. Each move is tried on a table of its own, so that they can share the threads."""
    setup = state.setup
    view = state.view()
    policies = [around[seat - view.seat].policy(setup) for seat in range(setup.players)]
    depth = 1 + max(player.depth for player in around)
    stop = new_stop_flag()

    def try_move(table: Table, move: Move) -> Tried:
        table.load(state)
        with blaming(around, setup):
            return table.try_move(move, policies, samples)

    moves = list(view.moves)
    tasks = [functools.partial(try_move, Table(setup, depth, stop), move) for move in moves]
    outcomes = run_all(tasks, stop, any(player.interpreted for player in around), workers)
    return dict(zip(moves, outcomes, strict=True))


def _row_for(view: View, move: Move, points: Estimate, chance: Estimate, gap: Estimate) -> dict[str, object]:
    return {
        "move": label_in(view, move),
        **move._asdict(),
        **points.columns("points"),
        **chance.columns("win_chance"),
        **gap.columns("gap"),
    }


def _usual_samples(view: View, setup: Setup, players: list[Player]) -> int:
    """About a second's worth for each move, in whole batches of the engine. Slow strategies get one batch."""
    if any(player.interpreted or player.depth for player in players):
        return LANES
    later_rounds = view.rounds - 1 - view.round
    disputes = view.tiles_left + 1 + later_rounds * setup.tiles_each
    batches = USUAL_DISPUTES // (disputes * len(view.moves) * LANES)
    return LANES * min(500, max(4, batches))


def _sums(values: np.ndarray) -> tuple[int, int]:
    """The sum of some small whole numbers, and the sum of their squares."""
    return int(values.sum(dtype=np.int64)), int(np.square(values, dtype=np.int32).sum(dtype=np.int64))
