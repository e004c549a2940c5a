"""What the rows of a sheet state, in order."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from impar_sim.engine.tiles import parse_colour
from impar_sim.errors import InputError, brief
from impar_sim.game.typed import lookalikes, words
from impar_sim.game.typed.grammar import Grammar, Notes, Play, grammar_for, heading, tiles_in
from impar_sim.game.typed.headers import headers_in, players_line, same_names
from impar_sim.game.typed.rule_lines import gives_rules
from impar_sim.game.typed.splitting import Sheet, is_dispute
from impar_sim.game.typed.text_rows import Row
from impar_sim.game.typed.words import misspelt, plain
from impar_sim.inputs import whole_number


class Dispute(NamedTuple):
    line: int
    plays: list[Play]  # as written
    notes: Notes


class RoundStart(NamedTuple):
    line: int
    number: int
    exact: bool = True  # or else it only says which round the next dispute is in


class Scores(NamedTuple):
    """A round's or the running totals, by player: people write either under the same words."""

    line: int
    points: list[int]
    round: int | None  # from 1, if it is given


class Winners(NamedTuple):
    """Of the game, or of the dispute above."""

    line: int
    players: list[int]


class Leader(NamedTuple):
    """Of the next dispute."""

    line: int
    player: int


class Remark(NamedTuple):
    line: int
    text: str


class Unreadable(NamedTuple):
    """Unless it `begins_play`, as a dispute or a line of players does, it casts doubt on the disputes above it."""

    line: int
    problem: str
    begins_play: bool


Statement = Dispute | RoundStart | Scores | Winners | Leader | Remark | Unreadable
_LINKS = words.any_of("of for after the so_far now d[aeo] ap[oó]s a geral at[eé] agora aqui atual acumulad[ao]s?")
_SCORES_LABEL = rf"[* ]*{words.SCORES}(?:[ ,](?:{words.SCORES}|{words.GAME}|{_LINKS}))*"
_OTHER_COUNTS = "|".join(
    [
        words.DISPUTE,
        words.REMARKS,
        words.any_of(
            "wins games season league ages? years? times? tables? seats? beers? vit[oó]rias jogos partidas temporada "
            "liga idades? horas? mesas? lugares"
        ),
    ]
)
_SCORE_WORDS = "totals totais scores placar points pontos resultado standings"
_OR_A_REMARK = "; if it is a remark, put a # before it"


def statements_of(sheet: Sheet, top: int) -> list[Statement]:
    """Scores and winners that stand above the first dispute are the final ones."""
    grammar = grammar_for(tuple(sheet.names))
    found: list[Statement] = []
    final: list[Statement] = []
    opening = [row for row in sheet.opening if row.line not in sheet.header_lines]
    for each in _statements_in(sheet, grammar, opening, top):
        (final if isinstance(each, Scores | Winners) else found).append(each)
    title = next((row.line for row in opening if _may_be_the_title(sheet, row)), None)
    found = [each for each in found if not (isinstance(each, Remark) and each.line == title)]
    return found + _statements_in(sheet, grammar, sheet.body, top) + final


def _may_be_the_title(sheet: Sheet, row: Row) -> bool:
    """Which alone is passed over without a word. It stands above the names, and is no label with a value."""
    is_above = row.line < min(sheet.header_lines, default=row.line + 1)
    return is_above and not (gives_rules(row.text) or heading(words.GAME, row.text) or re.search(r"=|\D:", row.text))


def _statements_in(sheet: Sheet, grammar: Grammar, rows: list[Row], top: int) -> list[Statement]:
    found: list[Statement] = []
    for row in _with_scores_on_one_line(grammar, [row for row in rows if not gives_rules(row.text)]):
        try:
            if is_dispute(row):
                found += _dispute(sheet, grammar, row, top)
            elif found and isinstance(last := found[-1], Dispute) and (notes := _notes_alone(grammar, row.text)):
                found[-1] = last._replace(notes=last.notes.joined(notes))
            else:
                found += _other(sheet, grammar, row)
        except InputError as error:
            found.append(Unreadable(row.line, str(error), tiles_in(row.text) > 0))
    return found


def _with_scores_on_one_line(grammar: Grammar, rows: list[Row]) -> Iterator[Row]:
    """They may stand one to a line, as "Norte: 6" and so on."""

    def is_one_score(row: Row) -> bool:
        pattern = rf"[*• ]*(?:\d[°,] ?)?,[ ,]*-?\d+ ?(?:{words.POINTS})?"
        return bool(re.fullmatch(pattern, grammar.without_names(row.text))) and len(grammar.players_in(row.text)) == 1

    for are_scores, group in itertools.groupby(rows, is_one_score):
        run = list(group)
        joined = Row(run[0].line, [re.sub(r"^(?:\d\W+|[-*•]\s*)(?=\D)", "", row.text) for row in run])
        yield from [joined] if are_scores and grammar.scores(joined.text) else run


