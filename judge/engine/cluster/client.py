"""Hands jobs to Dask, and sees that each comes back exactly once."""

import contextlib
import threading
import time
import uuid
from collections.abc import Collection, Generator, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from distributed import Client, KilledWorker

from judge.engine.cluster import remote, shipping
from judge.engine.cluster.connection import ANSWER_S, ask, scheduler_lost
from judge.engine.cluster.onboarding import Needs, submit
from judge.engine.cluster.roster import Roster
from judge.engine.cluster.station import Delivery, Order, Terms
from judge.engine.containment import with_guards
from judge.engine.executor import Finished, Ran, Site
from judge.errors import JudgeError, UsageError
from judge.graders.hosting import with_host
from judge.graders.state import Job, JudgingState
from judge.languages.builder import Builder
from judge.languages.catalog import Language
from judge.languages.toolchain import MissingToolchain
from judge.model.events import Listener
from judge.model.problem import Checker, Problem, Source
from judge.model.results import Containment, Verdict
from judge.sandbox.guards import GUARDS, Mode

_JOBS_PER_CORE = 2
_SURVEY_S = 0.5
_FIRST_WORKER_S = 5
_NEXT_WORKER_S = 15  # a nanny needs some seconds to restart one
_SUSPECT, _HOPELESS = 2, 4  # tries that were lost


class _Flight:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.language = job.source.language or ""
        self.future: Any = None
        self.workers: list[str] = []
        self.lost = 0
        self.trouble = ""
        self.doubted: tuple[str, str] | None = None  # the worker that gave it a judge error, and the message


