"""How many mutants of a C++ reference `judge audit` tries in a minute, with the header precompiled."""

import json
import resource
import sys
import tempfile
from pathlib import Path

from benchmarks.common import judge

TESTS = 20
# Shortest paths from vertex 1.
SOLUTION = """\
#include <bits/stdc++.h>
using namespace std;
int main() {
    int n, m;
    cin >> n >> m;
    vector<vector<pair<int, int>>> edges(n + 1);
    for (int i = 0; i < m; i++) {
        int a, b, w;
        cin >> a >> b >> w;
        edges[a].push_back({b, w});
        edges[b].push_back({a, w});
    }
    vector<long long> best(n + 1, -1);
    priority_queue<pair<long long, int>> queue;
    queue.push({0, 1});
    while (!queue.empty()) {
        auto [cost, at] = queue.top();
        queue.pop();
        if (best[at] >= 0) continue;
        best[at] = -cost;
        for (auto [to, w] : edges[at]) queue.push({cost - w, to});
    }
    long long total = 0, farthest = 0;
    for (int i = 1; i <= n; i++) {
        total = (total + best[i] * i) % 1000000007;
        farthest = max(farthest, best[i]);
    }
    cout << total << ' ' << farthest << '\\n';
}
"""


def write_problem(folder: Path) -> None:
    (folder / "testdata").mkdir(parents=True)
    (folder / "problem.yaml").write_text("name: Paths\n")
    (folder / "solution.cpp").write_text(SOLUTION)
    for n in range(5, 5 * TESTS + 1, 5):
        edges = [f"{a} {b} {a * b % 97}\n" for a in range(1, n) for b in (a + 1, a * 7 % n + 1)]
        (folder / f"testdata/{n}.in").write_text(f"{n} {len(edges)}\n{''.join(edges)}")


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main(seconds: str = "60") -> None:
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        write_problem(root / "paths")
        (root / "other.cpp").write_text(SOLUTION + "\n")
        judge(root, "run", "paths", "paths/solution.cpp", "other.cpp")  # a second source has the header precompiled
        before = cpu_seconds()
        audit = judge(root, "audit", "paths", "--only", "tests", "-j", 2, "--seconds", seconds, "--json")
        used = cpu_seconds() - before
    counts = json.loads(audit.stdout)["tests"]
    tried = counts["mutants"] - counts["untried"]
    print(f"{tried} mutants in {audit.seconds:.1f} s with -j 2: {60 * tried / audit.seconds:.0f} a minute")
    print(f"{used / tried:.2f} s of CPU time each; {counts['survived']} survived, {counts['invalid']} did not compile")


if __name__ == "__main__":
    main(*sys.argv[1:])
