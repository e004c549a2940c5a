"""A row for each real choice in many games: training data."""

import contextlib
import functools
import itertools
import json
import math
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from impar_sim.engine.driver.history import History, by_game
from impar_sim.engine.driver.table import LANES
from impar_sim.engine.external import decision_rows
from impar_sim.engine.external.decision_rows import Rows
from impar_sim.engine.external.slots import GAMES_AT_ONCE
from impar_sim.engine.information import observation
from impar_sim.engine.rules import WIN, RulesLike, stored_options
from impar_sim.errors import InputError, needs_extra
from impar_sim.experiments.data_files import resumable_file
from impar_sim.experiments.match.experiment import Match
from impar_sim.experiments.repeats import RepeatWatch
from impar_sim.experiments.roster import StrategyLike
from impar_sim.inputs import Count
from impar_sim.io.writing import drafts_of
from impar_sim.running.chunks import blaming, prepare, set_table
from impar_sim.running.executors import count_workers
from impar_sim.running.matchups import Matchup
from impar_sim.running.threads import Threads

MOST_MOVES = 16_000_000  # in the games of one DataFrame; about half are real choices
WORTH_KEEPING = 5e-6  # seconds of play for each row. Quicker games are played again as soon as they could be read.
LEGAL_NAMES = tuple(f"legal_{name}" for name in observation.ACTION_NAMES)
_LABELS = {
    "game": decision_rows.GAME,
    "round": decision_rows.ROUND,
    "dispute": decision_rows.DISPUTE,
    "seat": decision_rows.SEAT,
}


class _Part(NamedTuple):
    """Rows as they were played. `order` sorts them by game and then by turn, and the rest is in that order."""

    rows: Rows
    order: np.ndarray
    labels: np.ndarray
    outcomes: np.ndarray  # shares of the win, and points
    seconds: float  # that playing them took


def decisions(
    lineup: Sequence[StrategyLike],
    games: Count = 1000,
    *,
    seed: Count | None = None,
    rules: RulesLike = None,
    fixed_seats: bool = False,
    workers: int | None = None,
) -> pd.DataFrame:
    """A row for each real choice in the games that `match` plays with the same arguments, in order of play.

    The columns are `game`, `round`, `dispute`, `seat`, `strategy`, `action`, the game's `win` and `score` for that
    seat, then the observation (`Batch.names`), then `legal_` and each of `Batch.actions`. The last are `deal`, `cheats`
    and `seed`, as in `simulate`. See docs/models.md.
    """
    matchup = Match(lineup, games, seed=seed, rules=rules, fixed_seats=fixed_seats).matchup()
    most, count, labels, outcomes = matchup.stop * matchup.rotations * matchup.setup.most_moves, 0, [], []
    if most > MOST_MOVES:
        raise InputError(
            f"a DataFrame holds the decisions of at most {MOST_MOVES // matchup.setup.most_moves:,} such games; "
            "`impar-sim decisions --out FILE.parquet` writes any number"
        )
    observations, legal = np.zeros((0, observation.SIZE), np.float32), np.zeros((0, observation.ACTIONS), np.bool_)
    ranges = list(_ranges(matchup, 4 * LANES))
    with contextlib.closing(_parts(matchup, ranges, workers)) as parts:
        for deals, part in zip(ranges, parts, strict=True):
            some = slice(count, count := count + len(part.order))
            if count > len(legal):  # room for what the games so far suggest, since Windows charges all that is reserved
                size = min(most, math.ceil(1.05 * count * matchup.stop / deals.stop))
                observations, legal = _longer(observations, some.start, size), _longer(legal, some.start, size)
            part.rows.observations.take(part.order, 0, observations[some], "clip")
            part.rows.legal.take(part.order, 0, legal[some], "clip")
            labels.append(part.labels)
            outcomes.append(part.outcomes)
    all_labels = np.concatenate(labels)
    blocks = [
        _about(matchup, all_labels, np.concatenate(outcomes)),
        pd.DataFrame(observations[:count], columns=observation.NAMES, copy=False),
        pd.DataFrame(legal[:count], columns=LEGAL_NAMES, copy=False),
        pd.DataFrame(_origin(matchup, all_labels)),
    ]
    table = pd.concat(blocks, axis=1)
    table.attrs = _attributes(matchup)
    return table


