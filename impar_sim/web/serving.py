"""Starting the server. The address is announced before anything slow is imported."""

from __future__ import annotations

import contextlib
import os
import socket
import threading
import webbrowser
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from impar_sim.errors import InputError, needs_extra
from impar_sim.experiments.shared.declaration import declared_by
from impar_sim.inputs import Count, whole_number
from impar_sim.web.arguments import PlayArguments

if TYPE_CHECKING:
    from impar_sim.experiments.shared.roster import StrategyLike

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8457


@declared_by(PlayArguments)
def play(asked: SimpleNamespace) -> None:
    with contextlib.suppress(KeyboardInterrupt):
        serve(lambda url: print(url, flush=True), **vars(asked))


def serve(
    announce: Callable[[str], None], *, bots: Sequence[StrategyLike], port: Count | None, browser: bool, **options: Any
) -> None:
    """Listen, `announce` the address, and serve a Host until interrupted. The others are the arguments of `play`."""
    with needs_extra("web", "playing in a browser"):
        import starlette  # noqa: F401
        import uvicorn
    with _listening(port) as listener:
        number = listener.getsockname()[1]
        url = f"http://{LOOPBACK}:{number}/"
        announce(url)
        from impar_sim.web.app import app_for
        from impar_sim.web.host import Host

        app = app_for(Host(bots, **options), LOOPBACK, number)
        if browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        config = uvicorn.Config(app, log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=1)
        server = uvicorn.Server(config)
        # On a thread of its own, it leaves Ctrl-C alone, and does not clash with a notebook's event loop.
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            while thread.is_alive():
                thread.join(0.25)
        finally:
            server.should_exit = True
            thread.join(1)


def _listening(port: Count | None) -> socket.socket:
    """A socket on this port. With None it is on the usual one, or on any if that is taken."""
    number = USUAL_PORT if port is None else whole_number("port", port, 0, 65535)
    try:
        listener = socket.create_server((LOOPBACK, number))
    except OSError as error:
        if port is None:
            return _listening(0)
        raise InputError(f"cannot listen on port {number}: {os.strerror(error.errno or 0)}; choose another") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms for its headers
    return listener
