"""The `impar-sim` command, and how it ends."""

import gc
import io
import os
import signal
import sys
import threading
from typing import Annotated, NoReturn

import typer

from impar_sim.cli import experiments, games, jobs, strategies
from impar_sim.errors import InputError, RunError
from impar_sim.version import ENGINE, VERSION

INTERRUPTED = 130
app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    experiments.match,
    experiments.tournament,
    experiments.compare,
    experiments.sweep,
    experiments.tune,
    jobs.run,
    jobs.report,
    strategies.strategies,
    strategies.check,
    games.record,
    games.replay,
    games.advise,
):
    app.command()(command)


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


def _interrupt(*_: object) -> NoReturn:
    # The compiler can swallow a KeyboardInterrupt, so the process ends soon in any case.
    deadline = threading.Timer(1.5, os._exit, [INTERRUPTED])
    deadline.daemon = True
    deadline.start()
    raise KeyboardInterrupt


def main() -> NoReturn:
    """Exits with 0 on success, 2 for bad input, 1 for a failed run and 130 on Ctrl-C."""
    signal.signal(signal.SIGINT, _interrupt)
    gc.set_threshold(100_000)  # importing and compiling make many objects and little garbage
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            app(prog_name="impar-sim")
        finally:
            gc.freeze()  # spares a last search for garbage
            sys.stdout.flush()
    except (InputError, RunError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            print(f"error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}", file=sys.stderr)
        os._exit(1)  # stdout may be what failed, and leaving in the usual way would flush it again
    except (KeyboardInterrupt, SystemExit) as ending:
        if getattr(ending, "code", INTERRUPTED) != INTERRUPTED:
            raise
        print("\ninterrupted", file=sys.stderr, flush=True)
        os._exit(INTERRUPTED)  # without waiting for threads
    sys.exit(0)
