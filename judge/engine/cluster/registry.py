"""Which workers may be given which jobs. Everything here runs on the Dask client's event loop."""

import asyncio
import pkgutil
import time
from collections.abc import Callable, Mapping
from typing import Any

from distributed import Client

from judge.cache.cache import Cache
from judge.engine.backend import RuntimeInfo
from judge.engine.cluster import remote, shipping
from judge.engine.cluster.connection import submit
from judge.engine.cluster.worker import Capabilities, WorkerConfig
from judge.errors import JudgeError, UsageError
from judge.model.problem import Problem
from judge.version import __version__

_SILENCE_S = 12  # a worker reports at least every 5 s, however large the cluster
_SMALL_CLUSTER, _SMALL_SILENCE_S = 10, 5  # in a small one, twice a second
_CHECK_S = 180  # for one step, which may wait for a core and then build checkers and self-tests
_CHECK_PRIORITY = 1 << 30
_SPEED_TOLERANCE = 0.2


class _Member:
    def __init__(self, address: str, info: Mapping[str, Any]) -> None:
        self.address = address
        self.name = address if info["name"] == address else f"{info['name']} ({address})"
        self.threads: int = info["nthreads"]
        self.capabilities: Capabilities | None = None  # set while it may be given work
        self.problems: set[str] = set()  # the keys of those whose files it has
        self.check: asyncio.Task[None] | None = None
        self.dismissed = False


class WorkerRegistry:
    def __init__(
        self,
        client: Client,
        config: WorkerConfig,
        cache: Cache,
        warn: Callable[[str], None],
        changed: Callable[[], None],
    ) -> None:
        self._client, self._config, self._cache, self._warn, self._changed = client, config, cache, warn, changed
        self.languages: list[str] = []
        self.problems: dict[str, Problem] = {}
        self.members: dict[str, _Member] = {}  # by address; only those that answer
        self.runtimes: dict[str, dict[str, RuntimeInfo]] = {}  # by language and key, from every worker seen so far
        self.enforced: set[str] | None = None  # the guards that all of them have
        self._heartbeats: dict[str, tuple[object, float]] = {}  # the latest of each worker, and when we learned of it
        self._timings: dict[str, float] = {}

    @property
    def is_checking(self) -> bool:
        return any(member.check for member in self.members.values())

    @property
    def capacity(self) -> int:
        return sum(
            min(each.capabilities.cores, each.threads) for each in list(self.members.values()) if each.capabilities
        )

    def usable(self) -> set[str]:
        return {address for address, member in self.members.items() if member.capabilities}

    def workers_for(self, language: str | None, problem: str) -> list[str]:
        return [
            address
            for address, member in self.members.items()
            if member.capabilities and language in member.capabilities.runtimes
            if not problem or problem in member.problems
        ]

    def update(self, workers: Mapping[str, Any]) -> None:
        """Takes the scheduler's list. Dask waits five minutes for a silent worker, so we drop it ourselves."""
        now = time.monotonic()
        for address, info in workers.items():
            if self._heartbeats.get(address, (None,))[0] != info["last_seen"]:
                self._heartbeats[address] = info["last_seen"], now
        timeout = _SMALL_SILENCE_S if len(workers) <= _SMALL_CLUSTER else _SILENCE_S
        running = (address for address, info in workers.items() if info.get("status") != "paused")
        present = {address for address in running if now - self._heartbeats[address][1] < timeout}
        for address in self.members.keys() - present:
            if not (member := self.members[address]).dismissed:
                self._warn(f"worker {member.name} {'has stopped answering' if address in workers else 'has gone'}")
            self.forget(address)
        for address in present:
            member = self.members.setdefault(address, _Member(address, workers[address]))
            if not (
                member.check or member.dismissed or (member.capabilities and self.problems.keys() <= member.problems)
            ):
                member.check = asyncio.create_task(self._check(member))

    def dismiss(self, address: str, reason: str) -> None:
        if (member := self.members.get(address)) and not member.dismissed:
            member.dismissed, member.capabilities = True, None
            self._warn(f"worker {member.name} gets no work: {reason}")

    def forget(self, address: str) -> None:
        """If it is still there, the next update checks it again."""
        if (member := self.members.pop(address, None)) and member.check:
            member.check.cancel()

    async def _check(self, member: _Member) -> None:
        try:
            capabilities = member.capabilities or await self._examine(member)
            for key, problem in list(self.problems.items()):
                if capabilities.runtimes and key not in member.problems:
                    await self._send(member, key, problem)
                member.problems.add(key)
            if not (member.capabilities or member.dismissed):
                self._admit(member, capabilities)
        except (UsageError, JudgeError) as error:
            self.dismiss(member.address, str(error))
        except Exception as error:  # Dask passes on whatever went wrong over there
            cause = error.__cause__ or error
            reason = f"{type(cause).__name__}: {cause}".partition("\n")[0]
            if isinstance(cause, ImportError) or "deserializ" in str(error):
                reason += f"; install judge-harness[cluster] {__version__} there, and on the scheduler"
            self.dismiss(member.address, reason)
        member.check = None
        self._changed()

    async def _examine(self, member: _Member) -> Capabilities:
        # With a function of the standard library, since a worker of another release may lack any of ours.
        if (theirs := await self._ask(member, pkgutil.resolve_name, "judge.version:__version__")) != __version__:
            raise UsageError(f"it has judge {theirs}, not {__version__}")
        capabilities: Capabilities = await self._ask(member, remote.examine, self._config, self.languages)
        return capabilities

    async def _send(self, member: _Member, key: str, problem: Problem) -> None:
        missing = await self._ask(member, remote.add_problem, self._config.client, key, problem)
        files = {blob.digest: blob for blob in problem.blobs() if blob.digest in missing}
        for pieces in shipping.messages(files.values(), self._cache):
            await self._ask(member, shipping.receive, self._config.client, pieces)

    async def _ask(self, member: _Member, function: Callable[..., Any], *arguments: object) -> Any:
        future = submit(self._client, [member.address], _CHECK_PRIORITY, function, *arguments)
        try:
            return await future.result(timeout=_CHECK_S)
        except TimeoutError:
            raise JudgeError("it stopped answering") from None
        finally:
            future.release()

    def _admit(self, member: _Member, capabilities: Capabilities) -> None:
        for warning in capabilities.warnings:
            self._warn(f"worker {member.name} {warning}")
        member.capabilities, enforced = capabilities, set(capabilities.enforced)
        self.enforced = enforced if self.enforced is None else self.enforced & enforced
        for language, runtime in capabilities.runtimes.items():
            self.runtimes.setdefault(language, {}).setdefault(runtime.key, runtime)
        already_warned = self._timings and speed_gap(self._timings)
        self._timings[member.name] = capabilities.calibration_s
        if not already_warned and (gap := speed_gap(self._timings)):
            self._warn(gap)


def speed_gap(timings: Mapping[str, float]) -> str | None:
    fastest, slowest = min(timings, key=timings.__getitem__), max(timings, key=timings.__getitem__)
    gap = timings[slowest] / timings[fastest] - 1
    if gap <= _SPEED_TOLERANCE:
        return None
    return f"worker {slowest} is {gap:.0%} slower than {fastest}, so a verdict near the time limit may depend on which"
