"""The list of commands."""

from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from impar_sim.cli import data, games, jobs, strategies
from impar_sim.errors import notice
from impar_sim.experiments import catalogue
from impar_sim.version import ENGINE, VERSION


class _Command(TyperCommand):
    """Of a flag that takes one value and is given twice, the last counts, as in other programs. This says so."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given = self.make_parser(ctx).parse_args(list(args))[2]
        for flag in dict.fromkeys(given):
            if given.count(flag) > 1 and not flag.multiple and not getattr(flag, "is_flag", True):
                notice(f"{flag.opts[0]} is given {given.count(flag)} times, and only the last counts")
        return super().parse_args(ctx, args)


app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    *(getattr(catalogue.part_of(kind, "command"), kind) for kind in catalogue.KINDS),
    jobs.run,
    jobs.report,
    strategies.strategies,
    strategies.check,
    data.record,
    games.replay,
    games.advise,
    data.decisions,
    games.play,
):
    app.command(cls=_Command)(command)


def _version(asked: bool) -> None:
    if asked:
        print(f"impar-sim {VERSION} (engine {ENGINE})")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Show the version.")] = False,
) -> None:
    """Monte Carlo strategy analysis for Ímpar.

    Try: impar-sim match longest random random random --games 1M
    """
