"""Kernels that look at each finished game, for what a plain match does not collect.

Each takes the table, the address to write to, and how far lane 0 is into the range of deals being played.
"""

from impar_sim.engine import layout as at
from impar_sim.engine.bits import bit_count
from impar_sim.engine.deals import ENTRY_SHARES, MEASURE_COUNT, add_to_measure, bank_measure
from impar_sim.engine.game import total_score
from impar_sim.engine.jit import compiled
from impar_sim.engine.lanes import everywhere, load, minimum, narrow, times, widen
from impar_sim.engine.layout import DONE, ROW, SEES_OWN, WIDE_ROW, WORD
from impar_sim.engine.memory import add_to_word, byte, set_byte, set_word, wide_cell, word
from impar_sim.engine.rules import MAX_PLAYERS, MAX_ROUNDS, WIN

# The statistics: these measures' sums and squares, then a histogram of margins, then one of scores for each entry.
TIE_BREAK, SHARED_WIN, REAL_CHOICE, TURN_WINS = range(4)
LEADER_WINS = TURN_WINS + MAX_PLAYERS
STATISTIC_COUNT = LEADER_WINS + MAX_ROUNDS
HISTOGRAMS = 2 * STATISTIC_COUNT
MOST_PER_ROUND = 120
LEADER_UNIT = WIN * WIN  # joint leaders split the lead as joint winners split the win


@compiled
def count_outcomes(table: int, out: int, lane: int) -> None:
    """The statistics that need a look at one game at a time."""
    bins = MOST_PER_ROUND * word(table, at.ROUNDS) + 1
    best = second = bins
    winners = 0
    for seat in range(word(table, at.PLAYERS)):
        score = wide_cell(table, at.STANDING + seat * WIDE_ROW + 4 * lane) >> 8
        entry = byte(table, at.SEATED + seat * ROW + lane) % SEES_OWN
        add_to_word(out, (HISTOGRAMS + (entry + 1) * bins + score) * WORD, 1)
        best, second = min(best, score), min(second, max(best, score))
        winners += byte(table, at.SHARES + seat * ROW + lane) > 0
    add_to_word(out, (HISTOGRAMS + second - best) * WORD, 1)
    set_byte(table, at.SPARE + lane, second == best)
    set_byte(table, at.SPARE + ROW + lane, winners > 1)


@compiled
def follow_leaders(table: int, round_: int) -> None:
    """Credit whoever had the lowest total after this round with their share of the win."""
    players = word(table, at.PLAYERS)
    best = widen(1 << 30)
    for seat in range(players):
        best = minimum(best, total_score(table, seat, round_))
    leaders = shares = everywhere(0)
    for seat in range(players):
        leads = narrow(total_score(table, seat, round_) == best)
        leaders -= leads
        shares += leads & load(table, at.SHARES + seat * ROW)
    for count in range(1, players + 1):
        credit = times(widen((leaders == count) & shares), WIN // count)
        add_to_measure(table, MEASURE_COUNT + LEADER_WINS + round_, credit)


def observe_statistics(table: int, out: int, offset: int) -> int:
    """Kernel: the game's own statistics."""
    rounds, size = word(table, at.ROUNDS), word(table, at.RACK_TILES)
    for lane in range(bit_count(word(table, at.ACTIVE))):
        count_outcomes(table, out, lane)
    add_to_measure(table, MEASURE_COUNT + TIE_BREAK, load(table, at.SPARE))
    add_to_measure(table, MEASURE_COUNT + SHARED_WIN, load(table, at.SPARE + ROW))
    for round_ in range(rounds):
        add_to_measure(table, MEASURE_COUNT + REAL_CHOICE, load(table, at.REAL_CHOICES + round_ * ROW))
        follow_leaders(table, round_)
        for turn in range(word(table, at.PLAYERS)):
            wins = everywhere(0)
            for dispute in range(round_ * size, (round_ + 1) * size):
                wins -= load(table, at.DISPUTE_WINNING + dispute * at.DISPUTE) == turn
            add_to_measure(table, MEASURE_COUNT + TURN_WINS + turn, wins)
    if word(table, at.ROTATION) == word(table, at.ROTATIONS) - 1:
        for statistic in range(LEADER_WINS + rounds):
            bank_measure(table, MEASURE_COUNT + statistic, out + 2 * statistic * WORD)
    return DONE


def observe_first_entry(table: int, out: int, offset: int) -> int:
    """Kernel: one word per deal, the shares that the first entry won."""
    for lane in range(bit_count(word(table, at.ACTIVE))):
        set_word(out, (offset + lane) * WORD, wide_cell(table, at.MEASURES + ENTRY_SHARES * WIDE_ROW + 4 * lane))
    return DONE


def observe_seats(table: int, out: int, offset: int) -> int:
    """Kernel: for each game and seat, a byte for the entry, one for its shares and one for each round's score."""
    players, rounds = word(table, at.PLAYERS), word(table, at.ROUNDS)
    for lane in range(bit_count(word(table, at.ACTIVE))):
        game = (offset + lane) * word(table, at.ROTATIONS) + word(table, at.ROTATION)
        for seat in range(players):
            row = (game * players + seat) * (2 + rounds)
            set_byte(out, row, byte(table, at.SEATED + seat * ROW + lane) % SEES_OWN)
            set_byte(out, row + 1, byte(table, at.SHARES + seat * ROW + lane))
            for round_ in range(rounds):
                set_byte(out, row + 2 + round_, byte(table, at.SCORES + (round_ * MAX_PLAYERS + seat) * ROW + lane))
    return DONE