def _longer(rows: np.ndarray, used: int, size: int) -> np.ndarray:
    longer = np.empty((size, rows.shape[1]), rows.dtype)
    longer[:used] = rows[:used]
    return longer


def write_decisions(path: Path, force: bool, workers: Any = None, games: Count = 1000, **arguments: Any) -> int:
    """The same as a Parquet file, in flat memory. Returns the number of rows.

    Until the file is whole, the same call goes on from the games that have been played.
    """
    with needs_extra("data", "writing Parquet"):
        import pyarrow.parquet as parquet
    if path.suffix != ".parquet":
        raise InputError(f"the file's name must end in .parquet; got {path}")
    writer, count = None, 0
    with (
        resumable_file(path, force, Match, games=games, **arguments) as (match, progress),
        drafts_of([path]) as (draft,),
        contextlib.ExitStack() as stack,
    ):
        for table in stack.enter_context(contextlib.closing(_arrow_tables(match.matchup(), progress, workers))):
            about = table.column_names[: table.column_names.index(observation.NAMES[0])]
            options = {"use_dictionary": ["strategy", "seed"], "write_statistics": about, "compression": "lz4"}
            writer = writer or stack.enter_context(parquet.ParquetWriter(draft, table.schema, **options))
            writer.write_table(table)
            count += len(table)
    return count


def _arrow_tables(matchup: Matchup, progress: Path, workers: Any) -> Generator[Any, None, None]:
    """A table for each part, in order: as it was kept in `progress`, or else played now."""
    from pyarrow import ArrowException, feather

    def name_of(deals: range) -> str:
        return f"{deals.start}-{deals.stop}.arrow"

    kept = {file.name for file in progress.iterdir()}
    missing = (deals for deals in _ranges(matchup, 8 * LANES) if name_of(deals) not in kept)
    with contextlib.closing(_parts(matchup, missing, workers)) as parts:
        for deals in _ranges(matchup, 8 * LANES):
            file = progress / name_of(deals)
            if file.name in kept:
                try:
                    table = feather.read_table(file, memory_map=False)
                except (ArrowException, OSError):
                    raise InputError(f"{file} is damaged; delete it, and its games will be played again") from None
            else:
                table = _as_arrow(matchup, part := next(parts))
                if part.seconds > WORTH_KEEPING * len(table):
                    with drafts_of([file]) as (draft,):
                        feather.write_feather(table, draft)
            yield table


def _as_arrow(matchup: Matchup, part: _Part) -> Any:
    import pyarrow as arrow

    about = _about(matchup, part.labels, part.outcomes)
    about.attrs = _attributes(matchup)
    table = arrow.Table.from_pandas(about, preserve_index=False)
    columns = [*table.columns, *_columns(part.rows.observations, part.order), *_columns(part.rows.legal, part.order)]
    # pandas reads `attrs` back from this key. pyarrow stores them too, under its own, but only in later versions.
    metadata = table.schema.metadata | {b"PANDAS_ATTRS": json.dumps(about.attrs).encode()}
    origin = _origin(matchup, part.labels)
    names = [*about, *observation.NAMES, *LEGAL_NAMES, *origin]
    return arrow.Table.from_arrays([*columns, *origin.values()], names, metadata=metadata)


