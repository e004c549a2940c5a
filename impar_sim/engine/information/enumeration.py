"""The forecast under a house rule for `taker` or `points`, of which nothing can be assumed: every ending is tried."""

import numpy as np

from impar_sim.engine.information.forecast import Forecast
from impar_sim.engine.information.knowledge import rack_of, seat_at
from impar_sim.engine.information.sets import VALUES, in_colour, tile_with
from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.engine.simulator import house_questions as house
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator import rulebook
from impar_sim.engine.simulator.layout import has_rule
from impar_sim.engine.simulator.rulebook import Contest
from impar_sim.engine.tiles import MAX_COLOURS, MAX_TILES, NONE
from impar_sim.native.bitsets import any_in, first, size, without_first
from impar_sim.native.jit import compiled, inlined, never_inline
from impar_sim.native.memory import Block, word

# Each later player but the last adds a branch for each tile, and for each colour that a top tile may name.
_MOST_WAITING = 1 + (MAX_PLAYERS - 2) * (MAX_TILES + MAX_COLOURS * (MAX_COLOURS - 1))


@compiled
def enumerated(table: Block, lane: int, contest: Contest, run: int, colour: int) -> Forecast:
    """`contest` and `run` include the mover's tile. `colour` is current for the next, or NONE for the cheapest."""
    never_inline()
    if word(table, at.TURN) == word(table, at.PLAYERS) - 1:
        return _ending(table, run, contest.stake, 1.0)
    best = _search(table, lane, contest, run, max(colour, 0))
    for named in range(1, word(table, at.COLOURS) if colour == NONE else 0):
        other = _search(table, lane, contest, run, named)
        best = other if other.points < best.points else best
    return best


@inlined
def _ending(table: Block, run: int, stake: int, chance: float) -> Forecast:
    moment = house.this_moment(table)
    if has_rule(table, at.TAKER_RULE) and house.taker_of(table, run, moment) != word(table, at.TURN):
        return Forecast(0.0, 0.0)
    return Forecast(
        chance, chance * (house.points_of(table, run, moment) if has_rule(table, at.POINTS_RULE) else stake)
    )


@compiled
def _search(table: Block, lane: int, contest: Contest, run: int, colour: int) -> Forecast:
    """Depth first. A branch that waits is a dispute so far: the next turn, the tiles, the colour and the stake."""
    never_inline()
    own, last, colours = word(table, at.TURN), word(table, at.PLAYERS) - 1, word(table, at.COLOURS)
    branches, chances = np.empty((_MOST_WAITING, 4), np.int64), np.empty(_MOST_WAITING)
    turn, stake, chance, waiting, total_chance, total_points = own + 1, contest.stake, 1.0, 0, 0.0, 0.0
    while True:
        rack = rack_of(table, lane, seat_at(table, lane, turn))
        legal = rack & in_colour(VALUES, colour) if any_in(rack & in_colour(VALUES, colour)) else rack
        chance /= size(legal)
        while any_in(legal):
            tile, legal = tile_with(first(legal)), without_first(legal)
            before = Contest(contest.led, contest.highest, own, stake)
            after = rulebook.contest_after(table, before, turn, tile.colour, tile.value)
            if after.winning != own and not has_rule(table, at.TAKER_RULE):
                continue  # by the rulebook, a tile that is beaten stays so
            longer = house.run_with(run, turn, tile.colour, tile.value)
            if turn == last:
                ending = _ending(table, longer, after.stake, chance)
                total_chance, total_points = total_chance + ending.chance, total_points + ending.points
                continue
            names = tile.value == at.top_value(table) and rulebook.may_name(table, turn)
            for named in range(colours if names else 1):
                current = named if names else rulebook.colour_after(table, turn, colour, tile.colour)
                branches[waiting, 0], branches[waiting, 1] = turn + 1, longer
                branches[waiting, 2], branches[waiting, 3] = current, after.stake
                chances[waiting] = chance / colours if names else chance
                waiting += 1
        if not waiting:
            return Forecast(total_chance, total_points)
        waiting -= 1
        turn, run, chance = int(branches[waiting, 0]), int(branches[waiting, 1]), float(chances[waiting])
        colour, stake = int(branches[waiting, 2]), int(branches[waiting, 3])
