"""A row for each real choice in many games: training data."""

import contextlib
import json
import math
from collections.abc import Iterable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from impar_sim.engine.driver.table import LANES
from impar_sim.engine.external import decision_rows
from impar_sim.engine.information import observation
from impar_sim.engine.rules import WIN, stored_options
from impar_sim.errors import InputError, needs_extra
from impar_sim.experiments.match.experiment import Match
from impar_sim.experiments.questions.decision_parts import Choices, choices_in
from impar_sim.experiments.questions.declarations import DecisionsArguments
from impar_sim.experiments.shared.data_files import resumable_file
from impar_sim.experiments.shared.declaration import declared_by
from impar_sim.inputs import Count
from impar_sim.io.writing import drafts_of
from impar_sim.running.executors import count_workers
from impar_sim.running.matchups import Matchup
from impar_sim.running.runner import open_runner

MOST_MOVES = 16_000_000  # in the games of one DataFrame; about half are real choices
LEGAL_NAMES = tuple(f"legal_{name}" for name in observation.ACTION_NAMES)
_MOST_WORKERS = 4  # more would only wait for their rows to be copied
_GAMES_COPIED_AT_ONCE = 4 * LANES
_GAMES_IN_A_ROW_GROUP = 8 * LANES
_ROWS_TRANSPOSED_AT_ONCE = 256  # so that they fit the processor's cache


@declared_by(DecisionsArguments)
def decisions(asked: SimpleNamespace) -> pd.DataFrame:
    match = Match(asked.lineup, asked.games, seed=asked.seed, rules=asked.rules, fixed_seats=asked.fixed_seats)
    matchup = match.matchup()
    if match.games * matchup.setup.most_moves > MOST_MOVES:
        raise InputError(
            f"a DataFrame holds the decisions of at most {MOST_MOVES // matchup.setup.most_moves:,} such games; "
            "`impar-sim decisions --out FILE.parquet` writes any number"
        )
    with (
        open_runner("decisions", match.games, _useful_workers(asked.workers), progress=asked.progress) as runner,
        contextlib.closing(choices_in(matchup, _GAMES_COPIED_AT_ONCE, runner)) as parts,
    ):
        return _as_frame(matchup, parts)


def write_decisions(
    path: Path, force: bool, workers: Any = None, games: Count = 1000, progress: bool | None = None, **arguments: Any
) -> int:
    """Write the rows of `decisions` to a Parquet file, in flat memory, and return their number.

    Until the file is whole, the same call goes on from the games that have been played.
    """
    with needs_extra("data", "writing Parquet"):
        import pyarrow.parquet  # noqa: F401
    if path.suffix != ".parquet":
        raise InputError(f"the file's name must end in .parquet; got {path}")
    workers = _useful_workers(workers)
    with (
        resumable_file(path, force, Match, games=games, **arguments) as (match, checkpoint),
        open_runner("decisions", match.games, workers, progress=progress, checkpoint=checkpoint) as runner,
    ):
        matchup = match.matchup()
        with contextlib.closing(choices_in(matchup, _GAMES_IN_A_ROW_GROUP, runner)) as parts:
            return _write_parquet(path, (_as_arrow(matchup, part) for part in parts))


def _useful_workers(workers: object) -> int:
    return min(count_workers(workers, None), _MOST_WORKERS)


def _as_frame(matchup: Matchup, parts: Iterable[Choices]) -> pd.DataFrame:
    most_rows = matchup.stop * matchup.rotations * matchup.setup.most_moves
    observations = np.zeros((0, observation.SIZE), np.float32)
    legal = np.zeros((0, observation.ACTIONS), np.bool_)
    labels = []
    outcomes = []
    count = 0
    for part in parts:
        end = count + len(part.order)
        if end > len(legal):
            # Make room only for what the games so far suggest, since Windows charges for all that is reserved.
            size = min(most_rows, math.ceil(1.05 * end * matchup.stop / part.deals.stop))
            observations = _longer(observations, count, size)
            legal = _longer(legal, count, size)
        # With the mode "clip", NumPy writes straight into `out`.
        part.observations.take(part.order, axis=0, out=observations[count:end], mode="clip")
        part.legal.take(part.order, axis=0, out=legal[count:end], mode="clip")
        labels.append(part.labels)
        outcomes.append(part.outcomes)
        count = end
    all_labels = np.concatenate(labels)
    blocks = [
        _first_columns(matchup, all_labels, np.concatenate(outcomes)),
        pd.DataFrame(observations[:count], columns=observation.NAMES, copy=False),
        pd.DataFrame(legal[:count], columns=LEGAL_NAMES, copy=False),
        pd.DataFrame(_last_columns(matchup, all_labels)),
    ]
    table = pd.concat(blocks, axis=1)
    table.attrs = _attributes(matchup)
    return table


