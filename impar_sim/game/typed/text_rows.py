"""Text as rows of cells, without comments. A line of prose and a row from a spreadsheet come out alike."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from impar_sim.errors import InputError
from impar_sim.game.typed import words
from impar_sim.game.typed.grammar import tiles_in
from impar_sim.game.typed.words import plain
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
        return ", ".join(filter(None, self.cells))


class _Table(NamedTuple):
    """What the header of a spreadsheet says of the rows below it. The columns of `notes` may hold any text."""

    delimiter: str
    width: int
    notes: list[int]


def rows_in(text: str, source: str) -> Iterator[Row]:
    """Without those that say nothing, such as a blank line or a ruled one."""
    lines = _LINE_END.split(visible(text))
    table: _Table | None = None
    index = 0
    while index < len(lines):
        count = _lines_in_row(lines[index : index + _MOST_LINES_IN_A_CELL], table) if table else 1
        whole = _EMPHASIS.sub("", " ".join(lines[index : index + count]))
        delimiter = _delimiter_of(whole[:MAX_ROW], table)
        cells = _cells(whole[:MAX_ROW], delimiter)
        notes = table.notes if table and delimiter == table.delimiter and len(cells) <= table.width else []
        row = Row(index + 1, _uncommented(cells, notes))
        if row.cells == cells and whole[MAX_ROW:].strip(_DELIMITERS + " "):
            row = row._replace(overflow=whole[MAX_ROW:])
            if tiles_in(row.overflow) > 1:
                raise InputError(f"{source}, line {row.line} is too long to be read; write one dispute on each line")
        while row.cells and not row.cells[-1]:
            row.cells.pop()
        if re.search(r"[^\s,;:=_*+|~`.–—-]", row.text) and not re.fullmatch("(?i)sep=.?", row.text):
            table = _table_under(row, delimiter, len(cells)) or table
            yield row
        index += count


def lines_called(numbers: Sequence[int]) -> str:
    """Such as "lines 3, 7 to 9"."""
    runs: list[list[int]] = []
    for number in sorted(set(numbers)):
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    written = [f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    more = f" and {sum(map(len, runs[_MOST_RUNS:])):,} more" if len(runs) > _MOST_RUNS else ""
    return f"line{'s' if len(set(numbers)) > 1 else ''} {', '.join(written[:_MOST_RUNS])}{more}"


def _table_under(row: Row, delimiter: str, width: int) -> _Table | None:
    """None unless the row is a header. A line of a few words may be taken for one, at no cost."""
    if len(row.cells) < 3 or tiles_in(row.text) > 1 or any(cell[:1].isdigit() for cell in row.cells[-1:]):
        return None
    notes = [column for column, cell in enumerate(row.cells) if re.fullmatch(words.REMARKS, plain(cell))]
    return _Table(delimiter, width, notes) if notes or not re.search(r"\d", row.text) else None


def _lines_in_row(lines: list[str], table: _Table) -> int:
    """A quoted cell may have line ends in it. A stray quote must not swallow the disputes below it."""
    if lines[0].count('"') % 2 == 0:
        return 1
    reader = csv.reader(lines, delimiter=table.delimiter, strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        return 1
    whole_rows = [line for line in lines[: reader.line_num] if line.count(table.delimiter) >= table.width - 1]
    is_stray = len(whole_rows) > 1 and all(tiles_in(line) > 1 for line in whole_rows)
    return reader.line_num if len(cells) == table.width and not is_stray else 1


def _delimiter_of(line: str, table: _Table | None) -> str:
    """In a table it is the header's, since a note may have any of the others in it."""
    if table and line.count(table.delimiter) >= table.width - 1:
        return table.delimiter
    unquoted = re.sub(r'"[^"]*"|(?<=\w) +#.*', "_", line.rstrip(",;\t ")).strip()
    delimiter = next((each for each in _DELIMITERS if each in unquoted), ",")
    return line[0] if line.startswith(("\t", ";")) and delimiter not in unquoted else delimiter


def _cells(line: str, delimiter: str) -> list[str]:
    padding = ",;\t ".replace(delimiter, "")
    cells = next(csv.reader([line.rstrip(padding)], delimiter=delimiter, skipinitialspace=True))
    # A spreadsheet may write a whole number as 8.0.
    return [re.sub(r"^(\d+)[.,]0+$", r"\1", cell.strip()) for cell in cells]


def _uncommented(cells: list[str], notes: list[int]) -> list[str]:
    """A comment runs to the end of the line, or in a dispute's column of notes only to the end of its cell."""
    kept = list(cells)
    for index, cell in enumerate(cells):
        heads_a_column = cell == "#" and len(cells) > 2 and not tiles_in(", ".join(cells))
        if not heads_a_column and (comment := _COMMENT.search(cell)):
            kept[index] = cell[: comment.start()].strip()
            if index not in notes or not any(kept[: index + 1]):
                return kept[: index + 1]
    return kept
