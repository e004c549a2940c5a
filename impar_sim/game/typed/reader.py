"""The games of a typed file, as records."""

from collections.abc import Iterator, Mapping
from typing import Any

from impar_sim.engine.setups import Setup
from impar_sim.errors import InputError, notice, unknown
from impar_sim.game.record_checks import RecordedGame, checked
from impar_sim.game.typed.checking_game import Reading
from impar_sim.game.typed.checking_round import Seating
from impar_sim.game.typed.parsing import Dispute, Leader, Remark, RoundStart, Statement, Unreadable, statements_of
from impar_sim.game.typed.rules_in_force import with_setups
from impar_sim.game.typed.splitting import FORM, Sheet, sheets_in
from impar_sim.game.typed.text_rows import lines_called, rows_in
from impar_sim.inputs import fold

_MEANINGS = {True: "a column for each player", False: "the tiles in order of play"}
_FLAGS = {True: "--columns players", False: "--columns plays"}
_MOST_QUOTED = 5  # remarks in a game


class Ambiguous(InputError):
    """Only the user can say which game is meant, so it is never passed over."""


def read_columns(columns: object) -> bool | None:
    """Whether each player has a column, or None if that is left to the file."""
    if columns is not None and fold(columns) not in ("players", "plays"):
        raise unknown("columns value", columns, ("players", "plays"))
    return None if columns is None else fold(columns) == "players"


def typed_games(text: str, source: str, rules: Mapping[str, Any], by_player: bool | None) -> list[RecordedGame]:
    """Each up to its last whole round before any slip. `rules` go over any that the text gives."""
    found = list(_readings(text, source, rules, by_player))
    if not found:
        raise InputError(f"{source} is not a game record, and has no line with all the tiles of a dispute; {FORM}")
    if not any(reading.rounds for _, reading, _ in found):
        raise InputError(found[0][2])
    numbers: list[Any] = [number for number, _, _ in found]
    if None in numbers or len(set(numbers)) < len(numbers):
        numbers = list(range(len(found)))
    games = []
    for number, (_, reading, trouble) in zip(numbers, found, strict=True):
        which = f"game {number}" if len(found) > 1 else "the game"
        if not reading.rounds:
            notice(f"{trouble}. So {which} is left out")
            continue
        if trouble:
            unread = f", and the disputes on {lines_called(reading.unread)} are left out" if reading.unread else ""
            notice(f"{trouble}. So {which} is read up to the end of round {len(reading.rounds)}{unread}")
        games.append(checked(reading.record(number), unfinished=True))
    return games


def _readings(
    text: str, source: str, given: Mapping[str, Any], by_player: bool | None
) -> Iterator[tuple[int | None, Reading, str]]:
    """For each game: its number if one is written, its reading, and why that stops early if it does."""
    for sheet, setup in with_setups(sheets_in(list(rows_in(text, source)), source), source, given):
        statements, number = statements_of(sheet, setup.top_value), sheet.number
        _tell_of([each for each in statements if isinstance(each, Remark)], source)
        while statements:
            reading, advice = _settled(sheet, setup, statements, by_player, source)
            if reading.slip and not reading.rounds and _is_legal_to_the_right(reading.seating, statements):
                advice = "; it is legal with the players in the reverse order, so list them as play goes, to the left"
            if reading.seating.first and reading.rounds:
                line = reading.rounds[0][0].line
                notice(f"{source}, line {line}: {reading.seating.name_at(0)} leads first, so has seat 0")
            yield number, reading, _trouble(reading, source, advice)
            statements, number = _next_game(reading, source), None


def _tell_of(remarks: list[Remark], source: str) -> None:
    """The first few are quoted, since a rule in someone's own words would stand near the top."""
    for remark in remarks[:_MOST_QUOTED]:
        notice(f"{source}, line {remark.line}: {remark.text} is taken for a remark")
    if others := [remark.line for remark in remarks[_MOST_QUOTED:]]:
        notice(f"{source}: the text on {lines_called(others)} is taken for a remark too")


