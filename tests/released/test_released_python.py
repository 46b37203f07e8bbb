"""What 0.1.0 promised to Python code. A later release may add to it, so add lines here and change none."""

import importlib
import inspect
import random
import typing
from array import array
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

import pytest

import checkers
import judge
from checkers import and_arrays, and_sums, and_table
from support import SETTINGS, SUM_PY

NAMES = {
    judge: "Advanced Cluster Event Grading JudgeError Judged Notice Options Package Report Result Started TestResult "
    "Tested UsageError Verdict grade load_problem load_problems read_results run",
    checkers: "InvalidInput Reader WrongAnswer",
}
# Each lambda stands for a signature.
SIGNATURES = {
    "judge.load_problem": lambda problem, options=None: ...,
    "judge.load_problems": lambda problems, options=None: ...,
    "judge.run": lambda problem, sources, options=None, listener=None: ...,
    "judge.grade": lambda problems, paths, grading=None, options=None, listener=None: ...,
    "judge.read_results": lambda db="results.db", listener=None: ...,
    "judge.Options": lambda *, jobs=None, lang=None, all_tests=False, time_limit=None, memory_limit=None, sandbox=None,
    python=None, languages=None, testlib=None, cache=None: ...,
    "judge.Grading": lambda *, db="results.db", pattern=None, roster=None, keep="best", rerun=False, cluster=None,
    ignore=(): ...,
    "judge.Cluster": lambda address, insecure=False, tls_ca_file=None, tls_cert=None, tls_key=None: ...,
    "judge.Started": lambda stage, total: ...,
    "judge.Advanced": lambda steps=1: ...,
    "judge.Tested": lambda problem, submission, test: ...,
    "judge.Judged": lambda result: ...,
    "judge.Notice": lambda message: ...,
    "checkers.Reader": lambda data, name, fault: ...,
    "checkers.Reader.token": lambda self: ...,
    "checkers.Reader.int": lambda self, low=None, high=None: ...,
    "checkers.Reader.ints": lambda self, count, low=None, high=None: ...,
    "checkers.Reader.int32s": lambda self, count: ...,
    "checkers.Reader.float": lambda self, low=None, high=None: ...,
    "checkers.Reader.line": lambda self: ...,
    "checkers.Reader.row": lambda self, count, low=None, high=None: ...,
    "checkers.Reader.rest": lambda self: ...,
    "checkers.Reader.at_end": lambda self: ...,
    "checkers.Reader.end": lambda self: ...,
    # A copy of a bundled problem's folder imports these.
    "checkers.and_table.format_table": lambda a, diagonal: ...,
    "checkers.and_table.check_table": lambda given, output: ...,
    "checkers.and_table.validate_table": lambda given, max_n, diagonal: ...,
    "checkers.and_sums.and_sums": lambda a: ...,
    "checkers.and_sums.first_impossible_length": lambda b: ...,
    "checkers.and_arrays.random_array": lambda rng, n, max_value, shape: ...,
}  # fmt: skip
NONE = type(None)
RESULT = {
    "problem": str, "submission": str, "author": str, "author_id": str, "late": bool, "attempts": int, "language": str,
    "toolchain": str, "worker": NONE, "verdict": judge.Verdict, "message": str, "score": Fraction,
    "max_score": Fraction, "time_s": float, "memory_kib": int, "groups": tuple, "tests": Sequence,
    "failure": judge.TestResult,
}  # fmt: skip
TEST = {
    "name": str, "verdict": judge.Verdict, "message": str, "time_s": float, "memory_kib": int, "borderline": bool,
    "sample": bool,
}  # fmt: skip
EVENTS = {
    judge.Started: {"stage": str, "total": int},
    judge.Advanced: {"steps": int | float},
    judge.Tested: {"problem": str, "submission": str, "test": judge.TestResult},
    judge.Judged: {"result": judge.Result},
    judge.Notice: {"message": str},
}


