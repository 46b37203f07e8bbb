"""Runs a compiler in the sandbox."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge import text
from judge.errors import JudgeError
from judge.languages.blame import ENDING_SIGNALS, machine_fault
from judge.languages.classify import failure_of
from judge.languages.layout import Layout
from judge.languages.program import OWN_FOLDER, environment, placeholders, wall_limit
from judge.languages.toolchain import Toolchain, fill
from judge.model.problem import MIB, Limits
from judge.sandbox import streams
from judge.sandbox.client import Sandbox
from judge.sandbox.command import Command, RunResult
from judge.sandbox.visibility import View

LIMITS = Limits(time_s=30, memory=2048 * MIB, output=4 * MIB, scratch=256 * MIB)
_MESSAGE_BYTES = 6000
_INTERRUPTED = r"(?m)^[\w+-]+: fatal error: (Killed|Terminated|Hangup|Interrupt) signal"


class CompileError(Exception):
    """The message is the compiler's."""


class Compiler(Struct, frozen=True):
    toolchain: Toolchain
    view: View
    sandbox: Sandbox
    inherits_env: bool
    limits: Limits = LIMITS
    library: str | None = None  # the folder of the compiled standard library

    def run(self, layout: Layout, words: Sequence[str], header: Path | None = None) -> dict[str, Path]:
        """The files that it makes, which last until the sandbox's next run. `header` is included first."""
        with streams.file_with(b"") as nothing, streams.empty_file() as printed:
            run = self.sandbox.run(self.command(layout, words, header), [nothing.fileno(), printed.fileno()])
            message = text.decode_start(streams.contents(printed, _MESSAGE_BYTES))
        scratch = self.sandbox.scratch
        if not run.succeeded:
            raise _failure(run, message.replace(scratch + "/", "").strip(), scratch, self.limits)
        return products_in(scratch)

    def command(self, layout: Layout, words: Sequence[str], header: Path | None = None) -> Command:
        values = placeholders(self.toolchain, self.limits) | {"entry": layout.entry}
        env = environment(self.toolchain, values, self.inherits_env)
        folders = [str(header.parent)] if header else []
        if self.library and self.toolchain.library:
            env |= {name: fill(value, {"library": self.library}) for name, value in self.toolchain.library.env.items()}
            folders.append(self.library)
        sources = [*(["-include", str(header)] if header else []), *(f"./{name}" for name in layout.sources)]
        sources += layout.linked
        folders += [os.path.dirname(path) for path in layout.linked if os.path.isabs(path)]
        class_path = {f"{OWN_FOLDER}/{name}": content for name, content in layout.class_path}
        if class_path:
            jars = [name for name in class_path if name.lower().endswith(".jar")]
            sources[:0] = ["-cp", ":".join([*jars, OWN_FOLDER])]
        return Command(
            argv=tuple(each for word in words for each in (sources if word == "{sources}" else [fill(word, values)])),
            env=env,
            readable=(*self.view.readable, *folders),
            inodes=tuple(os.stat(folder).st_ino for folder in folders if os.path.exists(folder)),
            listable=self.view.listable,
            files=(*layout.files, *class_path.items()),
            cpu_s=self.limits.time_s,
            wall_s=wall_limit(self.limits.time_s),
            memory=self.limits.memory,
            output=self.limits.output,
            scratch=self.limits.scratch,
            processes=self.limits.processes,
            merge_stderr=True,
        )


def _failure(run: RunResult, printed: str, scratch: str, limits: Limits) -> CompileError | JudgeError:
    if run.exceeded == "cancelled":
        return JudgeError("cancelled")
    if fault := machine_fault(replace(run, stderr=printed.encode()), scratch):
        return JudgeError(fault)
    if not run.exceeded and (run.signal in ENDING_SIGNALS or re.search(_INTERRUPTED, printed)):
        return JudgeError(f"the compiler was stopped from outside; run the command again. {printed}".strip())
    if "relocation truncated to fit" in printed:
        printed = f"its static arrays are too large to link: over 2 GiB together\n{printed}"
    if run.exit_code and not run.exceeded and printed:
        return CompileError(printed)
    failure = failure_of(run, limits)
    assert failure
    return CompileError(f"the compiler {failure.message}\n{printed}".strip())


def products_in(scratch: str) -> dict[str, Path]:
    """Skips links, since the judge would follow them with its own rights."""
    products = {}
    for parent, folders, names in os.walk(scratch):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in (Path(parent, name) for name in names):
            if not path.is_symlink() and path.is_file():
                products[str(path.relative_to(scratch))] = path
    return products
