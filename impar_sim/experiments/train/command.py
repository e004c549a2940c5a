"""`impar-sim train`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import impar_sim
from impar_sim.errors import notice
from impar_sim.terminal import flags as flag
from impar_sim.terminal.flags import Form, given, rules_from, show, strategies_from


def train(
    out: Annotated[Path, Option(metavar="FILE.npz", help="The model to write. Play it as master:model=FILE.npz.")],
    players: flag.Players = None,
    games: flag.Effort = None,
    field: Annotated[
        list[str] | None, Option(metavar="STRATEGY", help="Learn to beat this; or repeat it for each opponent.")
    ] = None,
    seed: flag.Seed = None,
    rule: flag.Rule = None,
    workers: flag.Workers = None,
    plugin: flag.Plugin = None,
    form: flag.Format = Form.TABLE,
    scheduler: flag.Scheduler = None,
    force: Annotated[bool, Option("--force", help="Replace the file, or the checkpoint of another training.")] = False,
) -> None:
    """Learn a model for master under any rules. If it is stopped, the same command goes on."""
    from impar_sim.running.clusters import connect

    own = strategies_from(given(field=field), plugin) | given(players=players, games=games, seed=seed, workers=workers)
    with connect(scheduler) as client:
        result = impar_sim.train(**own, out=out, force=force, rules=rules_from(rule), executor=client, progress=True)
    show(result, form)
    notice(f"{result.games:,} games in {result.seconds:.1f} s")
