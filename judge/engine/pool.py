"""The workers of a session, each on a thread of its own."""

import contextlib
import queue
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from judge.graders.exclusive import ExclusiveRunLock
from judge.graders.worker import Worker
from judge.languages.builder import Builder
from judge.model.events import Advanced, Listener, Started

T = TypeVar("T")
R = TypeVar("R")


class Crew:
    def __init__(self, builder: Builder, size: int, gate: ExclusiveRunLock | None = None) -> None:
        self.builder = builder
        gate = gate or ExclusiveRunLock()
        self.workers = [Worker(builder, gate) for _ in range(size)]

    @contextlib.contextmanager
    def working(
        self, work: Callable[[Worker], None], failed: Callable[[BaseException], None], stop: Callable[[], None]
    ) -> Iterator[None]:
        """Runs `work` on every worker during the block, and calls `stop` to make it return afterwards."""

        def guarded(worker: Worker) -> None:
            try:
                work(worker)
            except BaseException as error:
                failed(error)

        threads = [threading.Thread(target=guarded, args=(worker,), daemon=True) for worker in self.workers]
        try:
            for thread in threads:
                thread.start()
            yield
        except (KeyboardInterrupt, SystemExit, GeneratorExit):
            self.interrupt()
            raise
        finally:
            stop()
            for thread in threads:
                if thread.ident:
                    thread.join()

    def map(self, stage: str, function: Callable[[Worker, T], R], items: Sequence[T], listener: Listener) -> list[R]:
        """The results in order. If any call raises, so does this, with the earliest item's error."""
        if not items:
            return []
        listener(Started(stage, len(items)))
        waiting = list(enumerate(items))[::-1]
        done: queue.SimpleQueue[tuple[int, R | BaseException]] = queue.SimpleQueue()

        def work(worker: Worker) -> None:
            while True:
                try:
                    index, item = waiting.pop()
                except IndexError:
                    return
                try:
                    with worker.gate.working():
                        done.put((index, function(worker, item)))
                except Exception as error:
                    done.put((index, error))

        results: list[R] = []
        early: dict[int, R | BaseException] = {}
        with self.working(work, lambda error: done.put((len(results), error)), waiting.clear):
            while len(results) < len(items):
                early.update([done.get()])
                listener(Advanced())
                while len(results) in early:
                    if isinstance(outcome := early.pop(len(results)), BaseException):
                        raise outcome
                    results.append(outcome)
        return results

    def interrupt(self) -> None:
        for worker in self.workers:
            worker.interrupt()

    def close(self) -> None:
        self.interrupt()
        for worker in self.workers:
            worker.close()
