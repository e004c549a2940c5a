"""Splitting a file's rows into games, and finding each game's players and columns. No rule is applied here."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from impar_sim.errors import InputError, brief, located, notice
from impar_sim.game.names import check_names
from impar_sim.game.notation import any_of, plain
from impar_sim.game.typed import words
from impar_sim.game.typed.grammar import Grammar, grammar_for, heading, tiles_in
from impar_sim.game.typed.headers import (
    Header,
    headers_in,
    may_be_a_header,
    players_line,
    same_names,
    with_players_on_one_line,
    with_unknown_columns,
)
from impar_sim.game.typed.lookalikes import has_misspelt_tiles
from impar_sim.game.typed.rule_lines import gives_rules
from impar_sim.game.typed.text_rows import Row

HOW_TO_BEGIN = 'begin with a line such as "players: Norte, Leste, Sul", or give a file that `impar-sim record` wrote'
_SEATING = f"{words.GAME}|{any_of('table seats seating order mesa lugares ordem')}"  # labels for a header
_DISPUTES_TRIED = 6  # to find the size of the table, since the first may have a slip


@dataclass
class GameRows:
    """One game's part of a file: the `opening` rows before its first dispute, and the `body` from there on."""

    opening: list[Row]
    body: list[Row] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    has_own_names: bool = False  # or else those of the game before
    has_bare_header: bool = False  # names without a label, so that each player may have a column
    roles: dict[int, str] = field(default_factory=dict)  # of the columns that hold no tiles
    column_titles: list[str] = field(default_factory=list)
    header_lines: list[int] = field(default_factory=list)  # those that gave its names and its columns
    number: int | None = None  # if one is written
    first_own_line: int = 0  # of its heading or its names: what stands above that is about the whole file

    @property
    def grammar(self) -> Grammar:
        return grammar_for(tuple(self.names))

    def is_above_the_disputes(self, row: Row) -> bool:
        return row.line < self.body[0].line

    def cells(self, row: Row, role: str) -> list[str]:
        """Returns what a row has in the columns of that role."""
        return [cell for column, cell in enumerate(row.cells) if self.roles.get(column) == role and cell]

    def cell(self, row: Row, role: str) -> str:
        """Returns what a row has in the first column of that role, or empty text."""
        cells = self.cells(row, role)
        return cells[0] if cells else ""

    def in_unknown_columns(self, row: Row) -> list[str]:
        """Returns what a dispute has in each column of the writer's own, as "title: cell"."""
        found = []
        for column, (title, cell) in enumerate(zip(self.column_titles, row.cells, strict=False)):
            if cell and self.roles.get(column) == "unknown":
                found.append(f"{title}: {cell}")
        return found if found and is_dispute(row) else []

    def number_in(self, row: Row, role: str) -> int | None:
        found = re.search(r"\d{1,9}", self.cell(row, role))
        return int(found[0]) if found else None

    def main_text(self, row: Row) -> str:
        """Returns a row's text without the columns that have a role."""
        return _text_without(self.roles, row)


def _text_without(roles: dict[int, str], row: Row) -> str:
    return Row(row.line, [cell for column, cell in enumerate(row.cells) if column not in roles]).text


def is_dispute(row: Row) -> bool:
    """Whether a row has tiles. Scores and names may look like those, if the players are Red and Blue or P1 and P2."""
    return tiles_in(row.text) > 1 and not players_line(row) and not re.match(words.SCORES, plain(row.text))


def games_in(rows: list[Row], source: str) -> Iterator[GameRows]:
    """Yields the rows of each game. `source` names the file in messages."""
    game: GameRows | None = None
    last_numbered: Row | None = None  # the game's latest dispute that has the number of its game or its round
    for others, disputes in _stretches(rows):
        if game is None:
            game = _new_game(others, disputes, None, source)
        elif (start := _start_of_game(game, others, disputes)) is None:
            game.body += others
        else:
            game.body += others[:start]
            yield game
            game = _new_game(others[start:], disputes, game, source)
            last_numbered = None
        for row in disputes:
            if last_numbered and _numbers_start_again(game, last_numbered, row):
                yield game
                game = _new_game([], [row], game, source)
            game.body.append(row)
            if game.number_in(row, "game") is not None or game.number_in(row, "round") is not None:
                last_numbered = row
    if game:
        yield game