class Dask:
    """An executor. Dask places each job, among the workers that are fit for it."""

    def __init__(
        self,
        client: Client,
        builder: Builder,
        mode: Mode,
        problems: Sequence[Problem],
        languages: Collection[str],
        listener: Listener,
    ) -> None:
        self._client, self._mode = client, mode
        self._id = uuid.uuid4().hex
        packs = {problem.name: shipping.packed(problem, builder.cache) for problem in problems}
        self._digests = {name: blobs[0].digest for name, blobs in packs.items()}
        memory = max(problem.limits.memory for problem in problems)
        terms = Terms(self._id, builder.catalog, mode, builder.testlib, tuple(builder.secrets), memory)
        tools = [tool for each in problems for part in (each.checker, each.rules.interactor) for tool in _tools(part)]
        blobs = {blob.digest: blob for pack in packs.values() for blob in pack}
        self._news = threading.Event()
        self._roster = Roster(client, Needs(terms, sorted(languages), tools, blobs), listener, self._news.set)
        self._surveyed = 0.0

    @property
    def containment(self) -> Containment:
        enforced = self._roster.enforced or set()
        return with_guards(self._mode, tuple(guard.name for guard in GUARDS if guard.name in enforced))

    def muster(self) -> None:
        """Waits until every worker that is there has been checked, or for a while if the others will do."""
        started, roster = time.monotonic(), self._roster
        self._survey([])
        while roster.is_settling or not (roster.sites or time.monotonic() - started > _FIRST_WORKER_S):
            if roster.covers_every_language and time.monotonic() - started > _FIRST_WORKER_S:
                break
            self._wait([])
        if not self._roster.sites:
            remedy = (
                "the warnings say why" if self._roster.unfit or self._roster.fit else "start one with `dask worker`"
            )
            raise UsageError(f"the cluster has no usable worker; {remedy}")

    def close(self) -> None:
        self._roster.close()
        with contextlib.suppress(Exception):  # a worker that does not hear this rests of its own accord
            release = partial(self._client.run, remote.release, self._id, workers=list(self._roster.fit))
            self._client.sync(release, callback_timeout=1)

    def sites(self, language: Language) -> Sequence[Site]:
        if language.id not in self._roster.sites:
            raise MissingToolchain(f"no worker can run {language.name}; {language.install}")
        return list(self._roster.sites[language.id].values())

    def judge(self, jobs: Iterable[Job]) -> Generator[Ran | Finished, None, None]:
        waiting, flights, stalled_since = iter(jobs), list[_Flight](), time.monotonic()
        while True:
            while len(flights) < _JOBS_PER_CORE * max(self._roster.capacity, 1) and (job := next(waiting, None)):
                flights.append(_Flight(job))
                self._dispatch(flights, flights[-1:])
            if not flights:
                return
            self._dispatch(flights, flights)
            if self._roster.is_settling or any(flight.future for flight in flights):
                stalled_since = time.monotonic()
            elif time.monotonic() - stalled_since > _NEXT_WORKER_S:
                raise JudgeError(
                    f"no worker is left for {flights[0].language}. What was judged is kept; "
                    "start one, and run the same command to carry on"
                )
            self._wait(flights)
            for flight in list(flights):
                delivery = self._collect(flight) if flight.future and flight.future.done() else None
                if delivery or flight.lost >= _HOPELESS:
                    flights.remove(flight)
                    yield from self._reported(flight, delivery)

    def _dispatch(self, flights: Sequence[_Flight], among: Sequence[_Flight]) -> None:
        """A job that was lost twice runs with no other in flight, so that only the guilty one is given up on."""
        suspects = [flight for flight in flights if flight.lost >= _SUSPECT]
        if suspects and any(flight.future for flight in flights):
            return
        for flight in suspects[:1] or among:
            if not flight.future and (able := self._roster.able(flight.language)):
                able = [each for each in able if not flight.doubted or each != flight.doubted[0]] or able
                job, flight.workers = flight.job, able[:1] if suspects else able
                order = Order(self._digests[job.problem.name], job.source, job.all_tests, job.known)
                try:
                    flight.future = submit(self._client, flight.workers, remote.judge, self._id, order)
                except Exception as error:
                    raise scheduler_lost() from error
                flight.future.add_done_callback(lambda _: self._news.set())

    def _wait(self, flights: Sequence[_Flight]) -> None:
        self._news.wait(_SURVEY_S)
        self._news.clear()
        self._roster.admit()
        if time.monotonic() - self._surveyed >= _SURVEY_S:
            self._survey(flights)

    def _survey(self, flights: Sequence[_Flight]) -> None:
        """Takes back the jobs that Dask would leave waiting for a worker that has frozen or gone."""
        workers = ask(self._client, lambda scheduler: scheduler.identity(n_workers=-1))["workers"]
        self._surveyed = time.monotonic()
        self._roster.update(workers)
        unusable = [address for address in workers if address not in self._roster.fit]
        held = ask(self._client, lambda scheduler: scheduler.processing()) if unusable and flights else {}
        stuck = {key for address in unusable for key in held.get(address, ())}
        for flight in flights:
            pending = flight.future and not flight.future.done()
            if pending and (flight.future.key in stuck or self._roster.fit.keys().isdisjoint(flight.workers)):
                self._lose(flight, "its worker died or froze")

    def _collect(self, flight: _Flight) -> Delivery | None:
        try:
            address, delivery = flight.future.result(timeout=ANSWER_S)
        except KilledWorker:
            flight.lost = max(flight.lost, _SUSPECT - 1)
            self._lose(flight, "its worker died")
        except Exception as error:  # Dask passes on whatever went wrong over there
            self._lose(flight, f"{type(error).__name__}: {error}")
            self._surveyed = 0
        else:
            return self._accept(flight, address, delivery)
        return None

    def _accept(self, flight: _Flight, address: str, delivery: Delivery | None) -> Delivery | None:
        """A judge error gets a second opinion, since it may be that worker's alone."""
        if not delivery:
            self._roster.forget(address)
            self._surveyed = 0
            self._lose(flight, "its worker lost the problem's files")
            return None
        flight.future.release()
        flight.future = None
        if delivery.result.verdict is not Verdict.JE:
            if flight.doubted and flight.doubted[0] != address:
                self._roster.dismiss(flight.doubted[0], f"it failed where another did not: {flight.doubted[1]}")
        elif not flight.doubted:
            flight.doubted = address, delivery.result.message
            self._news.set()
            return None
        return delivery

    def _lose(self, flight: _Flight, trouble: str) -> None:
        flight.future.release()
        flight.future, flight.trouble = None, trouble
        flight.lost += 1
        self._news.set()

    def _reported(self, flight: _Flight, delivery: Delivery | None) -> Iterator[Ran | Finished]:
        job = flight.job
        if delivery:
            yield from (Ran(job, delivery.site, position, test) for position, test in delivery.ran)
            yield Finished(job, delivery.site, delivery.result)
        else:
            attempt = JudgingState(job)
            attempt.stop(Verdict.JE, f"gave up after {flight.lost} tries on the cluster: {flight.trouble}")
            yield Finished(job, Site("", ""), attempt.result())


def _tools(checker: Checker | None) -> Iterator[Source]:
    while checker:
        if checker.source:
            yield with_host(checker.source) if checker.name == "python" else checker.source
        checker = checker.then
