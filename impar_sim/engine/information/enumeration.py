"""The forecast under a house rule for `taker` or `points`, of which nothing can be assumed: every ending is tried."""

import numpy as np

from impar_sim.engine.information.forecast import Forecast
from impar_sim.engine.information.knowledge import rack_of, seat_at
from impar_sim.engine.information.sets import VALUES, in_colour, tile_with
from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.engine.simulator import house_questions, rulebook, tile_runs
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.layout import has_rule
from impar_sim.engine.simulator.rulebook import Contest
from impar_sim.engine.tiles import MAX_COLOURS, MAX_TILES, NONE
from impar_sim.native.bitsets import any_in, first, size, without_first
from impar_sim.native.jit import compiled, inlined, never_inline
from impar_sim.native.memory import Block, word

# Each later player but the last adds a branch for each tile, and for each colour that a top tile may name.
_MOST_WAITING = 1 + (MAX_PLAYERS - 2) * (MAX_TILES + MAX_COLOURS * (MAX_COLOURS - 1))
# A branch that waits is a dispute so far: the next turn, the tiles, the current colour and the stake.
_TURN, _RUN, _COLOUR, _STAKE, _BRANCH = range(5)


@compiled
def enumerated(table: Block, lane: int, contest: Contest, run: int, colour: int) -> Forecast:
    """The mover's forecast, where `contest` and `run` already include their tile.

    `colour` is current for the next player, or NONE for whichever colour costs the mover least.
    """
    never_inline()
    if word(table, at.TURN) == word(table, at.PLAYERS) - 1:
        return _ending(table, run, contest.stake, 1.0)
    best = _search(table, lane, contest, run, max(colour, 0))
    if colour == NONE:
        for named in range(1, word(table, at.COLOURS)):
            other = _search(table, lane, contest, run, named)
            if other.points < best.points:
                best = other
    return best


@inlined
def _ending(table: Block, run: int, stake: int, chance: float) -> Forecast:
    """What one whole dispute, which comes about with this chance, adds to the mover's forecast."""
    moment = house_questions.this_moment(table)
    if has_rule(table, at.TAKER_RULE) and house_questions.taker_of(table, run, moment) != word(table, at.TURN):
        return Forecast(0.0, 0.0)
    if has_rule(table, at.POINTS_RULE):
        stake = house_questions.points_of(table, run, moment)
    return Forecast(chance, chance * stake)


@compiled
def _search(table: Block, lane: int, contest: Contest, run: int, colour: int) -> Forecast:
    """Add up every way in which the later players may end the dispute, depth first, with a stack of branches."""
    never_inline()
    own_turn = word(table, at.TURN)
    last_turn = word(table, at.PLAYERS) - 1
    colours = word(table, at.COLOURS)
    branches = np.empty((_MOST_WAITING, _BRANCH), np.int64)
    chances = np.empty(_MOST_WAITING)
    waiting = 0
    turn = own_turn + 1
    stake = contest.stake
    chance = 1.0
    total_chance = total_points = 0.0
    while True:
        rack = rack_of(table, lane, seat_at(table, lane, turn))
        following = rack & in_colour(VALUES, colour)
        legal = following if any_in(following) else rack
        chance /= size(legal)
        while any_in(legal):
            tile = tile_with(first(legal))
            legal = without_first(legal)
            before = Contest(contest.led, contest.highest, own_turn, stake)
            after = rulebook.contest_after(table, before, turn, tile.colour, tile.value)
            if after.winning != own_turn and not has_rule(table, at.TAKER_RULE):
                continue  # by the rulebook, a tile that is beaten stays so
            longer = tile_runs.run_with(run, turn, tile.colour, tile.value)
            if turn == last_turn:
                ending = _ending(table, longer, after.stake, chance)
                total_chance += ending.chance
                total_points += ending.points
                continue
            names = tile.value == at.top_value(table) and rulebook.may_name(table, turn)
            branch_count = colours if names else 1
            for named in range(branch_count):
                current = named if names else rulebook.colour_after(table, turn, colour, tile.colour)
                branches[waiting, _TURN] = turn + 1
                branches[waiting, _RUN] = longer
                branches[waiting, _COLOUR] = current
                branches[waiting, _STAKE] = after.stake
                chances[waiting] = chance / colours if names else chance
                waiting += 1
        if not waiting:
            return Forecast(total_chance, total_points)
        waiting -= 1
        turn = int(branches[waiting, _TURN])
        run = int(branches[waiting, _RUN])
        chance = float(chances[waiting])
        colour = int(branches[waiting, _COLOUR])
        stake = int(branches[waiting, _STAKE])
