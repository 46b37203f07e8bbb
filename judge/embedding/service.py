"""Judges and runs sources for another program, on workers that stay warm."""

import contextlib
import functools
import os
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path, PurePosixPath
from typing import Any, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from judge import text
from judge.cache.eviction import Lease
from judge.embedding.problems import MadeProblem, as_bytes, limits_of
from judge.engine.backend import or_fail, resolve
from judge.engine.client import EngineClient
from judge.engine.cluster.address import Cluster
from judge.engine.containment import require_guards
from judge.errors import JudgeError, UsageError
from judge.languages.sources import MAX_SOURCE_BYTES, MAX_SOURCE_FILES, read_source
from judge.languages.toolchain import MissingToolchain
from judge.model.events import Listener, Notice
from judge.model.job import Job
from judge.model.package import Package
from judge.model.problem import Checker, Files, Problem, Rules, Setup, Source
from judge.model.results import Containment, Report, Result, Verdict
from judge.session.options import Options, as_paths
from judge.session.session import Session

T = TypeVar("T")

_KEPT_PACKAGES = 32  # each holds an open file
_CLUSTER_THREADS = 512  # its workers come and go, so their number gives no bound


class Run(Struct, frozen=True, kw_only=True):
    """One run with no answer. AC means that it exited with status 0 within its limits."""

    verdict: Verdict
    message: str = ""  # for CE, the compiler's
    stdout: bytes = b""
    stderr: bytes = b""  # its last 4 KiB
    exit_code: int | None = None  # None if it never ran, or if a signal ended it
    signal: int | None = None
    time_s: float = 0.0
    wall_s: float = 0.0
    memory_kib: int = 0


class Judge:
    """Any thread may call it. Leaving its block waits for what was submitted, unless an exception ends the block.

    No program can read the paths in `private`. `listener` is told of warnings, on any thread.
    """

    def __init__(
        self,
        options: Options | None = None,
        cluster: Cluster | None = None,
        listener: Listener | None = None,
        private: Iterable[str | Path] = (),
    ) -> None:
        session = Session(
            options or Options(), _warnings_to(listener), (), private, cluster, listens_on_any_thread=True
        )
        self._begin(session, cluster, needs_guards=not cluster)

    def _begin(self, session: Session, cluster: Cluster | None, needs_guards: bool) -> None:
        self._options = session.options
        with contextlib.ExitStack() as stack:
            self._session = stack.enter_context(session)
            if needs_guards:
                require_guards("grade", self._options.sandbox, self.containment)
            session.start_cluster_for(session.catalog.languages)
            self._stack = stack.pop_all()
        # Only so many problems are prepared ahead, however much work waits.
        self._threads = ThreadPoolExecutor(_CLUSTER_THREADS if cluster else 2 * self.capacity, "judge-call")
        self._unfinished: set[Future[Any]] = set()
        self._packages: dict[int, tuple[Package, Problem, Lease]] = {}  # by identity, the least recently used first
        self._lock, self._preparing = threading.Lock(), threading.Lock()
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        try:
            while not error and (unfinished := self._pending()):
                wait(unfinished)
        finally:
            self.close()

    def close(self) -> None:
        """Cancels what is left, and ends every process and thread."""
        with self._lock:
            self._is_closed = True
        for future in self._pending():
            future.cancel()
        self._stack.close()
        self._threads.shutdown(cancel_futures=True)
        self._packages.clear()

    @property
    def capacity(self) -> int:
        """How many programs run at once."""
        return self._session.engine.backend.capacity

    @property
    def containment(self) -> Containment:
        return self._session.engine.backend.containment

    def languages(self) -> dict[str, str]:
        """The version of each language that is installed, by its id."""
        found = {}
        for language in self._session.catalog.languages.values():
            with contextlib.suppress(MissingToolchain):
                found[language.id] = self._session.engine.backend.runtimes(language)[0].toolchain
        return found

    def submit(self, problem: Package | MadeProblem, source: str | bytes, language: str) -> Future[Result]:
        """Cancelling the future stops the program. A problem that is at fault gives JE."""
        if not isinstance(problem, Package | MadeProblem):
            raise UsageError("the problem must be one that `load_problem` or `make_problem` gave")
        program = self._source(source, language)
        if isinstance(problem, MadeProblem):
            problem = replace(problem, checker=self._named(problem.checker))
        return self._start(functools.partial(self._judge, problem, program))

    def run(self, problem: Package, sources: str | Path | Iterable[str | Path]) -> Report:
        """Judges each file or folder, and waits. The results are in the order of `sources`."""
        session, options, paths = self._session, self._options, as_paths(sources)
        read = [replace(read_source(path, options.lang), debug=options.debug) for path in paths]
        session.builder.hide(list(map(os.path.realpath, paths)))
        submissions = _with_short_names([session.with_language(source, problem.rules) for source in read])
        client = EngineClient(session.engine, session.emit)  # which counts the tests of this call alone
        try:
            ready, _lease = self._prepared(problem)
        except JudgeError as error:
            results = [_judge_error(problem, source, str(error)) for source in submissions]
        else:
            results = client.judge_all(problem.name, [Job(ready, each, options.all_tests) for each in submissions])
        return replace(session.report(results), executed=client.executed, reused=client.reused)

    def execute(
        self,
        source: str | bytes,
        language: str,
        stdin: str | bytes = b"",
        *,
        args: Iterable[str] = (),
        files: Mapping[str, str | bytes] | None = None,
        time_limit: float = 2,
        memory_limit: float = 256,
        output_limit: float = 8,
        merge_stderr: bool = False,
        processes: int = 1,
    ) -> Future[Run]:
        """`files` lie beside the source: more code, or data to read. The limits are in seconds and MiB."""
        program, arguments = self._source(source, language, extra_files(files or {})), tuple(args)
        if isinstance(args, str) or not all(isinstance(each, str) and "\0" not in each for each in arguments):
            raise UsageError("args: must be a list of texts, with no zero byte")
        problem = MadeProblem(
            tests=((as_bytes(stdin, "stdin"), None),),
            limits=limits_of(time_limit, memory_limit, processes, output_limit),
            checker=Checker("none"),
            rules=Rules(kept_streams="merged" if merge_stderr else "apart"),
            setup=Setup(args=arguments),
        )
        return self._start(lambda future: _as_run(self._judge(problem, program, future)))

    def _source(self, code: str | bytes, language: str, extra: Files = ()) -> Source:
        known = self._session.catalog.named(language)
        self._session.engine.backend.runtimes(known)
        name = ("Main" if known.jvm else "main") + known.extensions[0]
        files = {path: content for path, content in extra if path.partition("/")[0] != name}
        files[name] = as_bytes(code, "the source")
        if sum(map(len, files.values())) > MAX_SOURCE_BYTES or len(files) > MAX_SOURCE_FILES:
            raise UsageError(
                f"the source is past the limit of {text.size(MAX_SOURCE_BYTES)} in {MAX_SOURCE_FILES} files"
            )
        return Source(name, tuple(sorted(files.items())), language, debug=self._options.debug)

    def _named(self, checker: Checker) -> Checker:
        if not (source := checker.source):
            return checker
        name = "checker" + self._session.catalog.of(source).extensions[0]
        entry = name if checker.name == "python" else None
        return replace(checker, source=replace(source, name=name, files=((name, source.files[0][1]),), entry=entry))

    def _start(self, work: Callable[[Future[T]], T]) -> Future[T]:
        """The future stays pending while it runs, since a running one could not be cancelled."""
        future: Future[T] = Future()

        def run() -> None:
            if not future.done():
                or_fail(future, lambda: resolve(future, work(future)))

        with self._lock:
            if self._is_closed:
                raise UsageError("this Judge is closed; make another")
            self._unfinished.add(future)
            future.add_done_callback(self._forget)
            self._threads.submit(run)
        return future

    def _forget(self, future: Future[Any]) -> None:
        if future.cancelled():
            future.set_running_or_notify_cancel()  # or `concurrent.futures.wait` would never return
        with self._lock:
            self._unfinished.discard(future)

    def _pending(self) -> list[Future[Any]]:
        with self._lock:
            return list(self._unfinished)

    def _judge(self, problem: Package | MadeProblem, source: Source, wanted: Future[Any]) -> Result:
        if isinstance(problem, MadeProblem):
            with self._session.cache.trimming_paused():
                ready = problem.snapshot(self._session.cache)
                _lease = self._session.cache.lease({blob.path for blob in ready.blobs()})
        else:
            try:
                ready, _lease = self._prepared(problem)
            except JudgeError as error:
                return _judge_error(problem, source, str(error))
        job = Job(ready, source, self._options.all_tests, carries_problem=isinstance(problem, MadeProblem))
        running = self._session.engine.submit(job)
        wanted.add_done_callback(lambda _: running.cancel())
        return running.result().result

    def _prepared(self, package: Package) -> tuple[Problem, Lease]:
        with self._preparing:
            if not (known := self._packages.pop(id(package), None)):
                self._session.builder.hide(package.folders)
                known = package, *self._session.prepare_leased(package)
            self._packages[id(package)] = known
            if len(self._packages) > _KEPT_PACKAGES:
                del self._packages[next(iter(self._packages))]
        return known[1:]


