"""Where a strategy with a memory keeps its instance: in a store for each seat of each game.

An instance has been shown each of its seat's choices since the game BEGAN. Where that is not so, as in a game that has
just been loaded, a new one is shown them again.
"""

from collections.abc import Callable
from typing import Any

from impar_sim.compiler.library.intrinsics import BailOut, keep, kept_at, open_store
from impar_sim.engine.information.knowledge import seat_at
from impar_sim.engine.information.view import View
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.clock import clock_of
from impar_sim.engine.simulator.layout import FRESH, IN_PYTHON, KEPT, UNKNOWN, WORD
from impar_sim.engine.simulator.providing import REPLAY, STORES, provide
from impar_sim.engine.tiles import Move
from impar_sim.native import stores
from impar_sim.native.jit import inlined
from impar_sim.native.memory import Block, byte, set_byte, set_word_at, word, word_at

# Our words of a store: its state, the policy and the clock of its last decision, and where compiled code's instance is.
STATE, POLICY, CLOCK, INSTANCE, STORE = range(stores.OWNERS_WORDS, stores.OWNERS_WORDS + 5 * WORD, WORD)
WORK_BYTES = 256 << 20  # for all else that one decision makes
STAYS_IN_PYTHON = "the seat's memory is in Python"


@inlined
def store_of(table: Block, lane: int) -> int:
    """The address of the store of a lane's mover, whose STATE says whether it is fit for this decision."""
    if not word(table, at.STORES + lane * WORD):
        provide(table, STORES, lane)
    first = word(table, at.STORES + lane * WORD)
    news = byte(table, at.NEWS + lane)
    if news != KEPT:
        for seat in range(word(table, at.PLAYERS)):
            set_word_at(first + seat * STORE + STATE, news)
        set_byte(table, at.NEWS + lane, KEPT)
    store = first + seat_at(table, lane, word(table, at.TURN)) * STORE
    goes_on = word_at(store + POLICY) == word(table, at.POLICY) and word_at(store + CLOCK) < clock_of(table)
    if word_at(store + STATE) != FRESH and not goes_on:
        set_word_at(store + STATE, UNKNOWN)
    return store


@inlined
def note_decision(table: Block, store: int, state: int) -> None:
    """Note that a store's instance is being shown the decision in hand, in compiled code or in Python."""
    set_word_at(store + STATE, state)
    set_word_at(store + POLICY, word(table, at.POLICY))
    set_word_at(store + CLOCK, clock_of(table))


def opened_store(view: View) -> int:
    """In compiled code, open the store of a view's seat. It must come before the decision allocates."""
    table = view._table
    store = store_of(table, view._lane)
    if word_at(store + STATE) == UNKNOWN:
        provide(table, REPLAY, view._lane)
    if word_at(store + STATE) == IN_PYTHON:
        raise BailOut(STAYS_IN_PYTHON)
    if word_at(store + STATE) == FRESH:
        stores.empty(store)
        set_word_at(store + INSTANCE, 0)
    note_decision(table, store, KEPT)
    open_store(store, clock_of(table), word(table, at.WORK), WORK_BYTES)
    return store


def instance_in(store: int, make: Callable[[Any], Callable[..., Move]], values: Any) -> Any:
    """In compiled code, the instance in the store that is open. At the seat's first decision it is made."""
    if not word_at(store + INSTANCE):
        set_word_at(store + INSTANCE, keep(make, values))
    return kept_at(word_at(store + INSTANCE))
