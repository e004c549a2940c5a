"""The progress bar."""

import contextlib
import io
import sys
import time
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")


class Bar:
    """Games played out of games planned, with the time left. A bar that is not shown does nothing."""

    def __init__(self, games: int, shown: bool | None) -> None:
        """With `shown=None` it appears in a terminal or a notebook only."""
        self.played = 0
        self._games = games
        self._progress = None
        self._cell: _Cell | None = None
        if shown or (shown is None and (sys.stderr.isatty() or "ipykernel" in sys.modules)):
            from rich import progress
            from rich.console import Console

            console = Console(stderr=True)
            self._cell = _Cell() if console.is_jupyter else None
            self._progress = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.TaskProgressColumn(),
                progress.TextColumn("{task.completed:,.0f} {task.fields[unit]}"),
                progress.TimeRemainingColumn(elapsed_when_finished=True),
                console=console,
                redirect_stdout=False,
                refresh_per_second=4,
            )
            self._task = self._progress.add_task("playing", total=games, unit="games", visible=games > 0)

    def start(self) -> None:
        if self._cell:
            self._cell.show(self._progress)
        elif self._progress:
            self._progress.start()

    def advance(self, games: int) -> None:
        self.played += games
        if self._progress:
            total = max(self._games, self.played)
            self._progress.update(self._task, completed=self.played, total=total, visible=total > 0)
        self._refresh()

    def counting(self, items: Iterable[T], name: str, total: int, unit: str) -> Iterator[T]:
        """A second bar, for as long as these last."""
        if not self._progress:
            yield from items
            return
        task = self._progress.add_task(name, total=total, unit=unit)
        for item in items:
            self._progress.advance(task)
            self._refresh()
            yield item
        self._progress.remove_task(task)

    def _refresh(self) -> None:
        if self._cell and self._cell.due:
            self._cell.show(self._progress)

    @contextlib.contextmanager
    def part(self, name: str, games: int) -> Iterator[None]:
        """One experiment, planned at `games`. If it needs fewer, the rest come off the total."""
        before = self.played
        if self._progress:
            self._progress.update(self._task, description=name)
        try:
            yield
        except Exception:
            self._games -= games - (self.played - before)
            raise
        self._games -= games - (self.played - before)
        self.advance(0)

    def close(self) -> None:
        if self._cell and self._cell.handle:
            self._cell.show(self._progress)
        if self._progress and self._progress.live.is_started:
            self._progress.stop()


class _Cell:
    """The bar in a notebook, as text that is replaced in place. rich's own way needs ipywidgets."""

    def __init__(self) -> None:
        self.handle: Any = None
        self._shown_at = 0.0

    @property
    def due(self) -> bool:
        return bool(self.handle) and time.monotonic() - self._shown_at > 0.25

    def show(self, progress: Any) -> None:
        from IPython.display import display
        from rich.console import Console

        Console(file=(text := io.StringIO()), force_jupyter=False, width=100).print(progress.get_renderable())
        content, self._shown_at = {"text/plain": text.getvalue().rstrip()}, time.monotonic()
        if self.handle:
            self.handle.update(content, raw=True)
        else:
            self.handle = display(content, raw=True, display_id=True)
