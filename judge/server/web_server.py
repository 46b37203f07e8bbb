"""Runs a site under uvicorn, until Ctrl-C or SIGTERM."""

import asyncio
import contextlib
import resource
import socket
import ssl
from collections.abc import Callable
from ipaddress import ip_address, ip_network
from types import FrameType
from typing import Any

import uvicorn
from msgspec import Struct
from starlette.applications import Starlette
from uvicorn.protocols.http.h11_impl import H11Protocol

from judge.errors import UsageError
from judge.server import limits
from judge.server.app import HEADERS

_STOP_SECONDS = 5  # for the requests that are under way


class _BoundedSocket(socket.socket):
    """A new descriptor is the lowest that is free, so a bound on its number bounds how many there are."""

    def accept(self) -> tuple[socket.socket, Any]:
        connection, address = super().accept()
        most_files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        if connection.fileno() >= min(limits.CONNECTIONS, most_files // 2):
            connection.close()
            raise ConnectionAbortedError  # asyncio then waits for the next one
        return connection, address


class _TimedProtocol(H11Protocol):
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


class Network(Struct, frozen=True):
    """Each field is the flag of the same name."""

    host: str
    port: int
    https_cert: str | None = None
    https_key: str | None = None
    proxy: str | None = None


class WebServer:
    """It takes the port at once, so that a mistake shows before the problems are prepared."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._tls = _tls_context(network)
        self._proxies = [each for name in (network.proxy or "").split(",") if name for each in _addresses(name.strip())]
        try:
            family, *_, address = socket.getaddrinfo(network.host, None, type=socket.SOCK_STREAM)[0]
            listening = socket.create_server((address[0], network.port), family=family)
        except (OSError, OverflowError, UnicodeError) as error:
            reason = str(getattr(error, "strerror", None) or error).partition(" (")[0]
            place = f"{network.host}, port {network.port}"
            raise UsageError(f"cannot listen on {place}: {reason}; choose another with --host or --port") from None
        self._socket = _BoundedSocket(fileno=listening.detach())
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._ip = ip_address(self._socket.getsockname()[0])
        _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    @property
    def url(self) -> str:
        host = socket.gethostname() if self._ip.is_unspecified else self._network.host
        host = f"[{host}]" if ":" in host else host
        return f"{'https' if self._tls else 'http'}://{host}:{self._socket.getsockname()[1]}/"

    @property
    def is_local(self) -> bool:
        return self._ip.is_loopback

    def close(self) -> None:
        self._socket.close()

    def serve(self, app: Starlette, on_ready: Callable[[], None], on_stop: Callable[[], None] = lambda: None) -> None:
        tls = self._tls
        config = uvicorn.Config(
            app,
            loop="asyncio",
            http=_TimedProtocol,
            ws="none",
            lifespan="on",
            headers=list(HEADERS.items()),
            server_header=False,
            log_config=None,
            log_level="error",
            access_log=False,
            proxy_headers=bool(self._proxies),
            forwarded_allow_ips=self._proxies,
            timeout_keep_alive=limits.IDLE_SECONDS,
            timeout_graceful_shutdown=_STOP_SECONDS,
            h11_max_incomplete_event_size=limits.HEADER_BYTES,
            ssl_context_factory=(lambda *_: tls) if tls else None,
        )
        _Server(config, on_ready, on_stop).run([self._socket])


def _addresses(proxy: str) -> list[str]:
    """uvicorn knows addresses, networks and `*`. A host's name would match no connection, so it is looked up."""
    with contextlib.suppress(ValueError):
        return [proxy if proxy == "*" else str(ip_network(proxy) if "/" in proxy else ip_address(proxy))]
    try:
        return [str(address[0]) for *_, address in socket.getaddrinfo(proxy, None, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError):
        raise UsageError(f"--proxy {proxy}: no such host; give the proxy's IP address") from None


def _tls_context(network: Network) -> ssl.SSLContext | None:
    if not network.https_cert:
        if network.https_key:
            raise UsageError("--https-key goes with --https-cert")
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(network.https_cert, network.https_key)
    except OSError as error:
        files = " and ".join(filter(None, (network.https_cert, network.https_key)))
        raise UsageError(f"{files}: {error.strerror}; give a PEM certificate, and its key with --https-key") from None
    return context


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, on_ready: Callable[[], None], on_stop: Callable[[], None]) -> None:
        super().__init__(config)
        self._on_ready, self._on_stop = on_ready, on_stop

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_ready()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """uvicorn would raise the signal again, but for a server this is the normal way to end."""
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._on_stop()
        await super().shutdown(sockets)
