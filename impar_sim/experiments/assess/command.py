"""`impar-sim assess`."""

from typing import Annotated

from typer import Option

from impar_sim.terminal import flags as flag
from impar_sim.terminal.experiment_command import experiment_command
from impar_sim.terminal.flags import number


@experiment_command
def assess(
    over: Annotated[
        list[str] | None,
        Option(metavar="KEY=VALUES", help="A rule or players, as a,b,c or start:stop:step. Repeatable."),
    ] = None,
    want: Annotated[
        list[str] | None,
        Option(metavar="MEASURE=WAY", help="Search for more, less, no_less or no_more of a measure. Repeatable."),
    ] = None,
    finalists: Annotated[str | None, number("How many variants of that search to train for. Default: 3.")] = None,
    players: flag.Players = None,
    strategy: Annotated[
        str | None, Option(metavar="NAME", help="Use this player and train none, for a quick look.")
    ] = None,
    games: Annotated[
        str | None, number("For each variant, and again against random. A search plays more. Default: 8000.")
    ] = None,
    train_games: flag.Effort = None,
    models: Annotated[
        str | None, Option(metavar="DIR", help="Where trained players are kept. Default: in the cache.")
    ] = None,
) -> None:
    """Say what a change of the rules does to the game, under strong play."""
