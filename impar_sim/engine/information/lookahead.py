"""What one player would know after some imagined moves of this round. It is stepped by the rulebook's own functions."""

from __future__ import annotations

from impar_sim.engine.information import knowledge
from impar_sim.engine.information.knowledge import seat_from, stretch
from impar_sim.engine.information.odds import Odds, by_position, evenly, nth_value
from impar_sim.engine.information.sets import Moves, Tiles, check_colour, in_colour, tile_with, values_of
from impar_sim.engine.simulator import house_questions as house
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator import rulebook
from impar_sim.engine.simulator.rulebook import Contest
from impar_sim.engine.simulator.scoreboard import Scoreboard
from impar_sim.engine.simulator.scores import round_score
from impar_sim.engine.tiles import NONE, Move, Tile
from impar_sim.native.bits import bit_count, is_under
from impar_sim.native.bitsets import Bits, any_in, first, placed, size, without_first
from impar_sim.native.jit import compiled, inlined, never_inline, whole
from impar_sim.native.memory import Block, atomic_word, word
from impar_sim.native.value_classes import ValueClass, value_type


@value_type
class Perspective(ValueClass):
    """Whose knowledge, of which game and round."""

    table: Block
    lane: int
    seat: int
    round: int


@value_type
class OwnTiles(ValueClass):
    """What a player knows of their own rack: how many tiles it has from each group of the `unseen` ones.

    `guess` holds those counts, as the lowest tiles of each group. `marks` are the plays that divide the groups.
    """

    unseen: Bits
    guess: Bits
    marks: Bits


@value_type
class DisputeState(ValueClass):
    """A dispute under way. It has the fields of a Contest, and its tiles as a run."""

    leader: int
    turn: int
    naming: int
    current: int
    led: int
    highest: int
    winning: int
    stake: int
    run: int

    @property
    def contest(self) -> Contest:
        return Contest(self.led, self.highest, self.winning, self.stake)


@inlined
def dispute_with(leader: int, turn: int, naming: int, current: int, contest: Contest, run: int) -> DisputeState:
    return DisputeState(
        leader, turn, naming, current, contest.led, contest.highest, contest.winning, contest.stake, run
    )


@inlined
def fresh_dispute(table: Block, leader: int) -> DisputeState:
    return dispute_with(leader, 0, 0, NONE, Contest(NONE, 0, 0, rulebook.opening_stake(table)), 0)


@inlined
def _lowest(values: int, count: int) -> int:
    return values & (2 << nth_value(values, count - 1)) - 1 if count > 0 else 0


@compiled
def own_tiles(rack: Bits, unseen: Bits, marks: Bits) -> OwnTiles:
    """The result is the same for every rack that fits what its owner knows, so it leaks no hidden value."""
    rest, guess = unseen, placed(0, 0)
    while any_in(rest):
        group = knowledge.first_group(marks, rest)
        rest &= ~group
        for _ in range(size(rack & group)):
            guess, group = guess | placed(1, first(group)), without_first(group)
    return OwnTiles(unseen, guess, marks)


