"""The commands that write games as data."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

import impar_sim
from impar_sim.cli import flags as flag
from impar_sim.cli.flags import flags_from
from impar_sim.cli.reading import arguments_from
from impar_sim.cli.streams import emit
from impar_sim.errors import InputError, notice
from impar_sim.experiments.questions.declarations import DecisionsArguments, RecordArguments
from impar_sim.experiments.simulate.arguments import SimulateArguments
from impar_sim.io.writing import check_replaceable


@flags_from(SimulateArguments)
def simulate(
    plugin: flag.Plugin = None,
    interpreted: flag.Interpreted = False,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="A .parquet or a .csv file. Without it, CSV is printed.")
    ] = None,
    force: flag.Force = False,
    scheduler: flag.Scheduler = None,
    **typed: Any,
) -> None:
    from impar_sim.experiments.shared.data_files import resumable_file
    from impar_sim.experiments.simulate.experiment import Simulate
    from impar_sim.experiments.simulate.files import FORMATS, csv_parts
    from impar_sim.running.clusters import connect

    file_format = out.suffix.lower().removeprefix(".") if out else "csv"
    if file_format not in FORMATS:
        raise InputError(f"the file's name must end in .parquet or .csv; got {out}")
    arguments = arguments_from(SimulateArguments, typed, plugin, interpreted)
    with connect(scheduler) as client:
        arguments |= {"format": file_format, "executor": client, "progress": out is not None}
        if out is None:
            experiment = Simulate(**arguments)
            with experiment.running() as runner:
                emit(csv_parts(experiment.frames(runner)))
            return
        with (
            resumable_file(out, force, Simulate, **arguments) as (experiment, checkpoint),
            experiment.running(checkpoint) as runner,
        ):
            count = experiment.write(out, runner)
    notice(f"wrote {count:,} rows to {out}")


@flags_from(RecordArguments)
def record(
    plugin: flag.Plugin = None,
    interpreted: flag.Interpreted = False,
    out: Annotated[Path | None, Option(metavar="DIR", help="Write DIR/games.jsonl, or the .jsonl file named.")] = None,
    force: flag.Force = False,
    **typed: Any,
) -> None:
    """Write the games that match would play, one JSON object to a line."""
    from impar_sim.experiments.questions.record import lines_of, write_records

    if out is None:
        emit(lines_of(impar_sim.record(**arguments_from(RecordArguments, typed, plugin, interpreted))))
        return
    path = out if out.suffix == ".jsonl" else out / "games.jsonl"
    check_replaceable(path, force)
    write_records(path, force, progress=True, **arguments_from(RecordArguments, typed, plugin, interpreted))


@flags_from(DecisionsArguments)
def decisions(
    out: Annotated[Path, Option(metavar="FILE.parquet", help="The file to write. It needs the data extra.")],
    plugin: flag.Plugin = None,
    force: flag.Force = False,
    **typed: Any,
) -> None:
    """Write a row for each real choice: what was seen, what was legal, what was done, and how the game ended."""
    from impar_sim.experiments.questions.decisions import write_decisions

    rows = write_decisions(out, force, progress=True, **arguments_from(DecisionsArguments, typed, plugin))
    notice(f"wrote {rows:,} rows to {out}")
