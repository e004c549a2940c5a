"""Reading a game from a file of records, and checking it against the rules."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from impar_sim.engine.referee import Referee
from impar_sim.engine.rules import COLOURS_IN_PLAY, RACK_SIZE, as_rules
from impar_sim.engine.table import Table
from impar_sim.engine.tiles import Tile, bag_of, parse_colour, parse_tile
from impar_sim.errors import InputError, located
from impar_sim.files import check_format, encoding_of

MAX_LINE = 1 << 20
WrittenTile = Annotated[Tile, BeforeValidator(parse_tile)]


class RecordedPlay(BaseModel):
    seat: int
    tile: WrittenTile
    names: Annotated[int, BeforeValidator(parse_colour)] | None = None


class RecordedDispute(BaseModel):
    plays: list[RecordedPlay]
    winner: int
    points: int


class RecordedRound(BaseModel):
    racks: list[list[WrittenTile]]
    undealt: list[WrittenTile]
    scores: list[int]
    disputes: list[RecordedDispute]


class RecordedGame(BaseModel):
    rules: dict[str, Any] = {}
    seed: int | None = None
    game: int = 0
    seats: list[str] = Field(min_length=3, max_length=6)
    cheaters: list[int] = []
    rounds: list[RecordedRound]
    totals: list[int]
    winners: list[int]


def read_game(path: Path, number: int | None) -> RecordedGame:
    """The game with that number, or the file's first. It has been checked."""
    seen: list[object] = []
    for line, content in _lines(path):
        if number is None or content.get("game", line - 1) == number:
            check_format(content.get("format", 1), path)
            with located(f"{path}, line {line}"):
                return checked(content)
        seen = [*seen[:1], content.get("game", line - 1)]
    holds = f"; it holds games {seen[0]} to {seen[-1]}" if seen else "; write some with `impar-sim record`"
    raise InputError(f"{path} has no game{'s' if number is None else f' {number}'}{holds}")


def _lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    line = 0
    try:
        with path.open("rb") as raw:
            encoding = encoding_of(raw.read(4))
        with path.open(encoding=encoding, errors="replace") as file:
            for line, text in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
                if text.strip():
                    yield line, {**json.loads(text)}
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from None
    except (ValueError, TypeError, RecursionError):
        raise InputError(f"{path}, line {line}: not a game record; each line must be one game in JSON") from None


def _expect(what: str, recorded: object, right: object) -> None:
    if recorded != right:
        raise InputError(f"the record gives {recorded} for {what}, and the rules give {right}")


def checked(content: dict[str, Any]) -> RecordedGame:
    """A record that keeps to the rules. Any other is refused, naming the play."""
    try:
        game = RecordedGame.model_validate(content)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f"{'.'.join(map(str, problem['loc']))}: {problem['msg'].removeprefix('Value error, ')}"
        ) from None
    rules, players = as_rules(game.rules), len(game.seats)
    referee = Referee(Table(players, rules))
    _expect("the number of rounds", len(game.rounds), rules.rounds)
    for number, round_ in enumerate(game.rounds):
        where = f"game {game.game}, round {number + 1}"
        with located(where):
            _check_deal(round_, players, rules.rack_order == "sorted")
        referee.deal(number, [tile for tiles in (*round_.racks, round_.undealt) for tile in tiles])
        for count, dispute in enumerate(round_.disputes, 1):
            _check_dispute(referee, dispute, f"{where}, dispute {count}")
        with located(where):
            _expect("the scores", round_.scores, referee.scores(number).tolist())
    with located(f"game {game.game}"):
        _expect("the totals", game.totals, [sum(each.scores[seat] for each in game.rounds) for seat in range(players)])
        _expect("the winners", sorted(game.winners), referee.winners())
    return game


def _check_deal(round_: RecordedRound, players: int, ordered: bool) -> None:
    _expect("the sizes of the racks", [len(rack) for rack in round_.racks], [RACK_SIZE[players]] * players)
    _expect("the number of disputes", len(round_.disputes), RACK_SIZE[players])
    dealt, bag = [tile for tiles in (*round_.racks, round_.undealt) for tile in tiles], bag_of(COLOURS_IN_PLAY[players])
    for tile in dealt + bag:
        if dealt.count(tile) != bag.count(tile):
            raise InputError(f"{tile} is dealt {dealt.count(tile)} times, and the bag has {bag.count(tile)}")
    for seat, rack in enumerate(round_.racks):
        if ordered and sorted(rack, key=lambda tile: tile.colour) != sorted(rack):
            raise InputError(f"the rack of seat {seat} is not sorted, though rack_order says so")


def _check_dispute(referee: Referee, dispute: RecordedDispute, where: str) -> None:
    with located(where):
        _expect("the number of plays", len(dispute.plays), referee.table.players)
    for count, play in enumerate(dispute.plays, 1):
        with located(f"{where}, play {count} ({play.tile})"):
            referee.play(play.seat, play.tile)
            referee.name(play.names)
    with located(where):
        _expect("the winner and the points", (dispute.winner, dispute.points), referee.last_dispute())