def reader(text, fault=checkers.WrongAnswer):
    return checkers.Reader(text.encode(), "output", fault)


def assert_frozen_with(value, fields):
    for name, kind in fields.items():
        assert isinstance(getattr(value, name), kind), f"{type(value).__name__}.{name}"
        with pytest.raises(AttributeError):
            setattr(value, name, None)


@pytest.mark.parametrize("package", NAMES, ids=lambda package: package.__name__)
def test_every_name_is_still_public(package):
    assert [name for name in NAMES[package].split() if name not in package.__all__ or not hasattr(package, name)] == []
    assert Path(package.__file__).with_name("py.typed").exists()


@pytest.mark.parametrize("name", SIGNATURES)
def test_every_call_that_worked_still_does(name):
    package, *path = name.split(".")
    function = importlib.import_module(package)
    for part in path:
        function = getattr(function, part)
    released, now = inspect.signature(SIGNATURES[name]).parameters, inspect.signature(function).parameters
    assert {key: (now[key].kind, now[key].default) for key in released if key in now} == {
        key: (each.kind, each.default) for key, each in released.items()
    }
    positional = [key for key, each in released.items() if each.kind is each.POSITIONAL_OR_KEYWORD]
    assert list(now)[: len(positional)] == positional
    inspect.signature(function).bind(**released)  # whatever is new is optional


def test_verdicts_are_strings():
    for name in ("AC", "PA", "WA", "TLE", "MLE", "OLE", "RE", "CE", "JE", "SKIPPED", "UNJUDGED"):
        assert judge.Verdict[name] is judge.Verdict(name)
        assert judge.Verdict[name] == str(judge.Verdict[name]) == name


def test_errors_are_told_apart(w):
    errors = [judge.UsageError, judge.JudgeError, checkers.WrongAnswer, checkers.InvalidInput]
    assert all(issubclass(error, Exception) and str(error("why")) == "why" for error in errors)
    assert [(a, b) for a in errors for b in errors if a is not b and issubclass(a, b)] == []
    with pytest.raises(judge.UsageError):
        judge.read_results(w.root / "absent.db")


@pytest.mark.parametrize("name", ["Options", "Grading", "Cluster"])
def test_settings_keep_what_they_are_given(w, monkeypatch, name):
    monkeypatch.chdir(w.tree(".", dict.fromkeys(("ca.pem", "cert.pem", "key.pem"), "")))
    given = {
        "Options": {
            "jobs": 2, "lang": "c", "all_tests": True, "time_limit": 1.5, "memory_limit": 64, "sandbox": "strict",
            "python": "python3", "languages": "languages.yaml", "testlib": "testlib.h", "cache": "cache",
        },
        "Grading": {
            "db": "week1.db", "pattern": "{author}.*", "roster": "roster.csv", "keep": "last", "rerun": True,
            "cluster": judge.Cluster("127.0.0.1:8786"), "ignore": ("notes",),
        },
        "Cluster": {
            "address": "tls://127.0.0.1:8786", "insecure": False, "tls_ca_file": "ca.pem", "tls_cert": "cert.pem",
            "tls_key": "key.pem",
        },
    }[name]  # fmt: skip
    settings = getattr(judge, name)(**given)
    assert {key: getattr(settings, key) for key in given} == given
    assert_frozen_with(settings, {key: type(value) for key, value in given.items()})


