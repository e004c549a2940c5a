"""Reading a typed file's games as records, and settling what its columns mean."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from impar_sim.engine.setups import Setup
from impar_sim.errors import InputError, notice, unknown
from impar_sim.game.record_checks import RecordedGame, checked
from impar_sim.game.typed.checking_game import Reading
from impar_sim.game.typed.checking_round import Seating
from impar_sim.game.typed.parsing import (
    Leader,
    Remark,
    RoundStart,
    Statement,
    TypedDispute,
    Unreadable,
    statements_of,
    title_of,
)
from impar_sim.game.typed.rules_in_force import with_setups
from impar_sim.game.typed.splitting import HOW_TO_BEGIN, GameRows, games_in
from impar_sim.game.typed.text_rows import lines_called, rows_in
from impar_sim.inputs import fold

# Each by whether every player has a column.
_MEANINGS = {True: "a column for each player", False: "the tiles in order of play"}
_FLAGS = {True: "--columns players", False: "--columns plays"}
_MOST_QUOTED = 5  # remarks in a game


class Ambiguous(InputError):
    """A file has two legal readings. Only the user can say which is meant, so it is never passed over."""


class _Found(NamedTuple):
    """A game's number and title if they are written, its reading, and why that stops early if it does."""

    number: int | None
    title: str
    reading: Reading
    trouble: str


def read_columns(columns: object) -> bool | None:
    """Reads the argument `columns` as whether each player has a column, or None if that is left to the file."""
    if columns is None:
        return None
    if fold(columns) not in ("players", "plays"):
        raise unknown("columns value", columns, ("players", "plays"))
    return fold(columns) == "players"


def typed_games(text: str, source: str, rules: Mapping[str, Any], by_player: bool | None) -> list[RecordedGame]:
    """Reads each game up to its last whole round before any slip. `rules` go over any that the text gives."""
    found = list(_readings(text, source, rules, by_player))
    if not found:
        raise InputError(
            f"{source} is not a game record, and has no line with all the tiles of a dispute; {HOW_TO_BEGIN}"
        )
    if not any(game.reading.rounds for game in found):
        raise InputError(found[0].trouble)
    numbers = [game.number for game in found if game.number is not None]
    if len(set(numbers)) < len(found):  # some are missing or repeated
        numbers = list(range(len(found)))
    games = []
    for number, (_, title, reading, trouble) in zip(numbers, found, strict=True):
        which = f"game {number}" if len(found) > 1 else "the game"
        if not reading.rounds:
            notice(f"{trouble}. So {which} is left out")
            continue
        record = reading.record(number) | {"title": title}
        if trouble:
            message = f"{trouble}. So {which} is read up to the end of round {len(reading.rounds)}"
            if reading.unread_lines:
                message += f", and the disputes on {lines_called(reading.unread_lines)} are left out"
            notice(message)
            record |= _why_cut_short(reading, message.removeprefix(source))  # a page may be passed on: it gets no path
        games.append(checked(record, unfinished=True))
    return games


def _why_cut_short(reading: Reading, after_source: str) -> dict[str, Any]:
    """Returns a record's keys for why it stops. `after_source` is the notice of that, from after the file's name."""
    if reading.slip is None:
        return {"cut_short": f"the text{after_source}"}
    slip = {"line": reading.slip.line, "kind": reading.slip.kind}
    return {"cut_short": after_source.removeprefix(", "), "slip": slip}


def _readings(text: str, source: str, given: Mapping[str, Any], by_player: bool | None) -> Iterator[_Found]:
    rows = list(rows_in(text, source))
    for game, setup in with_setups(games_in(rows, source), source, given):
        statements = statements_of(game, setup.top_value)
        number = game.number
        title = title_of(game, setup.top_value)
        _tell_of([statement for statement in statements if isinstance(statement, Remark)], source)
        while statements:
            reading, advice = _meant_reading(game, setup, statements, by_player, source)
            if reading.slip and not reading.rounds and _is_legal_to_the_right(reading.seating, statements):
                advice = "; it is legal with the players in the reverse order, so list them as play goes, to the left"
            if reading.seating.first != 0 and reading.rounds:
                line = reading.rounds[0][0].line
                notice(f"{source}, line {line}: {reading.seating.name_at(0)} leads first, so has seat 0")
            yield _Found(number, title, reading, _trouble(reading, source, advice))
            statements = _next_game(reading, source)
            number = None


def _tell_of(remarks: list[Remark], source: str) -> None:
    """Gives notice of the remarks. The first few are quoted, as a rule in someone's own words would be near the top."""
    for remark in remarks[:_MOST_QUOTED]:
        notice(f"{source}, line {remark.line}: {remark.text} is taken for a remark")
    if others := [remark.line for remark in remarks[_MOST_QUOTED:]]:
        notice(f"{source}: the text on {lines_called(others)} is taken for a remark too")


