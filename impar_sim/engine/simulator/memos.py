"""What a house rule for `taker` or `points` has answered about whole disputes, so that it is asked only once.

A forecast asks about hundreds of disputes, and a run comes back to each many times. A dispute's *place* is its tiles'
codes side by side, with the leader's lowest. A byte for every place would not fit the processor's cache, but a rule
treats most tiles alike. So its *memo* keeps *rows* of answers, by the leader's tile, and keeps each different row once.
An index gives the row for the other players' tiles.

Threads share a memo without a lock. Each claims a new row for itself, and enters it in the index only when it is whole.
"""

import numpy as np

from impar_sim.engine.house_rules import MOST_POINTS
from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.engine.simulator import house_questions, tile_runs
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.layout import WORD, top_value
from impar_sim.engine.tiles import STRIDE
from impar_sim.native.arrays import aligned_zeros
from impar_sim.native.jit import compiled, inlined, never_inline
from impar_sim.native.memory import Block, byte_at, call, claim, set_byte_at, word, word_at

_CODE_BITS = 7
_CODES = 1 << _CODE_BITS
PLACE_BITS = _CODE_BITS * MAX_PLAYERS
_MOST_PLAYERS = 4  # with more, a run would seldom come back to a dispute

BIAS = 1  # a row's byte is the number that the rule's code returned plus this, or 0 if the rule must be asked
# Two rows stay all zeros. The index has the one until the rule has been asked, and the other if its row found no room.
_UNASKED = 0
_NO_ROOM = 255
# A memo is the rows, then the number of those that have been claimed, and then the index.
_CLAIMED = (_NO_ROOM + 1) * _CODES
_INDEX = _CLAIMED + _CODES


def new_memo(players: int) -> np.ndarray | None:
    """An empty memo, or None if a game of so many players has none."""
    return aligned_zeros(_INDEX + _CODES ** (players - 1)) if players <= _MOST_PLAYERS else None


@inlined
def memo_of(table: Block, option: int) -> int:
    """The address of the memo of the rule at this offset, or 0 if there is no such rule or it has none."""
    return word_at(word(table, option) + at.RULE_MEMO) if word(table, option) else 0


@inlined
def place_of(turn: int, code: int) -> int:
    """What a tile at this turn adds to its dispute's place."""
    return code << (turn * _CODE_BITS)


@inlined
def run_at(place: int) -> int:
    """The run of the tiles that make a place."""
    run = 0
    for turn in range(MAX_PLAYERS):
        run = tile_runs.run_with_code(run, turn, (place >> (turn * _CODE_BITS)) & (_CODES - 1))
    return run


@inlined
def remembered(memo: int, place: int) -> int:
    """A memo's byte for a dispute."""
    row = byte_at(memo + _INDEX + (place >> _CODE_BITS))
    return byte_at(memo + row * _CODES + (place & (_CODES - 1)))


@inlined
def taker_at(table: Block, place: int) -> int:
    """The turn that takes a whole dispute."""
    answer = _learned(table, at.TAKER_RULE, place)
    if answer:
        return answer - BIAS
    return house_questions.taker_of(table, run_at(place), house_questions.this_moment(table))


@inlined
def points_at(table: Block, place: int) -> int:
    """The worth of a whole dispute."""
    answer = _learned(table, at.POINTS_RULE, place)
    if answer:
        return answer - BIAS - MOST_POINTS
    return house_questions.points_of(table, run_at(place), house_questions.this_moment(table))


@inlined
def _learned(table: Block, option: int, place: int) -> int:
    """The memo's byte for a dispute, once its row has been asked for. Without a memo it is 0."""
    memo = memo_of(table, option)
    if not memo:
        return 0
    entry = memo + _INDEX + (place >> _CODE_BITS)
    if byte_at(entry) == _UNASKED:
        others = (place >> _CODE_BITS) << _CODE_BITS
        set_byte_at(entry, _row_for(table, word(table, option), memo, others))
    return remembered(memo, place)


@compiled
def _row_for(table: Block, rule: int, memo: int, others: int) -> int:
    """Ask a rule about every tile that might be led before the `others`, and return the number of that row.

    Some of those disputes cannot happen, so only its compiled code is asked, and a failure just leaves a 0.
    """
    never_inline()
    words = np.zeros(_CODES // WORD, np.int64)  # the row, eight bytes at a time
    run = run_at(others)
    for colour in range(word(table, at.COLOURS)):
        for code in range(STRIDE * colour + 1, STRIDE * colour + top_value(table) + 1):
            answer = call(word_at(rule + at.RULE_CODE), run | code, house_questions.this_moment(table), rule)
            words[code // WORD] |= max(answer + BIAS, 0) << (8 * (code % WORD))
    for row in range(1, min(word_at(memo + _CLAIMED) + 1, _NO_ROOM)):
        differences = 0
        for index in range(len(words)):
            differences |= int(words[index]) ^ word_at(memo + row * _CODES + index * WORD)
        if not differences:
            return row
    row = claim(memo + _CLAIMED) + 1
    if row >= _NO_ROOM:
        return _NO_ROOM
    for code in range(_CODES):
        set_byte_at(memo + row * _CODES + code, (int(words[code // WORD]) >> (8 * (code % WORD))) & 0xFF)
    return row
