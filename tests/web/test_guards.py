"""What the server of `play` refuses, and in which words."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest

from impar_sim.reporting.languages import ENGLISH, read_language
from impar_sim.web.app import app_for
from impar_sim.web.host import Host
from impar_sim.web.refusals import Refusal

PORTUGUESE = read_language("pt")


def test_the_guards(serve):
    server = serve("random", "--seed", 1)
    state, port = server.state(), int(server.url.rstrip("/").rpartition(":")[2])
    new = {"turn": state["turn"], "bots": ["random"] * 2}
    assert server.url.startswith("http://127.0.0.1:")
    with socket.create_server(("127.0.0.2", port)):  # it would clash with a server on every address
        pass
    assert server.ask("api/state", Host=f"other.example:{port}")[0] == server.ask("", Host="other.example")[0] == 403
    for origin in ("http://other.example", "null"):
        assert server.ask("api/new", new, Origin=origin)[0] == 403
    assert server.ask("api/hint", **{"Sec-Fetch-Site": "cross-site"})[0] == 403
    assert server.ask("api/new", new | {"seed": " " * 5000})[0] == 413
    assert server.ask("api/new", new, **{"Content-Type": "text/plain"})[0] == 415
    assert [server.ask("api/new", body)[0] for body in (b"[1]", b"{", b"[" * 4000)] == [400] * 3
    for change in (
        {"bots": ["master:model=x.npz"]},
        {"bots": ["cheater"]},
        {"bots": [[]]},
        {"bots": []},
        {"rules": 3},
        {"seed": "x"},
    ):
        assert server.ask("api/new", new | change)[0] == 400
    assert server.ask("api/move", new | {"colour": "x"})[0] == 400 and server.ask("tables/1.json")[0] == 404
    assert server.state() == state


def test_a_browser_that_leaves_in_mid_request_is_no_error():
    sent, asked = [], [{"type": "http.disconnect"}, {"type": "http.request", "body": b"{", "more_body": True}]

    async def receive():
        return asked.pop()

    async def send(message):
        sent.append(message)

    request = {"type": "http", "method": "POST", "path": "/api/move", "query_string": b""}
    app = app_for(mock.Mock(), "127.0.0.1", 80)
    with ThreadPoolExecutor() as pool:  # the browser's tests keep an event loop on this thread
        pool.submit(asyncio.run, app(request | {"headers": [(b"host", b"localhost")]}, receive, send)).result()
    assert sent[0]["status"] == 400 and not asked


@pytest.mark.parametrize(
    ("change", "words"),
    [({"seed": "x"}, "semente"), ({"rules": {"tiles_each": 15}}, "não há peças"), ({"bots": ["x"]}, "adversários")],
)
def test_a_refusal_has_words_in_portuguese(change, words, tmp_path):
    with pytest.raises(Refusal) as caught:
        Host(["random"], tmp_path).preview({"bots": ["random"] * 3} | change)
    assert words in caught.value.words_in(PORTUGUESE) and words not in caught.value.words_in(ENGLISH)
