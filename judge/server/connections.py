"""Bounds the open connections, since the judging needs file descriptors too."""

import asyncio
import resource
import socket
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol

from judge.server import limits


class BoundedSocket(socket.socket):
    """A new descriptor is the lowest that is free, so a bound on its number bounds how many there are."""

    def accept(self) -> tuple[socket.socket, Any]:
        connection, address = super().accept()
        most_files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        if connection.fileno() >= min(limits.CONNECTIONS, most_files // 2):
            connection.close()
            raise ConnectionAbortedError  # asyncio then waits for the next one
        return connection, address


class TimedProtocol(H11Protocol):
    """Closes a connection that does not finish its headers, which uvicorn would keep for ever."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._deadline = self.loop.call_later(limits.IDLE_SECONDS, self._close_if_idle)

    def on_response_complete(self) -> None:
        self._deadline.cancel()
        self._deadline = self.loop.call_later(limits.IDLE_SECONDS, self._close_if_idle)
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._deadline.cancel()
        super().connection_lost(exc)

    def _close_if_idle(self) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self.transport.close()