@value_type
class Lookahead(ValueClass):
    """The round as you would know it after some imagined moves, yours and others'.

    It is stepped by the engine's own rules, and never changes. A member that the view also has means the same here.
    """

    _perspective: Perspective
    _own: OwnTiles
    _dispute: DisputeState
    _gone: Bits
    _board: Scoreboard
    _left: int

    @property
    def _table(self) -> Block:
        return self._perspective.table

    @property
    def players(self) -> int:
        return word(self._table, at.PLAYERS)

    def _checked(self, seat: int) -> int:
        if not is_under(whole(seat), self.players):
            raise IndexError("no such seat")
        return whole(seat)

    def _rack(self, seat: int) -> Bits:
        owned = knowledge.owned_by(self._table, self._perspective.lane, self._checked(seat))
        return self._own.guess if seat == self.seat else owned & ~self._gone

    def _is_sorted(self, seat: int) -> bool:
        return word(self._table, at.SORTED) | word(self._table, at.OPEN) & (seat == self.seat) != 0

    @property
    def seat(self) -> int:
        """Yours."""
        return self._perspective.seat

    @property
    def round(self) -> int:
        return self._perspective.round

    @property
    def mover(self) -> int:
        """The seat to move."""
        return seat_from(self._table, self._dispute.leader, self._dispute.turn)

    @property
    def turn(self) -> int:
        """The mover's place in the dispute."""
        return self._dispute.turn

    @property
    def naming(self) -> bool:
        return self._dispute.naming != 0

    @property
    def current_colour(self) -> int:
        return self._dispute.current

    @property
    def led_colour(self) -> int:
        return self._dispute.led

    @property
    def highest(self) -> int:
        return self._dispute.highest

    @property
    def stake(self) -> int:
        return self._dispute.stake

    @property
    def winning_seat(self) -> int:
        return NONE if self.highest == 0 else seat_from(self._table, self._dispute.leader, self._dispute.winning)

    @property
    def disputes_left(self) -> int:
        """In this round, the current one included. At 0 the round is over, and there are no moves."""
        return self._left

    def round_score(self, seat: int) -> int:
        """A seat's points in this round."""
        return self._board.points(self._checked(seat))

    def taken(self, seat: int) -> int:
        """How many of this round's disputes a seat has taken."""
        return self._board.taken(self._checked(seat))

    def tile_at(self, turn: int) -> Tile:
        """The tile that was played at this turn of the current dispute."""
        if not is_under(whole(turn), self.turn + self._dispute.naming):
            raise IndexError("no tile has been played at that turn")
        return tile_with(house.code_at(self._dispute.run, whole(turn)))

    def score(self, seat: int) -> int:
        """A seat's points in the game."""
        points = self.round_score(seat)
        for round_ in range(self.round):
            points += round_score(self._table, self._perspective.lane, round_, whole(seat))
        return points

    @property
    def over(self) -> bool:
        """Whether the game is."""
        if self._left:
            return False
        highest = 0  # a target is above it
        for seat in range(self.players):
            highest = max(highest, self.score(seat))
        return not (rulebook.has_round_after(self._table, self.round) and rulebook.under_target(self._table, highest))

    def share(self, seat: int) -> float:
        """A seat's share of the win, if the game ended now."""
        if at.has_rule(self._table, at.WINNERS_RULE):
            winners = house.winners_of(self._table, self._perspective.lane, self.round, self._board)
            return (winners >> self._checked(seat) & 1) / bit_count(winners)
        own, tied = rulebook.standing(self.score(seat), self.round_score(seat)), 0
        for other in range(self.players):
            theirs = rulebook.standing(self.score(other), self.round_score(other))
            if theirs < own:
                return 0.0
            tied += theirs == own
        return 1 / tied

    def tiles(self, seat: int) -> Tiles:
        """An opponent's tiles, or for your own seat the unseen ones."""
        bits = self._own.unseen if seat == self.seat else self._rack(seat)
        return Tiles(bits, word(self._table, at.COLOURS), at.top_value(self._table))

    def held(self, seat: int, colour: int) -> int:
        """How many tiles of a colour a seat holds."""
        return bit_count(values_of(self._rack(seat), check_colour(colour, word(self._table, at.COLOURS))))

    def chance_held(self, tile: Tile) -> float:
        """The chance that a tile is in your rack."""
        if tile not in self.tiles(self.seat):
            return 0.0
        colour, value = whole(tile[0]), whole(tile[1])
        group = values_of(self._own.unseen, colour) & stretch(values_of(self._own.marks, colour), value)
        return bit_count(group & values_of(self._own.guess, colour)) / bit_count(group)

    def colour_key(self, colour: int) -> int:
        """A number that differs wherever what you know of a colour's tiles does, among lookaheads from one view."""
        colour = check_colour(colour, word(self._table, at.COLOURS))
        return values_of(self._gone, colour) << 13 | values_of(self._own.guess, colour)

    @property
    def moves(self) -> Moves:
        """The mover's distinct legal moves."""
        rack, ordered, bits = self._rack(self.mover), self._is_sorted(self.mover), placed(0, 0)
        following = self.current_colour != NONE and values_of(rack, max(self.current_colour, 0)) != 0
        for colour in range(word(self._table, at.COLOURS)):
            held = bit_count(values_of(rack, colour))
            options = rulebook.options(held, ordered, following & (self.current_colour != colour))
            bits |= in_colour((1 << (1 if self.naming else options)) - 1, colour)
        return Moves(bits)

    def odds(self, move: Move) -> Odds:
        """What the tile that the mover plays with this move may be, as far as you know."""
        colour, position, mover, own = whole(move[0]), whole(move[1]), self.mover, self._own
        if self.naming or not is_under(position, self.held(mover, colour)):
            raise IndexError("the mover holds no tile at that colour and position; when naming, moves are not tiles")
        rack = values_of(self._rack(mover), colour)
        group = values_of(own.unseen, colour) if mover == self.seat else rack
        if self._is_sorted(mover):
            values, row = by_position(group, rack, values_of(own.marks, colour), position)
        else:
            values, row = evenly(group)
        return Odds(values, row, colour, word(self._table, at.COLOURS), at.top_value(self._table))

    def after(self, move: Move, value: int = 0) -> Lookahead:
        """After the mover's move, whose tile turns out to have this value. A naming needs none."""
        move, value = Move(whole(move[0]), whole(move[1])), whole(value)
        return _after(self, move, value)

    def __repr__(self) -> str:
        racks = [self._own.guess, self._own.marks, *map(self.tiles, range(self.players))]
        return f"<Lookahead: seat {self.mover} to move, {vars(self._dispute)}, {racks}, {vars(self._board)}>"


