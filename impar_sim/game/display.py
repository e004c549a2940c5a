"""Showing a game's table as its player to move sees it: as text, and for a notebook."""

import html
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from impar_sim.engine.driver.state import State
from impar_sim.engine.information.view import View
from impar_sim.engine.rules import changed_rules
from impar_sim.engine.tiles import COLOUR_NAMES, LETTERS, Play, Tile
from impar_sim.game.notation import WrittenPlay
from impar_sim.game.records import Inferred
from impar_sim.game.scenes import dispute_number
from impar_sim.game.scoring import totals_of

_HEADER = ("seat", "points", "played", "rack")
_FACES = dict(zip(LETTERS, ("#ffddcc", "#fbf3a4", "#c4f0df", "#cfe7fa", "#efd5f2", "#ffd08a"), strict=True))
_TILE_STYLE = "color:#111;border:1px solid #888;border-radius:4px;padding:1px 4px;display:inline-block"


class _Layout(NamedTuple):
    """A table with a row for each seat, between some sentences."""

    above: list[str]
    rows: list[tuple[str, str, str, str]]
    below: list[str]


def _played(play: Play, guesses: Mapping[Play, Sequence[int]]) -> str:
    return str(WrittenPlay(Tile(play.colour, play.value), names=play.names, inferred=guesses.get(play, ())))


def _rack(view: View, seat: int) -> str:
    if seat != view.seat:
        return " ".join(map(str, view.tiles(seat)))
    return " ".join(f"{LETTERS[colour]}?" for colour in range(view.colours) for _ in range(view.held(colour)))


def _heading(state: State) -> str:
    if state.over:
        if len(state.winners) == 1:
            return f"The game is over. Seat {state.winners[0]} wins."
        return f"The game is over. Seats {', '.join(map(str, state.winners))} share the win."
    view = state.view()
    rounds = f"at most {view.rounds}" if view.target else view.rounds
    if view.naming:
        task = "name a colour"
    elif view.leading:
        task = "lead"
    else:
        task = "play"
    return (
        f"Round {view.round + 1} of {rounds}, dispute {dispute_number(view) + 1} of {view.tiles_each}. "
        f"Seat {view.seat} to {task}."
    )


def _layout_of(state: State, inferred: Inferred) -> _Layout:
    guesses = dict(zip(state.plays(), inferred, strict=False))
    totals = [str(total) for total in totals_of(state.scores)]
    above = [_heading(state)]
    if rules := changed_rules(state.setup.rules):
        above.append(f"Rules: {', '.join(rules)}.")
    below = []
    if finished := state.disputes(last=1):
        (last,) = finished
        plays = ", ".join(_played(play, guesses) for play in last.plays)
        below.append(f"Last dispute: {plays}. Seat {last.winner} took {last.points}.")
    if state.over:
        return _Layout(above, [(f"  {seat}", total, "", "") for seat, total in enumerate(totals)], below)
    view = state.view()
    played = {play.seat: _played(play, guesses) for play in view.dispute}
    rows = []
    for seat in range(view.players):
        pointer = ">" if seat == view.seat else " "
        rows.append((f"{pointer} {seat}", totals[seat], played.get(seat, ""), _rack(view, seat)))
    if not view.leading:
        winning = f"Seat {view.winning_seat} is winning, with {view.stake} at stake."
        is_guess = any(len(guesses.get(play, ())) > 1 for play in view.dispute)
        doubt = ", going by the inferred naming" if is_guess else ""
        below.insert(0, f"The current colour is {COLOUR_NAMES[view.current_colour]}{doubt}. {winning}")
    return _Layout(above, rows, below)


def as_text(state: State, inferred: Inferred = ()) -> str:
    above, rows, below = _layout_of(state, inferred)
    header = (*_HEADER[:2], "", "") if state.over else _HEADER
    lines = [header, *rows]
    width = max(len(played) for _, _, played, _ in lines)
    table = [f"  {seat:>4}  {points:>6}  {played:{width}}  {rack}".rstrip() for seat, points, played, rack in lines]
    return "\n".join([*above, *table, *below])


def as_html(state: State, inferred: Inferred = ()) -> str:
    above, rows, below = _layout_of(state, inferred)
    header = _html_row("th", _HEADER[:2] if state.over else _HEADER)
    body = "".join(_html_row("td", map(_with_tiles_drawn, row)) for row in rows)
    return f"{_paragraphs(above)}<table>{header}{body}</table>{_paragraphs(below)}"


def _with_tiles_drawn(cell: str) -> str:
    def drawn(word: str) -> str:
        if word[0] not in _FACES:
            return word
        return f'<span style="background:{_FACES[word[0]]};{_TILE_STYLE}">{word}</span>'

    return " ".join(map(drawn, cell.replace(">", "▶").split()))


def _html_row(tag: str, cells: Iterable[str]) -> str:
    written = "".join(f'<{tag} style="text-align:left;padding:3px 8px">{cell}</{tag}>' for cell in cells)
    return f"<tr>{written}</tr>"


def _paragraphs(texts: list[str]) -> str:
    return "".join(f"<p>{html.escape(text)}</p>" for text in texts)
