"""What one client, or all of them, may ask of the server. docs/contests/serving.md lists these."""

import asyncio

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Message

from judge.text import size

FORM_BYTES = 64 << 10  # a request without a source
UPLOAD_BYTES = 2 << 20  # a request with one
FORM_PARTS = 100
BODY_SECONDS = 60

FAILED_LOGINS_FOR_ONE_NAME = 10  # from one address, in a minute
FAILED_LOGINS = 200  # likewise; a whole school may share an address
WAITING_LOGINS = 1000  # from one address

STREAMS_FOR_ONE_CLIENT = 20  # an account, or else an address
ANONYMOUS_STREAMS = 200
STREAMS = 4000
CONNECTIONS = 10_000
HEADER_BYTES = 64 << 10
IDLE_SECONDS = 30


async def with_body(request: Request, max_bytes: int) -> Request:
    """The request, with its body in memory. A longer one is refused as soon as that is known."""
    too_large = HTTPException(413, f"The request is larger than {size(max_bytes)}, the limit.")
    if int(request.headers.get("content-length", 0)) > max_bytes:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > max_bytes:
                    raise too_large
    except TimeoutError:
        raise HTTPException(408, f"The request did not arrive within {BODY_SECONDS} s. Send it again.") from None

    async def receive() -> Message:
        return {"type": "http.request", "body": bytes(body)}

    bounded = Request(request.scope, receive)
    await bounded.body()  # so that it can still be read after it was parsed as a form
    return bounded
