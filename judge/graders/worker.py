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
from judge.sandbox.command import Kind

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
        self._sandboxes: dict[tuple[Kind, int], Sandbox] = {("single", 0): started} if started else {}
        self._for_tests: dict[str, Sandbox] = {}  # by the folder that each shares
        self._hosts: dict[tuple[Source, Function], Host] = {}
        self._tools: dict[Source, Program | str] = {}
        self._javac: JavacHost | None = None
        self._opening = threading.Lock()
        self._interrupted = False
        self._for_host = for_host

    def sandbox(self, kind: Kind, number: int = 0) -> Sandbox:
        """`number` tells apart those of a submission that runs several times at once."""
        key = kind, number
        with self._opening:
            if key in self._sandboxes and self._sandboxes[key].broken:
                self._sandboxes.pop(key).close()
            if key not in self._sandboxes:
                self._sandboxes[key] = self._open(kind)
            return self._sandboxes[key]

    def sandbox_for_tests(self, own: Sandbox) -> Sandbox:
        """For unit tests that run apart from the submission. It shares the working folder of the submission's `own`."""
        folder = own.scratch
        with self._opening:
            for shared, sandbox in list(self._for_tests.items()):
                if sandbox.broken or shared != folder:
                    self._for_tests.pop(shared).close()
            if folder not in self._for_tests:
                self._for_tests[folder] = self._open("single", folder)
            return self._for_tests[folder]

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
            sandbox, self._for_host = self._for_host or self._open("tools"), None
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
            for (kind, _), sandbox in self._sandboxes.items():
                if kind != "tools":
                    sandbox.cancel()

    def interrupt(self) -> None:
        with self._opening:
            self._interrupted = True
            if self._for_host:
                self._for_host.interrupt()
            for sandbox in (*self._sandboxes.values(), *self._for_tests.values()):
                sandbox.interrupt()
            for host in self._hosts.values():
                host.interrupt()
            if self._javac:
                self._javac.interrupt()

    def close(self) -> None:
        """Ends its processes. Unless it was interrupted, they start again when they are needed."""
        self.release_hosts()
        self._tools.clear()  # which ends their leases on the cache
        with self._opening:
            for sandboxes in (self._for_tests, self._sandboxes):
                while sandboxes:
                    sandboxes.popitem()[1].close()
            self._close_javac_host()

    def _javac_host(self) -> JavacHost:
        with self._opening:
            if not self._javac or self._javac.sandbox.broken:
                self._close_javac_host()
                self._javac = JavacHost(self._open("tools"))
            return self._javac

    def _close_javac_host(self) -> None:
        if self._javac:
            self._javac.close()
            self._javac = None

    def _open(self, kind: Kind, folder: str = "") -> Sandbox:
        if self._interrupted:
            raise JudgeError("interrupted")
        return Sandbox(self.builder.contained, kind, folder)
