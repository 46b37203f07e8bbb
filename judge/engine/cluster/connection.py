"""Connects to a Dask scheduler, and makes requests to it with timeouts."""

import asyncio
import uuid
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from distributed import Client, Security

from judge.engine.cluster.address import Cluster
from judge.errors import JudgeError, UsageError, WorkStopped

_CONNECT_S = 5
ANSWER_S = 10


def connect(cluster: Cluster) -> Client:
    security = _security(cluster)
    try:
        return Client(
            cluster.address, timeout=_CONNECT_S, security=security, set_as_default=False, direct_to_workers=False
        )
    except Exception as error:  # Dask raises all sorts, from a refused connection to a reply that is not Dask's
        cause = error.__cause__ or error
        hint = "check the certificates" if cluster.uses_tls else "check whether it wants tls://"
        raise UsageError(
            f"--cluster {cluster.address}: cannot reach a scheduler there ({cause}). "
            f"Start one with `dask scheduler`; if it is running, {hint}"
        ) from None


async def ask_scheduler(client: Client, method: str, **arguments: object) -> Any:
    try:
        return await asyncio.wait_for(getattr(client.scheduler, method)(**arguments), ANSWER_S)
    except Exception as error:
        raise _scheduler_lost() from error


def submit(
    client: Client, workers: Sequence[str], priority: int, function: Callable[..., Any], *arguments: object
) -> Any:
    """Gives a Dask future. The arguments are bound first, so that Dask does not search them for tasks."""
    key = f"judge-{function.__name__}-{uuid.uuid4().hex}"
    try:
        return client.submit(partial(function, *arguments), key=key, workers=list(workers), priority=priority)
    except Exception as error:
        raise _scheduler_lost() from error


def _scheduler_lost() -> JudgeError:
    return WorkStopped("lost the scheduler", "when it is back, run")


def _security(cluster: Cluster) -> Security:
    if not cluster.uses_tls:
        return Security()
    given = {"tls_ca_file": cluster.tls_ca_file, "tls_client_cert": cluster.tls_cert, "tls_client_key": cluster.tls_key}
    security = Security(require_encryption=True, **{name: str(path) for name, path in given.items() if path})
    chosen = security.get_tls_config_for_role("client")
    if not (chosen["ca_file"] and chosen["cert"]):
        raise UsageError(f"--cluster {cluster.address}: needs --tls-ca-file, --tls-cert and --tls-key")
    return security
