"""Which workers may be given work right now."""

import time
from collections.abc import Callable, Mapping
from typing import Any

from distributed import Client

from judge.engine.cluster.onboarding import Needs, Onboarding
from judge.engine.cluster.station import Fitness
from judge.engine.executor import Site
from judge.model.events import Listener, Notice

_SILENCE_S = 12  # a worker reports at least every 5 s, however large the cluster
_SMALL_CLUSTER, _SMALL_SILENCE_S = 10, 5  # in a small one, twice a second
_SPEED_TOLERANCE = 0.2


class Roster:
    def __init__(self, client: Client, needs: Needs, listener: Listener, changed: Callable[[], None]) -> None:
        self._client, self._needs, self._listener, self._changed = client, needs, listener, changed
        self.fit: dict[str, Fitness] = {}
        self.unfit: set[str] = set()
        self.sites: dict[str, dict[str, Site]] = {}  # by language and key, from every worker seen so far
        self.enforced: set[str] | None = None  # on all of them
        self._joining: dict[str, Onboarding] = {}
        self._heard: dict[str, tuple[object, float]] = {}
        self._info: Mapping[str, Any] = {}
        self._timings: dict[str, float] = {}
        self._told_of_speed = False

    @property
    def is_settling(self) -> bool:
        return bool(self._joining)

    @property
    def covers_every_language(self) -> bool:
        return self.sites.keys() == set(self._needs.languages)

    @property
    def capacity(self) -> int:
        return sum(min(fitness.cores, self._info[address]["nthreads"]) for address, fitness in self.fit.items())

    def able(self, language: str) -> list[str]:
        return [address for address, fitness in self.fit.items() if language in fitness.sites]

    def update(self, workers: Mapping[str, Any]) -> None:
        """Takes the scheduler's list. A worker that falls silent is dropped, and checked anew if it comes back."""
        now = time.monotonic()
        for address, info in workers.items():
            if self._heard.get(address, (None,))[0] != info["last_seen"]:
                self._heard[address] = info["last_seen"], now
        patience = _SMALL_SILENCE_S if len(workers) <= _SMALL_CLUSTER else _SILENCE_S
        running = (address for address, info in workers.items() if info.get("status", "running") != "paused")
        present = {address for address in running if now - self._heard[address][1] < patience}
        for address in (self.fit.keys() | self._joining.keys()) - present:
            self._tell(address, "has stopped answering" if address in workers else "has gone")
            self.forget(address)
        self._info = workers
        self.unfit &= present
        for address in present - self.fit.keys() - self.unfit - self._joining.keys():
            self._joining[address] = Onboarding(self._client, address, self._needs, self._changed)
            self._joining[address].start()
        self.admit()

    def admit(self) -> None:
        for address, onboarding in list(self._joining.items()):
            if fitness := onboarding.fitness:
                del self._joining[address]
                self._welcome(address, fitness)
            elif onboarding.reason:
                self.dismiss(address, onboarding.reason)

    def dismiss(self, address: str, reason: str) -> None:
        if address not in self.unfit:
            self.forget(address)
            self.unfit.add(address)
            self._tell(address, f"gets no work: {reason}")

    def forget(self, address: str) -> None:
        self.fit.pop(address, None)
        if onboarding := self._joining.pop(address, None):
            onboarding.abandoned = True

    def close(self) -> None:
        for address in list(self._joining):
            self.forget(address)

    def _welcome(self, address: str, fitness: Fitness) -> None:
        for language, reason in fitness.lacking.items():
            self._tell(address, f"gets no work in {language}: {reason}")
        for warning in fitness.warnings:
            self._tell(address, f"warns: {warning}")
        self.fit[address] = fitness
        self.enforced = set(fitness.enforced).intersection(fitness.enforced if self.enforced is None else self.enforced)
        for language, site in fitness.sites.items():
            self.sites.setdefault(language, {}).setdefault(site.key, site)
        self._timings[self._name(address)] = fitness.calibration_s
        if not self._told_of_speed and (gap := speed_gap(self._timings)):
            self._told_of_speed = True
            self._listener(Notice(gap))

    def _tell(self, address: str, news: str) -> None:
        self._listener(Notice(f"worker {self._name(address)} {news}"))

    def _name(self, address: str) -> str:
        name = self._info.get(address, {}).get("name", address)
        return address if name == address else f"{name} ({address})"


def speed_gap(timings: Mapping[str, float]) -> str | None:
    fastest, slowest = min(timings, key=timings.__getitem__), max(timings, key=timings.__getitem__)
    gap = timings[slowest] / timings[fastest] - 1
    if gap <= _SPEED_TOLERANCE:
        return None
    return f"worker {slowest} is {gap:.0%} slower than {fastest}, so a verdict near the time limit may depend on which"
