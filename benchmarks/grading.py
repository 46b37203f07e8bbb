"""Grades 1,000 and then 10,000 submissions: python -m benchmarks.grading [COUNT...]"""

import sys
import tempfile
from pathlib import Path

from benchmarks.common import judge, sum_problem


def measure(count: int, tests: int, distinct: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        problem = sum_problem(root / "sum", tests)
        (root / "class").mkdir()
        for number in range(count):
            wrong = " + 1" if number % 4 == 0 else ""
            source = f"print(sum(map(int, input().split())){wrong})  # {number % distinct}\n"
            (root / f"class/s{number}.py").write_text(source)
        first = judge(root, "grade", problem, "class")
        again = judge(root, "grade", problem, "class")
        page = judge(root, "report", "--html", "page.html", "--csv", "grades.csv", "--json")
        peak = max(first.memory_mib, again.memory_mib)
        print(
            f"{count:11,}  {first.seconds:7.1f} s  {first.seconds / count * 1000:4.0f} ms  {peak:7.0f} MiB"
            f"  {again.seconds:6.2f} s ({again.seconds / first.seconds:4.1%})"
            f"  {(root / 'page.html').stat().st_size / 1e6:4.1f} MB in {page.memory_mib:.0f} MiB",
            flush=True,
        )


def main(counts: list[int]) -> None:
    print("submissions  first run  each     peak memory  unchanged rerun   page")
    for count in counts:
        measure(count, tests=5, distinct=count)
    print("With 100 tests, for the memory; only 20 sources are distinct")
    measure(max(counts), tests=100, distinct=20)


if __name__ == "__main__":
    main([int(word) for word in sys.argv[1:]] or [1_000, 10_000])
