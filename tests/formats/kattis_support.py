"""Small Kattis packages, whose task is to repeat a number."""

import pytest

import judge
from judge.authoring.verify.run import verify

LEGACY = "limits: {time_limit: 5}\n"
MODERN = "problem_format_version: 2025-09\n" + LEGACY
ECHO = "print(input())\n"


def cases(*names):
    """The nth has n as its input and its answer."""
    return {f"data/{name}.{end}": f"{n}\n" for n, name in enumerate(names, 1) for end in ("in", "ans")}


def wrong_on(*numbers):
    return f"n = int(input())\nprint(-1 if n in {numbers} else n)\n"


def validator(body):
    """An output validator that knows `said`, `args` and `leave`, and accepts unless `body` exits."""
    return (
        "import sys\ngiven, answer, feedback, *args = sys.argv[1:]\nsaid = sys.stdin.read().strip()\n"
        f"def leave(name, text): open(feedback + name, 'w').write(str(text))\n{body}\nsys.exit(42)\n"
    )


class Kattis:
    def __init__(self, workspace):
        self._workspace = workspace
        self._options = judge.Options(jobs=1, cache=workspace.env["JUDGE_CACHE"])
        self.root = workspace.root / "echo"

    def load(self, settings, files):
        tests = {} if any(name.endswith(".in") for name in files) else cases("secret/1")
        self._workspace.tree("echo", {"problem.yaml": settings, **tests, **files})
        return judge.load_problem(self.root, self._options)

    def refusal(self, settings, files):
        with pytest.raises(judge.UsageError) as caught:
            self.load(settings, files)
        return str(caught.value)

    def run(self, package, code, listener=None):
        return judge.run(package, self._workspace.write("attempt.py", code), self._options, listener).results[0]

    def earns(self, package, code):
        result = self.run(package, code)
        return result.verdict, result.score

    def verify(self, package):
        return verify([package], self._options)

    def surprises(self, package):
        return {finding.submission or finding.message for finding in self.verify(package).findings}