def _columns(rows: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Transposed in blocks that fit the processor's cache."""
    columns = np.empty((rows.shape[1], len(order)), rows.dtype)
    for start in range(0, len(order), 256):
        columns[:, start : start + 256] = rows.take(order[start : start + 256], 0).T
    return columns


def _attributes(matchup: Matchup) -> dict[Any, Any]:
    return {"observation_version": observation.VERSION, "seed": matchup.seed, "rules": stored_options(matchup.rules)}


def _about(matchup: Matchup, labels: np.ndarray, outcomes: np.ndarray) -> pd.DataFrame:
    entries = labels[:, decision_rows.ENTRY]
    strategies = pd.Categorical.from_codes(entries, [player.label for player in matchup.entries])
    return pd.DataFrame(
        {name: labels[:, column] for name, column in _LABELS.items()}
        | {"strategy": strategies, "action": labels[:, decision_rows.ACTION]}
        | {"win": outcomes[:, 0] / WIN, "score": outcomes[:, 1]}
    )


def _origin(matchup: Matchup, labels: np.ndarray) -> dict[str, np.ndarray]:
    """The columns by which the tables of several runs can be joined."""
    return {
        "deal": labels[:, decision_rows.GAME] // matchup.rotations,
        "cheats": np.array([player.cheats for player in matchup.entries])[labels[:, decision_rows.ENTRY]],
        "seed": np.full(len(labels), matchup.seed, np.int64),
    }


def _deals_in_a_part(matchup: Matchup, games_at_once: int) -> int:
    """For about so many games of the usual length."""
    games = GAMES_AT_ONCE if matchup.batched else games_at_once * 150 // matchup.setup.most_moves
    return max(1, games // matchup.rotations)


def _ranges(matchup: Matchup, games_at_once: int) -> Iterator[range]:
    size = _deals_in_a_part(matchup, games_at_once)
    step = 1 if matchup.stepwise else size
    return (range(start, min(start + size, matchup.stop), step) for start in range(0, matchup.stop, size))


def _parts(matchup: Matchup, ranges: Iterable[range], workers: Any) -> Generator[_Part, None, None]:
    """One for each range of deals, in order. Its rows last until the next is asked for."""
    prepare(matchup, decision_rows.add_rows, History.kernel)
    count = 1 if matchup.interpreted else min(count_workers(workers, None), 4)  # more would only wait to be copied
    rooms, watch = [Rows(0) for _ in range(count + 1)], RepeatWatch()

    def task(deals: range, room: int) -> functools.partial[_Part]:
        size = (deals.stop - deals.start) * matchup.rotations * matchup.setup.most_moves
        if len(rooms[room].legal) < size:
            rooms[room] = Rows(size)
        return functools.partial(_part, matchup, deals, rooms[room], threads.stop)

    with Threads(count, inline=matchup.interpreted) as threads:
        tasks = map(task, ranges, itertools.cycle(range(len(rooms))))
        for part in threads.in_order(tasks, ahead=len(rooms)):
            watch.see(_games_of_first_deal(part.labels, matchup.rotations))
            yield part


def _games_of_first_deal(labels: np.ndarray, rotations: int) -> list[bytes]:
    """Each as its choices, with who made them."""
    games = labels[:, decision_rows.GAME]
    choices = labels[:, [decision_rows.SEAT, decision_rows.ENTRY, decision_rows.ACTION]]
    first_deal = np.unique(games[games // rotations == games[:1] // rotations]) if len(games) else ()
    return [choices[games == game].tobytes() for game in first_deal]


def _part(matchup: Matchup, deals: range, rows: Rows, stop: np.ndarray) -> _Part:
    began, table = time.perf_counter(), set_table(matchup, matchup.entries, stop)
    history = History(matchup.setup, deals, matchup.rotations, whole=False)
    table.set_decision_hook(decision_rows.add_rows, rows.address)
    with blaming(matchup, matchup.entries):
        table.play(deals, [history.hook])
    labels = rows.labels[: rows.take()]
    order = np.lexsort((labels[:, decision_rows.CLOCK], labels[:, decision_rows.GAME]))
    labels = labels[order]
    games = labels[:, decision_rows.GAME] - deals.start * matchup.rotations
    totals = np.column_stack([by_game(each).ravel() for each in (history.shares, history.scores.sum(0, np.int64))])
    return _Part(
        rows,
        order,
        labels,
        totals[games * matchup.setup.players + labels[:, decision_rows.SEAT]],
        time.perf_counter() - began,
    )
