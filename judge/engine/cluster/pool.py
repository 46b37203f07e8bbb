"""A Dask cluster as a backend of the engine.

Dask queues each job by its priority, places it on one of the workers that we list as fit for it, and runs it on
another of them if that one dies. Each job is a coroutine here, which handles only the faults that Dask leaves.
"""

import asyncio
import contextlib
import time
import uuid
from collections.abc import Callable, Collection, Coroutine, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any, TypeVar, cast

from distributed import KilledWorker

from judge.engine.backend import Outcome, RuntimeInfo, TestCallback
from judge.engine.cluster import remote
from judge.engine.cluster.address import Cluster
from judge.engine.cluster.connection import ANSWER_S, ask_scheduler, connect, submit
from judge.engine.cluster.registry import WorkerRegistry
from judge.engine.cluster.worker import JobReply, JobRequest, WorkerConfig
from judge.engine.containment import with_guards
from judge.engine.pool import WorkerPool
from judge.errors import UsageError, WorkStopped
from judge.graders.state import JudgingState
from judge.languages.catalog import Language
from judge.languages.toolchain import MissingToolchain
from judge.model.job import Job
from judge.model.problem import Problem
from judge.model.results import Containment, Verdict
from judge.sandbox.guards import GUARDS, Mode

T = TypeVar("T")

_SURVEY_S = 0.5
_FIRST_WORKER_S = 5
_NEXT_WORKER_S = 15  # a nanny needs some seconds to restart one
_LOSSES_TO_RUN_ALONE, _LOSSES_TO_GIVE_UP = 2, 4


class _JobLost(Exception):
    pass


