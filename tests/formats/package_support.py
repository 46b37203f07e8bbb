"""Judges a program on a package that a test has loaded."""

from types import SimpleNamespace

import judge
from judge.errors import JudgeError
from judge.graders.protocols import interpret
from judge.graders.scoring import Scorer, outcome
from judge.model import results


def options(w):
    return judge.Options(cache=w.env["JUDGE_CACHE"], jobs=1)


def run(w, package, code, name="a.py"):
    return judge.run(package, w.write(name, code), options(w)).results[0]


def wrong_on(number, printed="'no'"):
    return f"n = int(input().split()[0])\nprint({printed} if n == {number} else n)\n"


def earned(package, status, stderr="", **feedback):
    """The verdict and score if the package's checker ends like this on every test. `score=1` writes score.txt."""
    ending = SimpleNamespace(exit_code=status, stderr=stderr.encode())
    files = {f"{name}.txt": str(content).encode() for name, content in feedback.items()}
    try:
        checked = interpret(package.checker, ending, b"", files)
    except JudgeError:
        return "JE"
    result = results.TestResult("1", checked.verdict, share=checked.share, points=checked.points, scored=checked.scored)
    walk = Scorer(package.scoring).walk()
    next(walk)
    try:
        while True:
            walk.send(result)
    except StopIteration as end:
        return "JE" if end.value.is_judge_error else (outcome(package.scoring, end.value)[0], float(end.value.score))
