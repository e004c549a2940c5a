"""A record's shape, and checking it against the rules."""

import difflib
import functools
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, PlainValidator, ValidationError, WrapValidator

from impar_sim.engine.driver import by_hand
from impar_sim.engine.driver.state import State
from impar_sim.engine.rules import MAX_PLAYERS, MAX_ROUNDS, MIN_PLAYERS, RULE_NAMES, as_rules, option_key
from impar_sim.engine.setups import Setup
from impar_sim.engine.tiles import Tile
from impar_sim.errors import InputError, brief, located
from impar_sim.game.notation import parse_colour, parse_tile
from impar_sim.game.records import Record, mark_inferred, record_of
from impar_sim.game.referee import after_all, after_naming, after_play
from impar_sim.game.scoring import totals_of
from impar_sim.inputs import fold
from impar_sim.io.writing import check_format

_cached_parse_tile = functools.lru_cache(1024)(parse_tile)


def _read_tile(written: object) -> Tile:
    """A file repeats the same few tiles, so each is parsed once. What is not text may not be hashable."""
    return _cached_parse_tile(written) if isinstance(written, str) else parse_tile(written)


WrittenTile = Annotated[Tile, PlainValidator(_read_tile)]
WrittenColour = Annotated[int, BeforeValidator(parse_colour)]
# A record may have keys of its writer's own, so one of these that is not text is passed over.
Remark = Annotated[str, BeforeValidator(lambda value: value if isinstance(value, str) else "")]
SlipKind = Literal["text", "length", "order", "result", "naming", "colour", "repeat", "following"]


class RecordedSlip(BaseModel):
    """Where a typed game has its first slip, and what that concerns, so that a page can tell of it in any language."""

    line: int
    kind: SlipKind


def _slip_or_none(written: object, validate: Callable[[object], RecordedSlip]) -> RecordedSlip | None:
    """A key of that name may also be the writer's own."""
    try:
        return validate(written)
    except ValidationError:
        return None


class RecordedPlay(BaseModel):
    seat: int
    tile: WrittenTile
    names: WrittenColour | None = None
    inferred: tuple[WrittenColour, ...] = ()  # if nobody wrote the naming down, the colours that it could have been

    @property
    def inferred_in_order(self) -> tuple[int, ...]:
        """The colours of `inferred`, with the one that was taken first."""
        if self.names is None:
            return ()
        return tuple(sorted(self.inferred, key=lambda colour: colour != self.names))


class RecordedDispute(BaseModel):
    plays: list[RecordedPlay]
    winner: int
    points: int


class RecordedRound(BaseModel):
    racks: list[list[WrittenTile]]
    undealt: list[WrittenTile]
    scores: list[int]
    disputes: list[RecordedDispute]

    @property
    def bag(self) -> list[Tile]:
        return [tile for tiles in (*self.racks, self.undealt) for tile in tiles]


class RecordedGame(BaseModel):
    rules: dict[str, Any] = {}
    seed: int | None = None
    game: int = 0
    seats: list[str] = Field(min_length=MIN_PLAYERS, max_length=MAX_PLAYERS)
    cheaters: list[int] = []
    rounds: list[RecordedRound] = Field(min_length=1, max_length=MAX_ROUNDS)
    totals: list[int]
    winners: list[int]
    inferred_columns: Literal["players", "plays"] | None = None  # how a typed game's were read, if that was a guess
    person: Any = None  # only in a game that `play` saved
    title: Remark = ""  # of a typed game
    cut_short: Remark = ""  # why a typed game was read only so far, and which lines were left out
    slip: Annotated[RecordedSlip | None, WrapValidator(_slip_or_none)] = None

    @functools.cached_property
    def plays(self) -> list[RecordedPlay]:
        return [play for round_ in self.rounds for dispute in round_.disputes for play in dispute.plays]

    @property
    def inferred(self) -> list[tuple[int, ...]]:
        """For each play, the colours that an unwritten naming could have been, with the one that was taken first."""
        return [play.inferred_in_order for play in self.plays]

    def record(self) -> Record:
        """Returns the record in the form that we write, however it was spelt."""
        record = record_of(self.end, self.seed, self.game, self.seats, self.cheaters)
        mark_inferred(record, self.inferred)
        if self.inferred_columns:
            record["inferred_columns"] = self.inferred_columns
        return record

    @property
    def remarks(self) -> dict[str, Any]:
        """Its `title`, `cut_short` and `slip`, where it has them."""
        return self.model_dump(include={"title", "cut_short", "slip"}, exclude_defaults=True)

    @functools.cached_property
    def setup(self) -> Setup:
        return Setup(len(self.seats), as_rules(self.rules))

    @functools.cached_property
    def start(self) -> State:
        return by_hand.start(self.setup, 0, 0, bags=[round_.bag for round_ in self.rounds])

    @functools.cached_property
    def end(self) -> State:
        """The game after the recorded rounds. If the quick way finds a fault, the slow way is taken to name it."""
        return self._end_quickly() or self._end_play_by_play()

    def _end_quickly(self) -> State | None:
        players = len(self.seats)
        disputes = [dispute for round_ in self.rounds for dispute in round_.disputes]
        if any(len(dispute.plays) != players for dispute in disputes):
            return None
        if any(not 0 <= play.seat < players for play in self.plays):
            return None
        state = after_all(self.start, [(play.seat, play.tile, play.names) for play in self.plays])
        recorded = [(dispute.winner, dispute.points) for dispute in disputes]
        return state if state and state.outcomes()[: len(disputes)] == recorded else None

    def _end_play_by_play(self) -> State:
        state = self.start
        for number, round_ in enumerate(self.rounds, 1):
            for count, dispute in enumerate(round_.disputes, 1):
                state = _after_dispute(state, dispute, f"game {self.game}, round {number}, dispute {count}")
        return state


