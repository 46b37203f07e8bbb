"""The CPU time of `judge run` on a new Go source, with the `go` on PATH: python -m benchmarks.go"""

import resource
import tempfile
from pathlib import Path

from benchmarks.common import judge, sum_problem

SOURCE = 'package main\nimport "fmt"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) } // %d\n'


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        sum_problem(root / "sum", 1)
        for number in range(1, 5):
            (root / "a.go").write_text(SOURCE % number)
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            judge(root, "run", "sum", "a.go")
            print(f"source {number}: {sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before:.2f} s")


if __name__ == "__main__":
    main()
