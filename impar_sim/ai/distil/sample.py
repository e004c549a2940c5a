"""A sample of one player's real choices, with every feature and the evaluator's opinion of every move."""

import functools
from typing import Annotated, NamedTuple

import numpy as np

from impar_sim.ai.distil import source
from impar_sim.ai.distil.clauses import Preference, Scope
from impar_sim.ai.distil.features import MEASURES
from impar_sim.ai.evaluator import context_for, forget_deal, utility, values_after
from impar_sim.compiler.kernels import Kernel
from impar_sim.engine.driver.state import State
from impar_sim.engine.driver.table import LANES
from impar_sim.engine.information import watching
from impar_sim.engine.information.view import View
from impar_sim.engine.tiles import MAX_TILES
from impar_sim.game.referee import states_of
from impar_sim.native.bits import lowest_bit, without_lowest
from impar_sim.native.memory import Block
from impar_sim.native.requests import ArrayKind, BoolRows, FloatRows, Floats, Packed, WordRows, Words, reader
from impar_sim.running.chunks import blaming, prepare, set_table
from impar_sim.running.matchups import Matchup
from impar_sim.running.threads import Threads

GAME, CLOCK, MOVES, MADE, TILES_LEFT, LABELS = range(6)


class _Request(NamedTuple):
    weights: Floats
    scopes: WordRows  # each is the numbers of its situation and its condition, and its limit
    measures: WordRows  # each is its number, a and b, and whether it suits playing and whether naming
    labels: WordRows  # the answer, by choice
    applies: BoolRows
    utilities: FloatRows
    values: Annotated[np.ndarray, ArrayKind(np.dtype(np.float64), 3)]  # [choice, measure, move]
    written: Words


_request_at = reader(_Request)


class Sample(NamedTuple):
    """The last axis of each array is the choice."""

    labels: np.ndarray  # [label]
    costs: np.ndarray  # [move]: how far under the best it is, in chances of winning, and 0 where there is no move
    applies: dict[Scope, np.ndarray]
    ranks: dict[Preference, np.ndarray]  # [move]: how many moves it likes better
    games: int


@functools.cache
def _kernel() -> Kernel:
    in_situation, holds, measure = source.feature_functions()

    def note_choices(table: Block, address: int, _: int) -> int:
        request, lanes = _request_at(address), watching.choices_of_first_entry(table)
        scopes, measures = request.scopes, request.measures
        context = context_for(View(table, 0), request.weights, False)
        while lanes:
            lane, lanes = lowest_bit(lanes), without_lowest(lanes)
            view, row = watching.honest_view(table, lane), int(request.written[0])
            labels, ahead = request.labels[row], view.lookahead
            forget_deal(context)
            labels[GAME], labels[CLOCK] = watching.game_number(table, lane), watching.clock_of(view)
            labels[MOVES], labels[TILES_LEFT] = len(view.moves), view.tiles_left
            for at in range(len(scopes)):
                situation, condition, limit = int(scopes[at, 0]), int(scopes[at, 1]), int(scopes[at, 2])
                request.applies[row, at] = in_situation(view, situation, 0, 0) and holds(view, condition, limit, 0)
            for index, move in enumerate(view.moves):
                if move == watching.move_made(table, lane):
                    labels[MADE] = index
                request.utilities[row, index] = utility(context, ahead, values_after(context, ahead, move))
                for at in range(len(measures)):
                    if measures[at, 3 + view.naming]:
                        number, a, b = int(measures[at, 0]), int(measures[at, 1]), int(measures[at, 2])
                        request.values[row, at, index] = measure(view, move, number, a, b)
            request.written[0] = row + 1
        return 0

    return Kernel(note_choices, "the features", by_numba=False)


def sample_of(
    matchup: Matchup, weights: np.ndarray, scopes: list[Scope], preferences: list[Preference], workers: int
) -> Sample:
    """Of the matchup's first entry. The weights' network must have been linked."""
    prepare(matchup, _kernel())
    measures = list(dict.fromkeys(each[:3] for each in preferences))
    asked = (
        np.array([source.numbers_of(each) for each in scopes]),
        np.array(
            [
                [
                    source.number_in(MEASURES, name),
                    a,
                    b,
                    MEASURES[name].names is not True,
                    MEASURES[name].names is not False,
                ]
                for name, a, b in measures
            ]
        ),
    )
    setup = matchup.setup
    width = min(MAX_TILES, max(setup.colours, setup.tiles_each * (setup.rules.rack_order == "sorted")))

    def part(deals: range, stop: np.ndarray) -> list[np.ndarray]:
        size = len(deals) * matchup.rotations * setup.rules.rounds * (setup.tiles_each + setup.colours)
        labels, applies = np.zeros((size, LABELS), np.int64), np.zeros((size, len(scopes)), np.bool_)
        utilities, values = np.full((size, width), -np.inf, np.float32), np.zeros((size, len(measures), width))
        request = Packed(_Request(weights, *asked, labels, applies, utilities, values, count := np.zeros(1, np.int64)))
        with blaming(matchup, matchup.entries):
            table = set_table(matchup, matchup.entries, stop)
            table.set_decision_hook(_kernel(), request.address)
            table.play(range(deals.start, deals.stop, len(deals)))
        return _ranked(*(each[: count[0]] for each in (labels, applies, utilities, values)))

    step = max(1, LANES * 3 // setup.rules.rounds // 2)
    with Threads(workers, matchup.interpreted) as threads:
        tasks = (
            functools.partial(part, range(matchup.stop)[start : start + step], threads.stop)
            for start in range(0, matchup.stop, step)
        )
        parts = list(threads.in_order(tasks, 2 * workers))
    labels, applies, costs, *ranks = (
        np.moveaxis(np.concatenate(each), 0, -1).copy() for each in zip(*parts, strict=True)
    )
    by_preference = {each: ranks[each.most][measures.index(each[:3])] for each in preferences}
    return Sample(
        labels, costs, dict(zip(scopes, applies, strict=True)), by_preference, matchup.stop * matchup.rotations
    )


def _ranked(labels: np.ndarray, applies: np.ndarray, utilities: np.ndarray, values: np.ndarray) -> list[np.ndarray]:
    """With costs for the utilities, and for the values their ranks from the lowest and from the highest."""
    is_move = np.isfinite(utilities)
    costs = np.where(is_move, utilities.max(1, keepdims=True) - utilities, 0)
    return [labels, applies, costs, *(_beaten_by(sign * values, is_move[:, None]) for sign in (1, -1))]


def _beaten_by(values: np.ndarray, is_move: np.ndarray) -> np.ndarray:
    """For each move, how many have a lower value."""
    count = np.zeros(values.shape, np.uint8)
    for other in range(values.shape[-1]):
        count += (values[..., other, None] < values) & is_move[..., other, None]
    return count


def state_at(matchup: Matchup, labels: np.ndarray) -> State:
    """The game of one choice of its sample, when that choice was due."""
    deal, rotation = divmod(int(labels[GAME]), matchup.rotations)
    table, games = set_table(matchup, matchup.entries), dict[int, State]()
    table.play_only(rotation)
    with blaming(matchup, matchup.entries):
        table.play(range(deal, deal + 1), kept=games)
    return next(each for each in states_of(games[labels[GAME]]) if watching.clock_of(each.view()) == labels[CLOCK])
