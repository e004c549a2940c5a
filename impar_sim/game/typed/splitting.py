"""A file's rows, gathered game by game. Here they are only read; `playing` holds them against the rules."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from impar_sim.errors import InputError, brief, located, notice
from impar_sim.game.names import check_names
from impar_sim.game.typed import words
from impar_sim.game.typed.grammar import grammar_for, heading, tiles_in
from impar_sim.game.typed.headers import ONE_PLAYER, Header, headers_in, players_line, same_names, with_unknown_columns
from impar_sim.game.typed.lookalikes import has_misspelt_tiles
from impar_sim.game.typed.rule_lines import gives_rules
from impar_sim.game.typed.text_rows import Row
from impar_sim.game.typed.words import plain

FORM = 'begin with a line such as "players: Norte, Leste, Sul", or give a file that `impar-sim record` wrote'
_SEATING = f"{words.GAME}|{words.any_of('table seats seating order mesa lugares ordem')}"  # labels for a header
_DISPUTES_TRIED = 6  # to find the size of the table, since the first may have a slip


@dataclass
class Sheet:
    """One game's part of a file: the `opening` rows before its first dispute, and the `body` from there on."""

    opening: list[Row]
    body: list[Row] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    own_names: bool = False  # or else those of the game before
    headed: bool = False  # by bare names, so that each player may have a column
    roles: dict[int, str] = field(default_factory=dict)
    headings: list[str] = field(default_factory=list)  # of the columns that its header has
    header_lines: list[int] = field(default_factory=list)  # those that gave its names and its columns
    number: int | None = None  # if one is written
    first_own_line: int = 0  # of its heading or its names: what stands above that is about the whole file

    def cell(self, row: Row, role: str) -> str:
        """What a row has in the column of that role, if there is one."""
        return next(iter(self.cells(row, role)), "")

    def cells(self, row: Row, role: str) -> list[str]:
        return [cell for column, cell in enumerate(row.cells) if self.roles.get(column) == role and cell]

    def in_unknown_columns(self, row: Row) -> list[str]:
        """Each such cell of a dispute, after its heading."""
        cells = enumerate(zip(self.headings, row.cells, strict=False))
        found = [f"{above}: {cell}" for column, (above, cell) in cells if cell and self.roles.get(column) == "unknown"]
        return found if found and is_dispute(row) else []

    def number_in(self, row: Row, role: str) -> int | None:
        found = re.search(r"\d{1,9}", self.cell(row, role))
        return int(found[0]) if found else None

    def main_text(self, row: Row) -> str:
        """Without the columns that have a role."""
        return Row(row.line, [cell for column, cell in enumerate(row.cells) if column not in self.roles]).text


class _Stretch(NamedTuple):
    """Disputes that follow one another, and the rows of other kinds before them."""

    others: list[Row]
    disputes: list[Row]


def is_dispute(row: Row) -> bool:
    """Scores may look like tiles, if the players are called Red and Blue or P1 and P2, and so may such names."""
    return tiles_in(row.text) > 1 and not (players_line(row) or re.match(words.SCORES, plain(row.text)))


def heading_in(word: str, row: Row) -> tuple[int, str] | None:
    """As `heading`, for a whole row. "Rounds: 2" is a rule."""
    return None if gives_rules(row.text) else heading(word, row.text)


def sheets_in(rows: list[Row], source: str) -> Iterator[Sheet]:
    sheet, last = None, None
    for others, disputes in _stretches(rows):
        start = _start_of_game(sheet, others, disputes) if sheet else 0
        if sheet:
            sheet.body += others[:start]
        if start is not None:
            if sheet:
                yield sheet
            sheet, last = _opened(others[start:], disputes, sheet, source), None
        assert sheet is not None
        for row in disputes:
            if last and _starts_again(sheet, last, row):
                yield sheet
                sheet = _opened([], [row], sheet, source)
            sheet.body.append(row)
            if sheet.number_in(row, "game") is not None or sheet.number_in(row, "round") is not None:
                last = row
    if sheet:
        yield sheet


