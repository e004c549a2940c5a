"""What a player knows. docs/view.md is the reference."""

from __future__ import annotations

from typing import NamedTuple

from impar_sim.engine import knowledge
from impar_sim.engine import layout as at
from impar_sim.engine.bits import bit_count, lowest_bit, nth_bit
from impar_sim.engine.knowledge import rack_of, stretch, wrap
from impar_sim.engine.layout import ROW, WORD
from impar_sim.engine.memory import byte, call, set_word, word
from impar_sim.engine.odds import Odds
from impar_sim.engine.plays import Plays
from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.engine.sets import EACH_COLOUR, VALUES, Moves, Tiles, check_colour
from impar_sim.engine.streams import below
from impar_sim.engine.tiles import COLOURS, NONE, STRIDE, Move
from impar_sim.engine.values import Value, value_type


class Outcome(NamedTuple):
    """Means over roll-outs: your points and an opponent's in the rest of the round, and your chance of the game."""

    points: float
    opponent_points: float
    win_chance: float


@value_type
class Policy(Value):
    """A strategy that was passed as another's parameter, to play in its roll-outs."""

    __slots__ = ("_address",)
    _address: int


@value_type
class View(Value):
    """What the player to move knows. It is read-only, and valid during one decision.

    Seats count from 0, the game's first leader, to the left. Rounds and turns count from 0 too.
    """

    __slots__ = ("_lane", "_table")
    _lane: int
    _table: int

    @property
    def naming(self) -> bool:
        """True if you have just played a 10 and must name a colour. False if you must play a tile."""
        return word(self._table, at.NAMING) != 0

    @property
    def leading(self) -> bool:
        """True if you must play the first tile of a dispute."""
        return word(self._table, at.TURN) + word(self._table, at.NAMING) == 0

    @property
    def following(self) -> bool:
        """True if you must play a tile of the current colour."""
        return byte(self._table, at.FOLLOWING + self._lane) != 0 and not self.naming

    @property
    def moves(self) -> Moves:
        """The distinct legal moves, ordered by colour and then position."""
        if self.naming:
            return Moves(EACH_COLOUR & (1 << STRIDE * self.colours) - 1)
        bits = 0
        for colour in range(COLOURS):
            bits |= (1 << byte(self._table, at.OPTIONS + colour * ROW + self._lane)) - 1 << STRIDE * colour
        return Moves(bits)

    @property
    def players(self) -> int:
        """The number of players, 3 to 6."""
        return word(self._table, at.PLAYERS)

    @property
    def colours(self) -> int:
        """The number of colours in play: 4 with three players, else 5."""
        return word(self._table, at.COLOURS_USED)

    @property
    def rounds(self) -> int:
        """The number of rounds in the game."""
        return word(self._table, at.ROUNDS)

    @property
    def sorted_racks(self) -> bool:
        """True under `rack_order=sorted`."""
        return word(self._table, at.SORTED) | word(self._table, at.OPEN) != 0

    @property
    def off_colour_changes(self) -> bool:
        """True under `off_colour=changes`."""
        return word(self._table, at.OFF_COLOUR_CHANGES) != 0

    @property
    def winner_leads(self) -> bool:
        """True under `next_leader=winner`."""
        return word(self._table, at.WINNER_LEADS) != 0

    @property
    def last_winner_opens(self) -> bool:
        """True under `next_round=last_winner`."""
        return word(self._table, at.LAST_WINNER_OPENS) != 0

    @property
    def ten_names_colour(self) -> bool:
        """True under `ten_names_colour=true`."""
        return word(self._table, at.TEN_NAMES) != 0

    @property
    def round(self) -> int:
        """The current round, from 0."""
        return word(self._table, at.ROUND)

    @property
    def opener(self) -> int:
        """The seat that led the first dispute of this round."""
        return byte(self._table, at.OPENER + self._lane)

    @property
    def leader(self) -> int:
        """The seat that leads this dispute."""
        return byte(self._table, at.LEADER + self._lane)

    @property
    def turn(self) -> int:
        """Your place in this dispute: 0 for the leader, `players - 1` for the last."""
        return word(self._table, at.TURN)

    @property
    def seat(self) -> int:
        """Your seat."""
        return wrap(self.leader + self.turn, self.players)

    def seat_after(self, places: int) -> int:
        """The seat `places` to your left, from `-players` to `players`: 1 plays just after you, -1 just before."""
        if not -self.players <= places <= self.players:
            raise IndexError("seat_after takes a number from -players to players")
        return wrap(self.seat + places, self.players)

    @property
    def current_colour(self) -> int:
        """The colour to follow, or -1 when you lead."""
        return byte(self._table, at.CURRENT + self._lane)

    @property
    def highest(self) -> int:
        """The highest value in this dispute so far, or 0 when you lead."""
        return byte(self._table, at.HIGHEST + self._lane)

    @property
    def lowest(self) -> int:
        """The lowest value in this dispute so far, or 10 when you lead: the most that it can cost."""
        return byte(self._table, at.LOWEST + self._lane)

    @property
    def winning_seat(self) -> int:
        """The seat that takes this dispute unless its tile is matched, or -1 when you lead."""
        return NONE if self.leading else wrap(self.leader + byte(self._table, at.WINNING + self._lane), self.players)

    @property
    def dispute(self) -> Plays:
        """The plays of this dispute so far. When you name a colour, your 10 is the last."""
        played = word(self._table, at.PLAYED)
        return Plays(self._lane, played - self.turn - word(self._table, at.NAMING), played, self._table)

    @property
    def plays(self) -> Plays:
        """Every play of the game so far, this dispute's included."""
        return Plays(self._lane, word(self._table, at.FORGOTTEN), word(self._table, at.PLAYED), self._table)

    def round_score(self, seat: int, round: int) -> int:
        """A seat's points in one round: so far in the current one, and 0 in those to come."""
        if not (0 <= seat < self.players and 0 <= round < self.rounds):
            raise IndexError("no such seat or round")
        if round > self.round:
            return 0
        return byte(self._table, at.SCORES + (round * MAX_PLAYERS + seat) * ROW + self._lane)

    def score(self, seat: int) -> int:
        """A seat's points in the game so far."""
        points = 0
        for round_ in range(self.round + 1):
            points += self.round_score(seat, round_)
        return points

    @property
    def tiles_left(self) -> int:
        """The number of tiles in your rack."""
        return word(self._table, at.TILES_LEFT) - word(self._table, at.NAMING)

    def held(self, colour: int) -> int:
        """The number of tiles of a colour in your rack."""
        check_colour(colour)
        return byte(self._table, at.HELD + colour * ROW + self._lane)

    def tiles(self, seat: int) -> Tiles:
        """An opponent's tiles. Asking for your own is an error."""
        turn = wrap(seat - self.leader, self.players)
        if not 0 <= seat < self.players or turn == self.turn:
            raise IndexError("view.tiles takes an opponent's seat: you cannot see your own tiles")
        return Tiles(rack_of(self._table, self._lane, turn))

    @property
    def unseen(self) -> Tiles:
        """Your own tiles together with the undealt ones."""
        own = rack_of(self._table, self._lane, self.turn)
        return Tiles(own if word(self._table, at.OPEN) else own | knowledge.undealt(self._table, self._lane))

    @property
    def out_of_sight(self) -> Tiles:
        """The unseen tiles together with this round's discards: what you might hold if you remembered nothing."""
        visible = knowledge.in_dispute(self._table, self._lane)
        for turn in range(self.players):
            if turn != self.turn:
                visible |= rack_of(self._table, self._lane, turn)
        return Tiles(knowledge.in_play(self._table) & ~visible)

    @property
    def discards(self) -> Tiles:
        """The tiles of this round's finished disputes."""
        hidden = rack_of(self._table, self._lane, self.turn) | knowledge.undealt(self._table, self._lane)
        return Tiles(self.out_of_sight._bits & ~hidden)

    def odds(self, move: Move, memory: bool = True) -> Odds:
        """The odds of the value of your tile at `move`, taking opponents' choices to reveal nothing.

        With `memory=False` they use only what is in sight now.
        """
        held = self.held(move.colour)
        if not 0 <= move.position < held:
            raise IndexError("you hold no tile at that colour and position; when naming, moves are not tiles")
        colour = VALUES << STRIDE * move.colour
        pool = (self.unseen if memory else self.out_of_sight)._bits & colour
        if not self.sorted_racks:
            return Odds(1, pool, 0)
        if not memory or bit_count(pool) == held:
            return Odds(held, pool, move.position)
        # The real rack is only a quick way to counts that the player could work out: see `stretch`.
        own = rack_of(self._table, self._lane, self.turn) & colour
        code = nth_bit(own, move.position)
        near = stretch(knowledge.own_plays(self._table, self._lane), code)
        return Odds(bit_count(own & near), pool & near, bit_count(own & near & (1 << code) - 1))

    def _draw(self) -> int:
        index = word(self._table, at.DRAWS)
        set_word(self._table, at.DRAWS, index + 1)
        return knowledge.game_draw(self._table, self._lane, index)

    def random(self) -> float:
        """A number from 0.0 up to 1.0, from the game's seeded stream."""
        return below(self._draw(), 1 << 53) / (1 << 53)

    def random_below(self, bound: int) -> int:
        """A whole number from 0 to `bound - 1`, from the game's seeded stream."""
        if bound < 1:
            raise ValueError("random_below needs a bound of at least 1")
        return below(self._draw(), bound)

    def redraw(self) -> Tiles:
        """A rack that you might be holding, drawn evenly from all that fit what you know."""
        own, rest, rack = rack_of(self._table, self._lane, self.turn), self.unseen._bits, 0
        dividers = knowledge.own_plays(self._table, self._lane) if self.sorted_racks else 0
        while rest:
            pool = rest & stretch(dividers, lowest_bit(rest))
            rest &= ~pool
            for _ in range(bit_count(own & pool)):
                tile = 1 << nth_bit(pool, self.random_below(bit_count(pool)))
                rack, pool = rack | tile, pool ^ tile
        return Tiles(rack)

    def roll_out(self, move: Move, me: Policy, field: Policy, samples: int, first: int = 0) -> Outcome:
        """Redraw what is hidden `samples` times, make `move`, and play out the round.

        `me` plays your later moves and `field` the opponents'. Samples are numbered from `first`, and within a
        decision a number means the same redrawn tiles for every move. Multiples of 64 are the most efficient.
        """
        scratch = word(self._table, at.SCRATCH)
        if move not in self.moves or samples < 1 or first < 0:
            raise ValueError("roll_out needs one of view.moves, and at least one sample")
        set_word(scratch, at.ENTRIES, 2)
        set_word(scratch, at.POLICIES, me._address)
        set_word(scratch, at.POLICIES + WORD, field._address)
        for seat in range(self.players):
            set_word(scratch, at.LINEUP + seat * WORD, seat != self.seat)
        set_word(scratch, at.TRIED_COLOUR, move.colour)
        set_word(scratch, at.TRIED_POSITION, move.position)
        set_word(scratch, at.FIRST_SAMPLE, first)
        if call(word(self._table, at.ROLL_OUT), self._table, self._lane, samples) != at.DONE:
            raise RuntimeError("a strategy failed inside a roll-out; run `impar-sim check` on it")
        own, everyone = word(scratch, at.OWN_POINTS), word(scratch, at.ALL_POINTS)
        chance = word(scratch, at.CHANCES) / at.CERTAIN
        return Outcome(own / samples, (everyone - own) / (samples * (self.players - 1)), chance / samples)

    def __repr__(self) -> str:
        return f"<View: seat {self.seat}, round {self.round}, {'naming' if self.naming else 'playing'} {self.moves}>"