def _stretches(rows: list[Row]) -> Iterator[tuple[list[Row], list[Row]]]:
    """Yields each run of rows that are no disputes, with the disputes after it. A file with no dispute has none."""
    others: list[Row] = []
    has_disputes = False
    for are_disputes, group in itertools.groupby(rows, is_dispute):
        if are_disputes:
            yield others, list(group)
            others = []
            has_disputes = True
        else:
            others = list(group)
    if has_disputes and others:
        yield others, []


def _numbers_start_again(game: GameRows, last: Row, row: Row) -> bool:
    """Whether the columns of games and rounds show that another game begins at a row."""
    if "game" in game.roles.values():
        return game.number_in(row, "game") not in (None, game.number)
    return game.number_in(row, "round") == 1 and game.number_in(last, "round") != 1


def _start_of_game(game: GameRows, others: list[Row], disputes: list[Row]) -> int | None:
    """Returns which of the rows between two disputes is the first of another game, if any is."""
    if not disputes:
        return None
    rounds = [_round_headed_by(game, row) for row in others]
    if any(number and number > 1 for number in [game.number_in(disputes[0], "round"), *rounds]):
        return None  # the names are only repeated above a later round
    for index, row in enumerate(others):
        is_heading = rounds[index] is not None or heading(words.GAME, row.text)
        if is_heading or _lists_players(row) or _is_header(game, row, disputes):
            # The rows above it go with the new game too, back to the last that is about the old one.
            closing = [above for above in range(index) if _closes(game, others[above])]
            return closing[-1] + 1 if closing else 0
    return None


def _round_headed_by(game: GameRows, row: Row) -> int | None:
    """Returns the number of the round that a row heads. "Rounds: 2" is a rule, and "Round 1: 6, 14, 11" is scores."""
    found = None if gives_rules(row.text) else heading(words.ROUND, row.text)
    return found.number if found and not game.grammar.scores(found.rest) else None


def _lists_players(row: Row) -> bool:
    """Whether a row after a game lists players. "Players were tired" and "players: 3" are remarks there."""
    header = players_line(row)
    if not header or re.search(r"[:=]\s*\d$", row.text):
        return False
    is_listed = bool(re.search("[:=,]", row.text)) or any(len(names) > 2 for names in header.ways)
    return is_listed or any(map(_written_as_names, header.ways))


def _is_header(before: GameRows, row: Row, disputes: list[Row]) -> bool:
    """Whether a row after a game is a header. As many words as there are players are not, unless written as names."""
    grammar = before.grammar
    label, colon, _ = row.text.rpartition(": ")
    if gives_rules(row.text) or grammar.scores(row.text) or (colon and not re.search(_SEATING, plain(label))):
        return False
    has_scores = any(grammar.players_in(cell) and re.search(r"\d", grammar.without_names(cell)) for cell in row.cells)
    if has_scores or has_misspelt_tiles(row.text):
        return False
    ways = [names for header in headers_in(row) for names in header.ways if _fits(names, header, disputes)]
    return any(same_names(names, before.names) or _written_as_names(names) for names in ways)


def _written_as_names(names: list[str]) -> bool:
    return not any(name[0].islower() or name[0].isdigit() for name in names)


def _closes(game: GameRows, row: Row) -> bool:
    """Whether a row tells how a dispute, a round or a game ended, or says something else of the game's players."""
    if gives_rules(row.text):
        return False
    grammar = game.grammar
    text = plain(row.text)
    numbered = heading(words.ROUND, row.text)
    has_scores = grammar.scores(numbered.rest if numbered else text) or grammar.scores(row.text.rpartition(":")[2])
    return bool(has_scores or re.search(f"{words.SCORES}|{words.TAKES}", text) or grammar.players_in(text))


def _fits(names: list[str], header: Header, disputes: list[Row]) -> bool:
    """Whether any of the first few disputes is one between these players, in this header's columns."""
    texts = [_text_without(header.roles, row) for row in disputes[:_DISPUTES_TRIED]]
    return any(tiles_in(text) >= len(names) and grammar_for(tuple(names)).fits(text) for text in texts)


