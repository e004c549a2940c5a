"""A round's written disputes, taken through the engine: whose each tile was, and what each 10 named.

The racks follow from the plays only once it is known who led each dispute, so a round is gone through twice.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from impar_sim.engine.driver import by_hand
from impar_sim.engine.driver.state import State
from impar_sim.engine.setups import Setup
from impar_sim.engine.tiles import COLOUR_NAMES, NONE, Move, Tile
from impar_sim.errors import InputError
from impar_sim.game.referee import after_naming, after_play, is_naming
from impar_sim.game.typed.parsing import Dispute


class Slip(Exception):
    """Something written that cannot be so. `detail` says where in its line."""

    def __init__(self, line: int, problem: str, detail: str = "") -> None:
        super().__init__(f"line {line}{detail}: {problem}")
        self.line = line


class Seating(NamedTuple):
    """The `names` are as they were listed, and `first` is the one of them that has seat 0."""

    setup: Setup
    names: Sequence[str]
    first: int
    by_player: bool  # each has a column, or else the tiles are in order of play

    def seat_of(self, player: int) -> int:
        return (player - self.first) % len(self.names)

    def name_at(self, seat: int) -> str:
        return self.names[(seat + self.first) % len(self.names)]

    def by_seat(self, values: Sequence[int]) -> list[int]:
        return [*values[self.first :], *values[: self.first]]


class Made(NamedTuple):
    line: int
    seat: int
    tile: Tile
    names: int | None
    inferred: tuple[int, ...] = ()  # if its naming was not written down, the colours that it could have been


class Round:
    """It grows a dispute at a time."""

    def __init__(self, seating: Seating, opener: int) -> None:
        self._seating, self._opener, self.leader = seating, opener, opener
        self.disputes: list[list[Made]] = []
        self.points = [0] * seating.setup.players
        self.taker = NONE  # of the latest dispute

    @property
    def racks(self) -> list[list[Tile]]:
        plays = [play for dispute in self.disputes for play in dispute]
        return [[play.tile for play in plays if play.seat == seat] for seat in range(len(self.points))]

    def add(self, dispute: Dispute) -> None:
        """With a spare of each tile in the racks, the engine says both who takes it and who leads the next."""
        seating, setup, notes = self._seating, self._seating.setup, dispute.notes
        plays = self._in_order(dispute)
        self._check_tiles(plays)
        racks = [[play.tile] * 2 for play in sorted(plays, key=lambda play: play.seat)]
        state, apart = by_hand.join(setup, 0, self.leader, self.leader, racks, []), list(notes.namings)
        for turn, play in enumerate(plays):
            state = after_play(state, play.seat, play.tile)
            if play.names is None and is_naming(state) and apart:
                play = plays[turn] = play._replace(names=apart.pop(0))
            # Any colour will do here for one that is still to be inferred: each seat holds only what it plays.
            named = play.tile.colour if play.names is None and is_naming(state) else play.names
            try:
                state = after_naming(state, named)
            except InputError as error:
                raise Slip(play.line, str(error), f", {seating.name_at(play.seat)}'s {play.tile} (rule 4)") from None
        if apart:
            raise Slip(dispute.line, f"no {setup.top_value} is left to name {COLOUR_NAMES[apart[0]]} (rule 4)")
        _, self.taker, points = state.disputes(last=1)[0]
        by_tiles = f"by its tiles {seating.name_at(self.taker)} takes this dispute, for {points}"
        if notes.taker is not None and seating.seat_of(notes.taker) != self.taker:
            raise Slip(dispute.line, f"{by_tiles}, not {seating.names[notes.taker]} (rule 5); check the tiles")
        if notes.points not in (None, points):
            raise Slip(dispute.line, f"{by_tiles}, not for {notes.points} (rule 6); check the tiles")
        self.disputes.append(plays)
        self.points[self.taker] += points
        self.leader = state.view().leader

    def _in_order(self, dispute: Dispute) -> list[Made]:
        seating, line, leader = self._seating, dispute.line, self.leader
        due = [(leader + turn) % len(dispute.plays) for turn in range(len(dispute.plays))]
        usual = list(map(seating.seat_of, range(len(due)))) if seating.by_player else due
        seats = [
            seat if play.player is None else seating.seat_of(play.player)
            for seat, play in zip(usual, dispute.plays, strict=True)
        ]
        stated = [] if seating.by_player else [seats[0]]
        if dispute.notes.leader is not None:
            stated.append(seating.seat_of(dispute.notes.leader))
        for seat in stated:
            if seat != leader:
                names = seating.name_at(leader), seating.name_at(seat)
                raise Slip(line, f"by the disputes so far {names[0]} leads this one, not {names[1]}")
        if sorted(seats) != sorted(due) or (seats != due and not seating.by_player):
            written, right = (", ".join(map(seating.name_at, each)) for each in (seats, due))
            raise Slip(line, f"play goes to the left, so the order is {right}, not {written} (rule 2)")
        plays = [Made(line, seat, play.tile, play.names) for seat, play in zip(seats, dispute.plays, strict=True)]
        return sorted(plays, key=lambda play: due.index(play.seat))

    def _check_tiles(self, plays: list[Made]) -> None:
        setup = self._seating.setup
        lines = {play.tile: play.line for dispute in self.disputes for play in dispute}
        for line, _, tile, *_ in plays:
            if tile.colour >= setup.colours:
                raise Slip(line, f"{tile} is not in the bag: this game is played without {COLOUR_NAMES[tile.colour]}")
            if tile in lines:
                raise Slip(
                    line,
                    f"{tile} was already played in this round, on line {lines[tile]}; there is one of each tile, "
                    f"and a round has {setup.tiles_each} disputes",
                )
            lines[tile] = line

    def followed(self) -> list[Made]:
        """All its plays, made from the racks that they show, and with the namings that were left out."""
        state = by_hand.join(self._seating.setup, 0, self._opener, self._opener, self.racks, [])
        made: list[Made] = []
        for plays in self.disputes:
            ways = list(self._ways(state, plays))
            if all(isinstance(way, Slip) for way in ways):
                raise ways[0]  # type: ignore[misc]
            legal = [way for way in ways if not isinstance(way, Slip)]
            state, namings = legal[0]
            for turn, play in enumerate(plays):
                fitting = dict.fromkeys(each[turn] for _, each in legal if each[turn] != play.names)
                made.append(play._replace(names=namings[turn], inferred=tuple(fitting)))  # type: ignore[arg-type]
        return made

    def _ways(self, state: State, plays: list[Made]) -> Iterator[tuple[State, list[int | None]] | Slip]:
        """How the rest of a dispute goes under each naming that is possible. The colour played next comes first."""
        if not plays:
            yield state, []
            return
        play, *rest = plays
        later = by_hand.after_tile(state, play.tile)
        if later is None:
            yield self._failure_to_follow(play, state.view().current_colour)
            return
        choices = [play.names]
        if play.names is None and is_naming(later):
            choices = [*sorted(range(state.setup.colours), key=lambda colour: colour != rest[0].tile.colour)]
        for named in choices:
            after = later if named is None else by_hand.after(later, Move(named, 0))
            for way in self._ways(after, rest) if after else ():
                yield way if isinstance(way, Slip) else (way[0], [named, *way[1]])

    def _failure_to_follow(self, play: Made, colour: int) -> Slip:
        own = [each for dispute in self.disputes for each in dispute if each.seat == play.seat]
        held = next(each for each in own if each.line > play.line and each.tile.colour == colour)
        return Slip(
            play.line,
            f"{self._seating.name_at(play.seat)} played {play.tile}, but must follow {COLOUR_NAMES[colour]} (rule 3), "
            f"since they held the {held.tile} of line {held.line}",
        )
