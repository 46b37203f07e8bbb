"""The routes of `judge api`. Each needs the token."""

import asyncio
import hmac
import os
import platform
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from judge.errors import JudgeError, Refused
from judge.model.problem import MIB
from judge.server import limits
from judge.server.judge0 import answers, description
from judge.server.judge0.requests import Invalid, Submission, read_judging, read_submission
from judge.server.judge0.service import Service

Handler = Callable[[Service, Request], Awaitable[Response]]

_BODY_BYTES = 16 * MIB
_NOT_TEXT = "some attributes for this submission cannot be converted to UTF-8, use base64_encoded=true query parameter"


def application(service: Service, token: str) -> Starlette:
    errors = HTTPException, Invalid, Refused, ClientDisconnect, JudgeError, Exception
    return Starlette(
        routes=[Route(path, partial(_respond, service, token, each), methods=[verb]) for verb, path, each in _ROUTES],
        # A browser never sends the token by itself, so another site gains nothing.
        middleware=[Middleware(CORSMiddleware, allow_origins=["*"], allow_methods=["*"], allow_headers=["*"])],
        exception_handlers=dict.fromkeys(errors, partial(_explain, service)),
    )


async def _respond(service: Service, token: str, handler: Handler, request: Request) -> Response:
    given = request.headers.get("x-auth-token") or request.query_params.get("X-Auth-Token", "")
    if not hmac.compare_digest(given.encode(errors="replace"), token.encode()):
        return Response(status_code=401)
    return await handler(service, request)


async def _explain(service: Service, request: Request, error: Exception) -> Response:
    if isinstance(error, Invalid):
        return _json(error.errors, 422)
    if isinstance(error, HTTPException):
        return _json({"error": error.detail}, error.status_code)
    if isinstance(error, Refused):
        return _json({"error": str(error)}, 503)
    if isinstance(error, ClientDisconnect):
        return Response(status_code=400)
    service.warn(f"{request.method} {request.scope['path']}: {error!r}")
    return _json({"error": "the judge failed; its log says why"}, 500)


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, {"Cache-Control": "no-store"}, "application/json")


async def _body(request: Request) -> Any:
    data = await (await limits.with_body(request, _BODY_BYTES)).body()
    try:
        return msgspec.json.decode(data)
    except (ValueError, RecursionError) as error:
        raise HTTPException(400, f"the body is not JSON: {error}") from None


def _is_on(request: Request, name: str) -> bool:
    return request.query_params.get(name) == "true"


def _fields(request: Request) -> Collection[str]:
    named = [each for each in request.query_params.get("fields", "").split(",") if each]
    if unknown := [each for each in named if each not in (*answers.ALL_FIELDS, "*")]:
        raise HTTPException(400, f"invalid fields: [{', '.join(unknown)}]")
    return answers.ALL_FIELDS if "*" in named else named or answers.DEFAULT_FIELDS


def _shown(record: Mapping[str, Any], request: Request) -> dict[str, Any]:
    try:
        return answers.shown(record, _fields(request), _is_on(request, "base64_encoded"))
    except UnicodeDecodeError:
        raise HTTPException(400, _NOT_TEXT) from None


def _record(service: Service, token: str) -> dict[str, Any] | None:
    ticket = service.ticket(token)
    return service.record(ticket) if ticket else None


def _batch(items: Sequence[object]) -> None:
    if not 0 < len(items) <= description.BATCH_SIZE:
        raise HTTPException(400, f"number of submissions in a batch should be from 1 to {description.BATCH_SIZE}")


async def _add_submission(service: Service, request: Request) -> Response:
    _fields(request)
    submission = read_submission(await _body(request), _is_on(request, "base64_encoded"), service.languages)
    ((token, kept),) = service.add([submission])
    if not _is_on(request, "wait"):
        return _json({"token": token}, 201)
    record = service.record(await asyncio.wrap_future(kept))
    assert record
    try:
        return _json(_shown(record, request), 201)
    except HTTPException as error:
        return _json({"token": token, "error": error.detail}, 201)


