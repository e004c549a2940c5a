"""A game's table as its player to move sees it: as text, and for a notebook."""

import html
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from impar_sim.engine.driver.state import State
from impar_sim.engine.information.view import View
from impar_sim.engine.rules import changed_rules
from impar_sim.engine.tiles import COLOUR_NAMES, LETTERS, NONE, Play, Tile
from impar_sim.game.records import Inferred, inferred_in_letters

_HEADER = ("seat", "points", "played", "rack")
_FACES = dict(zip(LETTERS, ("#ffddcc", "#fbf3a4", "#c4f0df", "#cfe7fa", "#efd5f2", "#ffd08a"), strict=True))


class _Layout(NamedTuple):
    above: list[str]
    rows: list[tuple[str, str, str, str]]
    below: list[str]


def _played(play: Play, guesses: Mapping[Play, Sequence[int]]) -> str:
    if play.names == NONE:
        return str(Tile(play.colour, play.value))
    named = inferred_in_letters(guesses[play]) if guesses.get(play) else LETTERS[play.names]
    return f"{Tile(play.colour, play.value)} names {named}"


def _rack(view: View, seat: int) -> str:
    if seat != view.seat:
        return " ".join(map(str, view.tiles(seat)))
    return " ".join(f"{LETTERS[colour]}?" for colour in range(view.colours) for _ in range(view.held(colour)))


def _heading(state: State) -> str:
    if state.over:
        seats = ", ".join(map(str, state.winners))
        return "The game is over. " + (f"Seats {seats} share the win." if "," in seats else f"Seat {seats} wins.")
    view = state.view()
    rounds, dispute = (
        f"{'at most ' if view.target else ''}{view.rounds}",
        view.tiles_each - view.tiles_left - view.naming,
    )
    task = "name a colour" if view.naming else "lead" if view.leading else "play"
    return (
        f"Round {view.round + 1} of {rounds}, dispute {dispute + 1} of {view.tiles_each}. Seat {view.seat} to {task}."
    )


def _picture(state: State, inferred: Inferred) -> _Layout:
    guesses = dict(zip(state.plays(), inferred, strict=False))
    totals, rules = [str(sum(each)) for each in zip(*state.scores, strict=True)], changed_rules(state.setup.rules)
    above = [_heading(state)] + ([f"Rules: {', '.join(rules)}."] if rules else [])
    below = []
    for last in state.disputes(last=1):
        plays = ", ".join(_played(play, guesses) for play in last.plays)
        below.append(f"Last dispute: {plays}. Seat {last.winner} took {last.points}.")
    if state.over:
        return _Layout(above, [(f"  {seat}", each, "", "") for seat, each in enumerate(totals)], below)
    view = state.view()
    played = {play.seat: _played(play, guesses) for play in view.dispute}
    rows = [
        (f"{'>' if seat == view.seat else ' '} {seat}", totals[seat], played.get(seat, ""), _rack(view, seat))
        for seat in range(view.players)
    ]
    if not view.leading:
        winning = f"Seat {view.winning_seat} is winning, with {view.stake} at stake."
        is_guess = any(len(guesses.get(play, ())) > 1 for play in view.dispute)
        doubt = ", going by the inferred naming" if is_guess else ""
        below.insert(0, f"The current colour is {COLOUR_NAMES[view.current_colour]}{doubt}. {winning}")
    return _Layout(above, rows, below)


def as_text(state: State, inferred: Inferred = ()) -> str:
    above, rows, below = _picture(state, inferred)
    lines = [(*_HEADER[:2], "", "") if state.over else _HEADER, *rows]
    width = max(len(line[2]) for line in lines)
    table = [f"  {seat:>4}  {points:>6}  {played:{width}}  {rack}".rstrip() for seat, points, played, rack in lines]
    return "\n".join([*above, *table, *below])


def as_html(state: State, inferred: Inferred = ()) -> str:
    def drawn(word: str) -> str:
        style = f"background:{_FACES.get(word[0])};color:#111;border:1px solid #888;border-radius:4px;padding:1px 4px"
        return f'<span style="{style};display:inline-block">{word}</span>' if word[0] in _FACES else word

    def line(tag: str, cells: tuple[str, ...]) -> str:
        written = "".join(f'<{tag} style="text-align:left;padding:3px 8px">{cell}</{tag}>' for cell in cells)
        return f"<tr>{written}</tr>"

    above, rows, below = _picture(state, inferred)
    body = [line("td", tuple(" ".join(map(drawn, cell.replace(">", "▶").split())) for cell in row)) for row in rows]
    before, after = ("".join(f"<p>{html.escape(text)}</p>" for text in texts) for texts in (above, below))
    return f"{before}<table>{line('th', _HEADER[:2] if state.over else _HEADER)}{''.join(body)}</table>{after}"
