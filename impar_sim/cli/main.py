"""The `impar-sim` process, and how it ends. It imports next to nothing until Ctrl-C has been seen to."""

import contextlib
import gc
import os
import signal
import sys
import threading
from typing import NoReturn

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130
_SECONDS_TO_STOP = 1.5  # after Ctrl-C, for saving progress


def _say(message: str) -> None:
    """Write to stderr without buffers or locks, so that it is safe in a signal handler."""
    with contextlib.suppress(OSError):
        os.write(2, f"{message}\n".encode(errors="backslashreplace"))


def _leave_interrupted(*_: object) -> NoReturn:
    _say("\ninterrupted")
    os._exit(INTERRUPTED)  # without waiting for threads


def _interrupt(*_: object) -> NoReturn:
    """Handle the first Ctrl-C. The compiler can swallow a KeyboardInterrupt, so the process ends soon in any case."""
    deadline = threading.Timer(_SECONDS_TO_STOP, _leave_interrupted)
    deadline.daemon = True
    deadline.start()
    signal.signal(signal.SIGINT, _leave_interrupted)
    raise KeyboardInterrupt


def main() -> NoReturn:
    """Run the command. It exits with 0 on success, 2 for bad input, 1 for a failed run and 130 on Ctrl-C."""
    signal.signal(signal.SIGINT, _leave_interrupted)
    gc.set_threshold(500_000)  # importing and compiling make many objects and little garbage
    from impar_sim.cli import streams
    from impar_sim.cli.commands import make_app

    streams.make_safe()
    try:
        try:
            signal.signal(signal.SIGINT, _interrupt)
            make_app(sys.argv[1:])(prog_name="impar-sim")
        finally:
            gc.freeze()  # spares a last search for garbage
            sys.stdout.flush()
    except BaseException as error:
        # An interrupted import can surface as any error at all, so the handler in force says whether Ctrl-C came.
        was_interrupted = signal.signal(signal.SIGINT, _leave_interrupted) is _leave_interrupted
        if was_interrupted:
            _leave_interrupted()
        _leave_if_expected(error)
        raise
    sys.exit(0)


def _leave_if_expected(error: BaseException) -> None:
    """End with a message and no traceback, if the error is the user's or the system's and not a fault of ours."""
    from impar_sim.errors import InputError, RunError

    if isinstance(error, InputError | RunError):
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT if isinstance(error, InputError) else FAILED)
    if isinstance(error, OSError):
        if not isinstance(error, BrokenPipeError):
            where = f": {error.filename}" if error.filename else ""
            _say(f"error: {error.strerror or error}{where}")
        os._exit(FAILED)  # stdout may be what failed, and leaving in the usual way would flush it again
