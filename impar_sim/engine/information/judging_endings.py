"""What some listed endings of a dispute add to the forecast of one tile, by the house rules in force."""

from typing import NamedTuple

from impar_sim.engine.house_rules import MOST_POINTS
from impar_sim.engine.information.endings import Listing, bound_under, from_start, place_in, values_in
from impar_sim.engine.information.kept_forecasts import Forecast
from impar_sim.engine.information.odds import one_in
from impar_sim.engine.information.sets import tile_with
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator import memos, rulebook, tile_runs
from impar_sim.engine.simulator.layout import has_rule, variant
from impar_sim.native.bits import highest_bit, lowest_bit
from impar_sim.native.jit import inlined
from impar_sim.native.memory import Block, word


class Mover(NamedTuple):
    """What judging an ending needs to know of the mover's tile."""

    place: int  # what it adds to the dispute's place in a memo
    stake: int  # once it is down
    bound: int  # by the rulebook, it survives the endings that are under this


@inlined
def mover_with(table: Block, lane: int, code: int) -> Mover:
    value = tile_with(code).value
    place = memos.place_of(word(table, at.TURN), code)
    return Mover(place, rulebook.stake_with(table, lane, value), bound_under(rulebook.value_to_win(table, value)))


@inlined
def judged(table: Block, mover: Mover, listing: Listing, start: int, stop: int) -> Forecast:
    """What the endings in a range of indexes add to the mover's forecast.

    A loop with no call and no branch is far quicker. So where one rule decides, it first tries that rule's memo alone.
    """
    takers = memos.memo_of(table, at.TAKER_RULE)
    worths = memos.memo_of(table, at.POINTS_RULE)
    found = Forecast(0.0, 0.0)
    is_known = False
    if takers and not has_rule(table, at.POINTS_RULE):
        found, is_known = _by_remembered_takers(table, takers, mover, listing, start, stop)
    elif worths and not has_rule(table, at.TAKER_RULE):
        found, is_known = _by_remembered_points(worths, mover, listing, start, stop)
    return found if is_known else _by_asking(table, mover, listing, start, stop)


@inlined
def _by_remembered_takers(
    table: Block, memo: int, mover: Mover, listing: Listing, start: int, stop: int
) -> tuple[Forecast, bool]:
    """The endings' forecast by the memo of the rule for `taker`, and whether that knew every answer."""
    chance = 0.0
    points = 0.0
    least_answer = 1
    own_answer = word(table, at.TURN) + memos.BIAS
    option = variant(table, at.POINTS)
    for index in range(from_start(start), stop):
        ending = int(listing.endings[index])
        answer = memos.remembered(memo, mover.place | place_in(ending))
        least_answer = min(least_answer, answer)
        weight = float(listing.chances[index]) * _one_if(answer == own_answer)
        chance += weight
        points += weight * _stake_after(table, option, mover.stake, ending)
    return Forecast(chance, points), least_answer > 0


@inlined
def _by_remembered_points(memo: int, mover: Mover, listing: Listing, start: int, stop: int) -> tuple[Forecast, bool]:
    """The endings' forecast by the memo of the rule for `points`, and whether that knew every answer that counts."""
    chance = 0.0
    points = 0.0
    least_answer = 1
    for index in range(from_start(start), stop):
        ending = int(listing.endings[index])
        answer = memos.remembered(memo, mover.place | place_in(ending))
        takes = ending < mover.bound
        least_answer = min(least_answer, answer + int(not takes))
        weight = float(listing.chances[index]) * _one_if(takes)
        chance += weight
        points += weight * (answer - memos.BIAS - MOST_POINTS)
    return Forecast(chance, points), least_answer > 0


@inlined
def _one_if(condition: bool) -> float:
    """1.0 or 0.0, from a table, since LLVM would make a branch of `float(condition)`."""
    return one_in(int(condition))


@inlined
def _by_asking(table: Block, mover: Mover, listing: Listing, start: int, stop: int) -> Forecast:
    chance = 0.0
    points = 0.0
    for index in range(start, stop):
        ending = int(listing.endings[index])
        place = mover.place | place_in(ending)
        if has_rule(table, at.TAKER_RULE):
            takes = memos.taker_at(table, place) == word(table, at.TURN)
        else:
            takes = ending < mover.bound
        if not takes:
            continue
        if has_rule(table, at.POINTS_RULE):
            worth = memos.points_at(table, place)
        else:
            worth = _stake_after(table, variant(table, at.POINTS), mover.stake, ending)
        chance += float(listing.chances[index])
        points += float(listing.chances[index]) * worth
    return Forecast(chance, points)


@inlined
def _stake_after(table: Block, option: int, stake: int, ending: int) -> int:
    """The stake once an ending's tiles are added, by a built-in `points` option under a house rule for `taker`."""
    if option == at.LOWEST_VALUE:
        return lowest_bit(values_in(ending) | (1 << stake))
    if option == at.HIGHEST_VALUE:
        return highest_bit(values_in(ending) | (1 << stake))
    if option == at.SUM_OF_VALUES:
        run = memos.run_at(place_in(ending))
        for turn in range(word(table, at.TURN) + 1, word(table, at.PLAYERS)):
            stake += tile_runs.value_at(run, turn)
    return stake
