"""Checks passwords, slowly enough that they cannot be guessed."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from weakref import WeakValueDictionary

from starlette.exceptions import HTTPException

from judge.model.contest import Account
from judge.server import limits

_WINDOW_S = 60
_LONGEST_NAME = 200


class LoginThrottle:
    """Failures count by address, so that a rival cannot lock a team out from another machine."""

    def __init__(self, check: Callable[[str, str], Account | None]) -> None:
        self._check = check
        self._failures: Counter[tuple[str, str | None]] = Counter()  # by address and name; None is any name
        self._window_end = 0.0
        self._waiting: Counter[str] = Counter()
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._hashing = asyncio.Semaphore(2)  # leaves the processor and the threads to the judging

    async def check(self, address: str, username: str, password: str) -> Account | None:
        if self._waiting[address] >= limits.WAITING_LOGINS:
            raise _too_many("Too many logins are waiting.")
        self._waiting[address] += 1
        try:
            # One at a time from each address, so that guesses sent together are still counted.
            async with self._turns.setdefault(address, asyncio.Lock()):
                return await self._attempt(address, username, password)
        finally:
            self._waiting[address] -= 1
            if not self._waiting[address]:
                del self._waiting[address]

    async def _attempt(self, address: str, username: str, password: str) -> Account | None:
        if time.monotonic() >= self._window_end:
            self._failures.clear()
            self._window_end = time.monotonic() + _WINDOW_S
        this_name, any_name = (address, username.strip().casefold()[:_LONGEST_NAME]), (address, None)
        if (
            self._failures[this_name] >= limits.FAILED_LOGINS_FOR_ONE_NAME
            or self._failures[any_name] >= limits.FAILED_LOGINS
        ):
            raise _too_many("Too many wrong passwords.")
        async with self._hashing:
            account = await asyncio.to_thread(self._check, username, password)
        if account is None:
            self._failures.update((this_name, any_name))
        return account


def _too_many(reason: str) -> HTTPException:
    return HTTPException(429, f"{reason} Try again in a minute.", {"Retry-After": str(_WINDOW_S)})
