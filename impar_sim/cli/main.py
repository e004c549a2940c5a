"""The `impar-sim` process, and how it ends. It imports next to nothing until Ctrl-C has been seen to."""

import contextlib
import gc
import os
import signal
import sys
import threading
from typing import NoReturn

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def _say(message: str) -> None:
    with contextlib.suppress(OSError):
        os.write(2, f"{message}\n".encode(errors="backslashreplace"))


def _leave_interrupted(*_: object) -> NoReturn:
    _say("\ninterrupted")
    os._exit(INTERRUPTED)  # without waiting for threads


def _interrupt(*_: object) -> NoReturn:
    # The compiler can swallow a KeyboardInterrupt, so the process ends soon in any case.
    deadline = threading.Timer(1.5, _leave_interrupted)
    deadline.daemon = True
    deadline.start()
    signal.signal(signal.SIGINT, _leave_interrupted)
    raise KeyboardInterrupt


def main() -> NoReturn:
    """Exits with 0 on success, 2 for bad input, 1 for a failed run and 130 on Ctrl-C."""
    signal.signal(signal.SIGINT, _leave_interrupted)
    gc.set_threshold(100_000)  # importing and compiling make many objects and little garbage
    from impar_sim.cli import streams
    from impar_sim.cli.commands import app
    from impar_sim.errors import InputError, RunError

    streams.make_safe()
    try:
        try:
            signal.signal(signal.SIGINT, _interrupt)
            app(prog_name="impar-sim")
        finally:
            gc.freeze()  # spares a last search for garbage
            sys.stdout.flush()
    except BaseException as error:
        # An interrupted import can surface as any error at all.
        if signal.signal(signal.SIGINT, _leave_interrupted) is _leave_interrupted:
            _leave_interrupted()
        if isinstance(error, InputError | RunError):
            print(f"error: {error}", file=sys.stderr)
            sys.exit(BAD_INPUT if isinstance(error, InputError) else FAILED)
        if not isinstance(error, OSError):
            raise
        if not isinstance(error, BrokenPipeError):
            _say(f"error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}")
        os._exit(FAILED)  # stdout may be what failed, and leaving in the usual way would flush it again
    sys.exit(0)
