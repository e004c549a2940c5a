"""Rounds and games: asking the strategies, moving the clock on, and deciding who won."""

from impar_sim.engine import layout as at
from impar_sim.engine.bits import lowest_bit
from impar_sim.engine.deal import sort
from impar_sim.engine.dispute import (
    close_dispute,
    illegal_lanes,
    name_colour,
    offer_moves,
    open_dispute,
    pass_lead,
    play_tile,
    round_the_table,
)
from impar_sim.engine.jit import compiled, inlined
from impar_sim.engine.lanes import (
    Lanes,
    everywhere,
    load,
    load_wide,
    minimum,
    narrow,
    store,
    store_wide,
    true_lanes,
    where,
    widen,
)
from impar_sim.engine.layout import BAG, DONE, FAILED, RACK, ROW, SEES_OWN, WIDE_ROW, WORD
from impar_sim.engine.memory import add_to_word, call, set_word, word
from impar_sim.engine.rules import MAX_PLAYERS, WIN


@inlined
def owner_mark(table: int, entry: int) -> int:
    """What the first row of a rack holds for this entry."""
    return entry + SEES_OWN * word(word(table, at.POLICIES + entry * WORD), at.POLICY_OPEN)


@compiled
def open_round(table: int, round_: int) -> None:
    """Hand out the racks that were dealt for this round."""
    players, size = word(table, at.PLAYERS), word(table, at.RACK_TILES)
    bag = at.DEALT + round_ * BAG * ROW
    for seat in range(players):
        rack, owner = at.RACKS + seat * RACK, load(table, at.SEATED + seat * ROW)
        store(table, rack, owner)
        for slot in range(size):
            store(table, rack + (slot + 1) * ROW, load(table, bag + (seat * size + slot) * ROW))
        ordered = owner >= (0 if word(table, at.SORTED) else SEES_OWN)
        if true_lanes(ordered):
            sort(table, rack + ROW, size, ordered)
        store(table, at.SCORES + (round_ * MAX_PLAYERS + seat) * ROW, 0)
    undealt = word(table, at.COLOURS_USED) * 10 - players * size
    for index in range(undealt):
        store(table, at.UNDEALT + index * ROW, load(table, bag + (players * size + index) * ROW))

    if round_ == 0:
        opener = everywhere(0)
    elif word(table, at.LAST_WINNER_OPENS):
        opener = load(table, at.LAST_WINNER)
    else:
        opener = round_the_table(load(table, at.OPENER) + 1, players)
    set_word(table, at.UNDEALT_COUNT, undealt)
    set_word(table, at.ROUND, round_)
    set_word(table, at.TILES_LEFT, size)
    set_word(table, at.PLAYED, round_ * players * size)
    store(table, at.REAL_CHOICES + round_ * ROW, 0)
    store(table, at.OPENER, opener)
    store(table, at.LEADER, 0)
    pass_lead(table, opener)
    open_dispute(table)
    offer_moves(table)


@compiled
def advance(table: int) -> int:
    """Make the chosen move in every lane, and go on to the next decision."""
    illegal = illegal_lanes(table)
    if illegal:
        set_word(table, at.LANE, lowest_bit(illegal))
        return FAILED
    if word(table, at.NAMING):
        name_colour(table)
    else:
        play_tile(table)
        if word(table, at.NAMING):
            return DONE
    add_to_word(table, at.TURN, 1)
    if word(table, at.TURN) == word(table, at.PLAYERS):
        close_dispute(table)
        if word(table, at.TILES_LEFT) == 0:
            return DONE
        open_dispute(table)
    offer_moves(table)
    return DONE


@inlined
def ask_strategies(table: int) -> int:
    """Call each strategy once, with all the lanes in which it has a choice to make."""
    for entry in range(word(table, at.ENTRIES)):
        owner = load(table, at.RACKS + word(table, at.TURN) * RACK)
        lanes = true_lanes(owner == owner_mark(table, entry)) & word(table, at.ASKED)
        if lanes:
            policy = word(table, at.POLICIES + entry * WORD)
            set_word(table, at.OPEN, word(policy, at.POLICY_OPEN))
            status = call(word(policy, at.POLICY_CODE), table, lanes, policy)
            if status != DONE:
                return status
    return DONE


@compiled
def play_until(table: int, last_round: int) -> int:
    """Play on from the decision in hand to the end of `last_round`."""
    while True:
        if word(table, at.TILES_LEFT) == 0:
            if word(table, at.ROUND) >= last_round:
                return DONE
            open_round(table, word(table, at.ROUND) + 1)
        status = ask_strategies(table) or advance(table)
        if status != DONE:
            return status


@inlined
def total_score(table: int, seat: int, last_round: int) -> Lanes:
    points = widen(0)
    for round_ in range(last_round + 1):
        points += load(table, at.SCORES + (round_ * MAX_PLAYERS + seat) * ROW)
    return points


@compiled
def share_win(table: int, last_round: int) -> None:
    """The lowest total wins, then the lowest score in the last round. Those still tied share the win."""
    players = word(table, at.PLAYERS)
    best = widen(1 << 30)
    for seat in range(players):
        last = load(table, at.SCORES + (last_round * MAX_PLAYERS + seat) * ROW)
        standing = (total_score(table, seat, last_round) << 8) + last
        store_wide(table, at.STANDING + seat * WIDE_ROW, standing)
        best = minimum(best, standing)
    winners = share = everywhere(0)
    for seat in range(players):
        won = narrow(load_wide(table, at.STANDING + seat * WIDE_ROW) == best)
        store(table, at.SHARES + seat * ROW, won)
        winners -= won
    for count in range(1, MAX_PLAYERS + 1):
        share = where(winners == count, WIN // count, share)
    for seat in range(players):
        store(table, at.SHARES + seat * ROW, load(table, at.SHARES + seat * ROW) & share)
