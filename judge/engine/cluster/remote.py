"""The functions that Dask calls on a worker."""

import contextlib
import hashlib
import os
import threading
from typing import Any

from distributed import get_worker

from judge.engine.cluster.station import Delivery, Fitness, Order, Station, Terms
from judge.model.problem import Source
from judge.storage.cache import Cache
from judge.version import __version__

_MOST_STATIONS = 16


def version() -> str:
    """Called first, on a judge of any version, so it must keep its name and its place."""
    return __version__


def examine(terms: Terms, languages: list[str], tools: list[Source]) -> Fitness:
    worker = get_worker()
    stations = _stations(worker)
    if terms.client not in stations:
        for client in list(stations)[:-_MOST_STATIONS]:
            stations.pop(client).rest()
        stations[terms.client] = Station(terms, str(worker.name))
    return stations[terms.client].examine(languages, tools)


def missing(digests: list[str]) -> list[str]:
    cache = Cache()
    return [digest for digest in digests if not cache.find(digest)]


def receive(client: str, pieces: list[tuple[str, int, bytes, bool]]) -> None:
    """Each piece is a digest, an offset, the bytes there, and whether they are that file's last."""
    cache = Cache()
    for digest, offset, data, last in pieces:
        partial = cache.path("staging", f"{client}-{os.getpid()}-{digest}")
        partial.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("r+b" if offset else "w+b") as file:
            file.seek(offset)
            file.write(data)
            file.seek(0)
            if last and hashlib.file_digest(file, "sha256").hexdigest() != digest:
                raise OSError("a test's file changed while it was being sent")
        if last:
            with cache.staging("data", digest) as path:
                partial.rename(path)


def judge(client: str, order: Order) -> tuple[str, Delivery | None]:
    """This worker's address, and None if it must be checked and sent the files anew."""
    worker = get_worker()
    with contextlib.suppress(FileNotFoundError):
        if station := _stations(worker).get(client):
            return worker.address, station.judge(order)
    return worker.address, None


def release(client: str, dask_worker: Any) -> None:
    if station := _stations(dask_worker).pop(client, None):
        threading.Thread(target=station.rest).start()  # this is called on the worker's event loop


def _stations(worker: Any) -> dict[str, Station]:
    stations: dict[str, Station] = vars(worker).setdefault("judge_stations", {})
    return stations
