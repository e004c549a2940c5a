"""The commands that write games as data."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import impar_sim
from impar_sim.errors import notice
from impar_sim.io.writing import check_replaceable
from impar_sim.terminal import flags as flag
from impar_sim.terminal.flags import given, number, rules_from, strategies_from
from impar_sim.terminal.streams import emit


def record(
    lineup: Annotated[list[str], Argument(metavar="A B [C D E F]", help="A strategy for each player.")],
    games: Annotated[str | None, number("Rounded up to whole deals. Default: one deal.")] = None,
    game: Annotated[str | None, number("Only the game of this number, counted from 0.")] = None,
    fixed_seats: flag.FixedSeats = False,
    seed: flag.Seed = None,
    rule: flag.Rule = None,
    workers: Annotated[str | None, number("Accepted as for match. Recording uses one thread.")] = None,
    plugin: flag.Plugin = None,
    interpreted: flag.Interpreted = False,
    out: Annotated[Path | None, Option(metavar="DIR", help="Write DIR/games.jsonl, or the .jsonl file named.")] = None,
    force: flag.Force = False,
) -> None:
    """Write the games that match would play, one JSON object to a line."""
    from impar_sim.experiments.record import lines_of, write_records
    from impar_sim.running.executors import count_workers

    count_workers(workers, None)
    path = out if out is None or out.suffix == ".jsonl" else out / "games.jsonl"
    if path:
        check_replaceable(path, force)
    arguments = strategies_from({"lineup": lineup}, plugin, interpreted) | given(games=games, game=game, seed=seed)
    arguments |= {"rules": rules_from(rule), "fixed_seats": fixed_seats}
    if path:
        write_records(path, force, **arguments)
    else:
        emit(lines_of(impar_sim.record(**arguments)))


def decisions(
    lineup: Annotated[list[str], Argument(metavar="A B [C D E F]", help="A strategy for each player.")],
    out: Annotated[Path, Option(metavar="FILE.parquet", help="The file to write. It needs the data extra.")],
    games: Annotated[str | None, number("Rounded up to whole deals. Default: 1000.")] = None,
    fixed_seats: flag.FixedSeats = False,
    seed: flag.Seed = None,
    rule: flag.Rule = None,
    workers: flag.Workers = None,
    plugin: flag.Plugin = None,
    force: flag.Force = False,
) -> None:
    """Write a row for each real choice: what was seen, what was legal, what was done, and how the game ended."""
    from impar_sim.experiments.decisions import write_decisions

    arguments = strategies_from({"lineup": lineup}, plugin) | given(games=games, seed=seed, workers=workers)
    rows = write_decisions(out, force, **arguments, rules=rules_from(rule), fixed_seats=fixed_seats)
    notice(f"wrote {rows:,} rows to {out}")
