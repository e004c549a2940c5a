"""Checking and playing a request for `simulate`."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Unpack

import pandas as pd
import psutil

from impar_sim.engine.driver.history import History
from impar_sim.engine.rules import stored_options
from impar_sim.engine.setups import Setup
from impar_sim.errors import InputError, unknown
from impar_sim.experiments.base import Experiment, Shared, as_function, deals_for, read_games
from impar_sim.experiments.repeats import RepeatWatch
from impar_sim.experiments.results.folders import RESULT_FILE, stored_in
from impar_sim.experiments.roster import StrategyLike
from impar_sim.experiments.simulate.files import FORMATS, check_format, write_frames
from impar_sim.experiments.simulate.result import SimulateResult
from impar_sim.inputs import Count, fold, switch
from impar_sim.io import edits
from impar_sim.running.histories import discard_parts, histories
from impar_sim.running.matchups import Matchup, entries_of
from impar_sim.running.runner import Runner
from impar_sim.stats.game_tables import TABLES, Layout, bytes_in_a_row, most_rows_in_a_game

USUAL_GAMES = 100_000


def read_rows(rows: object) -> str:
    if fold(rows) not in TABLES:
        raise unknown("kind of rows", rows, TABLES)
    return fold(rows)


class Simulation(Experiment[Any]):
    """A DataFrame of the games that `match` plays with the same arguments. docs/tables.md has its columns.

    Args:
        lineup: 2 to 6 strategies or names, one for each player.
        games: rounded up to whole deals.
        rows: what each row is: one of a game's "seats", "racks", "disputes" or "plays".
        fixed_seats: seat the line-up as given, and play each deal once instead of once per seat.
    """

    kind = "simulate"

    def __init__(
        self,
        lineup: Sequence[StrategyLike],
        games: Count = USUAL_GAMES,
        *,
        rows: str = "seats",
        fixed_seats: bool = False,
        **shared: Unpack[Shared],
    ) -> None:
        super().__init__(**shared)
        self._plan(lineup, games, rows, fixed_seats)

    def _plan(self, lineup: Sequence[StrategyLike], games: Count, rows: str, fixed_seats: bool, **more: Any) -> None:
        players = self.roster.lineup(lineup)
        games = read_games(games)
        fixed_seats = switch("fixed_seats", fixed_seats)
        self.rows = read_rows(rows)
        setup = Setup(len(players), self.rules)
        per_deal = 1 if fixed_seats else len(players)
        deals = deals_for(games, per_deal)
        self._check(setup, deals * per_deal)
        labels = [player.label for player in players]
        self.plan(
            deals * per_deal, [setup], lineup=labels, games=games, rows=self.rows, fixed_seats=fixed_seats, **more
        )
        cheaters = dict.fromkeys(player.label for player in players if player.cheats)
        self.layout = Layout(self.rows, setup, tuple(labels), tuple(cheaters), self.seed)
        self.matchup = Matchup(*entries_of(players), self.rules, self.seed, deals, fixed_seats=fixed_seats)

    def _check(self, setup: Setup, games: int) -> None:
        """Refuse a table that would take over half of the free memory, as pandas needs as much again to work on it."""
        rows = games * most_rows_in_a_game(self.rows, setup)
        size = rows * bytes_in_a_row(self.rows, setup)
        free = psutil.virtual_memory().available
        if 2 * size > free:
            raise InputError(
                f"the {self.rows} of {games:,} games would be up to {rows:,} rows and {size / 1e9:,.1f} GB, with "
                f"{free / 1e9:,.1f} GB of memory free; breakdown(lineup, games=..., by=...) takes any number as it "
                "plays, and `impar-sim simulate --out FILE.parquet` writes any number"
            )

    @property
    def attributes(self) -> dict[Any, Any]:
        about = {name: self.arguments[name] for name in ("lineup", "rows", "fixed_seats")}
        return about | {"seed": self.seed, "rules": stored_options(self.rules), "cheaters": list(self.layout.cheaters)}

    def _histories(self, runner: Runner) -> Iterator[History]:
        watch = RepeatWatch()
        with contextlib.closing(histories(self.matchup, runner)) as played:
            for history in played:
                watch.see(history.games_of_first_deal())
                yield history

    def play(self, runner: Runner) -> Any:
        room, count = self.layout.room_for(self.games), 0
        for history in self._histories(runner):
            count = self.layout.write(history, room, count)
        frame = self.layout.frame_in(room, count)
        frame.attrs = self.attributes
        return frame


class Simulate(Simulation):
    """As a job or the command asks for it: the rows go to a file as they are played."""

    def __init__(
        self,
        lineup: Sequence[StrategyLike],
        games: Count = USUAL_GAMES,
        *,
        rows: str = "seats",
        fixed_seats: bool = False,
        format: str = FORMATS[0],
        **shared: Unpack[Shared],
    ) -> None:
        Experiment.__init__(self, **shared)
        self.format = check_format(format)
        self._plan(lineup, games, rows, fixed_seats, format=self.format)

    def _check(self, setup: Setup, games: int) -> None:
        """A file takes any number."""

    def frames(self, runner: Runner) -> Iterator[pd.DataFrame]:
        return map(self.layout.frame_of, self._histories(runner))

    def write(self, path: Path, runner: Runner) -> int:
        """Returns the number of rows."""
        count = write_frames(path, self.format, self.frames(runner), self.attributes)
        discard_parts(runner)
        return count

    def play(self, runner: Runner) -> SimulateResult:
        """Into the folder of its checkpoint."""
        assert runner.checkpoint is not None
        folder = runner.checkpoint.path.parent
        earlier = stored_in(folder / RESULT_FILE).get("digest")
        began = time.perf_counter()
        path = edits.place_for(
            folder / f"{self.rows}.{self.format}", lambda file: file.is_file() and edits.exact_digest(file) == earlier
        )
        table = pd.DataFrame([{"file": path.name, "rows": self.write(path, runner)}])
        runner.seconds = time.perf_counter() - began
        fields = self.common_fields(runner, self.games, self.matchup.stop)
        return SimulateResult(**fields, table=table, digest=edits.exact_digest(path))


simulate = as_function(Simulation)
