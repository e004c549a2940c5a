"""The server's routes and guards. A request holds only numbers, rule options and names from the host's own list."""

import json
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from impar_sim.errors import InputError, RunError
from impar_sim.reporting.pages import render
from impar_sim.web.bots import LEVEL_NAMES
from impar_sim.web.host import Host
from impar_sim.web.refusals import Refusal, as_refusal

MOST_BYTES = 4096
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; connect-src 'self'; img-src data:; style-src 'unsafe-inline'; "
    "script-src 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
Handler = Callable[[Request, dict[str, Any], str], Any]  # from a request, its body and its language


async def _body_of(request: Request) -> dict[str, Any]:
    body = b""
    async for part in request.stream():
        if len(body := body + part) > MOST_BYTES:
            raise Refusal("large", MOST_BYTES)
    if request.method != "POST":
        return {}
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        raise Refusal("type")
    try:
        return {**json.loads(body)}
    except (ValueError, TypeError, RecursionError):
        raise Refusal("object") from None


def _is_foreign(request: Request, own: set[str]) -> bool:
    """Another site may link to the page. Its GET has no Origin, and could otherwise spend a hint."""
    headers, address = request.headers, request.headers.get("host", "")
    if request.scope["path"].startswith("/api/") and headers.get("sec-fetch-site", "none") not in (
        "same-origin",
        "none",
    ):
        return True
    return address not in own or headers.get("origin", f"http://{address}") != f"http://{address}"


def app_for(host: Host, loopback: str, port: int) -> Starlette:
    own = {f"{name}:{port}".removesuffix(":80") for name in (loopback, "localhost")}

    def guarded(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        async def respond(request: Request) -> Response:
            language = "pt" if request.query_params.get("language") == "pt" else "en"
            try:
                if _is_foreign(request, own):
                    raise Refusal("foreign", f"http://{loopback}:{port}/")
                answer = await run_in_threadpool(handler, request, await _body_of(request), language)
            except ClientDisconnect:
                return Response(status_code=400)  # nobody is there to read it
            except (InputError, RunError, OSError) as error:
                refusal = as_refusal(error)
                return JSONResponse({"error": refusal.words_in(language)}, refusal.status, _HEADERS)
            if isinstance(answer, str):
                return HTMLResponse(answer, headers=_HEADERS)
            return Response(json.dumps(answer), 200, _HEADERS, "application/json")

        return respond

    def missing(*_: object) -> None:
        raise Refusal("missing")

    def acting(action: Callable[[dict[str, Any]], None]) -> Handler:
        return lambda _, body, language: host.act(action, body, language)

    def asking(question: Callable[[dict[str, Any]], dict[str, Any]]) -> Handler:
        return lambda _, body, __: question(body)

    page = render(Path(__file__).with_name("page") / "play.html", title="Ímpar", level_names=LEVEL_NAMES)
    readers: dict[str, Handler] = {
        "/": lambda *_: page,
        "/api/state": lambda _, __, language: host.state(language),
        "/api/choices": lambda *_: host.choices(),
        "/api/lessons": lambda _, __, language: host.lessons(language),
        "/api/hint": lambda _, __, language: host.hint(language),
        "/api/summary": lambda *_: host.summary(),
        "/review/{number:int}": lambda request, _, language: host.review(request.path_params["number"], language),
    }
    actions: dict[str, Callable[[dict[str, Any]], None]] = {"new": host.start, "offer": host.answer_offer}
    actions |= {"resume": host.resume, "move": host.move, "bot": host.bot_moves, "undo": host.undo}
    posts = {name: acting(each) for name, each in actions.items()}
    posts |= {"preview": asking(host.preview), "drill": asking(host.drill), "attempt": asking(host.attempt)}
    routes = [Route(path, guarded(handler)) for path, handler in readers.items()]
    routes += [Route(f"/api/{name}", guarded(handler), methods=["POST"]) for name, handler in posts.items()]
    return Starlette(routes=[*routes, Route("/{rest:path}", guarded(missing), methods=["GET", "POST"])])