def _settled(
    sheet: Sheet, setup: Setup, statements: list[Statement], by_player: bool | None, source: str
) -> tuple[Reading, str]:
    """The reading that is meant, and anything to add to its slip."""
    disputes = [each for each in statements if isinstance(each, Dispute)]

    def read(by_player: bool) -> Reading:
        return Reading(Seating(setup, sheet.names, _first_leader(statements, by_player), by_player), statements)

    orders = {tuple(play.player for play in each.plays) for each in disputes}
    if by_player is None and orders and all(None not in order for order in orders):
        by_player = len(orders) == 1  # each tile says whose it is, and the names never change places
    if by_player is not None:
        return read(by_player), ""
    in_order = read(False)
    if not sheet.headed:
        if in_order.slip and (other := read(True)).rounds and not other.slip:
            return in_order, f"; or if each player has a column, give {_FLAGS[True]}"
        return in_order, ""
    best, other = sorted([in_order, read(True)], key=_merit, reverse=True)
    # A reading that stops in the middle of a round is not the only legal one just because the other has a slip there.
    rivals = bool(other.rounds) and (not other.slip or bool(best.slip) or len(other.rounds) == len(best.rounds))
    if rivals and best.rounds != other.rounds:
        raise Ambiguous(
            f"{source}, line {disputes[0].line}: this is one legal game with {_MEANINGS[True]}, and another with "
            f'{_MEANINGS[False]}; say which with {_FLAGS[True]} or {_FLAGS[False]} (columns="players" or "plays")'
        )
    chosen = best.seating.by_player
    best.columns_are_guessed = bool(best.slip) and best.rounds != other.rounds
    if str(best.slip) == str(other.slip):
        return best, ""
    return best, f" (read with {_MEANINGS[chosen]}, which fits best; for the other reading give {_FLAGS[not chosen]})"


def _is_legal_to_the_right(seating: Seating, statements: list[Statement]) -> bool:
    """Whether the disputes make a whole round, if the players were listed the wrong way round the table."""
    last = len(seating.names) - 1

    def turned(player: int | None) -> int | None:
        return None if player is None else last - player

    disputes: list[Statement] = []
    for line, plays, notes in (each for each in statements if isinstance(each, Dispute)):
        plays = [play._replace(player=turned(play.player)) for play in (plays[::-1] if seating.by_player else plays)]
        disputes.append(Dispute(line, plays, notes._replace(leader=turned(notes.leader), taker=turned(notes.taker))))
    first = _first_leader(disputes, seating.by_player)
    return last > 1 and bool(Reading(seating._replace(names=seating.names[::-1], first=first), disputes).rounds)


def _merit(reading: Reading) -> tuple[int, bool, int, int]:
    return len(reading.rounds), not reading.slip, reading.disputes, reading.slip.line if reading.slip else 0


def _first_leader(statements: list[Statement], by_player: bool) -> int:
    """The first player listed, unless the first dispute or a line above it says otherwise."""
    first = next((each for each in statements if isinstance(each, Dispute | Leader)), None)
    if isinstance(first, Leader):
        return first.player
    if first and first.notes.leader is not None:
        return first.notes.leader
    if first and not by_player:
        return first.plays[0].player or 0
    return 0


def _trouble(reading: Reading, source: str, advice: str) -> str:
    if reading.slip:
        return f"{source}, {reading.slip}{advice}"
    if not reading.rounds:
        size = reading.seating.setup.tiles_each
        disputes = f"{reading.disputes} dispute{'' if reading.disputes == 1 else 's'}"
        return f"{source} has {disputes} in a game, and the racks follow only from a whole round of {size}"
    return "" if reading.over else f"{source} stops before the game ends"


def _next_game(reading: Reading, source: str) -> list[Statement]:
    """What follows a game's end without a heading is another game, unless it calls itself a later round."""
    if not reading.rest:
        return []
    first = reading.rest[0]
    ended = f"{source}, line {first.line}: the game ended with round {len(reading.rounds)} (rule 7)"
    too_few = sum(isinstance(each, Dispute) for each in reading.rest) < reading.seating.setup.tiles_each
    if too_few and isinstance(first, Unreadable):
        notice(f"{source}, line {first.line}: {first.problem}. The game had ended, so it is read up to there")
        return []
    if too_few or (isinstance(first, RoundStart) and first.number > 1):
        notice(f'{ended}, so the rest is left out; for a longer game, write a line such as "rules: rounds=4"')
        return []
    notice(f"{ended}, so what follows is read as another game of the same players")
    return reading.rest
