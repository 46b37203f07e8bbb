"""Grades 1,000 and then 10,000 distinct submissions: python -m benchmarks.grading [COUNT...]"""

import sys
import tempfile
from pathlib import Path

from benchmarks.common import judge, sum_problem

TESTS = 5


def main(counts: list[int]) -> None:
    print("submissions  first run  each     peak memory  unchanged rerun   page")
    for count in counts:
        with tempfile.TemporaryDirectory() as name:
            root = Path(name)
            problem = sum_problem(root / "sum", TESTS)
            (root / "class").mkdir()
            for number in range(count):
                wrong = " + 1" * (number % 4 == 0)
                (root / f"class/s{number}.py").write_text(f"print(sum(map(int, input().split())){wrong})  # {number}\n")
            first = judge(root, "grade", problem, "class")
            again = judge(root, "grade", problem, "class")
            page = judge(root, "report", "--html", "page.html", "--csv", "grades.csv", "--json")
            peak = max(first.memory_mib, again.memory_mib, page.memory_mib)
            print(
                f"{count:11,}  {first.seconds:7.1f} s  {first.seconds / count * 1000:4.0f} ms  {peak:7.0f} MiB"
                f"  {again.seconds:6.2f} s ({again.seconds / first.seconds:4.1%})"
                f"  {(root / 'page.html').stat().st_size / 1e6:4.1f} MB"
            )


if __name__ == "__main__":
    main([int(word) for word in sys.argv[1:]] or [1_000, 10_000])
