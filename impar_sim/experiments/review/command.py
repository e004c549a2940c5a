"""`impar-sim review`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from impar_sim.terminal import flags as flag
from impar_sim.terminal.experiment_command import experiment_command
from impar_sim.terminal.flags import number


@experiment_command
def review(
    file: Annotated[
        list[Path] | None,
        Argument(
            metavar="[FILE ...]",
            help="What record wrote, typed games, folders of those with their subfolders, or - for stdin.",
        ),
    ] = None,
    game: Annotated[str | None, number("Only the game of this number. Default: all.")] = None,
    seat: Annotated[str | None, Option(metavar="N|NAME", help="Only this seat or player. Default: all.")] = None,
    columns: flag.Columns = None,
    html: Annotated[Path | None, Option(metavar="PAGE.html", help="Also write the review as a page.")] = None,
    strategy: Annotated[
        str | None, Option(metavar="NAME", help="Instead of FILE, play games and review this strategy.")
    ] = None,
    field: flag.Field = None,
    players: flag.Players = None,
    games: Annotated[str | None, number("To play with --strategy. Default: 2000.")] = None,
    keep: Annotated[
        str | None, Option(metavar="examples|all", help="Which decisions of several games. Default: 100 examples.")
    ] = None,
    samples: Annotated[str | None, number("The most roll-outs of one move, or 0 for none. Default: 512.")] = None,
    think: Annotated[str | None, number("Work a round out in full wherever master:think=N would.")] = None,
    model: flag.Model = None,
) -> None:
    """Say where games were lost, and how much of it was luck."""
