"""A problem that is ready to judge."""

from collections.abc import Iterable
from typing import Any, ClassVar, Literal

from msgspec import Struct

from judge.model.scoring import Group
from judge.model.unit_tests import UnitTests

MIB = 1 << 20
SCRIPTS = "scripts"  # the language of a problem's program that has its own `build` or `run` script
OUTPUTS = "outputs"  # the language of a submission that is no program, but the output for each test
HEADERS = (".h", ".hpp", ".hh", ".hxx", ".inc", ".tpp")  # of C and C++
C_EXTENSIONS = (".c", ".cc", ".cpp", ".cxx", ".c++", *HEADERS)

Files = tuple[tuple[str, bytes], ...]


class Limits(Struct, frozen=True, kw_only=True):
    """What one test may use. Sizes are in bytes."""

    time_s: float = 2.0
    memory: int = 256 * MIB
    output: int = 8 * MIB
    scratch: int = 256 * MIB
    processes: int | None = None  # at once, if it may start any; time and memory are then for all of them together
    time_factors: dict[str, float] = {}  # by language
    overrun: float = 1.0  # above 1, a program that is too slow runs on for that many limits, to see by how much

    def time_for(self, language: str) -> float:
        return self.time_s * self.time_factors.get(language, 1)


# For a problem's own programs. A checker gets less time.
TOOL_LIMITS = Limits(time_s=30, memory=2048 * MIB, output=1024 * MIB, scratch=1024 * MIB)
CHECK_TIME_S = 10
MAX_PROCESSES = 256  # that a problem may allow
MAX_MANAGED = 16  # runs of a submission that talk to one manager; each has a sandbox of its own


class Source(Struct, frozen=True):
    """A program's files, by relative path."""

    name: str
    files: Files
    language: str | None = None  # None: tell by the extensions
    entry: str | None = None  # None: tell by the language's conventions
    path: str | None = None  # how a command line names it
    keeps_bytes: bool = False  # it is not recoded to UTF-8, since its problem's tests are not UTF-8 either
    is_library: bool = False  # unit tests call it, so it needs no `main`, and its files keep their names
    class_path: Files = ()  # jars and classes that Java's compiler may use; they are not part of the build
    debug: bool = False  # built with the language's `debug` settings
    flags: tuple[str, ...] = ()  # added to the compiler's
    compile_s: float | None = None  # in place of the compiler's usual time limit
    # The rest is for C and C++.
    defines: tuple[str, ...] = ()  # macros
    make: str = ""  # the file that its Makefile builds, which is the one to run
    make_in: str = ""  # the folder of that Makefile
    checked_at: str = ""  # the level of optimisation, such as -O0, at which it is built to report memory errors
    linked: tuple[str, ...] = ()  # the paths of built objects, and libraries such as -lgtest, in the linker's order

    @property
    def made_file(self) -> str:
        return f"{self.make_in}/{self.make}".lstrip("/")


class Blob(Struct, frozen=True):
    """A file of test data in the cache, and its SHA-256."""

    path: str
    digest: str
    size: int
    origin: str = ""  # the user's file that it is a copy of


class Setup(Struct, frozen=True, kw_only=True):
    """One test's own arguments, files and limits, and what it expects besides the output."""

    MAX_STDERR_BYTES: ClassVar[int] = 2 << 10  # half of what a run keeps

    args: tuple[str, ...] = ()  # for the submission
    files: Files = ()  # placed in its working folder
    checker_args: tuple[str, ...] = ()
    time_s: float | None = None
    memory: int | None = None
    unit_test: str = ""  # its id within the `TestFile` that is the test's input
    output_names: tuple[str, ...] = ()  # in an output-only problem, what the submitted file may be called
    exit_status: int | None = None  # if given, any other is WA; otherwise any but 0 is RE
    stderr: bytes | None = None

    @property
    def checks_ending(self) -> bool:
        return self.exit_status is not None or self.stderr is not None