def test_values_from_real_work_keep_their_fields(w, shared_cache):
    options, events = judge.Options(cache=shared_cache), []
    w.problem(settings=SETTINGS + "groups: [{name: both, points: 30, tests: ['1', '2'], scoring: sum}]\n")
    w.tree("class", {"blip.py": SUM_PY, "stranger.py": SUM_PY})
    grading = judge.Grading(db=w.root / "results.db", roster=w.write("roster.csv", "name,id\nblip,7\n"))
    (package,) = judge.load_problems(w.root / "sum", options)
    judge.grade([package], [w.root / "class"], grading, options, events.append)
    w.write("class/blip.py", "print(3)")
    report = judge.grade(package, w.root / "class", grading, options)

    assert_frozen_with(package, {"name": str, "title": str, "statement": str})
    assert_frozen_with(report, {"results": tuple, "executed": int, "reused": int, "changes": tuple})
    assert_frozen_with(report.sandbox, {"mode": str, "enforced": tuple, "missing": tuple})
    (change,) = report.changes
    assert_frozen_with(change, {"result": judge.Result, "verdict_before": judge.Verdict, "score_before": Fraction})
    for result in (report.results[0], judge.read_results(grading.db).results[0]):
        assert (result.author, result.verdict, result.score, result.failure.name) == ("blip", "WA", 15, "2")
        assert_frozen_with(result, RESULT)
        (group,) = result.groups
        assert_frozen_with(group, {"name": str, "verdict": judge.Verdict, "score": Fraction, "max_score": Fraction})
        passed, failed = result.tests
        assert_frozen_with(passed, TEST | {"evidence": NONE})
        assert_frozen_with(failed, TEST)
        assert_frozen_with(failed.evidence, dict.fromkeys(("input", "output", "answer", "stderr", "transcript"), str))
    for kind, fields in EVENTS.items():
        assert kind in typing.get_args(judge.Event)
        assert_frozen_with(next(event for event in events if isinstance(event, kind)), fields)

    ran = judge.run(judge.load_problem(w.root / "sum", options), [w.root / "class/stranger.py"], options)
    assert (type(package), type(ran)) == (judge.Package, judge.Report)
    assert [(each.verdict, each.author, each.failure) for each in ran.results] == [("AC", None, None)]


def test_the_reader_gives_the_same_types():
    given = reader("word -7 1 2 3 4 2.5e1\nwhole line\n5 6\nthe rest")
    read = [given.token(), given.int(), given.ints(2), given.int32s(2), given.float(), given.line(), given.row(2)]
    read += [given.at_end(), given.rest(), given.at_end(), given.end()]
    wanted = ["word", -7, [1, 2], array("i", [3, 4]), 25.0, "whole line", [5, 6], False, b"the rest", True, None]
    assert [(each, type(each)) for each in read] == [(each, type(each)) for each in wanted]
    assert reader("5").int(5, 5) == 5
    with pytest.raises(checkers.WrongAnswer):
        reader("6").int(0, 5)


def test_a_copy_of_a_table_problem_still_works():
    assert and_table.MAX_VALUE == 10**9
    table = and_table.format_table([1, 3], -1)
    assert table == "2\n-1 1\n1 -1\n"
    and_table.check_table(reader(table), reader("1 1"))
    with pytest.raises(checkers.WrongAnswer):
        and_table.check_table(reader(table), reader("1 2"))
    and_table.validate_table(reader(table, checkers.InvalidInput), 2, -1)
    with pytest.raises(checkers.InvalidInput):
        and_table.validate_table(reader(table, checkers.InvalidInput), 2, 0)


def test_a_copy_of_the_array_problem_still_works():
    assert (and_sums.MAX_VALUE, and_sums.MODULUS) == (2**29 - 1, 10**9 + 7)
    assert and_sums.and_sums([1, 3, 7]) == [11, 5, 1]
    assert and_sums.first_impossible_length([11, 5, 1]) is None
    assert and_sums.first_impossible_length([0, 1]) == 1


def test_a_seed_gives_the_same_array_so_that_stored_sums_hold():
    arrays = {
        shape: and_arrays.random_array(random.Random(1), 4, 1000, shape)
        for shape in (None, "dense", "rare", "nearly-full", "equal")
    }
    assert arrays == {
        None: [332, 16, 16, 778],
        "dense": [137, 582, 867, 821],
        "rare": [260, 64, 64, 21],
        "nearly-full": [763, 959, 959, 490],
        "equal": [137, 137, 137, 137],
    }
