"""A worker: the sandboxes in which one thread builds and runs programs."""

import threading

from judge.cache.blobs import DAMAGED
from judge.errors import JudgeError, UsageError
from judge.graders.exclusive import ExclusiveRunLock
from judge.graders.hosting import Function, Host, with_host
from judge.languages.builder import Builder
from judge.languages.catalog import Language
from judge.languages.compiler import CompileError
from judge.languages.javac_host import JavacHost
from judge.languages.messages import Messages
from judge.languages.program import Program
from judge.languages.selftest import run_self_test
from judge.model.problem import Source
from judge.sandbox.client import Sandbox

_MAX_HOSTS = 3
_MAX_TOOLS = 64  # each holds an open file


class Worker:
    """Only `cancel` and `interrupt` may be called from another thread."""

    def __init__(
        self,
        builder: Builder,
        run_lock: ExclusiveRunLock,
        started: Sandbox | None = None,
        for_host: Sandbox | None = None,
    ) -> None:
        """`started` is its sandbox for submissions, and `for_host` its first host's, if they are already running."""
        self.builder = builder
        self.run_lock = run_lock
        self._working_languages: set[str] = set()
        self._sandboxes: dict[bool, Sandbox] = {False: started} if started else {}  # by whether it allows forks
        self._further: list[Sandbox] = []  # for a submission that runs as several processes at once
        self._hosts: dict[tuple[Source, Function], Host] = {}
        self._tools: dict[Source, Program | str] = {}
        self._javac: JavacHost | None = None
        self._for_tests: Sandbox | None = None
        self._opening = threading.Lock()
        self._interrupted = False
        self._for_host = for_host

    def sandbox(self, forks: bool) -> Sandbox:
        """Submissions run where they cannot fork; compilers and a problem's programs, where they can."""
        with self._opening:
            if forks in self._sandboxes and self._sandboxes[forks].broken:
                self._sandboxes.pop(forks).close()
            if forks not in self._sandboxes:
                self._sandboxes[forks] = self._open(forks)
            return self._sandboxes[forks]

    def sandboxes(self, count: int) -> list[Sandbox]:
        """For so many processes of one submission."""
        first = self.sandbox(forks=False)
        with self._opening:
            for broken in [each for each in self._further if each.broken]:
                self._further.remove(broken)
                broken.close()
            while len(self._further) < count - 1:
                self._further.append(self._open(forks=False))
            return [first, *self._further[: count - 1]]

    def sandbox_for_tests(self) -> Sandbox:
        """For unit tests that run apart from the submission. It shares the submission's working folder."""
        folder = self.sandbox(forks=False).scratch
        is_stale = self._for_tests and (self._for_tests.broken or self._for_tests.scratch != folder)
        with self._opening:
            if is_stale:
                self._close_sandbox_for_tests()
            self._for_tests = self._for_tests or self._open(forks=False, folder=folder)
            return self._for_tests

    def build(self, source: Source) -> Program:
        return self.builder.build(source, self.sandbox, javac=self._javac_host)

    def require_working(self, language: Language, afresh: bool = False) -> None:
        """Raises JudgeError unless the language passes its self-test, which is repeated after a failed compilation."""
        afresh = afresh or self.builder.compiler_failed(language)
        if language.hello and (afresh or language.id not in self._working_languages):
            run_self_test(self.builder, language, self.sandbox, afresh)
            self._working_languages.add(language.id)

    def tool(self, source: Source) -> Program:
        """Builds one of the problem's own programs. Raises JudgeError if it cannot be built."""
        known = self._tools.get(source)
        if known is None or (isinstance(known, Program) and not known.is_intact):
            try:
                self._tools[source] = self.build(source)
            except CompileError as error:
                message = Messages(source, self.builder.catalog.of(source), {}).compile_error(str(error))
                self._tools[source] = f"{source.name} does not compile:\n{message}"
            except UsageError as error:
                self._tools[source] = f"{source.name} cannot be built: {error}"
        built = self._tools[source] = self._tools.pop(source)  # the least recently used come first
        if len(self._tools) > _MAX_TOOLS:
            del self._tools[next(iter(self._tools))]
        if isinstance(built, str):
            raise JudgeError(built)
        return built

    def require_intact(self, source: Source) -> None:
        """Raises JudgeError if a tool's files were damaged while it ran."""
        if isinstance(built := self._tools[source], Program) and not built.is_intact:
            raise JudgeError(DAMAGED)

    def host(self, source: Source, function: Function) -> Host:
        key = (source, function)
        if key in self._hosts and self._hosts[key].is_usable:
            return self._hosts[key]
        program = self.tool(with_host(source))
        with self._opening:
            if key in self._hosts or len(self._hosts) >= _MAX_HOSTS:
                self._hosts.pop(key if key in self._hosts else next(iter(self._hosts))).close()
            sandbox, self._for_host = self._for_host or self._open(forks=True), None
            self._hosts[key] = Host(sandbox, program, source, function)
        return self._hosts[key]

    def release_hosts(self) -> None:
        with self._opening:
            while self._hosts:
                self._hosts.popitem()[1].close()
            if self._for_host:
                self._for_host.close()
                self._for_host = None

    def cancel(self) -> None:
        """Stops the submission that it is running, whose result is no longer needed."""
        with self._opening:
            for sandbox in filter(None, (self._sandboxes.get(False), *self._further)):
                sandbox.cancel()

    def interrupt(self) -> None:
        with self._opening:
            self._interrupted = True
            if self._for_host:
                self._for_host.interrupt()
            for sandbox in (*self._sandboxes.values(), *self._further):
                sandbox.interrupt()
            for host in self._hosts.values():
                host.interrupt()
            if self._javac:
                self._javac.interrupt()
            if self._for_tests:
                self._for_tests.interrupt()

    def close(self) -> None:
        """Ends its processes. Unless it was interrupted, they start again when they are needed."""
        self.release_hosts()
        self._tools.clear()  # which ends their leases on the cache
        with self._opening:
            self._close_sandbox_for_tests()
            while self._sandboxes:
                self._sandboxes.popitem()[1].close()
            while self._further:
                self._further.pop().close()
            self._close_javac_host()

    def _javac_host(self) -> JavacHost:
        with self._opening:
            if not self._javac or self._javac.sandbox.broken:
                self._close_javac_host()
                self._javac = JavacHost(self._open(forks=True))
            return self._javac

    def _close_javac_host(self) -> None:
        if self._javac:
            self._javac.close()
            self._javac = None

    def _close_sandbox_for_tests(self) -> None:
        if self._for_tests:
            self._for_tests.close()
            self._for_tests = None

    def _open(self, forks: bool, folder: str = "") -> Sandbox:
        if self._interrupted:
            raise JudgeError("interrupted")
        return Sandbox(self.builder.contained, forks, folder)
