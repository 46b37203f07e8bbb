"""Responses that stay open, and are woken when the contest changes."""

import asyncio
import contextlib
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator

from starlette.exceptions import HTTPException
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from judge.contest.visibility import may_be_told
from judge.model.contest import Account
from judge.model.live import Update
from judge.server import limits

_HEARTBEAT_S = 25  # sooner than a proxy gives up on a silent connection
_PAGES_AT_ONCE, _TURN_S = 8, 0.005


class Subscriber:
    def __init__(self, contest: str, account: Account, address: str, ignored: str = "") -> None:
        """`ignored` is a topic that does not wake it."""
        self.contest, self.account, self.ignored = contest, account, ignored
        self.client = (account.username, "" if account.username else address)
        self.is_open = True
        self.woken = asyncio.Event()
        self._next_heartbeat = time.monotonic() + _HEARTBEAT_S

    async def wait(self) -> bool:
        """False if it is time for a heartbeat. A wake-up may bring nothing to send, so it does not delay that."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(self._next_heartbeat - time.monotonic()):
                await self.woken.wait()
        if time.monotonic() >= self._next_heartbeat:
            self._next_heartbeat = time.monotonic() + _HEARTBEAT_S
            return False
        self.woken.clear()
        return True


class Streams:
    """Use it only on the event loop."""

    def __init__(self) -> None:
        self._subscribers: set[Subscriber] = set()
        self._clients: Counter[tuple[str, str]] = Counter()
        self._anonymous = 0
        self._turns = asyncio.Semaphore(_PAGES_AT_ONCE)

    async def wait_for_turn(self) -> None:
        """Pages are told to refresh a few at a time, or thousands would hold up every other request for seconds.

        A turn lasts at least one round of the event loop, so the busier that is, the fewer are told.
        """
        await self._turns.acquire()
        asyncio.get_running_loop().call_later(_TURN_S, self._turns.release)

    def publish(self, contest: str, update: Update) -> None:
        for subscriber in self._subscribers:
            is_wanted = subscriber.contest == contest and update.topic != subscriber.ignored
            if is_wanted and may_be_told(subscriber.account, update):
                subscriber.woken.set()

    def close(self, username: str | None = None) -> None:
        """Ends one account's streams, or all."""
        for subscriber in self._subscribers:
            if username in (None, subscriber.account.username):
                subscriber.is_open = False
                subscriber.woken.set()

    @contextlib.contextmanager
    def admit(self, subscriber: Subscriber) -> Iterator[None]:
        is_anonymous = not subscriber.account.username
        if self._clients[subscriber.client] >= limits.STREAMS_FOR_ONE_CLIENT:
            raise HTTPException(429, f"You have {limits.STREAMS_FOR_ONE_CLIENT} streams open, the limit. Close one.")
        if len(self._subscribers) >= limits.STREAMS or (is_anonymous and self._anonymous >= limits.ANONYMOUS_STREAMS):
            raise HTTPException(429, "The server has as many streams open as it allows. Try again later.")
        self._subscribers.add(subscriber)
        self._clients[subscriber.client] += 1
        self._anonymous += is_anonymous
        try:
            yield
        finally:
            self._subscribers.remove(subscriber)
            self._anonymous -= is_anonymous
            self._clients[subscriber.client] -= 1
            if not self._clients[subscriber.client]:
                del self._clients[subscriber.client]


class Stream(StreamingResponse):
    """Holds one of the limited places for as long as it is being sent."""

    def __init__(self, streams: Streams, subscriber: Subscriber, chunks: AsyncIterator[bytes], media_type: str) -> None:
        super().__init__(chunks, media_type=media_type, headers={"X-Accel-Buffering": "no"})  # for nginx
        self._streams, self._subscriber = streams, subscriber

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._streams.admit(self._subscriber):
            await super().__call__(scope, receive, send)