def _warnings_to(listener: Listener | None) -> Listener | None:
    return listener and (lambda event: listener(event) if isinstance(event, Notice) else None)


def _with_short_names(sources: list[Source]) -> list[Source]:
    brief = [os.path.basename(os.path.abspath(source.name)) for source in sources]
    uses = Counter(brief)
    return [replace(each, name=name) if uses[name] == 1 else each for each, name in zip(sources, brief, strict=True)]


def _judge_error(package: Package, source: Source, reason: str) -> Result:
    """The result of a submission to a broken problem."""
    return Result(
        problem=package.name,
        submission=source.name,
        path=source.path,
        language=source.language,
        verdict=Verdict.JE,
        message=reason,
        score=None,
        max_score=package.scoring.points,
    )


def extra_files(files: Mapping[str, str | bytes]) -> Files:
    for name in files:
        parts = name.split("/")
        if "\0" in name or any(part in ("", ".", "..") or len(as_bytes(part, "files")) > 255 for part in parts):
            raise UsageError(f"files: {name[:60]!r} must be a plain relative path, such as data/in.txt")
    if clash := {str(folder) for name in files for folder in PurePosixPath(name).parents} & files.keys():
        raise UsageError(f"files: {min(clash)!r} is both a file and a folder")
    return tuple((name, as_bytes(content, name)) for name, content in files.items())


def _as_run(result: Result) -> Run:
    (test,) = result.tests
    if not (streams := test.streams):
        return Run(verdict=result.verdict, message=result.message)
    return Run(
        verdict=result.verdict,
        message=result.message,
        stdout=streams.stdout,
        stderr=streams.stderr,
        exit_code=None if streams.signal else streams.exit_code,
        signal=streams.signal or None,
        time_s=test.time_s,
        wall_s=streams.wall_s,
        memory_kib=test.memory_kib,
    )
