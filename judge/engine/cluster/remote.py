"""The functions that Dask calls on a worker. Each client has its own `RemoteWorker` there."""

import threading
from typing import Any

from distributed import get_worker

from judge.engine.cluster.worker import Capabilities, JobReply, JobRequest, RemoteWorker, WorkerConfig
from judge.model.problem import Problem

_MAX_CLIENTS = 16


def examine(config: WorkerConfig, languages: list[str]) -> Capabilities:
    worker = get_worker()
    clients = _clients(worker)
    if config.client not in clients:
        for oldest in list(clients)[:-_MAX_CLIENTS]:
            clients.pop(oldest).close()
        clients[config.client] = RemoteWorker(config, str(worker.name))
    return clients[config.client].examine(languages)


def add_problem(client: str, key: str, problem: Problem) -> set[str]:
    return _clients(get_worker())[client].add_problem(key, problem)


def judge(client: str, request: JobRequest, key: str) -> tuple[str, JobReply | None]:
    """This worker's address, and the reply; or None if it must be checked and sent the files again."""
    worker = get_worker()
    remote = _clients(worker).get(client)
    return worker.address, remote.judge(request, key) if remote else None


def cancel(client: str, key: str, dask_worker: Any) -> None:
    if remote := _clients(dask_worker).get(client):
        remote.cancel(key)


def release(client: str, dask_worker: Any) -> None:
    if remote := _clients(dask_worker).pop(client, None):
        threading.Thread(target=remote.close).start()  # this is called on the worker's event loop


def _clients(worker: Any) -> dict[str, RemoteWorker]:
    clients: dict[str, RemoteWorker] = vars(worker).setdefault("judge_clients", {})
    return clients
