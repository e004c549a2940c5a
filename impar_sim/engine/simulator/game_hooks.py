"""Game hooks: kernels that run after each game to collect what a plain match does not, and how to read their output.

Each takes the table, the address to write to, and how far lane 0 is into the range of deals being played.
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
    store,
    store_wide,
    times,
    total,
    where,
    widen,
)
from impar_sim.native.memory import Block, add_to_word, byte, set_byte, wide_cell, word

# Each statistic is a ratio of two measures: a count, and the games or rounds in which it was counted. Its five words
# are the sum and the squares of each, and their products. Then come a histogram of margins, and one of scores for
# each entry.
TIE_BREAK, SHARED_WIN, REAL_CHOICE, TURN_WINS = range(4)
LEADER_WINS = TURN_WINS + MAX_PLAYERS
_STATISTICS = LEADER_WINS + MAX_ROUNDS
_REACHED = MEASURE_COUNT + _STATISTICS  # by round, the games that had it
_HISTOGRAMS = 5 * _STATISTICS
LEADER_UNIT = WIN * WIN  # joint leaders split the lead as joint winners split the win
HISTORY_HEADER, OUTCOME_ROWS = ROW, 1 + 2 * MAX_PLAYERS


@compiled
def count_outcomes(table: Block, out: int, lane: int) -> None:
    """The statistics that need a look at one game at a time."""
    least = word(table, at.LEAST_IN_A_GAME)
    bins = word(table, at.MOST_IN_A_GAME) - least + 1
    best = second = bins
    winners = 0
    for seat in range(word(table, at.PLAYERS)):
        score = wide_cell(table, at.TOTALS + seat * WIDE_ROW + 4 * lane) - least
        entry = byte(table, at.SEATED + seat * ROW + lane) % SEES_OWN
        add_to_word(out, (_HISTOGRAMS + (entry + 1) * bins + score) * WORD, 1)
        best, second = min(best, score), min(second, max(best, score))
        winners += byte(table, at.SHARES + seat * ROW + lane) > 0
    add_to_word(out, (_HISTOGRAMS + second - best) * WORD, 1)
    set_byte(table, at.SPARE + lane, second == best)
    set_byte(table, at.SPARE + ROW + lane, winners > 1)


@compiled
def leaders_share(table: Block, round_: int) -> Lanes:
    """The share of the win that went to whoever had the lowest total after this round."""
    players, best = word(table, at.PLAYERS), widen(1 << 30)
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
    reached, size = load(table, at.LAST_ROUND) >= round_, word(table, at.TILES_EACH)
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
    rounds, played = word(table, at.ROUNDS), widen(0)
    for round_ in range(rounds):
        played += measured(table, _REACHED + round_)
    for statistic in range(LEADER_WINS + rounds):
        by_round = REAL_CHOICE <= statistic < LEADER_WINS
        base, sums = played if by_round else measured(table, _REACHED + max(0, statistic - LEADER_WINS)), 5 * statistic
        add_to_word(out, (sums + 2) * WORD, total(base))
        add_to_word(out, (sums + 3) * WORD, dot(base, base))
        add_to_word(out, (sums + 4) * WORD, dot(base, measured(table, MEASURE_COUNT + statistic)))
        bank_measure(table, MEASURE_COUNT + statistic, out + sums * WORD)
    for round_ in range(rounds):
        store_wide(table, at.MEASURES + (_REACHED + round_) * WIDE_ROW, 0)


@kernel("the engine's statistics")
def collect_statistics(table: Block, out: int, offset: int) -> int:
    """The game's own statistics."""
    for lane in range(games_in(table)):
        count_outcomes(table, out, lane)
    add_to_measure(table, MEASURE_COUNT + TIE_BREAK, load(table, at.SPARE))
    add_to_measure(table, MEASURE_COUNT + SHARED_WIN, load(table, at.SPARE + ROW))
    for round_ in range(word(table, at.ROUND) + 1):
        count_round(table, round_)
    if word(table, at.ROTATION) == word(table, at.ROTATIONS) - 1:
        bank_statistics(table, out)
    return DONE


def ratio_sums(statistics: list[int], statistic: int) -> list[int]:
    return statistics[5 * statistic : 5 * statistic + 5]


def _bins(setup: Setup) -> int:
    return setup.most_in_a_game - setup.least_in_a_game + 1


def histogram(statistics: list[int], setup: Setup, entry: int | None) -> dict[int, int]:
    """The counts of an entry's scores, or with None of the margins between the two lowest totals."""
    counts = statistics[_HISTOGRAMS + (0 if entry is None else 1 + entry) * _bins(setup) :][: _bins(setup)]
    return dict(enumerate(counts, 0 if entry is None else setup.least_in_a_game))


def room_for_statistics(setup: Setup, entries: int) -> np.ndarray:
    return np.zeros(_HISTOGRAMS + (1 + entries) * _bins(setup), np.int64)


@kernel("the games' histories", by_numba=False)
def copy_history(table: Block, out: int, offset: int) -> int:
    """Copy rows of the table for driver/history.py. A header gives their number and their length."""
    count, width = word(out, 0), word(out, WORD)
    place, step = HISTORY_HEADER + word(table, at.ROTATION) * width + offset, word(table, at.ROTATIONS) * width
    store(out, place, load(table, at.LAST_ROUND))
    for seat in range(word(table, at.PLAYERS)):
        store(out, place + (1 + 2 * seat) * step, load(table, at.SEATED + seat * ROW))
        store(out, place + (2 + 2 * seat) * step, load(table, at.SHARES + seat * ROW))
    for row in range(count):
        store(out, place + (OUTCOME_ROWS + row) * step, load(table, at.SCORES + row * ROW))
    return DONE
