"""Checks passwords, slowly enough that they cannot be guessed."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from starlette.exceptions import HTTPException

from judge.server import limits

_Found = TypeVar("_Found")
_WINDOW_S = 60
_LONGEST_NAME = 200
_HASHES_AT_ONCE = 6  # each takes 16 MiB


class LoginThrottle:
    """Failures count by address, so that a rival cannot lock a team out from another machine."""

    def __init__(self) -> None:
        self._failures: Counter[tuple[str, str | None]] = Counter()  # by address and name; None is any name
        self._window_end = 0.0
        self._waiting: Counter[str] = Counter()
        self._hashing = asyncio.Semaphore(_HASHES_AT_ONCE)

    async def check(self, address: str, username: str, find: Callable[[], _Found]) -> _Found:
        """`find` checks the password, and gives something empty if it is wrong."""
        if self._waiting[address] >= limits.WAITING_LOGINS:
            raise _too_many("Too many logins are waiting.")
        name = username.strip().casefold()[:_LONGEST_NAME]
        self._waiting[address] += 1
        try:
            async with self._hashing:
                self._require_tries_left(address, name)
                found = await asyncio.to_thread(find)
        finally:
            self._waiting[address] -= 1
            if not self._waiting[address]:
                del self._waiting[address]
        self._require_tries_left(address, name)  # guesses that were sent with this one may have used them up
        if not found:
            self._failures.update([(address, name), (address, None)])
        return found

    def _require_tries_left(self, address: str, name: str) -> None:
        if time.monotonic() >= self._window_end:
            self._failures.clear()
            self._window_end = time.monotonic() + _WINDOW_S
        if (
            self._failures[address, name] >= limits.FAILED_LOGINS_FOR_ONE_NAME
            or self._failures[address, None] >= limits.FAILED_LOGINS
        ):
            raise _too_many("Too many wrong passwords.")


def _too_many(reason: str) -> HTTPException:
    return HTTPException(429, f"{reason} Try again in a minute.", {"Retry-After": str(_WINDOW_S)})
