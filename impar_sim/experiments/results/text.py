"""Results as a terminal and a notebook show them."""

import html
import itertools
import shutil
import textwrap
from collections.abc import Iterator

from impar_sim.experiments.results.answer_wording import advice_in_words, check_in_words
from impar_sim.experiments.results.answers import Advice, Check
from impar_sim.experiments.results.base import Result
from impar_sim.experiments.results.wording import findings_of, setting_of, sheets_of, terms_of
from impar_sim.reporting.tables import INTERVAL, TextTable

Block = str | TextTable
_NARROWEST = 24  # letters, of a column that is wrapped


def as_text(shown: Result | Advice | Check) -> str:
    return "\n\n".join(aligned(block) if isinstance(block, TextTable) else _filled(block) for block in _blocks(shown))


def as_html(shown: Result | Advice | Check) -> str:
    from impar_sim.reporting.pages import render

    return "\n".join(
        render("text-table.html", table=block) if isinstance(block, TextTable) else f"<p>{html.escape(block)}</p>"
        for block in _blocks(shown)
    )


def _width() -> int:
    return min(max(shutil.get_terminal_size((110, 24)).columns, 40), 160)


def aligned(sheet: TextTable) -> str:
    """Columns that the terminal has no room for go on below, after those that name the row. Sentences wrap in place."""
    from rich.cells import cell_len

    lines, numeric = [sheet.header, *sheet.rows], sheet.numeric
    first, *others = (max(map(cell_len, column)) for column in zip(*lines, strict=True))
    first = min(first, (room := _width()) // 2)
    widths = [first, *(min(width, room - 4 - first) for width in others)]
    widest, excess = widths.index(max(widths)), sum(2 + width for width in widths) - room
    if not numeric[widest] and 0 < excess <= widths[widest] - room // 2:  # a few more lines keep it one table
        widths[widest] -= excess
    elif excess > 0 and sheet.keys > 1:  # the last of the columns that name a row wraps, so that each part has them
        left = room // 2 - sum(2 + width for width in widths[: sheet.keys - 1]) - 2
        widths[sheet.keys - 1] = min(widths[sheet.keys - 1], max(left, _NARROWEST))
    keys = sheet.keys if sum(2 + width for width in widths[: sheet.keys]) <= room // 2 else 1
    parts = [list(range(keys))]
    for column in range(keys, len(widths)):
        interval = sheet.header[column + 1 : column + 2] == [INTERVAL]  # it stays beside its estimate
        if (
            len(parts[-1]) > keys
            and sheet.header[column] != INTERVAL
            and sum(2 + widths[each] for each in (*parts[-1], column, *([column + 1] if interval else []))) > room
        ):
            parts.append(list(range(keys)))
        parts[-1].append(column)

    def padded(cell: str, column: int) -> str:
        spaces = " " * (widths[column] - cell_len(cell))
        return spaces + cell if numeric[column] else cell + spaces

    def rows(line: list[str], columns: list[int]) -> Iterator[str]:
        cells = [textwrap.wrap(line[column], widths[column] or 1) or [""] for column in columns]
        for pieces in itertools.zip_longest(*cells, fillvalue=""):
            yield "  " + "  ".join(map(padded, pieces, columns)).rstrip()

    tables = ["\n".join(row for line in lines for row in rows(line, columns)) for columns in parts]
    return f"{_filled(sheet.caption)}\n" + "\n\n".join(tables)


def _filled(text: str) -> str:
    width = min(_width(), 110)
    return text if "\n" in text else textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)


def _blocks(shown: Result | Advice | Check) -> list[Block]:
    if isinstance(shown, Result):
        return [
            setting_of(shown),
            *sheets_of(shown),
            *filter(None, [" ".join(terms_of(shown)), *findings_of(shown)]),
        ]
    return check_in_words(shown) if isinstance(shown, Check) else advice_in_words(shown)