def _stretches(rows: list[Row]) -> Iterator[_Stretch]:
    others: list[Row] = []
    found = False
    for disputes, group in itertools.groupby(rows, is_dispute):
        if disputes:
            yield _Stretch(others, list(group))
            others, found = [], True
        else:
            others = list(group)
    if found and others:
        yield _Stretch(others, [])


def _starts_again(sheet: Sheet, last: Row, row: Row) -> bool:
    """Whether the columns of games and rounds show that another game begins."""
    if "game" in sheet.roles.values():
        return sheet.number_in(row, "game") not in (None, sheet.number)
    return sheet.number_in(row, "round") == 1 and sheet.number_in(last, "round") != 1


def _start_of_game(sheet: Sheet, others: list[Row], disputes: list[Row]) -> int | None:
    """Which of the rows between two disputes is the first of another game, if any is."""
    if not disputes:
        return None
    grammar = grammar_for(tuple(sheet.names))
    rounds = [heading_in(words.ROUND, row) for row in others]
    rounds = [each if each and not grammar.scores(each[1]) else None for each in rounds]
    if max([sheet.number_in(disputes[0], "round") or 1, *(each[0] for each in rounds if each)]) > 1:
        return None  # the names are only repeated above a later round

    starts = [
        index
        for index, row in enumerate(others)
        if rounds[index] or heading(words.GAME, row.text) or _lists_players(row) or _is_header(sheet, row, disputes)
    ]
    if not starts:
        return None
    ending = [index + 1 for index, row in enumerate(others[: starts[0]]) if _closes(sheet, row)]
    return max(ending, default=0)


def _lists_players(row: Row) -> bool:
    """After a game, "Players were tired" and "players: 3" are remarks."""
    header = players_line(row)
    if not header or re.search(r"[:=]\s*\d$", row.text):
        return False
    is_listed = bool(re.search("[:=,]", row.text)) or any(len(names) > 2 for names in header.ways)
    return is_listed or any(map(_written_as_names, header.ways))


def _is_header(before: Sheet, row: Row, disputes: list[Row]) -> bool:
    """After a game, a line of as many words as there are players is a remark, unless they are written as names."""
    grammar = grammar_for(tuple(before.names))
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


def _closes(sheet: Sheet, row: Row) -> bool:
    """Whether it tells how a dispute, a round or a game ended, or says something else of the players."""
    grammar, text = grammar_for(tuple(sheet.names)), plain(row.text)
    numbered = heading(words.ROUND, row.text)
    has_scores = grammar.scores(numbered[1] if numbered else text) or grammar.scores(row.text.rpartition(":")[2])
    is_about_play = re.search(f"{words.SCORES}|{words.TAKES}", text) or has_scores or grammar.players_in(text)
    return bool(is_about_play) and not gives_rules(row.text)


def _fits(names: list[str], header: Header, disputes: list[Row]) -> bool:
    """Whether any of the first few disputes is one of such a table."""
    sheet = Sheet([], roles=header.roles)
    texts = [sheet.main_text(row) for row in disputes[:_DISPUTES_TRIED]]
    return any(tiles_in(text) >= len(names) and grammar_for(tuple(names)).fits(text) for text in texts)


