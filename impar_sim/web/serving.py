"""Starting the server. The address is announced before anything slow is imported."""

from __future__ import annotations

import contextlib
import os
import socket
import threading
import webbrowser
from collections.abc import Callable, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any

from impar_sim.errors import InputError, needs_extra
from impar_sim.inputs import Count, whole_number

if TYPE_CHECKING:
    from impar_sim.engine.rules import RulesLike
    from impar_sim.experiments.roster import StrategyLike

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8457


def play(
    bots: Sequence[StrategyLike] = (),
    *,
    port: Count | None = None,
    browser: bool = True,
    folder: str | PathLike[str] | None = None,
    players: Count | None = None,
    seed: Count | None = None,
    rules: RulesLike = None,
    model: str | PathLike[str] | None = None,
) -> None:
    """Serve a table on this machine, print its address, and go on until interrupted.

    Args:
        bots: your opponents, from your left; `master` in every seat by default.
        port: 8457 by default, or any free one if that is taken. 0 is any.
        browser: open the page.
        folder: where games are kept; by default in your data folder.
        players: the table size, if `bots` names one strategy for all the other seats, or none.
        seed: of the first game. Without one, each game's is drawn and kept secret until it is over.
        rules: of the first game. The page can change all of these.
        model: a file from `train`, for `master` and the tutor under a variant.
    """
    options = {"folder": folder, "players": players, "seed": seed, "rules": rules, "model": model}
    with contextlib.suppress(KeyboardInterrupt):
        serve(bots, port, browser, lambda url: print(url, flush=True), options)


def serve(
    bots: Sequence[StrategyLike],
    port: Count | None,
    browser: bool,
    announce: Callable[[str], None],
    options: dict[str, Any],
) -> None:
    """Listen, `announce` the address, and serve a Host with these `options` until interrupted."""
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
