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
from impar_sim.engine.simulator.clock import clock_of
from impar_sim.engine.tiles import MAX_TILES
from impar_sim.game.referee import states_of
from impar_sim.native.bits import lowest_bit, without_lowest
from impar_sim.native.memory import Block
from impar_sim.native.requests import ArrayKind, BoolRows, FloatRows, Floats, Packed, WordRows, Words, reader
from impar_sim.running.chunks import blaming, prepare, set_table
from impar_sim.running.matchups import Matchup
from impar_sim.running.threads import Threads

# What is noted of each choice besides its features, and then how many such labels there are.
GAME, CLOCK, MOVES, MADE, TILES_LEFT, LABELS = range(6)


class _Request(NamedTuple):
    """What the compiled hook is asked, and the arrays in which it writes a row for each choice."""

    weights: Floats
    scopes: WordRows  # each is the numbers of its situation and its condition, and its limit
    measures: WordRows  # each is its number, a and b, and whether it suits playing and whether naming
    labels: WordRows  # [choice, label]
    applies: BoolRows  # [choice, scope]
    utilities: FloatRows  # [choice, move]
    values: Annotated[np.ndarray, ArrayKind(np.dtype(np.float64), 3)]  # [choice, measure, move]
    written: Words  # its one number is how many rows have been written


_request_at = reader(_Request)


class SampledChoices(NamedTuple):
    """The choices of so many `games`. The last axis of each array is the choice."""

    labels: np.ndarray  # [label]
    costs: np.ndarray  # [move]: how far under the best it is, in chances of winning, and 0 where there is no move
    applies: dict[Scope, np.ndarray]
    ranks: dict[Preference, np.ndarray]  # [move]: how many moves it likes better
    games: int


@functools.cache
def _kernel() -> Kernel:
    """The hook that the engine calls at each decision, which notes those of the first entry."""
    in_situation, holds, measure = source.feature_functions()

    def note_choices(table: Block, address: int, _: int) -> int:
        request = _request_at(address)
        scopes = request.scopes
        measures = request.measures
        context = context_for(View(table, 0), request.weights, False)
        lanes = watching.choices_of_first_entry(table)
        while lanes:
            lane = lowest_bit(lanes)
            lanes = without_lowest(lanes)
            view = watching.honest_view(table, lane)
            ahead = view.lookahead
            row = int(request.written[0])
            forget_deal(context)
            labels = request.labels[row]
            labels[GAME] = watching.game_number(table, lane)
            labels[CLOCK] = clock_of(table)
            labels[MOVES] = len(view.moves)
            labels[TILES_LEFT] = view.tiles_left
            for at in range(len(scopes)):
                situation, condition, limit = int(scopes[at, 0]), int(scopes[at, 1]), int(scopes[at, 2])
                request.applies[row, at] = in_situation(view, situation, 0, 0) and holds(view, condition, limit, 0)
            whether_it_suits = 4 if view.naming else 3  # a column of `measures`
            for index, move in enumerate(view.moves):
                if move == watching.move_made(table, lane):
                    labels[MADE] = index
                request.utilities[row, index] = utility(context, ahead, values_after(context, ahead, move))
                for at in range(len(measures)):
                    if measures[at, whether_it_suits]:
                        number, a, b = int(measures[at, 0]), int(measures[at, 1]), int(measures[at, 2])
                        request.values[row, at, index] = measure(view, move, number, a, b)
            request.written[0] = row + 1
        return 0

    return Kernel(note_choices, "the features")


