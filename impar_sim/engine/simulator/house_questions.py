"""Asking the house rules, about one game at a time. Each is an address that is passed as data, as a strategy is.

A rule is asked only when its answer is needed, so the engine asks about whole disputes, and a view about the rest. A
dispute's tiles go to it as a *run*: their codes in one word, a byte for each turn, with the leader's lowest.
"""

from typing import Any

from impar_sim.engine.house_rules import MOST_POINTS
from impar_sim.engine.rules import WIN
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.layout import WORD, has_rule
from impar_sim.engine.simulator.rulebook import Contest
from impar_sim.engine.simulator.scoreboard import Scoreboard, scoreboard_of
from impar_sim.engine.simulator.scores import round_score, set_round_score
from impar_sim.engine.tiles import STRIDE
from impar_sim.native.bits import bit_count, highest_bit, lowest_bit, without_lowest
from impar_sim.native.jit import compiled, compiled_form, inlined, never_inline
from impar_sim.native.memory import Block, Callback, byte, call, set_byte, set_word, word, word_at

TILE_BITS = NUMBER_BITS = 8


def _give_up() -> None:
    """The rule's Python has left its error with the Callback, where whoever called compiled code will find it."""
    raise Callback.caught() or RuntimeError("a house rule failed")


@compiled_form(_give_up)
def _compiled_give_up() -> Any:
    def give_up() -> None:
        raise RuntimeError("a house rule failed")

    return give_up


@inlined
def _ask(rule: int, about: Any, moment: int) -> int:
    """No answer is negative. Wherever a rule's compiled code gives up, its Python has the last word."""
    answer = call(word_at(rule + at.RULE_CODE), about, moment, rule)
    if answer < 0:
        answer = call(word_at(rule + at.RULE_PYTHON), about, moment, answer)
        if answer < 0:
            _give_up()
    return answer


@inlined
def run_with(run: int, turn: int, colour: int, value: int) -> int:
    return run | STRIDE * colour + value << TILE_BITS * turn


@inlined
def code_at(run: int, turn: int) -> int:
    """0 if that turn has not been played."""
    return run >> TILE_BITS * turn & (1 << TILE_BITS) - 1


@inlined
def length_of(run: int) -> int:
    return highest_bit(run) // TILE_BITS + 1


@inlined
def value_at(run: int, turn: int) -> int:
    return (code_at(run, turn) - 1) % STRIDE + 1


@inlined
def run_of(table: Block, lane: int) -> int:
    """The tiles of the dispute in hand."""
    count, run = word(table, at.TURN) + word(table, at.NAMING), 0
    for turn in range(count):
        play = at.play_rows(table, word(table, at.PLAYED) - count + turn)
        run |= byte(table, play + at.PLAY_TILE + lane) << TILE_BITS * turn
    return run


@inlined
def moment_of(table: Block, round_: int, disputes_left: int) -> int:
    """The round, and the dispute's number in it, in one word."""
    return round_ << NUMBER_BITS | word(table, at.TILES_EACH) - disputes_left


@inlined
def this_moment(table: Block) -> int:
    return moment_of(table, word(table, at.ROUND), word(table, at.TILES_LEFT))


@inlined
def taker_of(table: Block, run: int, moment: int) -> int:
    return _ask(word(table, at.TAKER_RULE), run, moment)


@inlined
def points_of(table: Block, run: int, moment: int) -> int:
    return _ask(word(table, at.POINTS_RULE), run, moment) - MOST_POINTS


@inlined
def overruled(table: Block, contest: Contest, run: int, moment: int) -> Contest:
    """What the rulebook makes of these tiles, corrected by any house rules."""
    led, highest, winning, stake = contest
    if has_rule(table, at.TAKER_RULE):
        winning = taker_of(table, run, moment)
        highest = value_at(run, winning)
    return Contest(led, highest, winning, points_of(table, run, moment) if has_rule(table, at.POINTS_RULE) else stake)


@compiled
def _ask_about_round(table: Block, offset: int, lane: int, round_: int, board: Scoreboard) -> int:
    never_inline()
    for seat in range(word(table, at.PLAYERS)):
        total = 0
        for earlier in range(round_):
            total += round_score(table, lane, earlier, seat)
        set_word(table, at.ASKED_POINTS + seat * WORD, board.points(seat))
        set_word(table, at.ASKED_TAKEN + seat * WORD, board.taken(seat))
        set_word(table, at.ASKED_TOTALS + seat * WORD, total)
    return _ask(word(table, offset), table, round_)


@inlined
def scored(table: Block, lane: int, round_: int, board: Scoreboard) -> Scoreboard:
    """A round whose disputes are over, with its scores in place of its points."""
    if has_rule(table, at.ROUND_SCORES_RULE):
        _ask_about_round(table, at.ROUND_SCORES_RULE, lane, round_, board)
        for seat in range(word(table, at.PLAYERS)):
            board = board.plus(seat, word(table, at.GIVEN_SCORES + seat * WORD) - board.points(seat), 0)
    return board


@inlined
def winners_of(table: Block, lane: int, round_: int, board: Scoreboard) -> int:
    """As bits."""
    return _ask_about_round(table, at.WINNERS_RULE, lane, round_, board)


@inlined
def _blame(table: Block, lanes: int) -> int:
    """The first of some lanes. A failure will name its game."""
    set_word(table, at.LANE, lowest_bit(lanes))
    return lowest_bit(lanes)


@compiled
def judge_disputes(table: Block) -> None:
    """Once all have played, in every game that goes on."""
    lanes, moment = word(table, at.PLAYING), this_moment(table)
    while lanes:
        lane, lanes = _blame(table, lanes), without_lowest(lanes)
        usual = Contest(0, 0, byte(table, at.WINNING + lane), byte(table, at.STAKE + lane))
        contest = overruled(table, usual, run_of(table, lane), moment)
        set_byte(table, at.WINNING + lane, contest.winning)
        set_byte(table, at.STAKE + lane, contest.stake)


@compiled
def score_rounds(table: Block) -> None:
    lanes, round_ = word(table, at.PLAYING), word(table, at.ROUND)
    while lanes:
        lane, lanes = _blame(table, lanes), without_lowest(lanes)
        board = scored(table, lane, round_, scoreboard_of(table, lane))
        for seat in range(word(table, at.PLAYERS)):
            set_round_score(table, lane, round_, seat, board.points(seat))


@compiled
def choose_openers(table: Block, lanes: int) -> None:
    while lanes:
        lane, lanes = _blame(table, lanes), without_lowest(lanes)
        opener = _ask_about_round(table, at.NEXT_ROUND_RULE, lane, word(table, at.ROUND), scoreboard_of(table, lane))
        set_byte(table, at.NEXT_OPENER + lane, opener)


@compiled
def choose_winners(table: Block, lanes: int) -> None:
    while lanes:
        lane, lanes = _blame(table, lanes), without_lowest(lanes)
        winners = winners_of(table, lane, word(table, at.ROUND), scoreboard_of(table, lane))
        for seat in range(word(table, at.PLAYERS)):
            set_byte(table, at.SHARES + seat * at.ROW + lane, (winners >> seat & 1) * (WIN // bit_count(winners)))
