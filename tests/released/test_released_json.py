"""The JSON of 0.1.0, from real runs. A later release may add keys, so add lines here and change none."""

import typing

import pytest

from support import SETTINGS, SUM_CHECKER, SUM_PY

NUMBER = int | float
FINDING = {
    "kind": str, "message": str, "problem": str, "submission": str | None, "input": str, "output": str,
    "waiver": str | None,
}  # fmt: skip
SANDBOX = {"mode": "auto", "enforced": [str], "missing": list}
TEST = {"name": str, "verdict": str, "message": str, "time_s": NUMBER, "memory_kib": int, "borderline": bool}
EXCERPTS = {"input": "20 22", "output": "3", "answer": "42", "stderr": "", "transcript": ""}
RESULT = {
    "problem": "sum", "submission": str, "author": None, "author_id": None, "late": False, "attempts": 1,
    "language": "python", "toolchain": str, "worker": None, "verdict": str, "message": str, "score": NUMBER,
    "max_score": NUMBER, "time_s": NUMBER, "memory_kib": int, "groups": list, "tests": [TEST],
}  # fmt: skip
REPORT = {
    "runs": {"executed": int, "reused": int}, "sandbox": SANDBOX, "findings": list, "warnings": list, "margins": list,
    "changes": list, "results": [RESULT],
}  # fmt: skip
PROBLEM = {
    "name": str, "title": str, "path": str, "limits": {"time_limit": NUMBER, "memory": NUMBER, "output": NUMBER},
    "checker": str, "tests": int, "max_score": NUMBER,
}  # fmt: skip
GROUPED = SETTINGS + "groups: [{name: both, points: 30, tests: ['1', '2'], scoring: sum}]\n"
PLANNED = SETTINGS + "generate: [{name: made, seed: 1, size: 9}]\n"
PAIRS = "def generate(rng, size):\n    return f'{rng.randint(0, size)} {rng.randint(0, size)}\\n'\n"
WRONG = "print(3)\n"


def assert_fits(value, shape, path):
    """A shape is a type, a value, a dict of the keys that must be there, or a list of the one shape of every item."""
    if isinstance(shape, dict):
        assert isinstance(value, dict), path
        for key, inner in shape.items():
            assert key in value, f"{path}.{key} is gone"
            assert_fits(value[key], inner, f"{path}.{key}")
    elif isinstance(shape, list):
        assert isinstance(value, list), path
        assert value, f"{path} is empty, so its items cannot be checked"
        for index, item in enumerate(value):
            assert_fits(item, *shape, f"{path}[{index}]")
    elif isinstance(shape, type) or typing.get_args(shape):
        assert type(value) in (typing.get_args(shape) or [shape]), f"{path} is {value!r}"
    else:
        assert (value, type(value)) == (shape, type(shape)), path


def printed(w, line, shape, status=0):
    document = w.json(*line.split(), status=status)
    assert_fits(document, {"schema": 1} | shape, line)
    return document


def test_list(w):
    names = {each["name"] for each in printed(w, "list", {"problems": [PROBLEM]})["problems"]}
    assert names >= {"and-array", "deathstar", "restoring-table"}


def test_show(w):
    w.problem({"sample/1": ("1 2\n", "3\n")}, files={"statement.md": "Add them.\n"})
    samples = [{"name": "sample/1", "input": "1 2\n", "answer": "3\n"}]
    printed(w, "show sum", PROBLEM | {"name": "sum", "title": "Sum", "tests": 1, "statement": str, "samples": samples})


def test_run(w):
    w.problem(settings=GROUPED), w.write("a.py", WRONG)
    groups = [{"name": "both", "verdict": "WA", "score": 15, "max_score": 30}]
    result = RESULT | {"submission": "a.py", "verdict": "WA", "score": 15, "max_score": 30, "groups": groups}
    report = printed(w, "run sum a.py", REPORT | {"runs": {"executed": 2, "reused": 0}, "results": [result]}, status=1)
    assert_fits(report["results"][0]["tests"][1], EXCERPTS, "the failed test")


def test_check(w):
    w.problem(), w.tree(".", {"given": "1 2\n", "three": "3\n", "four": "4\n"})
    printed(w, "check sum given three three", {"verdict": "AC", "message": str, "share": 1.0})
    printed(w, "check sum given four three", {"verdict": "WA", "message": str, "share": 0.0}, status=1)


def test_verify(w):
    w.problem(files={"solution.py": SUM_PY, "submissions/accepted/wrong.py": WRONG})
    margin = {"problem": "sum", "time_limit": NUMBER, "slowest_accepted": NUMBER, "fastest_too_slow": None}
    margin |= {"stopped": False, "suggested_limit": NUMBER}
    findings = [FINDING | {"submission": str}]
    printed(w, "verify sum", REPORT | {"findings": findings, "margins": [margin]}, status=1)


