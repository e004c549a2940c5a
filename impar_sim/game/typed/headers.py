"""The lines that name the players: a `players:` line, or the header of a spreadsheet."""

import re
from typing import NamedTuple

from impar_sim.game.names import ways_to_split
from impar_sim.game.typed import words
from impar_sim.game.typed.grammar import tiles_in
from impar_sim.game.typed.text_rows import Row
from impar_sim.game.typed.words import any_of, misspelt, plain
from impar_sim.inputs import fold

ONE_PLAYER = rf"{words.PLAYER}\s*\d?\s*[:=]"
_LABEL = rf"(?i)\W*(?:(?:\d|the|[ao]s) )?(?:{words.PLAYERS}(?:\s*\([^)]*\))?\s*(?:[:=]|-\s|(?<=\s))|{ONE_PLAYER})"
_WHO = rf"(?:{any_of('who quem')} )?"
# What a column may hold besides tiles, and the headings that say so.
_ROLES = {
    "game": words.GAME,
    "round": words.ROUND,
    "number": rf"{words.DISPUTE}|#|n°|number|n[uú]mero",
    "leader": _WHO + words.LEADS,
    "taker": rf"{_WHO}{words.TAKES}(?: it| by)?",
    "points": rf"{words.POINTS}|score",
    "naming": rf"(?:colou?r )?{words.NAMES}(?: colou?r)?|cor pedida|pedido",
    "remark": words.REMARKS,
}
_TURN = any_of("tile play pe[cç]a pedra jogada")
_TURNS = rf"(?:{_TURN} ?\d|\d(?:°|[ao]|st|nd|rd|th)(?: {_TURN})?|{'|'.join(words.ORDINALS)}|fourth|fifth|sixth)"


class Header(NamedTuple):
    """`ways` are the lists of names that it may mean. `roles` says which of its columns hold something else."""

    line: int
    labelled: bool
    ways: list[list[str]]
    roles: dict[int, str]


def players_line(row: Row) -> Header | None:
    found = re.match(_LABEL, row.text)
    if not found and (label := re.match(r"\W*(\w+)\s*[:=]", row.text)):
        found = (
            label if misspelt(label[1], "players jogadores") and not re.search(words.PLAYS, fold(label[1])) else None
        )
    if not found:
        return None
    # A full stop ends the sentence, unless it ends an initial or a "Jr.".
    listing = re.sub(r"(?<=\w{3})\.$", "", row.text[found.end() :].strip(" ,"))
    if row.text.startswith(("(", "[")) or listing.startswith("["):
        listing = re.sub(r'^\[|[)\]]$|"', "", listing)
    return Header(row.line, True, ways_to_split(listing), {})


def headers_in(row: Row) -> list[Header]:
    """What a line of text could be as a header, the likeliest first. One of turns, such as "1st, 2nd", has no names."""
    roles = {
        column: role
        for column, cell in enumerate(row.cells)
        for role, pattern in reversed(_ROLES.items())
        if len(row.cells) > 2 and re.fullmatch(pattern, plain(cell)) and not re.fullmatch(words.PLAYERS, plain(cell))
    }
    others = [cell for column, cell in enumerate(row.cells) if cell and column not in roles]
    if others and re.fullmatch(words.PLAYERS, plain(others[0])):
        del others[0]  # it labels the row, and need have no column beneath it
    if len(others) > 1:
        others[0] = others[0].rpartition(": ")[2]  # as in "Game 2: Norte, Leste, Sul"
    if others and all(re.fullmatch(_TURNS, plain(cell)) for cell in others) and any(map(str.isalpha, row.text)):
        if re.search(f"2|{words.ORDINALS[1]}", plain(others[0])):  # so the "lead" before it is the first tile
            roles = {column: role for column, role in roles.items() if role != "leader"}
        return [Header(row.line, False, [], roles), Header(row.line, False, ways_to_split(row.text), {})]
    headers = [Header(row.line, False, ways_to_split(", ".join(others)), roles)]
    if roles:  # a player may be called "Data" or "Leader"
        headers.append(Header(row.line, False, ways_to_split(row.text), {}))
    return headers


def with_unknown_columns(row: Row, disputes: list[Row]) -> list[Header]:
    """The header of a sheet that also has columns of its writer's own, known by there being no tile beneath them."""
    known = headers_in(row)[0].roles
    with_tiles = {column for each in disputes[:100] for column, cell in enumerate(each.cells) if tiles_in(cell)}
    unknown = {
        column: _role_near(cell)
        for column, cell in enumerate(row.cells)
        if cell and column not in {*known, *with_tiles}
    }
    names = [cell for column, cell in enumerate(row.cells) if column in with_tiles and column not in known]
    return [Header(row.line, False, [names], known | unknown)] if unknown and len(names) > 1 and all(names) else []


def _role_near(heading: str) -> str:
    """The role of a column whose heading is misspelt, or else "unknown"."""
    near = misspelt(heading, "winner points leader round vencedor pontos rodada")
    return next((role for role, pattern in _ROLES.items() if near and re.fullmatch(pattern, near)), "unknown")


def same_names(one: list[str], other: list[str]) -> bool:
    return sorted(map(fold, one)) == sorted(map(fold, other))
