"""The web application: the page, its requests, and who may make them."""

import dataclasses
import mimetypes
from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse
from fastapi.staticfiles import StaticFiles

from vereda.core.catalogue import CATALOGUE
from vereda.core.errors import InputError
from vereda.core.trace import EventKind
from vereda.formats.grids.builtin import BUILTIN_MAPS
from vereda.formats.scene import MAX_SEARCHES
from vereda.grid.generate import GENERATORS
from vereda.grid.search.distances import HEURISTICS
from vereda.lab import limits, puzzles, scenes, searches, uploads
from vereda.lab.robots import Fleet
from vereda.lab.wire import Message, pack, unpack
from vereda.puzzle.puzzle import SlidingPuzzle

Handler = Callable[[Message], Message]

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def create_app() -> FastAPI:
    app = FastAPI(openapi_url=None)
    fleet = Fleet()
    handlers: dict[str, Handler] = {
        "example": scenes.example,
        "generate": scenes.generate,
        "save": scenes.save,
        "open": uploads.open_uploads,
        "search": searches.search,
        "robot/start": fleet.start,
        "robot/drive": fleet.drive,
        "puzzle/shuffle": puzzles.shuffle,
        "puzzle/read": puzzles.read,
        "puzzle/solve": puzzles.solve,
    }
    for route, handler in handlers.items():
        app.post(f"/api/{route}")(_endpoint(handler))
    app.get("/api/setup")(_setup)
    app.middleware("http")(_guard)
    # Windows may have .js registered as plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


def _setup() -> Message:
    return {
        "algorithms": [dataclasses.asdict(algorithm) for algorithm in CATALOGUE.values()],
        "heuristics": list(HEURISTICS),
        "event_kinds": list(EventKind),
        "examples": [{"name": name, "note": map_.notice} for name, map_ in BUILTIN_MAPS.items()],
        "generators": list(GENERATORS),
        "puzzle_heuristics": SlidingPuzzle.HEURISTICS,
        "max_searches": MAX_SEARCHES,
        "max_side": limits.MAX_SIDE,
        "max_upload_bytes": limits.MAX_UPLOAD_BYTES,
    }


async def _guard(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
    """Other sites can reach a local server, by a form or by pointing their own name at it."""
    host = request.headers.get("host", "")
    is_local = host.partition(":")[0] in ("127.0.0.1", "localhost")
    if is_local and request.headers.get("origin") in (None, f"http://{host}"):
        response = await proceed(request)
    else:
        response = PlainTextResponse("The lab answers only its own page on 127.0.0.1.", 403)
    response.headers.update(_HEADERS)
    return response


def _endpoint(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    def answer(content: bytes) -> bytes:
        try:
            return pack(handler(unpack(content)))
        except InputError as error:
            # Sent with status 200, since browsers log any other as a fault of the page.
            return pack({"error": str(error)})

    async def endpoint(request: Request) -> Response:
        length = request.headers.get("content-length")
        if length is None or "transfer-encoding" in request.headers:
            return PlainTextResponse("The request must state its length.", 411)
        if int(length) > limits.MAX_MESSAGE_BYTES:
            return PlainTextResponse("The request is larger than any map that the lab takes.", 413)
        content = await run_in_threadpool(answer, await request.body())
        return Response(content, media_type="application/octet-stream")

    return endpoint
