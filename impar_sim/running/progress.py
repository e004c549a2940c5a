"""The progress bar."""

import contextlib
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")


def _new_display() -> "Progress":
    """rich draws it on stderr, or in a notebook as a widget."""
    from rich import progress  # slow to import, and a run without a bar needs none of it
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.completed:,.0f} {task.fields[unit]}"),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        console=Console(stderr=True),
        redirect_stdout=False,
        refresh_per_second=4,
    )


class Bar:
    """Games played out of games planned, with the time left. A bar that is not shown only counts."""

    def __init__(self, games: int, shown: bool | None) -> None:
        """With `shown=None` it appears in a terminal or a notebook only."""
        if shown is None:
            shown = sys.stderr.isatty() or "ipykernel" in sys.modules
        self.played = 0
        self._planned = games
        self._display = _new_display() if shown else None
        if self._display:
            self._task = self._display.add_task("playing", total=games, unit="games", visible=games > 0)

    def start(self) -> None:
        """Begin to draw it, unless that has begun."""
        if self._display:
            self._display.start()

    def advance(self, games: int) -> None:
        self.played += games
        if self._display:
            total = max(self._planned, self.played)
            self._display.update(self._task, completed=self.played, total=total, visible=total > 0)

    def counting(self, items: Iterable[T], name: str, total: int, unit: str) -> Iterator[T]:
        """Yield the items, and count them on a second bar for as long as they last."""
        if not self._display:
            yield from items
            return
        task = self._display.add_task(name, total=total, unit=unit)
        for item in items:
            self._display.advance(task)
            yield item
        self._display.remove_task(task)

    @contextlib.contextmanager
    def part(self, name: str, games: int) -> Iterator[None]:
        """Show one experiment, which is planned at so many games. If it needs fewer, the rest come off the total."""
        planned_end = self.played + games
        if self._display:
            self._display.update(self._task, description=name)
        try:
            yield
        finally:
            self._planned -= planned_end - self.played
        self.advance(0)

    def close(self) -> None:
        if self._display and self._display.live.is_started:
            self._display.stop()