class Test(Struct, frozen=True):
    name: str
    input: Blob
    answer: Blob | None
    sample: bool = False
    setup: Setup = Setup()

    @property
    def blobs(self) -> tuple[Blob, ...]:
        return (self.input, self.answer) if self.answer else (self.input,)


class Checker(Struct, frozen=True):
    """A built-in comparison by `name`, or the problem's own `source`, which speaks the protocol of that name.

    The protocols are python, testlib, kattis and cms. For testlib, a checker's points are out of the option
    `max_points`, or out of 1. Polygon's option `points` makes them a `percent`, or `absolute`.
    """

    name: str
    source: Source | None = None
    options: dict[str, Any] = {}
    then: "Checker | None" = None  # one more that must accept too
    dialect: Literal["", "hydro", "cms", "open-r1"] = ""  # a judge with its own rules for this comparison or protocol
    limits: Limits | None = None  # for a program, in place of the usual ones

    def chain(self) -> "list[Checker]":
        return [self, *(self.then.chain() if self.then else ())]


class Rules(Struct, frozen=True, kw_only=True):
    """How a submission is built and run, where that is more than standard input and output."""

    input_file: str | None = None
    output_file: str | None = None
    # A kattis interactor gives the verdict. A testlib one writes a file, for the problem's checker if it has a source.
    # A cms one is a manager, which gives the verdict too.
    interactor: Checker | None = None
    passes: int = 1  # at most so many with the kattis protocol; exactly so many with a testlib interactor
    included: dict[str, Files] = {}  # overwrite a submission's files; by language, or else under "default"
    driver_names: tuple[str, ...] = ()  # an included file of such a name is run, if none has the language's usual name
    languages: tuple[str, ...] | None = None  # the only ones allowed
    max_code: int | None = None  # bytes
    beside_own_files: bool = False  # the submission's files are copied into its working folder
    may_write: bool = True
    file_names: tuple[str, ...] = ()  # what the submission's source files must be called
    ignore_prompts: bool = False  # what Python's input("...") prints is not output
    unit_tests: UnitTests | None = None
    secret_tests: Literal["names", "all"] | None = None  # what students see of them, beyond their verdicts
    stderr_is_output: bool = False  # it counts towards the output limit
    group_grader: Source | None = None  # a Kattis grader, for the groups that are `custom`
    python_is_pypy: bool = False  # its contest runs Python with PyPy
    output_only: bool = False  # a submission is the outputs themselves
    defines: tuple[str, ...] = ()  # macros that a C or C++ submission is built with
    compile_flags: dict[str, tuple[str, ...]] = {}  # by language
    make: str = ""  # the file that a C or C++ submission's Makefile builds
    checks_memory: bool = False  # a leak or a bad access in C or C++ is RE
    kept_streams: Literal["", "apart", "merged"] = ""  # each test's result holds them, with stderr apart or in stdout

    @property
    def distinct_included(self) -> dict[str, Files]:
        """Without PyPy's files, where they only repeat Python's."""
        python = self.included.get("python")
        return {language: files for language, files in self.included.items() if language != "pypy" or files != python}

    def takes(self, language: str) -> bool:
        if self.output_only or language == OUTPUTS:
            return self.output_only and language == OUTPUTS
        return self.languages is None or language in self.languages

    def is_too_long(self, source: Source) -> bool:
        return bool(self.max_code and sum(len(content) for _, content in source.files) > self.max_code)


NO_RULES = Rules()


def header_extensions(file_names: Iterable[str]) -> frozenset[str]:
    """If a problem asks for nothing but headers, their extensions. Otherwise none."""
    found = frozenset("." + name.rpartition(".")[2].lower() for name in file_names)
    return found if found.issubset(HEADERS) else frozenset()


class Problem(Struct, frozen=True, kw_only=True, eq=False, weakref=True):
    """A snapshot: nothing in it changes when the problem's folder does. It is compared by identity."""

    name: str
    limits: Limits
    checker: Checker
    tests: tuple[Test, ...]
    scoring: Group
    rules: Rules = NO_RULES

    def blobs(self) -> list[Blob]:
        return [blob for test in self.tests for blob in test.blobs]
