"""How each move in a position turns out."""

import functools
from collections.abc import Mapping
from os import PathLike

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
from impar_sim.experiments.decide import PositionLike, able, blaming, state_of
from impar_sim.experiments.results.answers import Advice
from impar_sim.experiments.roster import Field, Roster, StrategyLike
from impar_sim.game.game import Game
from impar_sim.game.position import Position
from impar_sim.inputs import Count, read_seed, whole_number
from impar_sim.reporting.phrases import counted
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


class _Default(str):
    """Unlike the same name given on purpose, it gives way to the judge, or to counter."""


_EXPERT = _Default("builtin.expert")


def advise(
    position: PositionLike,
    field: Field = _EXPERT,
    *,
    me: StrategyLike = _EXPERT,
    samples: Count | None = None,
    seed: Count | None = None,
    workers: int | None = None,
    model: str | PathLike[str] | None = None,
) -> Advice:
    """Rank the legal moves by the judge that `review` uses, or by playing each out against a field that you name.

    Args:
        position: a Game, a Position, a mapping of its keys, or the path of a position file.
        field: how the opponents are taken to play: one strategy, or one for each, from your left.
        me: how you are taken to play afterwards. If only one of these two is named, the other is `expert`.
        samples: the most roll-outs of a move: 512 for the judge, and about a second's worth against a field.
        seed: fixes the samples. The judge's is 0 by default; against a field, one is drawn and reported.
        workers: threads to use against a field; every core by default. It changes no result.
        model: a file from `train`, which the judge needs under a variant.

    With no model for the rules, `expert` plays the moves out, or `counter` where it cannot. The intervals cover
    sampling error only.
    """
    if isinstance(position, Mapping | str | PathLike):
        position = Position(**position) if isinstance(position, Mapping) else Position.load(position)
    state = state_of(position)
    is_named = field is not _EXPERT or me is not _EXPERT
    count = None if samples is None else whole_number("samples", samples, int(is_named), MAX_SAMPLES)
    count_workers(workers, None)
    if is_named:
        judge = Judge(model, min(count or USUAL_SAMPLES, USUAL_SAMPLES))
    else:
        judge = Judge(model, USUAL_SAMPLES if count is None else min(count, MOST_SAMPLES), seed=read_seed(seed or 0))
    verdict = _verdict_on(state, judge) if model is not None or judge.suits(state.setup) else None
    if verdict and not is_named:
        advice = _by_judge(state, verdict, judge.seed)
    else:
        advice = _against_field(state, field, me, count or None, seed, workers)
        advice.note += "" if is_named else f" {_NO_MODEL}"
    if verdict:
        moves = map(Move, advice.table.colour, advice.table.position)
        advice.table["opinion"] = [verdict.chances[list(state.view().moves).index(move)] for move in moves]
    advice.note += _forgotten(state) + "".join(f" {guess}" for guess in _guesses_in(position))
    return advice


def _verdict_on(state: State, judge: Judge) -> Verdict:
    judge.prepare(state.setup)
    check_house_rules(state.setup)
    stop = new_stop_flag()
    return run_all([lambda: judge.verdict(state, stop=stop)], stop, inline=False)[0]


def _guesses_in(position: Game | Position) -> list[str]:
    if isinstance(position, Game):
        return position.position()._guesses if position._inferred else []
    seen = position._seen
    is_open = not seen.round_is_given and seen.setup.rules.rounds > 1
    return position._guesses + ["No round is given, so it is guessed to be the first."] * is_open


def _forgotten(state: State) -> str:
    view, setup = state.view(), state.setup
    count = len(view.unseen) - view.tiles_left - (setup.bag_size - setup.players * setup.tiles_each)
    return f" It was not told of {counted(count, 'played tile')}, so yours may be any of those too." if count else ""


def _points_range(view: View, setup: Setup) -> tuple[int, int]:
    """The least and the most that the mover can score in the rest of the round."""
    most = min(setup.most_in_a_round, setup.most_in_a_dispute * (view.tiles_left + view.naming))
    most = 2 * setup.most_in_a_round if "round_scores" in setup.house_rules else most
    return -most if setup.has_house_scores else 0, most