def _dispute(sheet: Sheet, grammar: Grammar, row: Row, top: int) -> Iterator[Statement]:
    plays, notes = grammar.dispute(sheet.main_text(row), top)
    leader, taker, points = (sheet.cell(row, role).strip("-–") for role in ("leader", "taker", "points"))
    in_columns = Notes(
        grammar.player(leader) if leader else None,
        None,
        whole_number("the points", points, 0, 999) if points else None,
        tuple(map(parse_colour, re.findall(r"[^\W\d]+", " ".join(sheet.cells(row, "naming"))))),
    )
    if taker:
        in_columns = in_columns.joined(grammar.notes(taker) or Notes(taker=grammar.player(taker)))
    notes, remarks = notes.joined(in_columns), sheet.cells(row, "remark")
    for remark in remarks:
        if re.search(f"{words.TAKES}|{words.NAMES}", plain(remark)) and (more := _notes_alone(grammar, remark)):
            is_repeated = set(more.namings) <= {*notes.namings, *(play.names for play in plays)}
            notes = notes.joined(more._replace(namings=()) if is_repeated else more)
    if (round_ := sheet.number_in(row, "round")) is not None:
        yield RoundStart(row.line, round_, exact=False)
    yield Dispute(row.line, plays, notes)
    for remark in remarks:
        if re.match(_SCORES_LABEL, plain(remark)) and (scores := grammar.scores(remark)):
            yield Scores(row.line, scores, None)
    yield from (Remark(row.line, brief(cell)) for cell in _unused_cells(sheet, row))


def _unused_cells(sheet: Sheet, row: Row) -> Iterator[str]:
    """A game or a round that has no number, and what a second column of one kind adds to the first."""
    for role in ("game", "round", "leader", "taker", "points"):
        cells = sheet.cells(row, role)
        if cells and role in ("game", "round") and sheet.number_in(row, role) is None:
            yield cells[0]
        yield from (cell for cell in cells[1:] if cell != cells[0])


def _notes_alone(grammar: Grammar, text: str) -> Notes | None:
    """Such as "Leste takes 8" or "names green", below its dispute. "Leste wins" could be about the game instead."""
    text = plain(text)
    players, takes = len(grammar.players_in(text)), re.search(words.TAKES, text)
    if players > 1 or re.search(words.WINS, text):
        return None
    if re.search(words.NAMES, text) and not takes:
        notes = grammar.notes(text)
        return Notes(namings=notes.namings) if notes and notes.namings else None  # a name here is the namer's
    is_short = text.startswith(">") or len(re.findall(r"\d+", grammar.without_names(text))) == 1
    return grammar.notes(text) if players and (takes or is_short) else None


def _other(sheet: Sheet, grammar: Grammar, row: Row) -> Iterator[Statement]:
    text = plain(row.text)
    label = re.match(_SCORES_LABEL, text)
    rest = text[label.end() :].strip(" ,") if label else row.text
    unnumbered = re.sub(rf"^{words.ROUND}", "", rest)  # in "points of the round: 6, 14, 11", 6 numbers no round
    numbered = None if label and grammar.scores(unnumbered) else heading(words.ROUND, rest)
    round_, rest = numbered or (None, unnumbered)
    # The winner may follow the scores, and a spreadsheet may add up its other columns too.
    ending = re.search(rf"[,>][^,>\d]*{words.WINS}\D*$", plain(rest))
    tries = (plain(rest)[: ending.start()] if ending else rest, sheet.main_text(row))
    is_above = row.line < sheet.body[0].line
    if is_above and not label and _numbers_no_scores(grammar, rest):
        yield Remark(row.line, brief(row.text)) if round_ is None else RoundStart(row.line, round_)
    elif re.match(rf"{words.DISPUTE}(?: {words.TAKES})?,", text) and len(grammar.players_in(text)) > 1:
        yield Remark(row.line, brief(row.text))  # it counts the disputes that each took
    elif points := next(filter(None, map(grammar.scores, tries)), None):
        yield Scores(row.line, points, round_)
        if ending and (winners := grammar.winners(ending[0])):
            yield Winners(row.line, winners)
    elif scores := _scores_under_any_label(grammar, row, is_above):
        yield scores
    elif winners := grammar.winners(text):
        yield Winners(row.line, winners)
    elif round_ is not None and not label:
        yield RoundStart(row.line, round_)
        yield from _after_heading(sheet, grammar, row, rest)
    elif game := heading(words.GAME, row.text):
        yield from _after_heading(sheet, grammar, row, game[1])
    elif not _repeats_the_names(sheet, row):
        yield _stray(sheet, grammar, row, bool(label)) or Remark(row.line, brief(row.text))