def test_grade_and_report(w):
    w.problem(), w.write("roster.csv", "name,id\nblip,7\n"), w.write("class/blip.py", SUM_PY)
    who = {"problem": "sum", "author": "blip", "author_id": "7"}
    found = who | {"submission": "class/blip.py", "late": False, "files": [str], "message": str}
    line = "grade sum class --roster roster.csv"
    printed(w, f"{line} --dry-run", {"submissions": [found]})
    printed(w, line, REPORT | {"runs": {"executed": 2, "reused": 0}, "results": [RESULT | who]})
    printed(w, line, REPORT | {"runs": {"executed": 0, "reused": 2}, "results": [RESULT | who]})
    w.write("class/blip.py", WRONG)
    change = who | {"before": {"verdict": "AC", "score": 100}, "after": {"verdict": "WA", "score": 0}}
    printed(w, line, REPORT | {"changes": [change], "results": [RESULT | who]})
    report = printed(w, "report", REPORT | {"sandbox": None, "results": [RESULT | who]})
    assert_fits(report["results"][0]["tests"][1], EXCERPTS, "the failed test")


def test_a_row_with_nothing_to_judge_and_a_warning(w):
    w.problem(), w.write("class/blip/essay.pdf", "%PDF"), w.write("roster.csv", "name\nfizz\n")
    line = "grade sum class --roster roster.csv"
    nothing = {"author": str, "verdict": "UNJUDGED", "score": None, "language": None, "toolchain": None}
    printed(w, line, {"warnings": [str], "results": [RESULT | nothing | {"attempts": int, "tests": list}]})


def test_new(w):
    assert "problem.yaml" in printed(w, "new fresh", {"path": "fresh", "files": [str]})["files"]


def test_generate(w):
    w.problem(settings=PLANNED, files={"solution.py": SUM_PY, "generator.py": PAIRS})
    printed(w, "generate sum", {"files": [str], "findings": list})
    w.write(
        "sum/generator.py", "import os\ndef generate(rng, size):\n    return f'1 {int(os.urandom(8).hex(), 16)}\\n'"
    )
    printed(w, "generate sum", {"files": list, "findings": [FINDING]}, status=1)


def test_stress(w):
    w.problem(files={"solution.py": SUM_PY, "generator.py": PAIRS}), w.write("a.py", WRONG)
    finding = FINDING | {"submission": str, "verdict": "WA", "saved": str}
    printed(w, "stress sum a.py --seconds 60 --save", {"findings": [finding], "inputs_tried": int}, status=1)


def test_audit_of_the_checker(w):
    lenient = SUM_CHECKER.replace("total != a + b", "total < a + b")
    w.problem(files={"solution.py": SUM_PY, "checker.py": lenient})
    counts = {"outputs_tried": int, "waived": int, "complete": bool}
    printed(w, "audit sum --only checker", {"findings": [FINDING], "checker": counts, "tests": None}, status=1)


def test_audit_of_the_tests(w):
    solution = "a, b = map(int, input().split())\nprint(a + b)\n"
    w.problem({"1": ("1 0\n", "1\n")}, files={"solution.py": solution, "generator.py": PAIRS})
    counts = {"mutants": int, "killed": int, "survived": int, "untried": int, "saved": [str], "skipped": None}
    printed(w, "audit sum --only tests --save", {"findings": [FINDING], "checker": None, "tests": counts}, status=1)


def test_export(w):
    w.problem(files={"solution.py": SUM_PY})
    assert "problem.yaml" in printed(w, "export sum --format kattis -o out", {"path": "out", "files": [str]})["files"]


def test_schema(w):
    schema = w.json("schema", status=0)
    assert schema["$schema"] == "https://json-schema.org/draft/2020-12/schema"
    keys = schema["$defs"][schema["$ref"].rpartition("/")[2]]["properties"]
    assert set(keys) >= {
        "format",
        "name",
        "limits",
        "scoring",
        "points",
        "testdata",
        "checker",
        "groups",
        "interactor",
        "passes",
        "input_file",
        "output_file",
        "generate",
        "waive",
    }


def test_doctor(w):
    """Without the compilers, whose self-tests are slow."""
    absent = ("pypy", "c", "cpp", "java", "javascript", "rust", "go", "kotlin", "csharp", "mono")
    with (w.root / "config/judge/languages.yaml").open("a") as languages:
        languages.writelines(f"{name}: {{tool: /absent}}\n" for name in absent)
    language = {"id": str, "name": str, "status": str, "version": str | None, "path": str | None, "message": str}
    shape = {"system": str, "jobs": int, "cache": str, "sandbox": SANDBOX, "languages": [language]}
    diagnosis = printed(w, "doctor", shape | {"guards": [{"name": str, "promise": str, "enforced": bool}]})
    statuses = {each["id"]: each["status"] for each in diagnosis["languages"]}
    assert statuses.items() >= ({"python": "ok"} | dict.fromkeys(absent, "missing")).items()
    guards = {"read", "write", "metadata", "network", "signals", "inspect", "processes", "memory", "scratch"}
    assert {each["name"] for each in diagnosis["guards"]} >= guards | {"environment"}


@pytest.mark.parametrize(
    ("value", "shape"),
    [
        ({}, {"a": int}),
        ({"a": "1"}, {"a": int}),
        (True, NUMBER),
        (None, str),
        ([], [str]),
        (["a", 1], [str]),
        (0, False),
    ],
)
def test_a_broken_promise_is_noticed(value, shape):
    with pytest.raises(AssertionError):
        assert_fits(value, shape, "")
