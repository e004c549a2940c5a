"""Taking a round's written disputes through the engine, to find whose each tile was and what each 10 named.

The racks follow from the plays only once it is known who led each dispute, so a round is gone through twice.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from impar_sim.engine.driver import by_hand
from impar_sim.engine.driver.state import State
from impar_sim.engine.setups import Setup
from impar_sim.engine.tiles import COLOUR_NAMES, NONE, Move, Tile
from impar_sim.errors import InputError
from impar_sim.game.record_checks import SlipKind
from impar_sim.game.referee import after_naming, after_play, is_naming
from impar_sim.game.typed.parsing import TypedDispute


class Slip(Exception):
    """Something written that cannot be so. `detail` says where in its line."""

    def __init__(self, line: int, kind: SlipKind, problem: str, detail: str = "") -> None:
        super().__init__(f"line {line}{detail}: {problem}")
        self.line = line
        self.kind = kind


class Seating(NamedTuple):
    """Who sits where. The `names` are as they were listed, and `first` is the one of them that has seat 0."""

    setup: Setup
    names: Sequence[str]
    first: int
    by_player: bool  # each has a column, or else the tiles are in order of play

    def seat_of(self, player: int) -> int:
        return (player - self.first) % len(self.names)

    def name_at(self, seat: int) -> str:
        return self.names[(seat + self.first) % len(self.names)]

    def by_seat(self, by_player: Sequence[int]) -> list[int]:
        return [*by_player[self.first :], *by_player[: self.first]]


class SeatedPlay(NamedTuple):
    """A play whose seat has been worked out."""

    line: int
    seat: int
    tile: Tile
    names: int | None
    inferred: tuple[int, ...] = ()  # if its naming was not written down, the colours that it could have been


class _Way(NamedTuple):
    """A legal way for a dispute to go: the game after it, and the colour that each play names."""

    state: State
    namings: list[int | None]


class TypedRound:
    """A round that grows a dispute at a time. Whatever cannot be so raises a Slip."""

    def __init__(self, seating: Seating, opener: int) -> None:
        self._seating = seating
        self._opener = opener
        self.leader = opener  # of the next dispute
        self.disputes: list[list[SeatedPlay]] = []
        self.points = [0] * seating.setup.players
        self.taker = NONE  # of the latest dispute

    @property
    def _plays(self) -> list[SeatedPlay]:
        return [play for dispute in self.disputes for play in dispute]

    @property
    def racks(self) -> list[list[Tile]]:
        plays = self._plays
        return [[play.tile for play in plays if play.seat == seat] for seat in range(self._seating.setup.players)]

    def add(self, dispute: TypedDispute) -> None:
        """Adds the next dispute, and checks what its notes say of who took it and for how much."""
        seating = self._seating
        notes = dispute.notes
        plays = self._in_order(dispute)
        self._check_tiles(plays)
        plays, state = self._played_alone(plays, dispute)
        _, self.taker, points = state.disputes(last=1)[0]
        by_tiles = f"by its tiles {seating.name_at(self.taker)} takes this dispute, for {points}"
        if notes.taker is not None and seating.seat_of(notes.taker) != self.taker:
            raise Slip(
                dispute.line, "result", f"{by_tiles}, not {seating.names[notes.taker]} (rule 5); check the tiles"
            )
        if notes.points not in (None, points):
            raise Slip(dispute.line, "result", f"{by_tiles}, not for {notes.points} (rule 6); check the tiles")
        self.disputes.append(plays)
        self.points[self.taker] += points
        self.leader = state.view().leader

    def _played_alone(self, plays: list[SeatedPlay], dispute: TypedDispute) -> tuple[list[SeatedPlay], State]:
        """Plays a dispute from racks of its own tiles. Returns its plays with the namings from its notes, and the game.

        Each rack has a spare of its tile, so that the engine goes on to say who leads the next dispute.
        """
        setup = self._seating.setup
        racks = [[play.tile] * 2 for play in sorted(plays, key=lambda play: play.seat)]
        state = by_hand.join(setup, 0, self.leader, self.leader, racks, [])
        noted_namings = list(dispute.notes.namings)
        made = []
        for play in plays:
            state = after_play(state, play.seat, play.tile)
            named = play.names
            if named is None and is_naming(state):
                if noted_namings:
                    named = noted_namings.pop(0)
                    play = play._replace(names=named)
                else:
                    named = play.tile.colour  # any will do until it is inferred: each seat holds only what it plays
            try:
                state = after_naming(state, named)
            except InputError as error:
                detail = f", {self._seating.name_at(play.seat)}'s {play.tile} (rule 4)"
                raise Slip(play.line, "naming", str(error), detail) from None
            made.append(play)
        if noted_namings:
            raise Slip(
                dispute.line,
                "naming",
                f"no {setup.top_value} is left to name {COLOUR_NAMES[noted_namings[0]]} (rule 4)",
            )
        return made, state

    def _in_order(self, dispute: TypedDispute) -> list[SeatedPlay]:
        """Returns a dispute's plays in order of play, each with its seat."""
        seating = self._seating
        players = len(dispute.plays)
        due = [(self.leader + turn) % players for turn in range(players)]
        by_place = [seating.seat_of(player) for player in range(players)] if seating.by_player else due
        plays = []
        for seat, play in zip(by_place, dispute.plays, strict=True):
            if play.player is not None:
                seat = seating.seat_of(play.player)
            plays.append(SeatedPlay(dispute.line, seat, play.tile, play.names))
        seats = [play.seat for play in plays]
        if not seating.by_player:
            self._check_leader(dispute.line, seats[0])
        if dispute.notes.leader is not None:
            self._check_leader(dispute.line, seating.seat_of(dispute.notes.leader))
        is_right = sorted(seats) == sorted(due) if seating.by_player else seats == due
        if not is_right:
            written = ", ".join(map(seating.name_at, seats))
            right = ", ".join(map(seating.name_at, due))
            raise Slip(dispute.line, "order", f"play goes to the left, so the order is {right}, not {written} (rule 2)")
        return sorted(plays, key=lambda play: due.index(play.seat))

    def _check_leader(self, line: int, seat: int) -> None:
        if seat != self.leader:
            name_at = self._seating.name_at
            raise Slip(
                line, "order", f"by the disputes so far {name_at(self.leader)} leads this one, not {name_at(seat)}"
            )

    def _check_tiles(self, plays: list[SeatedPlay]) -> None:
        setup = self._seating.setup
        lines = {play.tile: play.line for play in self._plays}
        for line, _, tile, *_ in plays:
            if tile.colour >= setup.colours:
                raise Slip(
                    line, "colour", f"{tile} is not in the bag: this game is played without {COLOUR_NAMES[tile.colour]}"
                )
            if tile in lines:
                raise Slip(
                    line,
                    "repeat",
                    f"{tile} was already played in this round, on line {lines[tile]}; there is one of each tile, "
                    f"and a round has {setup.tiles_each} disputes",
                )
            lines[tile] = line

    def played_from_racks(self) -> list[SeatedPlay]:
        """Makes all the plays from the racks that they show, and returns them with the namings that were left out."""
        state = by_hand.join(self._seating.setup, 0, self._opener, self._opener, self.racks, [])
        made = []
        for plays in self.disputes:
            outcomes = list(self._ways(state, plays))
            ways = [outcome for outcome in outcomes if isinstance(outcome, _Way)]
            if not ways:
                raise next(outcome for outcome in outcomes if isinstance(outcome, Slip))
            state = ways[0].state
            for turn, play in enumerate(plays):
                fitting = [colour for way in ways if (colour := way.namings[turn]) is not None]
                if play.names is None and fitting:
                    play = play._replace(names=fitting[0], inferred=tuple(dict.fromkeys(fitting)))
                made.append(play)
        return made

    def _ways(self, state: State, plays: list[SeatedPlay]) -> Iterator[_Way | Slip]:
        """Yields how the rest of a dispute goes under each naming that is possible, the colour played next first."""
        if not plays:
            yield _Way(state, [])
            return
        play, *rest = plays
        played = by_hand.after_tile(state, play.tile)
        if played is None:
            yield self._failure_to_follow(play, state.view().current_colour)
            return
        choices = [play.names]
        if play.names is None and is_naming(played):
            next_colour = rest[0].tile.colour
            choices = [next_colour, *(colour for colour in range(state.setup.colours) if colour != next_colour)]
        for named in choices:
            after = played if named is None else by_hand.after(played, Move(named, 0))
            if after is None:
                continue
            for way in self._ways(after, rest):
                yield way if isinstance(way, Slip) else _Way(way.state, [named, *way.namings])

    def _failure_to_follow(self, play: SeatedPlay, colour: int) -> Slip:
        later = [each for each in self._plays if each.seat == play.seat and each.line > play.line]
        held = next(each for each in later if each.tile.colour == colour)
        return Slip(
            play.line,
            "following",
            f"{self._seating.name_at(play.seat)} played {play.tile}, but must follow {COLOUR_NAMES[colour]} (rule 3), "
            f"since they held the {held.tile} of line {held.line}",
        )