def _numbers_no_scores(grammar: Grammar, text: str) -> bool:
    """Above the first dispute, bare numbers may be a date, or head the columns."""
    numbers = [int(number) for number in re.findall(r"\d{1,9}", text)]
    counts_up = numbers in (list(range(len(numbers))), list(range(1, len(numbers) + 1)))
    is_bare = bool(numbers) and not re.search(r"[^\W\d]", text)
    return is_bare and (counts_up or bool(lookalikes.DATE_OR_TIME.search(text)))


def _scores_under_any_label(grammar: Grammar, row: Row, is_above: bool) -> Scores | None:
    """Such as "Running total after round 2: 6, 14, 11". The label ends at a colon, or else it is the first word."""
    parts = re.fullmatch(r"([^:]*):(.*)", row.text) or re.fullmatch(r"\W*([^\W\d]+)(.*)", row.text)
    if not parts or not (points := grammar.scores(parts[2])):
        return None
    label = parts[1]
    if lookalikes.looks_like_a_play(grammar, row.text):
        return None
    is_known = re.search(f"{words.SCORES}|{words.ROUND}", plain(label)) or misspelt(label, _SCORE_WORDS)
    may_be_others = not grammar.players_in(parts[2]) and (is_above or lookalikes.DATE_OR_TIME.search(parts[2]))
    if not is_known and (may_be_others or re.search(f"{_OTHER_COUNTS}|{words.GAME}", plain(label))):
        return None
    numbered = (heading(words.ROUND, label[word.start() :]) for word in re.finditer(r"\w+", label))
    return Scores(row.line, points, next((found[0] for found in numbered if found), None))


def _after_heading(sheet: Sheet, grammar: Grammar, row: Row, rest: str) -> Iterator[Statement]:
    """What follows "Round 2" or "Game 2" on its line is a title, unless it speaks of the players or their tiles."""
    if scores := grammar.players_in(rest) and grammar.scores(rest):
        yield Scores(row.line, scores, None)
    elif grammar.players_in(rest) or tiles_in(rest) > 1:
        written = Row(row.line, [cell.strip() for cell in re.sub(r"^.*?\d\W*", "", row.text).split(",")])
        if stray := _stray(sheet, grammar, written, labelled=False):
            yield stray


def _stray(sheet: Sheet, grammar: Grammar, row: Row, labelled: bool) -> Leader | Unreadable | None:
    """What a row of no other form states, or why it cannot be passed over. None for a remark."""
    text, names = sheet.main_text(row) if not labelled else row.text, ", ".join(sheet.names)
    notes = grammar.notes(re.sub(rf"{words.ORDINALS[0]}|\bnext\b", "", plain(row.text)))
    if notes and notes.leader is not None and notes._replace(leader=None) == Notes():
        return Leader(row.line, notes.leader)
    is_short_heading = row.line < sheet.body[0].line and re.fullmatch("[rgp]1", plain(text))  # round, game or partida
    if not is_short_heading and (lookalikes.looks_like_a_play(grammar, text) or (notes and notes.namings)):
        return Unreadable(row.line, f"{grammar.fault_in(plain(text))}{_OR_A_REMARK}", True)
    if lookalikes.looks_like_other_players(grammar, row):
        problem = f"{brief(row.text)} looks like a line of players, but this game's are {names}"
        return Unreadable(row.line, f"{problem}; list them once, above its first dispute", True)
    if lookalikes.looks_like_scores(grammar, text, labelled):
        problem = f'scores need a number for each of {names}, as in "totals: 6, 14, 11"'
        return Unreadable(row.line, problem + _OR_A_REMARK, False)
    if lookalikes.looks_like_a_winner(row.text):
        return Unreadable(
            row.line, f"{brief(row.text)} names none of the players, who are {names}{_OR_A_REMARK}", False
        )
    return None


def _repeats_the_names(sheet: Sheet, row: Row) -> bool:
    header = players_line(row)
    ways = [names for each in ([header] if header else headers_in(row)) for names in each.ways]
    for names in ways:
        if same_names(names, sheet.names) and list(map(plain, names)) != list(map(plain, sheet.names)):
            raise InputError(
                f"the players are listed in another order; keep to {', '.join(sheet.names)} for a whole game"
            )
    return any(same_names(names, sheet.names) for names in ways)