def _by_judge(state: State, verdict: Verdict, seed: int) -> Advice:
    view, rows = state.view(), []
    for index in verdict.order:
        points = Estimate(np.nan, np.nan, np.nan)
        if verdict.rows:
            scored = np.rint(verdict.rows[index][:, POINTS]).astype(int) - view.round_score(view.seat, view.round)
            points = mean_interval(*_sums(scored), len(scored), *_points_range(view, state.setup))
        cost = Estimate(0.0, 0.0, 0.0) if index == verdict.best else verdict.cost(index)
        gap = Estimate(0.0 - cost.value, 0.0 - cost.high, 0.0 - cost.low)  # negating would give -0.0
        rows.append(
            {"move": label_in(view, view.moves[index]), **view.moves[index]._asdict()}
            | points.columns("points")
            | verdict.chance(index).columns("win_chance")
            | gap.columns("gap")
            | {"method": verdict.method, "worse": verdict.is_worse(index)}
        )
    samples, why = (
        max(map(len, verdict.rows), default=0),
        reasons_for(view, verdict, None)["en"] if len(rows) > 1 else "",
    )
    return Advice(pd.DataFrame(rows), ["master"] * (view.players - 1), "master", samples, seed, _INFERS_NOTHING, why)


def _against_field(
    state: State, field: Field, me: StrategyLike, samples: int | None, seed: Count | None, workers: int | None
) -> Advice:
    """Each move is played to the end of the game, over the same redrawn hidden tiles."""
    setup, view, roster = state.setup, state.view(), Roster()
    stands_in = (me is _EXPERT or field is _EXPERT) and not roster.add(_EXPERT).suits(setup)
    if stands_in:
        notice(_STAND_IN)
        me, field = "builtin.counter" if me is _EXPERT else me, "builtin.counter" if field is _EXPERT else field
    around = [able(player, setup) for player in (roster.add(me), *roster.field(field, setup.players))]
    moves, depth = list(view.moves), 1 + max(player.depth for player in around)
    count = samples or _usual_samples(view, setup, around)
    number, stop = read_seed(seed), new_stop_flag()
    ensure_audited(Matchup(*entries_of(around), setup.rules, number, _AUDITED_DEALS))
    state = by_hand.with_stream(state, number)
    policies = [around[seat - view.seat].policy(setup) for seat in range(setup.players)]

    def play_out(table: Table, move: Move) -> Tried:
        table.load(state)
        with blaming(around, setup):
            return table.try_move(move, policies, count)

    tasks = [functools.partial(play_out, Table(setup, depth, stop), move) for move in moves]
    outcomes = run_all(tasks, stop, any(player.interpreted for player in around), workers)

    order = sorted(range(len(moves)), key=lambda index: (-outcomes[index][1].sum(), outcomes[index][0].sum()))
    rows = []
    for index in order:
        (points, shares, _), move = outcomes[index], moves[index]
        gaps = count_gaps(shares - outcomes[order[0]].shares, WIN)
        rows.append(
            {"move": label_in(view, move), **move._asdict()}
            | mean_interval(*_sums(points), count, *_points_range(view, setup)).columns("points")
            | rate_interval(*_sums(shares), count, WIN).columns("win_chance")
            | (Estimate(0.0, 0.0, 0.0) if index == order[0] else difference_interval(gaps)).columns("gap")
        )
    note = (f"{_STAND_IN} " if stands_in else "") + Advice.note
    return Advice(pd.DataFrame(rows), [player.label for player in around[1:]], around[0].label, count, number, note)


def _usual_samples(view: View, setup: Setup, players: list[Player]) -> int:
    if any(player.interpreted or player.depth for player in players):
        return LANES
    disputes = view.tiles_left + 1 + (view.rounds - 1 - view.round) * setup.tiles_each
    return LANES * min(500, max(4, USUAL_DISPUTES // (disputes * len(view.moves) * LANES)))


def _sums(values: np.ndarray) -> tuple[int, int]:
    return int(values.sum(dtype=np.int64)), int(np.square(values, dtype=np.int32).sum(dtype=np.int64))