def _new_game(opening: list[Row], disputes: list[Row], before: GameRows | None, source: str) -> GameRows:
    """Returns a game with its players and its columns. What its opening does not give is as in the game `before`."""
    game = GameRows(with_players_on_one_line(opening))
    candidates = _rows_that_may_be_headers(game.opening)
    turns = [header for row in candidates for header in headers_in(row) if header.roles and not header.ways]
    if turns:
        game.roles = turns[0].roles
        game.header_lines.append(turns[0].line)
    labelled = []
    for row in reversed(game.opening):
        if (header := players_line(row)) and (not before or _lists_players(row)):
            labelled.append(header._replace(roles=game.roles))
    chosen = _choose_header(candidates, labelled, disputes, before)
    if chosen:
        header, game.names = chosen
        _use_header(game, header, source)
        is_plainly_names = labelled or len(game.column_titles) >= len(game.names)
        if before and not is_plainly_names and not same_names(game.names, before.names):
            notice(f"{source}, line {header.line}: {', '.join(game.names)} are taken to be the players of a new game")
    elif labelled:
        row = next(row for row in game.opening if row.line == labelled[0].line)
        raise InputError(
            f"{source}, line {row.line}: {brief(row.text)} is not the names of 2 to 6 players; {HOW_TO_BEGIN}"
        )
    elif before:
        game.names = before.names
        game.has_bare_header = before.has_bare_header
        game.roles = game.roles or before.roles
        game.column_titles = before.column_titles
    else:
        raise InputError(f"{source}, line {disputes[0].line}: the players' names are missing; {HOW_TO_BEGIN}")
    numbers = {row.line: found.number for row in game.opening if (found := heading(words.GAME, row.text))}
    game.number = numbers[max(numbers)] if numbers else game.number_in(disputes[0], "game")
    game.first_own_line = min([*numbers, chosen[0].line if chosen else disputes[0].line])
    return game


def _rows_that_may_be_headers(opening: list[Row]) -> list[Row]:
    """The likeliest come first. A header stands just above the disputes, and has cells more often than mere words."""
    rows = sorted(filter(may_be_a_header, reversed(opening)), key=lambda row: len(row.cells) == 1)
    return [row for row in rows if not has_misspelt_tiles(row.text)] or rows


def _choose_header(
    rows: list[Row], labelled: list[Header], disputes: list[Row], before: GameRows | None
) -> tuple[Header, list[str]] | None:
    """Returns the likeliest header whose names fit the disputes, with those names."""
    if before:
        bare = [header for row in rows if _is_header(before, row, disputes) for header in headers_in(row)]
    else:
        bare = [header for row in rows for header in headers_in(row)]
        bare += [header for row in rows if (header := with_unknown_columns(row, disputes))]
    if labelled:
        bare = [_repeating(labelled, header) for header in bare]
    capitalised = [header._replace(ways=list(filter(_written_as_names, header.ways))) for header in bare]
    # A title of capitalised words must not displace a header that has cells, in whatever case that is written.
    lines_with_cells = {row.line for row in rows if len(row.cells) > 1}
    with_cells = [header for header in capitalised + bare if header.line in lines_with_cells]
    for header in with_cells + capitalised + bare + labelled:
        for names in header.ways:
            if _fits(names, header, disputes):
                return header, names
    # When no names fit, the likeliest are taken, so that the first dispute can say what is wrong.
    fallbacks = labelled if labelled or before else bare
    return next(((header, header.ways[0]) for header in fallbacks if header.ways), None)


def _repeating(labelled: list[Header], header: Header) -> Header:
    """Keeps only a header's ways that repeat a line of players. Beside such a line, anything else is a title."""
    listed = [names for each in labelled for names in each.ways]
    return header._replace(ways=[way for way in header.ways if any(same_names(way, names) for names in listed)])


def _use_header(game: GameRows, header: Header, source: str) -> None:
    place = f"{source}, line {header.line}"
    with located(place):
        check_names(game.names)
    game.has_own_names = True
    game.has_bare_header = not header.labelled
    game.roles = header.roles or game.roles
    game.column_titles = next(row.cells for row in game.opening if row.line == header.line)
    game.header_lines.append(header.line)
    for column, role in header.roles.items():
        if role == "unknown":
            notice(f"{place}: the column {brief(game.column_titles[column])} has no tiles, and is passed over")