async def _add_batch(service: Service, request: Request) -> Response:
    body = await _body(request)
    items = body.get("submissions") if isinstance(body, dict) else None
    _batch(items := items if isinstance(items, list) else [])
    read: list[Submission | Invalid] = []
    for each in items:
        try:
            read.append(read_submission(each, _is_on(request, "base64_encoded"), service.languages))
        except Invalid as error:
            read.append(error)
    added = service.add([each for each in read if isinstance(each, Submission)])
    tokens = ({"token": token} for token, _ in added)
    return _json([each.errors if isinstance(each, Invalid) else next(tokens) for each in read], 201 if added else 422)


async def _get_submission(service: Service, request: Request) -> Response:
    if not (record := _record(service, request.path_params["token"])):
        raise HTTPException(404, "no submission has this token")
    return _json(_shown(record, request))


async def _get_batch(service: Service, request: Request) -> Response:
    named = request.headers.get("tokens") or request.query_params.get("tokens", "")
    _batch(tokens := [each.strip() for each in named.split(",") if each.strip()])
    records = (_record(service, token) for token in tokens)
    return _json({"submissions": [record and _shown(record, request) for record in records]})


async def _add_judging(service: Service, request: Request) -> Response:
    ((token, kept),) = service.add([read_judging(await _body(request), service.languages)])
    if not _is_on(request, "wait"):
        return _json({"token": token, "result": None}, 201)
    return _json(service.judging(await asyncio.wrap_future(kept)), 201)


async def _get_judging(service: Service, request: Request) -> Response:
    ticket = service.ticket(request.path_params["token"])
    if not (judging := ticket and service.judging(ticket)):
        raise HTTPException(404, "no judging has this token")
    return _json(judging)


async def _languages(service: Service, request: Request) -> Response:
    more = {"is_archived": False} if request.scope["path"].endswith("/all") else {}
    return _json(
        [
            {"id": each, "name": service.names[each], **more}
            for each in sorted(service.names, key=service.names.__getitem__)
        ]
    )


async def _language(service: Service, request: Request) -> Response:
    if (number := request.path_params["number"]) not in service.names:
        raise HTTPException(404, "no language that is installed has this id")
    commands = dict.fromkeys(("source_file", "compile_cmd", "run_cmd"))
    return _json({"id": number, "name": service.names[number], "is_archived": False, **commands})


async def _workers(service: Service, _: Request) -> Response:
    capacity = service.judge.capacity
    working = min(service.queue_size, capacity)
    counts = {
        "size": service.queue_size - working,
        "available": capacity,
        "idle": capacity - working,
        "working": working,
    }
    return _json([{"queue": description.VERSION, **counts, "paused": 0, "failed": 0}])


def _always(make: Callable[[], Response]) -> Handler:
    async def handler(*_: object) -> Response:
        return make()

    return handler


_ROUTES: list[tuple[str, str, Handler]] = [
    ("POST", "/submissions", _add_submission),
    ("POST", "/submissions/", _add_submission),  # as Judge0's own examples write it
    ("POST", "/submissions/batch", _add_batch),
    ("GET", "/submissions/batch", _get_batch),
    ("GET", "/submissions/{token}", _get_submission),
    ("POST", "/judgings", _add_judging),
    ("GET", "/judgings/{token}", _get_judging),
    ("GET", "/languages", _languages),
    ("GET", "/languages/all", _languages),
    ("GET", "/languages/{number:int}", _language),
    ("GET", "/workers", _workers),
    ("POST", "/authenticate", _always(Response)),
    ("GET", "/statuses", _always(lambda: _json([{"id": n, "description": d} for n, d in answers.STATUSES.items()]))),
    ("GET", "/version", _always(lambda: PlainTextResponse(description.VERSION))),
    ("GET", "/about", _always(lambda: _json(description.about()))),
    ("GET", "/config_info", _always(lambda: _json(description.config_info()))),
    (
        "GET",
        "/system_info",
        _always(lambda: _json({"Architecture": platform.machine(), "CPU(s)": str(os.cpu_count())})),
    ),
    ("GET", "/openapi.json", _always(lambda: _json(description.openapi()))),
]