def _expect(what: str, recorded: object, right: object) -> None:
    if recorded != right:
        raise InputError(f"the record gives {recorded} for {what}, and the rules give {right}")


def checked(content: Mapping[str, Any], unfinished: bool = False) -> RecordedGame:
    """Reads a record, and refuses one that breaks the rules, naming the play. `unfinished` allows fewer rounds."""
    if not isinstance(content, Mapping):
        raise InputError(f"a record is a dict, as `record` yields; got {brief(content)}")
    check_format(content.get("format", 1), "the record")
    try:
        game = RecordedGame.model_validate(content)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise InputError(f"{place}: {problem['msg'].removeprefix('Value error, ')}") from None
    _check_other_keys(content, game)
    setup = game.setup
    may_be_shorter = setup.rules.target > 0 or unfinished
    if not may_be_shorter or len(game.rounds) > setup.rules.rounds:
        _expect("the number of rounds", len(game.rounds), setup.rules.rounds)
    for number, round_ in enumerate(game.rounds, 1):
        with located(f"game {game.game}, round {number}"):
            _check_deal(round_, setup)
    state = game.end
    scores = state.scores
    for number, round_ in enumerate(game.rounds):
        with located(f"game {game.game}, round {number + 1}"):
            _expect("the scores", round_.scores, scores[number])
    with located(f"game {game.game}"):
        if not (state.over or unfinished):
            raise InputError(f"the record stops after round {len(game.rounds)}, though nobody has reached the target")
        _expect("the totals", game.totals, totals_of(scores))
        _expect("the winners", sorted(game.winners), state.winners)
    return game


def _check_other_keys(content: Mapping[str, Any], game: RecordedGame) -> None:
    """A record may have keys of its writer's own, but none that would be taken for a rule and then not obeyed."""
    for key in content.keys() - RecordedGame.model_fields.keys() - {"format", "engine"}:
        name = option_key(key).replace(" ", "_")
        if name in RULE_NAMES and fold(content[key]) == fold(getattr(game.setup.rules, name)):
            continue
        near = difflib.get_close_matches(name, [*RULE_NAMES, "rules", "regras"], n=1, cutoff=0.85)
        if near and near[0] not in ("rounds", "winners", "points"):  # which may well tell how the game went
            raise InputError(
                f'key {brief(key)} looks like a rule; give the rules as in "rules": {{"rack_order": "sorted"}}'
            )


def _check_deal(round_: RecordedRound, setup: Setup) -> None:
    _expect("the sizes of the racks", [len(rack) for rack in round_.racks], [setup.tiles_each] * setup.players)
    _expect("the number of disputes", len(round_.disputes), setup.tiles_each)
    dealt = round_.bag
    bag = setup.bag
    if sorted(dealt) != bag:
        tile = next(tile for tile in dealt + bag if dealt.count(tile) != bag.count(tile))
        raise InputError(f"{tile} is dealt {dealt.count(tile)} times, and the bag has {bag.count(tile)}")
    if setup.rules.rack_order == "sorted":
        for seat, rack in enumerate(round_.racks):
            if sorted(rack, key=lambda tile: tile.colour) != sorted(rack):  # the colours may come in any order
                raise InputError(f"the rack of seat {seat} is not sorted, though rack_order says so")


def _after_dispute(state: State, dispute: RecordedDispute, where: str) -> State:
    with located(where):
        _expect("the number of plays", len(dispute.plays), state.setup.players)
    for count, play in enumerate(dispute.plays, 1):
        with located(f"{where}, play {count} ({play.tile})"):
            state = after_naming(after_play(state, play.seat, play.tile), play.names)
    with located(where):
        (played,) = state.disputes(last=1)
        _expect("the winner and the points", (dispute.winner, dispute.points), (played.winner, played.points))
    return state