class ClusterPool:
    def __init__(
        self, cluster: Cluster, local: WorkerPool, mode: Mode, memory: int, warn: Callable[[str], None]
    ) -> None:
        """Connects at once, so that a wrong address fails early. Call `start` before the first job."""
        builder, self._local_containment = local.builder, local.containment
        self._config = WorkerConfig(
            uuid.uuid4().hex, builder.catalog, mode, builder.testlib, tuple(builder.secrets), memory
        )
        self._client = connect(cluster)
        self._loop = cast(Any, self._client.loop).asyncio_loop
        self._changed = asyncio.Event()
        self._registry = WorkerRegistry(self._client, self._config, builder.cache, warn, self._notify)
        self._keys: dict[Problem, str] = {}
        self._futures: set[Future[Any]] = set()
        self._failure: Exception | None = None
        self._tries: set[asyncio.Task[Any]] = set()
        self._sent: dict[Any, tuple[list[str], asyncio.Future[None]]] = {}  # the workers and abort signal of each try
        self._turn = asyncio.Lock()

    @property
    def capacity(self) -> int:
        return max(self._registry.capacity, 1)

    @property
    def containment(self) -> Containment:
        if (enforced := self._registry.enforced) is None:  # no job has needed a worker
            return self._local_containment
        return with_guards(self._config.mode, tuple(guard.name for guard in GUARDS if guard.name in enforced))

    def start(self, languages: Collection[str], problems: Sequence[Problem]) -> Future[None]:
        """Checks the workers for these languages and problems. Other problems are sent when a job first needs them."""
        self._registry.languages = sorted(languages)
        self._registry.problems = {self._key(problem): problem for problem in problems}
        self._spawn(self._survey_workers())
        return self._spawn(self._wait_for_workers())

    def runtimes(self, language: Language) -> Sequence[RuntimeInfo]:
        if language.id not in self._registry.runtimes:
            raise MissingToolchain(f"no worker can run {language.name}", remedy=language.install)
        return list(self._registry.runtimes[language.id].values())

    def submit(self, job: Job, priority: int, on_test: TestCallback) -> Future[Outcome]:
        return self._spawn(self._judge(job, priority, on_test))

    def close(self) -> None:
        for future in list(self._futures):
            future.cancel()
        with contextlib.suppress(Exception):  # a worker that does not hear this ends its processes when it is idle
            self._spawn(self._release_workers()).result(timeout=1)
        with contextlib.suppress(Exception):
            self._client.close(timeout=2)

    def _spawn(self, coroutine: Coroutine[Any, Any, T]) -> Future[T]:
        future = asyncio.run_coroutine_threadsafe(coroutine, self._loop)
        self._futures.add(future)
        future.add_done_callback(self._futures.discard)
        return future

    def _key(self, problem: Problem) -> str:
        return self._keys.setdefault(problem, str(len(self._keys)))

    async def _judge(self, job: Job, priority: int, on_test: TestCallback) -> Outcome:
        if job.carries_problem:
            files = await asyncio.to_thread(lambda: [Path(blob.path).read_bytes() for blob in job.problem.blobs()])
            request = JobRequest("", job.source, job.all_tests, job.known, job.problem, files)
        else:
            request = JobRequest(self._key(job.problem), job.source, job.all_tests, job.known)
            self._registry.problems[request.problem] = job.problem
        losses, reason, failed_on, message = 0, "", "", ""
        while losses < _LOSSES_TO_GIVE_UP:
            try:
                address, reply = await self._try_in_turn(request, priority, failed_on, losses >= _LOSSES_TO_RUN_ALONE)
            except _JobLost as error:
                killed = isinstance(error.__cause__, KilledWorker)  # Dask has already tried it several times
                losses, reason = max(losses + 1, _LOSSES_TO_RUN_ALONE * killed), str(error)
                await self._next_change()  # so that a lost scheduler is noticed first
                continue
            if reply.result.verdict is Verdict.JE and not failed_on:  # the fault may be that worker's alone
                failed_on, message = address, reply.result.message
                continue
            if reply.result.verdict is not Verdict.JE and failed_on not in ("", address):
                self._registry.dismiss(failed_on, f"it failed where another did not: {message}")
            for index, test in reply.tests:
                on_test(reply.runtime, index, test)
            return Outcome(reply.result, reply.runtime)
        state = JudgingState(job)
        state.stop(Verdict.JE, f"gave up after {losses} tries on the cluster: {reason}")
        return Outcome(state.result(), None)

    async def _try_in_turn(self, request: JobRequest, priority: int, avoid: str, alone: bool) -> tuple[str, JobReply]:
        """A job that keeps being lost is tried `alone`, to find which job kills workers."""
        async with self._turn:
            if alone:
                while self._tries:
                    await asyncio.wait(self._tries)
                return await self._try(request, priority, avoid, max_workers=1)
            task = asyncio.create_task(self._try(request, priority, avoid, max_workers=None))
            self._tries.add(task)
            task.add_done_callback(self._tries.discard)
        return await task

    async def _try(
        self, request: JobRequest, priority: int, avoid: str, max_workers: int | None
    ) -> tuple[str, JobReply]:
        fit = await self._workers_for(request)
        workers = ([each for each in fit if each != avoid] or fit)[:max_workers]
        key = uuid.uuid4().hex
        future = submit(self._client, workers, priority, remote.judge, self._config.client, request, key)
        result, aborted = asyncio.ensure_future(future), asyncio.Future[None]()
        self._sent[future] = workers, aborted
        try:
            await asyncio.wait([result, aborted], return_when=asyncio.FIRST_COMPLETED)
            if not result.done():
                raise _JobLost("its worker died or froze")
            if error := result.exception():  # Dask passes on whatever went wrong over there
                died = isinstance(error, KilledWorker)
                raise _JobLost("its worker died" if died else f"{type(error).__name__}: {error}") from error
        except asyncio.CancelledError:
            self._spawn(self._cancel(key, workers))  # Dask drops a task that waits, but not one that runs
            raise
        finally:
            del self._sent[future]
            result.cancel()
            future.release()
        address, reply = result.result()
        if not reply:
            self._registry.forget(address)
            raise _JobLost("its worker lost the problem's files")
        return address, reply

    async def _cancel(self, key: str, workers: list[str]) -> None:
        with contextlib.suppress(Exception):  # the job then runs on to its end, which harms no other
            await self._client.run(remote.cancel, self._config.client, key, workers=workers)

    async def _workers_for(self, request: JobRequest) -> list[str]:
        language, since = request.source.language, time.monotonic()
        while not (workers := self._registry.workers_for(language, request.problem)):
            if self._registry.is_checking:
                since = time.monotonic()
            elif time.monotonic() - since > _NEXT_WORKER_S:
                raise WorkStopped(f"no worker is left for {language}", "start one, and run")
            await self._next_change()
        if self._failure:
            raise self._failure
        return workers

    async def _wait_for_workers(self) -> None:
        """Until every worker is checked; or for a few seconds, if those that are checked cover every language."""
        registry, deadline = self._registry, time.monotonic() + _FIRST_WORKER_S
        await self._next_change()
        while time.monotonic() < deadline and (registry.is_checking or not registry.runtimes):
            await self._next_change()
        while registry.is_checking and len(registry.runtimes) < len(registry.languages):
            await self._next_change()
        if not registry.runtimes:
            remedy = "the warnings say why" if registry.members else "start one with `dask worker`"
            raise UsageError(f"the cluster has no usable worker; {remedy}")

    async def _survey_workers(self) -> None:
        """Aborts the tries that Dask would leave waiting for a worker that has frozen or gone."""
        was_done: dict[Any, float] = {}
        while not self._failure:
            try:
                workers = (await ask_scheduler(self._client, "identity", n_workers=-1))["workers"]
                self._registry.update(workers)
                unusable = workers.keys() - self._registry.usable()
                running = await ask_scheduler(self._client, "processing") if unusable and self._sent else {}
            except Exception as error:  # whatever it is, the jobs must not wait for ever
                self._failure = error
            usable, now = self._registry.usable(), time.monotonic()
            stuck = set() if self._failure else {key for each in unusable - usable for key in running.get(each, ())}
            was_done = {future: was_done.get(future, now) for future in self._sent if future.done()}
            for future, (listed, aborted) in self._sent.items():
                unfetchable = now - was_done.get(future, now) > ANSWER_S
                stranded = not future.done() and (future.key in stuck or usable.isdisjoint(listed))
                if (self._failure or unfetchable or stranded) and not aborted.done():
                    aborted.set_result(None)
            self._notify()
            await asyncio.sleep(_SURVEY_S)

    async def _release_workers(self) -> None:
        workers = self._registry.usable()
        for address in list(self._registry.members):
            self._registry.forget(address)
        await self._client.run(remote.release, self._config.client, workers=list(workers))

    def _notify(self) -> None:
        self._changed.set()
        self._changed.clear()

    async def _next_change(self) -> None:
        """Waits for the next survey, or for a worker's check to end. Raises JudgeError if the scheduler is lost."""
        if not self._failure:
            await self._changed.wait()
        if self._failure:
            raise self._failure