def sample_of(
    matchup: Matchup, weights: np.ndarray, scopes: list[Scope], preferences: list[Preference], workers: int
) -> SampledChoices:
    """Play a matchup, and note the real choices of its first entry. The weights' network must have been linked."""
    prepare(matchup, _kernel())
    measures = list(dict.fromkeys(map(_measure_in, preferences)))
    scope_rows = np.array([source.numbers_of(scope) for scope in scopes])
    measure_rows = np.array([_row_of(*measure) for measure in measures])
    deals_at_once = max(1, LANES * 3 // matchup.setup.rules.rounds // 2)
    all_deals = range(matchup.stop)
    with Threads(workers, matchup.interpreted) as threads:
        sample = functools.partial(_sample_deals, matchup, weights, scope_rows, measure_rows, threads.stop)
        tasks = (
            functools.partial(sample, all_deals[first : first + deals_at_once]) for first in all_deals[::deals_at_once]
        )
        parts = list(threads.in_order(tasks, 2 * workers))
    labels, applies, costs, from_lowest, from_highest = map(_joined, zip(*parts, strict=True))
    ranks = {}
    for preference in preferences:
        by_measure = from_highest if preference.most else from_lowest
        ranks[preference] = by_measure[measures.index(_measure_in(preference))]
    by_scope = dict(zip(scopes, applies, strict=True))
    return SampledChoices(labels, costs, by_scope, ranks, games=matchup.stop * matchup.rotations)


def _measure_in(preference: Preference) -> tuple[str, int, int]:
    """What a preference for the least shares with that for the most."""
    return preference.measure, preference.a, preference.b


def _row_of(name: str, a: int, b: int) -> list[int]:
    """A measure as a row of a request's `measures`."""
    return [source.number_in(MEASURES, name), a, b, MEASURES[name].for_playing, MEASURES[name].for_naming]


def _joined(parts: tuple[np.ndarray, ...]) -> np.ndarray:
    """One array from those of each few deals, with the choice moved from its first axis to its last."""
    return np.moveaxis(np.concatenate(parts), 0, -1).copy()


def _sample_deals(
    matchup: Matchup, weights: np.ndarray, scopes: np.ndarray, measures: np.ndarray, stop: np.ndarray, deals: range
) -> list[np.ndarray]:
    """By choice: the labels, which scopes apply, the moves' costs, and their ranks from the lowest and the highest."""
    setup = matchup.setup
    most_choices = len(deals) * matchup.rotations * setup.rules.rounds * (setup.tiles_each + setup.colours)
    most_moves = setup.colours
    if setup.rules.rack_order == "sorted":
        most_moves = min(MAX_TILES, max(setup.colours, setup.tiles_each))
    request = _Request(
        weights,
        scopes,
        measures,
        labels=np.zeros((most_choices, LABELS), np.int64),
        applies=np.zeros((most_choices, len(scopes)), np.bool_),
        utilities=np.full((most_choices, most_moves), -np.inf, np.float32),
        values=np.zeros((most_choices, len(measures), most_moves)),
        written=np.zeros(1, np.int64),
    )
    packed = Packed(request)
    with blaming(matchup, matchup.entries):
        table = set_table(matchup, matchup.entries, stop)
        table.set_decision_hook(_kernel(), packed.address)
        table.play(range(deals.start, deals.stop, len(deals)))
    count = request.written[0]
    utilities = request.utilities[:count]
    values = request.values[:count]
    is_move = np.isfinite(utilities)
    costs = np.where(is_move, utilities.max(1, keepdims=True) - utilities, 0)
    from_lowest = _beaten_by(values, is_move[:, None])
    from_highest = _beaten_by(-values, is_move[:, None])
    return [request.labels[:count], request.applies[:count], costs, from_lowest, from_highest]


def _beaten_by(values: np.ndarray, is_move: np.ndarray) -> np.ndarray:
    """For each move, how many have a lower value."""
    count = np.zeros(values.shape, np.uint8)
    for other in range(values.shape[-1]):
        count += (values[..., other, None] < values) & is_move[..., other, None]
    return count


def state_at(matchup: Matchup, labels: np.ndarray) -> State:
    """The game of one choice of its sample, when that choice was due."""
    deal, rotation = divmod(int(labels[GAME]), matchup.rotations)
    games: dict[int, State] = {}
    table = set_table(matchup, matchup.entries)
    table.play_only(rotation)
    with blaming(matchup, matchup.entries):
        table.play(range(deal, deal + 1), kept=games)
    states = states_of(games[labels[GAME]])
    return next(state for state in states if state.clock == labels[CLOCK])