def _opened(opening: list[Row], disputes: list[Row], before: Sheet | None, source: str) -> Sheet:
    """A sheet with its players and its columns. What its opening does not give is as in the game before."""
    sheet = Sheet(opening := _with_players_on_one_line(opening))
    listings = [row for row in reversed(opening) if not before or _lists_players(row)]
    labelled = [header for row in listings if (header := players_line(row))]
    # A header stands just above the disputes, and one with cells is likelier than one of words.
    texts = sorted(filter(_is_text, reversed(opening)), key=lambda row: len(row.cells) == 1)
    texts = [row for row in texts if not has_misspelt_tiles(row.text)] or texts
    turns = [header for row in texts for header in headers_in(row) if header.roles and not header.ways]
    sheet.roles = turns[0].roles if turns else {}
    sheet.header_lines = [header.line for header in turns[:1]]
    labelled = [header._replace(roles=sheet.roles) for header in labelled]
    bare = [header for row in texts if not before or _is_header(before, row, disputes) for header in headers_in(row)]
    bare += [header for row in texts if not before for header in with_unknown_columns(row, disputes)]
    if labelled:
        bare = [_repeating(labelled, header) for header in bare]
    capitalised = [header._replace(ways=list(filter(_written_as_names, header.ways))) for header in bare]
    # A title of capitalised words must not displace a header that has cells, in whatever case that is written.
    has_cells = {row.line for row in texts if len(row.cells) > 1}
    likeliest = [header for header in capitalised + bare if header.line in has_cells] + capitalised + bare
    chosen = _first_fit(likeliest + labelled, disputes) or _first_way(labelled or ([] if before else bare))
    if chosen:
        header, sheet.names = chosen
        sheet.own_names, sheet.headed, sheet.roles = True, not header.labelled, header.roles or sheet.roles
        with located(f"{source}, line {header.line}"):
            check_names(sheet.names)
        sheet.headings = cells = next(row.cells for row in opening if row.line == header.line)
        for column in (column for column, role in header.roles.items() if role == "unknown"):
            notice(f"{source}, line {header.line}: the column {brief(cells[column])} has no tiles, and is passed over")
        sheet.header_lines.append(header.line)
        if before and not (labelled or same_names(sheet.names, before.names) or len(cells) >= len(sheet.names)):
            notice(f"{source}, line {header.line}: {', '.join(sheet.names)} are taken to be the players of a new game")
    elif labelled:
        row = next(row for row in opening if row.line == labelled[0].line)
        raise InputError(f"{source}, line {row.line}: {brief(row.text)} is not the names of 2 to 6 players; {FORM}")
    elif before:
        sheet.names, sheet.headed, sheet.roles = before.names, before.headed, sheet.roles or before.roles
        sheet.headings = before.headings
    else:
        raise InputError(f"{source}, line {disputes[0].line}: the players' names are missing; {FORM}")
    numbers = {row.line: found[0] for row in opening if (found := heading(words.GAME, row.text))}
    sheet.number = numbers[max(numbers)] if numbers else sheet.number_in(disputes[0], "game")
    sheet.first_own_line = min([*numbers, chosen[0].line if chosen else disputes[0].line])
    return sheet


def _with_players_on_one_line(opening: list[Row]) -> list[Row]:
    """They may stand one to a line, below their label or each with its own."""
    for index, row in enumerate(opening):
        if re.match(f"(?i){ONE_PLAYER}", row.text):
            listed = list(itertools.takewhile(lambda each: re.match(f"(?i){ONE_PLAYER}", each.text), opening[index:]))
            if len(listed) > 1:
                names = [re.sub(f"(?i)^{ONE_PLAYER}", "", each.text).strip(" ,") for each in listed]
                return [*opening[:index], Row(row.line, ["players:", *names]), *opening[index + len(listed) :]]
        if re.fullmatch(words.PLAYERS, plain(row.text)):
            below = list(
                itertools.takewhile(lambda each: len(each.cells) == 1 and _is_text(each), opening[index + 1 :])
            )
            if len(below) > 1:
                names = [re.sub(r"^(?:\d\W+|[-*•]\s*)", "", each.text) for each in below]
                return [*opening[:index], Row(row.line, ["players:", *names]), *opening[index + 1 + len(below) :]]
    return opening


def _repeating(labelled: list[Header], header: Header) -> Header:
    """Beside a line of players, a header can only have the same names: anything else is a title."""
    listed = [names for each in labelled for names in each.ways]
    return header._replace(ways=[way for way in header.ways if any(same_names(way, names) for names in listed)])


def _is_text(row: Row) -> bool:
    is_heading = heading(words.ROUND, row.text) or heading(words.GAME, row.text)
    is_rules = "=" in row.text or gives_rules(row.text)
    return not (players_line(row) or is_rules or (is_heading and len(row.cells) < 3))


def _first_fit(headers: list[Header], disputes: list[Row]) -> tuple[Header, list[str]] | None:
    return next(((each, names) for each in headers for names in each.ways if _fits(names, each, disputes)), None)


def _first_way(headers: list[Header]) -> tuple[Header, list[str]] | None:
    """When no names fit the disputes, the likeliest are taken, so that the first dispute can say what is wrong."""
    return next(((each, names) for each in headers for names in each.ways), None)
