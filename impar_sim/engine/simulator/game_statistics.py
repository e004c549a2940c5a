"""The game hook that collects the statistics of the game itself, and the functions that read its output.

Like every game hook, it takes the table, the address to write to, and how far lane 0 is into the deals being played.
"""

import numpy as np

from impar_sim.compiler.kernels import kernel
from impar_sim.engine.rules import MAX_PLAYERS, MAX_ROUNDS, WIN
from impar_sim.engine.setups import Setup
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.layout import DONE, ROW, SEES_OWN, WIDE_ROW, WORD
from impar_sim.engine.simulator.rounds import games_in, share_among
from impar_sim.engine.simulator.scores import total_scores
from impar_sim.engine.simulator.tallying import MEASURE_COUNT, add_to_measure, bank_measure, measured
from impar_sim.native.jit import compiled, inlined
from impar_sim.native.lanes import (
    Lanes,
    dot,
    everywhere,
    load,
    minimum,
    ones,
    store_wide,
    times,
    total,
    where,
    widen,
)
from impar_sim.native.memory import Block, add_to_word, byte, set_byte, wide_cell, word

# Each statistic is a ratio of two measures: a count, and its base, the games or rounds in which it was counted.
# TURN_WINS has one statistic for each turn, and LEADER_WINS one for each round.
TIE_BREAK, SHARED_WIN, REAL_CHOICE, TURN_WINS = range(4)
LEADER_WINS = TURN_WINS + MAX_PLAYERS
_STATISTICS = LEADER_WINS + MAX_ROUNDS
_REACHED = MEASURE_COUNT + _STATISTICS  # by round, the games that had it

# The output has five words for each statistic, which are sums over deals. After them come a histogram of the margins,
# and one of the scores for each entry.
_COUNT, _COUNT_SQUARED, _BASE, _BASE_SQUARED, _PRODUCT, _SUMS = range(6)
_HISTOGRAMS = _SUMS * _STATISTICS
LEADER_UNIT = WIN * WIN  # joint leaders split the lead as joint winners split the win

# Two rows in which `count_outcomes` marks the games that were level on points, and those whose win was shared.
_IS_LEVEL = at.SPARE
_IS_SHARED = at.SPARE + ROW


@compiled
def count_outcomes(table: Block, out: int, lane: int) -> None:
    """Add one game to the histograms, and mark whether it was level on points and whether its win was shared."""
    least = word(table, at.LEAST_IN_A_GAME)
    bins = word(table, at.MOST_IN_A_GAME) - least + 1
    best = second = bins
    winners = 0
    for seat in range(word(table, at.PLAYERS)):
        score = wide_cell(table, at.TOTALS + seat * WIDE_ROW + 4 * lane) - least
        entry = byte(table, at.SEATED + seat * ROW + lane) % SEES_OWN
        add_to_word(out, (_HISTOGRAMS + (entry + 1) * bins + score) * WORD, 1)
        second = min(second, max(best, score))
        best = min(best, score)
        if byte(table, at.SHARES + seat * ROW + lane) > 0:
            winners += 1
    add_to_word(out, (_HISTOGRAMS + second - best) * WORD, 1)
    set_byte(table, _IS_LEVEL + lane, second == best)
    set_byte(table, _IS_SHARED + lane, winners > 1)


@compiled
def leaders_share(table: Block, round_: int) -> Lanes:
    """The share of the win that went to whoever had the lowest total after this round."""
    players = word(table, at.PLAYERS)
    best = widen(1 << 30)
    for seat in range(players):
        best = minimum(best, total_scores(table, round_, seat))
    leaders = shares = everywhere(0)
    for seat in range(players):
        leads = ones(total_scores(table, round_, seat) == best)
        leaders += leads
        shares += where(leads, load(table, at.SHARES + seat * ROW), 0)
    return times(widen(shares), share_among(leaders))


@compiled
def count_round(table: Block, round_: int) -> None:
    """Add one round's real choices, early leaders and disputes taken by turn to their measures."""
    reached = load(table, at.LAST_ROUND) >= round_
    size = word(table, at.TILES_EACH)
    choices = load(table, at.REAL_CHOICES + round_ * at.ROUND_ROWS)
    add_to_measure(table, _REACHED + round_, ones(reached))
    add_to_measure(table, MEASURE_COUNT + REAL_CHOICE, where(reached, choices, 0))
    add_to_measure(table, MEASURE_COUNT + LEADER_WINS + round_, where(reached, leaders_share(table, round_), 0))
    for turn in range(word(table, at.PLAYERS)):
        wins = everywhere(0)
        for dispute in range(round_ * size, (round_ + 1) * size):
            wins += ones(load(table, at.dispute_rows(table, dispute) + at.DISPUTE_WINNING) == turn)
        add_to_measure(table, MEASURE_COUNT + TURN_WINS + turn, where(reached, wins, 0))


@inlined
def bank_statistics(table: Block, out: int) -> None:
    """Add the measures of the deals that have just been played to the output, and clear them."""
    rounds = word(table, at.ROUNDS)
    rounds_played = widen(0)
    for round_ in range(rounds):
        rounds_played += measured(table, _REACHED + round_)
    for statistic in range(LEADER_WINS + rounds):
        if statistic < REAL_CHOICE:
            base = measured(table, _REACHED)  # every game has a first round
        elif statistic < LEADER_WINS:
            base = rounds_played
        else:
            base = measured(table, _REACHED + statistic - LEADER_WINS)
        sums = out + _SUMS * statistic * WORD
        add_to_word(sums, _BASE * WORD, total(base))
        add_to_word(sums, _BASE_SQUARED * WORD, dot(base, base))
        add_to_word(sums, _PRODUCT * WORD, dot(base, measured(table, MEASURE_COUNT + statistic)))
        bank_measure(table, MEASURE_COUNT + statistic, sums + _COUNT * WORD)
    for round_ in range(rounds):
        store_wide(table, at.MEASURES + (_REACHED + round_) * WIDE_ROW, 0)


@kernel("the engine's statistics")
def collect_statistics(table: Block, out: int, offset: int) -> int:
    """Measure the games that have just ended. After a deal's last game, add its measures to the output."""
    for lane in range(games_in(table)):
        count_outcomes(table, out, lane)
    add_to_measure(table, MEASURE_COUNT + TIE_BREAK, load(table, _IS_LEVEL))
    add_to_measure(table, MEASURE_COUNT + SHARED_WIN, load(table, _IS_SHARED))
    for round_ in range(word(table, at.ROUND) + 1):
        count_round(table, round_)
    if word(table, at.ROTATION) == word(table, at.ROTATIONS) - 1:
        bank_statistics(table, out)
    return DONE


def ratio_sums(statistics: list[int], statistic: int) -> list[int]:
    """The five sums of one statistic, from the hook's output."""
    return statistics[_SUMS * statistic : _SUMS * (statistic + 1)]


def _bins(setup: Setup) -> int:
    return setup.most_in_a_game - setup.least_in_a_game + 1


def histogram(statistics: list[int], setup: Setup, entry: int | None) -> dict[int, int]:
    """How many games ended with each of an entry's scores, or with None, each margin between the two lowest totals."""
    if entry is None:
        start = _HISTOGRAMS
        lowest = 0
    else:
        start = _HISTOGRAMS + (1 + entry) * _bins(setup)
        lowest = setup.least_in_a_game
    return dict(enumerate(statistics[start : start + _bins(setup)], lowest))


def room_for_statistics(setup: Setup, entries: int) -> np.ndarray:
    return np.zeros(_HISTOGRAMS + (1 + entries) * _bins(setup), np.int64)
