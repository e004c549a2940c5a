"""The progress bar."""

import contextlib
import sys
from collections.abc import Iterator


class Bar:
    """Games played out of games planned, with the time left. A bar that is not shown does nothing."""

    def __init__(self, games: int, shown: bool | None) -> None:
        """With `shown=None` it appears in a terminal or a notebook only."""
        self.played = 0
        self._games = games
        self._progress = None
        if shown or (shown is None and (sys.stderr.isatty() or "ipykernel" in sys.modules)):
            from rich import progress
            from rich.console import Console

            self._progress = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.TaskProgressColumn(),
                progress.TextColumn("{task.completed:,.0f} games"),
                progress.TimeRemainingColumn(elapsed_when_finished=True),
                console=Console(stderr=True),
                redirect_stdout=False,
                refresh_per_second=4,
            )
            self._task = self._progress.add_task("playing", total=games)

    def start(self) -> None:
        if self._progress:
            self._progress.start()

    def advance(self, games: int) -> None:
        self.played += games
        if self._progress:
            self._progress.update(self._task, completed=self.played, total=max(self._games, self.played))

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
        if self._progress and self._progress.live.is_started:
            self._progress.stop()