def _longer(rows: np.ndarray, used: int, size: int) -> np.ndarray:
    """An array of `size` rows that begins with the rows that are used."""
    longer = np.empty((size, rows.shape[1]), rows.dtype)
    longer[:used] = rows[:used]
    return longer


def _write_parquet(path: Path, tables: Iterable[Any]) -> int:
    """Write Arrow tables as one file, which appears once it is whole. Returns the number of rows."""
    from pyarrow.parquet import ParquetWriter

    writer = None
    count = 0
    with drafts_of([path]) as (draft,), contextlib.ExitStack() as stack:
        for table in tables:
            if writer is None:
                first_columns = table.column_names[: table.column_names.index(observation.NAMES[0])]
                options = {"use_dictionary": ["strategy", "seed"], "write_statistics": first_columns}
                writer = stack.enter_context(ParquetWriter(draft, table.schema, compression="lz4", **options))
            writer.write_table(table)
            count += len(table)
    return count


def _as_arrow(matchup: Matchup, part: Choices) -> Any:
    import pyarrow

    first = _first_columns(matchup, part.labels, part.outcomes)
    first.attrs = _attributes(matchup)
    table = pyarrow.Table.from_pandas(first, preserve_index=False)
    # pandas reads `attrs` back from this key. pyarrow stores them too, under its own, but only in later versions.
    metadata = table.schema.metadata | {b"PANDAS_ATTRS": json.dumps(first.attrs).encode()}
    last = _last_columns(matchup, part.labels)
    observations = _as_columns(part.observations, part.order)
    legal = _as_columns(part.legal, part.order)
    columns = [*table.columns, *observations, *legal, *last.values()]
    names = [*first, *observation.NAMES, *LEGAL_NAMES, *last]
    return pyarrow.Table.from_arrays(columns, names, metadata=metadata)


def _as_columns(rows: np.ndarray, order: np.ndarray) -> np.ndarray:
    """The rows in this order, transposed to [column, row]."""
    columns = np.empty((rows.shape[1], len(order)), rows.dtype)
    for start in range(0, len(order), _ROWS_TRANSPOSED_AT_ONCE):
        some = slice(start, start + _ROWS_TRANSPOSED_AT_ONCE)
        columns[:, some] = rows.take(order[some], axis=0).T
    return columns


def _attributes(matchup: Matchup) -> dict[Any, Any]:
    """The table's `attrs`."""
    return {"observation_version": observation.VERSION, "seed": matchup.seed, "rules": stored_options(matchup.rules)}


def _first_columns(matchup: Matchup, labels: np.ndarray, outcomes: np.ndarray) -> pd.DataFrame:
    """The columns that say whose choice each was, what was chosen, and how the game ended."""
    strategies = [player.label for player in matchup.entries]
    return pd.DataFrame(
        {
            "game": labels[:, decision_rows.GAME],
            "round": labels[:, decision_rows.ROUND],
            "dispute": labels[:, decision_rows.DISPUTE],
            "seat": labels[:, decision_rows.SEAT],
            "strategy": pd.Categorical.from_codes(labels[:, decision_rows.ENTRY], strategies),
            "action": labels[:, decision_rows.ACTION],
            "win": outcomes[:, 0] / WIN,
            "score": outcomes[:, 1],
        }
    )


def _last_columns(matchup: Matchup, labels: np.ndarray) -> dict[str, np.ndarray]:
    """The columns by which the tables of several runs can be joined."""
    cheats = np.array([player.cheats for player in matchup.entries])
    return {
        "deal": labels[:, decision_rows.GAME] // matchup.rotations,
        "cheats": cheats[labels[:, decision_rows.ENTRY]],
        "seed": np.full(len(labels), matchup.seed, np.int64),
    }
