"""The cost of a contained, measured run against a bare `posix_spawn` of the same small C++ program."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from judge.model.problem import Limits, Source
from judge.sandbox import streams
from judge.session.options import Options
from judge.session.session import Session

ROUNDS, RUNS = 30, 50
PROGRAM = b'#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b << "\\n"; }\n'


def milliseconds(launch: Callable[[list[int]], object]) -> float:
    """The mean time of a launch, on its input and output."""
    total = 0.0
    for _ in range(RUNS):
        with streams.file_with(b"1 2\n") as given, streams.empty_file() as output:
            started = time.perf_counter()
            launch([given.fileno(), output.fileno()])
            total += time.perf_counter() - started
            assert streams.contents(output, 16) == b"3\n"
    return total / RUNS * 1000


def compare(root: Path, cpp_settings: str) -> None:
    (root / "languages.yaml").write_text(f"cpp: {cpp_settings}")
    with Session(Options(jobs=1, cache=root, sandbox="strict", languages=root / "languages.yaml"), None) as session:
        worker = session.call(lambda worker: worker)  # nothing else uses it
        command = worker.build(Source("sum", (("sum.cpp", PROGRAM),))).command(Limits())

        def bare(fds: list[int]) -> None:
            streams_in_place = [(os.POSIX_SPAWN_DUP2, fd, target) for target, fd in enumerate(fds)]
            os.waitpid(os.posix_spawn(command.argv[0], command.argv, command.env, file_actions=streams_in_place), 0)

        def contained(fds: list[int]) -> None:
            worker.sandbox("single").run(command, fds)

        rounds = [(milliseconds(bare), milliseconds(contained)) for _ in range(ROUNDS)]
    bare_ms, contained_ms = map(statistics.median, zip(*rounds, strict=True))
    low, middle, high = statistics.quantiles([second / first for first, second in rounds], n=4)
    print(f"bare {bare_ms:.2f} ms, contained {contained_ms:.2f} ms; medians of {ROUNDS} alternating rounds of {RUNS}")
    print(f"ratio {middle:.2f}, with half of the rounds between {low:.2f} and {high:.2f}")


def main() -> None:
    for name, settings in (("dynamically linked", "{faster: null}"), ("as the judge links it", "{}")):
        print(name)
        with tempfile.TemporaryDirectory() as root:
            compare(Path(root), settings)


if __name__ == "__main__":
    main()
