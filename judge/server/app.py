"""Makes the ASGI application from the table of routes, and turns each refusal into a page or into JSON."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from starlette import routing
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import DEFAULT_EXCLUDED_CONTENT_TYPES, GZipMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from judge.errors import Refused
from judge.live.intake import Unconfirmed
from judge.model.live import Update
from judge.server import api, guard
from judge.server.host import Host
from judge.server.routes import routes

# Sent with every response.
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "frame-src 'self'; frame-ancestors 'self'; form-action 'self'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_THREADS = 32  # enough that a submission never waits behind the jury's slow requests
_STATUS_OF = {
    "invalid": 400,
    "forbidden": 403,
    "missing": 404,
    "conflict": 409,
    "too large": 413,
    "too many": 429,
    "disk full": 507,
}


def application(host: Host) -> Starlette:
    @contextlib.asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()
        loop.set_default_executor(ThreadPoolExecutor(_THREADS))

        def publish(contest: str, update: Update) -> None:
            loop.call_soon_threadsafe(host.streams.publish, contest, update)

        with contextlib.ExitStack() as subscriptions:
            for site in host.sites.values():
                subscriptions.callback(site.live.subscribe(partial(publish, site.id)))
            yield

    uncompressed = (*DEFAULT_EXCLUDED_CONTENT_TYPES, api.FEED_TYPE, "application/pdf", "application/octet-stream")
    errors = HTTPException, Refused, ClientDisconnect, Exception
    return Starlette(
        routes=[
            routing.Route(route.path, partial(_respond, host, route), methods=[route.method])
            for route in routes(len(host.sites) > 1)
        ],
        middleware=[Middleware(GZipMiddleware, compresslevel=1, exclude_content_types=uncompressed)],
        exception_handlers=dict.fromkeys(errors, partial(_explain, host)),
        lifespan=lifespan,
    )


async def _respond(host: Host, route: guard.Route, request: Request) -> Response:
    return _with_headers(await guard.handle(host, route, request), request)


def _with_headers(response: Response, request: Request) -> Response:
    response.headers.setdefault("Cache-Control", "no-store")
    if guard.is_api(request):
        response.headers["Access-Control-Allow-Origin"] = "*"  # with *, another site reads only what needs no login
    return response


async def _explain(host: Host, request: Request, error: Exception) -> Response:
    headers: Mapping[str, str] = {}
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers or {}
    elif isinstance(error, Unconfirmed):
        status, message = _STATUS_OF[error.kind], str(error)
    elif isinstance(error, Refused):
        status, message = _STATUS_OF[error.kind], _sentence(str(error))
    elif isinstance(error, ClientDisconnect):
        return Response(status_code=400)
    else:
        host.warn(f"{request.method} {request.scope['path']}: {error!r}")
        status, message = 500, "The judge failed. That is not your fault; tell the jury."
    if guard.is_api(request):
        response = api.reply({"code": status, "message": message}, status)
    else:
        visit, is_question = guard.page_visit(host, request), isinstance(error, Unconfirmed)
        response = visit.page("error.html", status, code=status, message=message, is_question=is_question)
    response.headers.update(headers)
    return _with_headers(response, request)


def _sentence(message: str) -> str:
    """Leaves a file's name at the start as it is."""
    starts_with_word = message.partition(" ")[0].isalpha()
    return f"{message[0].upper() if starts_with_word else message[0]}{message[1:].removesuffix('.')}."
