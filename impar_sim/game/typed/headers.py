"""The lines that name the players: a `players:` line, or the header of a spreadsheet."""

import itertools
import re
from typing import NamedTuple

from impar_sim.game.names import ways_to_split
from impar_sim.game.notation import NAMES, any_of, plain
from impar_sim.game.typed import words
from impar_sim.game.typed.grammar import heading, tiles_in
from impar_sim.game.typed.rule_lines import gives_rules
from impar_sim.game.typed.text_rows import Row
from impar_sim.inputs import fold

_ONE_PLAYER = rf"{words.PLAYER}\s*\d?\s*[:=]"
_LABEL = rf"(?i)\W*(?:(?:\d|the|[ao]s) )?(?:{words.PLAYERS}(?:\s*\([^)]*\))?\s*(?:[:=]|-\s|(?<=\s))|{_ONE_PLAYER})"
_WHO = rf"(?:{any_of('who quem')} )?"
# What a column may hold besides tiles, and the headings that say so.
_ROLES = {
    "game": words.GAME,
    "round": words.ROUND,
    "number": rf"{words.DISPUTE}|#|n°|number|n[uú]mero",
    "leader": _WHO + words.LEADS,
    "taker": rf"{_WHO}{words.TAKES}(?: it| by)?",
    "points": rf"{words.POINTS}|score",
    "naming": rf"(?:colou?r )?{NAMES}(?: colou?r)?|cor pedida|pedido",
    "remark": words.REMARKS,
}
_OFTEN_MISSPELT = ("winner", "points", "leader", "round", "vencedor", "pontos", "rodada")
_TURN = any_of("tile play pe[cç]a pedra jogada")
_TURNS = rf"(?:{_TURN} ?\d|\d(?:°|[ao]|st|nd|rd|th)(?: {_TURN})?|{'|'.join(words.ORDINALS)}|fourth|fifth|sixth)"
_DISPUTES_LOOKED_AT = 100  # to find which columns have tiles


class Header(NamedTuple):
    """One way to read a line as the players. It is `labelled` if it begins as "players:" does.

    `ways` are the lists of names that it may mean. `roles` says which of its columns hold something else.
    """

    line: int
    labelled: bool
    ways: list[list[str]]
    roles: dict[int, str]


def players_line(row: Row) -> Header | None:
    """Reads a row such as "players: Norte, Leste, Sul", or returns None if it has no such label."""
    label = re.match(_LABEL, row.text) or _misspelt_label(row.text)
    if not label:
        return None
    # A full stop ends the sentence, unless it ends an initial or a "Jr.".
    listing = re.sub(r"(?<=\w{3})\.$", "", row.text[label.end() :].strip(" ,"))
    if row.text.startswith(("(", "[")) or listing.startswith("["):
        listing = re.sub(r'^\[|[)\]]$|"', "", listing)
    return Header(row.line, True, ways_to_split(listing), {})


def _misspelt_label(text: str) -> re.Match[str] | None:
    label = re.match(r"\W*(\w+)\s*[:=]", text)
    if not label or re.search(words.PLAYS, fold(label[1])):
        return None
    return label if words.nearest(plain(label[1]), ("players", "jogadores")) else None


def may_be_a_header(row: Row) -> bool:
    """Whether a row is text that has no other known form, and so could be bare names."""
    is_heading = heading(words.ROUND, row.text) or heading(words.GAME, row.text)
    is_rules = "=" in row.text or gives_rules(row.text)
    return not (players_line(row) or is_rules or (is_heading and len(row.cells) < 3))


def headers_in(row: Row) -> list[Header]:
    """Returns what a row could be as a header, the likeliest first. One of turns, such as "1st, 2nd", has no names."""
    roles = _roles_in(row)
    all_names = Header(row.line, False, ways_to_split(row.text), {})  # a player may be called "Data" or "Leader"
    others = [cell for column, cell in enumerate(row.cells) if cell and column not in roles]
    if others and re.fullmatch(words.PLAYERS, plain(others[0])):
        del others[0]  # it labels the row, and need have no column beneath it
    if len(others) > 1:
        others[0] = others[0].rpartition(": ")[2]  # as in "Game 2: Norte, Leste, Sul"
    if others and all(re.fullmatch(_TURNS, plain(cell)) for cell in others) and any(map(str.isalpha, row.text)):
        if re.search(f"2|{words.ORDINALS[1]}", plain(others[0])):  # so the "lead" before it is the first tile
            roles = {column: role for column, role in roles.items() if role != "leader"}
        return [Header(row.line, False, [], roles), all_names]
    with_roles = Header(row.line, False, ways_to_split(", ".join(others)), roles)
    return [with_roles, all_names] if roles else [with_roles]


def _roles_in(row: Row) -> dict[int, str]:
    if len(row.cells) < 3:
        return {}
    roles = {}
    for column, cell in enumerate(map(plain, row.cells)):
        if not re.fullmatch(words.PLAYERS, cell) and (role := _role_of(cell)):
            roles[column] = role
    return roles


def _role_of(title: str) -> str | None:
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, title)), None)


def with_unknown_columns(row: Row, disputes: list[Row]) -> Header | None:
    """Reads a header that also has columns of its writer's own, which are known by there being no tile beneath them."""
    known = headers_in(row)[0].roles
    with_tiles = set()
    for dispute in disputes[:_DISPUTES_LOOKED_AT]:
        with_tiles |= {column for column, cell in enumerate(dispute.cells) if tiles_in(cell)}
    names = []
    others = {}
    for column, cell in enumerate(row.cells):
        if column in known:
            continue
        if column in with_tiles:
            names.append(cell)
        elif cell:
            meant = words.nearest(plain(cell), _OFTEN_MISSPELT)
            others[column] = (meant and _role_of(meant)) or "unknown"
    if others and len(names) > 1 and all(names):
        return Header(row.line, False, [names], known | others)
    return None


def with_players_on_one_line(rows: list[Row]) -> list[Row]:
    """Joins names that stand one to a line, below their label or each with its own, into one `players:` line."""

    def has_own_label(row: Row) -> bool:
        return bool(re.match(f"(?i){_ONE_PLAYER}", row.text))

    def is_one_name(row: Row) -> bool:
        return len(row.cells) == 1 and may_be_a_header(row)

    for index, row in enumerate(rows):
        if has_own_label(row):
            listed = list(itertools.takewhile(has_own_label, rows[index:]))
            if len(listed) > 1:
                names = [re.sub(f"(?i)^{_ONE_PLAYER}", "", each.text).strip(" ,") for each in listed]
                return [*rows[:index], Row(row.line, ["players:", *names]), *rows[index + len(listed) :]]
        if re.fullmatch(words.PLAYERS, plain(row.text)):
            below = list(itertools.takewhile(is_one_name, rows[index + 1 :]))
            if len(below) > 1:
                names = [re.sub(r"^(?:\d\W+|[-*•]\s*)", "", each.text) for each in below]  # without numbers or bullets
                return [*rows[:index], Row(row.line, ["players:", *names]), *rows[index + 1 + len(below) :]]
    return rows


def same_names(one: list[str], other: list[str]) -> bool:
    """Whether two lists have the same names, in any order and letter case."""
    return sorted(map(fold, one)) == sorted(map(fold, other))