@compiled
def _after(ahead: Lookahead, move: Move, value: int) -> Lookahead:
    never_inline()
    if not ahead._left or move not in ahead.moves or not (ahead.naming or ahead.odds(move)[value] > 0):
        raise ValueError("after takes one of the moves, and a value that its odds allow")
    return stepped(ahead, move, value)


@inlined
def stepped(ahead: Lookahead, move: Move, value: int) -> Lookahead:
    """`after`, for a move and a value that are known to be possible."""
    stop = word(ahead._table, at.STOP)
    if stop and atomic_word(stop):  # a search may be very long
        raise RuntimeError("the run was stopped")
    table, now, own, gone = ahead._table, ahead._dispute, ahead._own, ahead._gone
    if ahead.naming:
        now = dispute_with(now.leader, now.turn + 1, 0, move.colour, now.contest, now.run)
    else:
        own = _without(own, move, value, ahead._is_sorted(ahead.seat)) if ahead.mover == ahead.seat else own
        now, gone = _with_tile(ahead, move.colour, value), gone | in_colour(1 << value, move.colour)
    if now.turn < ahead.players:
        return Lookahead(ahead._perspective, own, now, gone, ahead._board, ahead._left)
    board = ahead._board.plus(seat_from(table, now.leader, now.winning), now.stake, 1)
    if ahead._left == 1:
        board = house.scored(table, ahead._perspective.lane, ahead.round, board)
    leader = seat_from(table, now.leader, rulebook.places_to_next_leader(table, now.winning))
    return Lookahead(ahead._perspective, own, fresh_dispute(table, leader), gone, board, ahead._left - 1)


@inlined
def _with_tile(ahead: Lookahead, colour: int, value: int) -> DisputeState:
    table, now = ahead._table, ahead._dispute
    contest = rulebook.contest_after(table, now.contest, now.turn, colour, value)
    run = house.run_with(now.run, now.turn, colour, value)
    contest = house.overruled(table, contest, run, house.moment_of(table, ahead.round, ahead._left))
    names = 1 if value == at.top_value(table) and rulebook.may_name(table, now.turn) else 0
    current = rulebook.colour_after(table, now.turn, now.current, colour)
    return dispute_with(now.leader, now.turn + 1 - names, names, current, contest, run)


@inlined
def _without(own: OwnTiles, move: Move, value: int, ordered: bool) -> OwnTiles:
    """On a sorted rack, the position shows how many of the tile's group lie on each side of it."""
    colour, tile, lower = move.colour, 1 << value, (1 << value) - 1
    near, rack = stretch(values_of(own.marks, colour), value), values_of(own.guess, colour)
    group, rest = values_of(own.unseen, colour) & near & ~tile, bit_count(rack & near) - 1
    under = move.position - bit_count(rack & ~near & lower)
    kept = _lowest(group & lower, under) | _lowest(group & ~lower, rest - under) if ordered else _lowest(group, rest)
    guess = own.guess & ~in_colour(near, colour) | in_colour(kept, colour)
    return OwnTiles(own.unseen & ~in_colour(tile, colour), guess, own.marks | in_colour(tile if ordered else 0, colour))
