"""A built program, and the command that runs it."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.cache.eviction import Lease
from judge.languages.toolchain import Toolchain, fill
from judge.model.problem import HEADERS, MIB, SCRIPTS, Files, Limits, Source
from judge.sandbox.command import Command, WarmStart
from judge.sandbox.visibility import View

# For a problem's own programs: its checker, validators, generator and solver.
FOREVER_S = 10**7
OWN_FOLDER = ".judge"  # for what the judge adds; hidden, so that its files are not taken for the compiler's products
_USER = {"USER": "judge", "LOGNAME": "judge"}  # which a shell shows in its prompt
_MAX_STACK_MIB = 1024  # the JVM refuses more
_SMALLER_HEAPS = (0.75, 0.5)  # of the memory limit

Stamps = dict[str, tuple[int, int]]  # the size and date of each file, by name
Values = dict[str, object]  # of placeholders


class Program(Struct, frozen=True):
    source: Source
    toolchain: Toolchain
    folder: str
    entry: str
    files: Stamps
    view: View
    tools: View  # the system's ordinary programs, for when it may start processes
    inherits_env: bool
    inode: int  # of its folder
    lease: Lease
    warm_start: WarmStart | None

    @property
    def is_intact(self) -> bool:
        """A program whose files were deleted or emptied fails in ways that look like a verdict."""
        return file_stamps(self.folder, self.files) == self.files

    def memory_for(self, limits: Limits) -> int:
        return limits.memory + int((self.toolchain.language.runtime_memory or 0) * MIB)

    def working_files(self) -> Files:
        """What it expects in its working folder: its data, and whatever scripts or make have built."""
        language = self.toolchain.language
        code = () if language.id == SCRIPTS else (*language.extensions, *HEADERS, ".class", ".o")
        is_run_there = not code or self.source.make
        names = [name for name in self.files if not name.endswith(code) and (is_run_there or name != "program")]
        names = [name for name in names if not name.startswith(f"{OWN_FOLDER}/")]
        inside = self.source.make_in and f"{self.source.make_in}/"
        names = [name for name in names if name.startswith(inside)]
        return tuple((name.removeprefix(inside), Path(self.folder, name).read_bytes()) for name in names)

    def command(self, limits: Limits, *args: str) -> Command:
        values = placeholders(self.toolchain, limits)
        return Command(
            argv=(*self._argv(values), *args),
            name=self.source.make and f"./{self.source.make}",
            env=(_USER if limits.processes else {}) | environment(self.toolchain, values, self.inherits_env),
            readable=self._readable(limits.processes),
            inodes=(self.inode,),
            listable=self.view.listable + (self.tools.listable if limits.processes else ()),
            files=self.working_files() if self.source.make else (),
            cpu_s=limits.time_s,
            wall_s=wall_limit(limits.time_s),
            memory=self.memory_for(limits),
            output=limits.output,
            scratch=limits.scratch,
            processes=limits.processes,
            warm_start=self.warm_start,
        )

    def with_smaller_heaps(self, command: Command, limits: Limits) -> Iterator[Command]:
        """The command again, so that it collects garbage sooner. Gives nothing for a language with no heap size."""
        for share in _SMALLER_HEAPS:
            values = placeholders(self.toolchain, limits, share)
            env = environment(self.toolchain, values, self.inherits_env)
            smaller = replace(command, argv=self._argv(values), env=env)
            if smaller != command:
                yield smaller

    def in_place_of(self, command: Command) -> Command:
        """The command of another program in this language, changed to run this one with the same limits and heap."""
        values = {**self.toolchain.places, "build": self.folder, "entry": self.entry}
        words = zip(self.toolchain.language.run, command.argv, strict=True)
        argv = tuple(fill(word, values) if "{build}" in word or "{entry}" in word else old for word, old in words)
        return replace(command, argv=argv, readable=self._readable(command.processes), inodes=(self.inode,))

    def _readable(self, processes: int | None) -> tuple[str, ...]:
        return self.view.readable + (self.tools.readable if processes else ())

    def _argv(self, values: Values) -> tuple[str, ...]:
        values = {**values, "build": self.folder, "entry": self.entry}
        return tuple(fill(word, values) for word in self.toolchain.language.run)


def file_stamps(folder: str | Path, names: Iterable[str]) -> Stamps:
    """Empty if one of the files is missing."""
    try:
        found = {name: os.stat(f"{folder}/{name}") for name in names}
    except OSError:
        return {}
    return {name: (info.st_size, info.st_mtime_ns) for name, info in found.items()}


def wall_limit(time_s: float) -> float:
    return 2 * time_s + 1


def placeholders(toolchain: Toolchain, limits: Limits, heap_share: float = 1) -> Values:
    memory_mib = max(int(limits.memory * heap_share) // MIB, 16)
    stack_mib = min(max(limits.memory // MIB, 16), _MAX_STACK_MIB)
    return {
        **toolchain.places,
        "memory_mib": memory_mib,
        "young_mib": memory_mib // 16,  # small, so that one array can fill most of the heap
        "garbage_mib": memory_mib if heap_share == 1 else memory_mib // 8,
        "memory_hex": f"{memory_mib * MIB:x}",
        "stack_mib": stack_mib,
        "stack_kib": stack_mib * 1024,
    }


def environment(toolchain: Toolchain, values: Values, inherit: bool) -> dict[str, str]:
    env = {"PATH": toolchain.path, "LANG": "C.UTF-8"}
    if inherit:
        env |= {name: value for name, value in os.environ.items() if name != "TMPDIR"}
    return env | {name: fill(value, values) for name, value in toolchain.language.env.items()}