def _meant_reading(
    game: GameRows, setup: Setup, statements: list[Statement], by_player: bool | None, source: str
) -> tuple[Reading, str]:
    """Returns the reading of the columns that is meant, and any advice to add to its slip."""
    disputes = [statement for statement in statements if isinstance(statement, TypedDispute)]

    def read(by_player: bool) -> Reading:
        return Reading(Seating(setup, game.names, _first_leader(statements, by_player), by_player), statements)

    orders = {tuple(play.player for play in dispute.plays) for dispute in disputes}
    if by_player is None and orders and all(None not in order for order in orders):
        by_player = len(orders) == 1  # each tile says whose it is, and the names never change places
    if by_player is not None:
        return read(by_player), ""
    in_order = read(False)
    if not game.has_bare_header:
        if in_order.slip and (other := read(True)).rounds and not other.slip:
            return in_order, f"; or if each player has a column, give {_FLAGS[True]}"
        return in_order, ""
    best, other = sorted([in_order, read(True)], key=_merit, reverse=True)
    # A reading that stops in the middle of a round is not the only legal one just because the other has a slip there.
    are_rivals = other.rounds and (not other.slip or best.slip or len(other.rounds) == len(best.rounds))
    if are_rivals and best.rounds != other.rounds:
        raise Ambiguous(
            f"{source}, line {disputes[0].line}: this is one legal game with {_MEANINGS[True]}, and another with "
            f'{_MEANINGS[False]}; say which with {_FLAGS[True]} or {_FLAGS[False]} (columns="players" or "plays")'
        )
    best.columns_are_guessed = bool(best.slip) and best.rounds != other.rounds
    if str(best.slip) == str(other.slip):
        return best, ""
    chosen = best.seating.by_player
    return best, f" (read with {_MEANINGS[chosen]}, which fits best; for the other reading give {_FLAGS[not chosen]})"


def _merit(reading: Reading) -> tuple[int, bool, int, int]:
    """Ranks readings by how far they get."""
    slip_line = reading.slip.line if reading.slip else 0
    return len(reading.rounds), reading.slip is None, reading.disputes, slip_line


def _is_legal_to_the_right(seating: Seating, statements: list[Statement]) -> bool:
    """Whether the disputes make a whole round, if the players were listed the wrong way round the table."""
    if len(seating.names) == 2:
        return False

    def mirrored(player: int | None) -> int | None:
        return None if player is None else len(seating.names) - 1 - player

    disputes: list[Statement] = []
    for statement in statements:
        if isinstance(statement, TypedDispute):
            line, plays, notes = statement
            plays = [play._replace(player=mirrored(play.player)) for play in plays]
            notes = notes._replace(leader=mirrored(notes.leader), taker=mirrored(notes.taker))
            disputes.append(TypedDispute(line, plays[::-1] if seating.by_player else plays, notes))
    reversed_seating = seating._replace(names=seating.names[::-1], first=_first_leader(disputes, seating.by_player))
    return bool(Reading(reversed_seating, disputes).rounds)


def _first_leader(statements: list[Statement], by_player: bool) -> int:
    """Returns the first player listed, unless the first dispute or a line above it says that another leads."""
    for statement in statements:
        if isinstance(statement, Leader):
            return statement.player
        if isinstance(statement, TypedDispute):
            if statement.notes.leader is not None:
                return statement.notes.leader
            return 0 if by_player else statement.plays[0].player or 0
    return 0


def _trouble(reading: Reading, source: str, advice: str) -> str:
    """Says why a reading stops before the end of its game. It is empty if it does not."""
    if reading.slip:
        return f"{source}, {reading.slip}{advice}"
    if not reading.rounds:
        size = reading.seating.setup.tiles_each
        disputes = "1 dispute" if reading.disputes == 1 else f"{reading.disputes} disputes"
        return f"{source} has {disputes} in a game, and the racks follow only from a whole round of {size}"
    return "" if reading.over else f"{source} stops before the game ends"


def _next_game(reading: Reading, source: str) -> list[Statement]:
    """Returns what follows a game's end without a heading, if that is another game and not a later round."""
    if not reading.rest:
        return []
    first = reading.rest[0]
    ended = f"{source}, line {first.line}: the game ended with round {len(reading.rounds)} (rule 7)"
    disputes = [statement for statement in reading.rest if isinstance(statement, TypedDispute)]
    too_few = len(disputes) < reading.seating.setup.tiles_each
    if too_few and isinstance(first, Unreadable):
        notice(f"{source}, line {first.line}: {first.problem}. The game had ended, so it is read up to there")
        return []
    if too_few or (isinstance(first, RoundStart) and first.number > 1):
        notice(f'{ended}, so the rest is left out; for a longer game, write a line such as "rules: rounds=4"')
        return []
    notice(f"{ended}, so what follows is read as another game of the same players")
    return reading.rest
