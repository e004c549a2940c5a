"""Cutting text into rows of cells, without comments. A line of prose and a row from a spreadsheet come out alike."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from impar_sim.errors import InputError
from impar_sim.game.notation import plain
from impar_sim.game.typed import words
from impar_sim.game.typed.grammar import tiles_in
from impar_sim.inputs import visible

MAX_ROW = 2000  # characters, far more than any dispute needs
_MOST_LINES_IN_A_CELL = 50
_MOST_RUNS = 50  # of lines, in one message
_DELIMITERS = "\t;,|"
# A # that ends a name, or numbers it as in "Sul#2", begins no comment.
_COMMENT = re.compile(r"(?<![^\W\d])#|#(?![\d,;:]|$)|(?<!\S)//")
_EMPHASIS = re.compile(r"\*\*|(?<=\d)\*|(?<=>[A-Za-z])\*")  # Markdown's bold, and a star that marks a tile
_LINE_END = re.compile("[\n\v\f\x85\u2028\u2029]")


class Row(NamedTuple):
    line: int
    cells: list[str]
    overflow: str = ""  # the end of a remark that is longer than MAX_ROW

    @property
    def text(self) -> str:
        return ", ".join(cell for cell in self.cells if cell)


class _Spreadsheet(NamedTuple):
    """What the header of a spreadsheet says of the rows below it. The columns of `notes` may hold any text."""

    delimiter: str
    width: int
    notes: list[int]


def rows_in(text: str, source: str) -> Iterator[Row]:
    """Yields the rows of a file's text, but for those that say nothing, such as a blank line or a ruled one."""
    lines = _LINE_END.split(visible(text))
    spreadsheet: _Spreadsheet | None = None
    index = 0
    while index < len(lines):
        count = _lines_in_row(lines[index : index + _MOST_LINES_IN_A_CELL], spreadsheet) if spreadsheet else 1
        whole = _EMPHASIS.sub("", " ".join(lines[index : index + count]))
        start, overflow = whole[:MAX_ROW], whole[MAX_ROW:]
        delimiter = _delimiter_of(start, spreadsheet)
        cells = _cells(start, delimiter)
        notes = []
        if spreadsheet and delimiter == spreadsheet.delimiter and len(cells) <= spreadsheet.width:
            notes = spreadsheet.notes
        row = Row(index + 1, _uncommented(cells, notes))
        has_no_comment = row.cells == cells
        if has_no_comment and overflow.strip(_DELIMITERS + " "):
            if tiles_in(overflow) > 1:
                raise InputError(f"{source}, line {row.line} is too long to be read; write one dispute on each line")
            row = row._replace(overflow=overflow)
        while row.cells and not row.cells[-1]:
            row.cells.pop()
        if _says_something(row):
            spreadsheet = _spreadsheet_under(row, delimiter, len(cells)) or spreadsheet
            yield row
        index += count


def _says_something(row: Row) -> bool:
    """False for punctuation alone, and for the line "sep=;" with which Excel may begin a file."""
    return bool(re.search(r"[^\s,;:=_*+|~`.–—-]", row.text)) and not re.fullmatch("(?i)sep=.?", row.text)


def lines_called(numbers: Sequence[int]) -> str:
    """Returns words for some lines' numbers, such as "lines 3, 7 to 9"."""
    runs: list[list[int]] = []
    for number in sorted(set(numbers)):
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    named = ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_MOST_RUNS])
    if unnamed := sum(map(len, runs[_MOST_RUNS:])):
        named += f" and {unnamed:,} more"
    return f"lines {named}" if len(set(numbers)) > 1 else f"line {named}"


def _spreadsheet_under(row: Row, delimiter: str, width: int) -> _Spreadsheet | None:
    """Returns None unless the row is a header. A line of a few words may be taken for one, at no cost."""
    if len(row.cells) < 3 or tiles_in(row.text) > 1 or row.cells[-1][:1].isdigit():
        return None
    notes = [column for column, cell in enumerate(row.cells) if re.fullmatch(words.REMARKS, plain(cell))]
    if not notes and re.search(r"\d", row.text):
        return None
    return _Spreadsheet(delimiter, width, notes)


def _lines_in_row(lines: list[str], spreadsheet: _Spreadsheet) -> int:
    """Counts the lines of the next row. A quoted cell may have several, but a stray quote must swallow no disputes."""
    if lines[0].count('"') % 2 == 0:
        return 1
    reader = csv.reader(lines, delimiter=spreadsheet.delimiter, strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        return 1
    taken = lines[: reader.line_num]
    whole_rows = [line for line in taken if line.count(spreadsheet.delimiter) >= spreadsheet.width - 1]
    is_stray = len(whole_rows) > 1 and all(tiles_in(line) > 1 for line in whole_rows)
    return len(taken) if len(cells) == spreadsheet.width and not is_stray else 1


def _delimiter_of(line: str, spreadsheet: _Spreadsheet | None) -> str:
    """Returns what parts a line's cells. In a spreadsheet it is the header's, since a note may hold any other."""
    if spreadsheet and line.count(spreadsheet.delimiter) >= spreadsheet.width - 1:
        return spreadsheet.delimiter
    unquoted = re.sub(r'"[^"]*"|(?<=\w) +#.*', "_", line.rstrip(",;\t ")).strip()
    for delimiter in _DELIMITERS:
        if delimiter in unquoted:
            return delimiter
    return line[0] if line.startswith(("\t", ";")) else ","


def _cells(line: str, delimiter: str) -> list[str]:
    padding = ",;\t ".replace(delimiter, "")
    cells = next(csv.reader([line.rstrip(padding)], delimiter=delimiter, skipinitialspace=True))
    # A spreadsheet may write a whole number as 8.0.
    return [re.sub(r"^(\d+)[.,]0+$", r"\1", cell.strip()) for cell in cells]


def _uncommented(cells: list[str], notes: list[int]) -> list[str]:
    """Removes a comment. It runs to the end of the line, or in a dispute's column of notes only to that of its cell."""
    kept = list(cells)
    for index, cell in enumerate(cells):
        heads_a_column = cell == "#" and len(cells) > 2 and not tiles_in(", ".join(cells))
        if not heads_a_column and (comment := _COMMENT.search(cell)):
            kept[index] = cell[: comment.start()].strip()
            if index not in notes or not any(kept[: index + 1]):
                return kept[: index + 1]
    return kept
