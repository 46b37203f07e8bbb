import shutil
import zipfile

import pytest
from package_support import earned, options, run, wrong_on

import judge
from support import SUM_PY, needs, sum_c

CHECKER = """\
import sys
got, wanted = (open(path).read().split() for path in sys.argv[2:4])
if got[:1] == ["points"]:
    print(*got, file=sys.stderr)
    sys.exit(7)
sys.exit(got != wanted)
"""
TWO_TESTS = '<test method="manual" sample="true"/><test method="manual"/>'
DATA = {f"tests/0{n}{suffix}": content for n in (1, 2, 3) for suffix, content in (("", f"{n} 0\n"), (".a", f"{n}\n"))}


def program(tag, path, kind="python.3", attributes="", inner=""):
    return f'<{tag} {attributes}><source path="{path}" type="{kind}"/><binary path="gone.exe"/>{inner}</{tag}>'


def solutions(*tagged):
    listed = (program("solution", path, *rest[:1], attributes=f'tag="{tag}"', inner="".join(rest[1:]))
              for tag, path, *rest in tagged)  # fmt: skip
    return f"<solutions>{''.join(listed)}</solutions>"


def group(name, policy, *requires):
    dependencies = "".join(f'<dependency group="{each}"/>' for each in requires)
    return f'<group name="{name}" points-policy="{policy}"><dependencies>{dependencies}</dependencies></group>'


def descriptor(tests=TWO_TESTS, judging="", groups="", assets="", files=""):
    return f"""<?xml version="1.0" encoding="utf-8"?>
<problem short-name="sum">
<names><name language="russian" value="Сумма"/><name language="english" value="Sum"/></names>
<statements><statement language="english" path="gone.tex" type="application/x-tex"/></statements>
<judging {judging}><testset name="tests">
<time-limit>5500</time-limit><memory-limit>134217728</memory-limit><test-count>{tests.count("<test ")}</test-count>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests>{tests}</tests><groups>{groups}</groups>
</testset></judging>
<files>{files}</files>
<assets>{assets}</assets>
</problem>"""


def load(w, xml, files=DATA):
    return judge.load_problem(w.tree("sum", {"problem.xml": xml, **files}), options(w))


def test_limits_title_and_statement(w):
    package = load(w, descriptor(), DATA | {"statement-sections/english/legend.tex": "Add $a$ and $b$."})
    assert (package.title, package.limits.time_s, package.limits.memory) == ("Sum", 5.5, 128 << 20)
    assert [(test.name, test.sample) for test in package.tests] == [("01", True), ("02", False)]
    assert "Add $a$" in package.statement
    assert package.testdata is None


@pytest.mark.parametrize("wrapper", ["", "sum-1$windows/"])
def test_a_zip_from_windows(w, wrapper):
    xml = descriptor(assets=program("checker", "Files\\Check.py")).replace("tests/%", "tests\\%")
    with zipfile.ZipFile(w.root / "sum.zip", "w") as archive:
        for name, content in {"problem.xml": "\ufeff" + xml, "files/check.py": CHECKER, **DATA}.items():
            archive.writestr(wrapper + name, content.replace("\n", "\r\n"))
    assert run(w, judge.load_problem(w.root / "sum.zip", options(w)), SUM_PY).verdict == "AC"


def test_missing_inputs_and_answers_are_made_outside_the_package(w):
    tests = """<test cmd='gen "1 2"' method="generated"/><test cmd="gen.exe 3" from-file="2" method="generated"/>"""
    declared = f'<resources><file path="files/lib.py"/></resources><executables>{program("executable", "files/gen.py")}'
    xml = descriptor(tests, files=declared + "</executables>", assets=solutions(("main", "ok.py")))
    generator = "import sys, lib\nprint(sys.argv[1])\nopen('2', 'w').write(lib.TEXT)\n"
    package = load(w, xml, {"files/gen.py": generator, "files/lib.py": "TEXT = '4 5'", "ok.py": SUM_PY})
    assert run(w, package, "print({'1 2': 3, '4 5': 9}[input()])").verdict == "AC"
    assert not (w.root / "sum/tests").exists()


def test_groups_points_and_dependencies(w):
    tests = '<test group="a" points="0"/><test group="a" points="30.5"/><test group="b" points="20"/>'
    for policy, requires, scores in [
        ("complete-group", ["a"], [0, 30.5]),
        ("complete-group", [], [20, 30.5]),
        ("each-test", [], [50.5, 30.5]),
    ]:
        package = load(w, descriptor(tests, groups=group("a", policy) + group("b", "each-test", *requires)))
        assert [run(w, package, wrong_on(number)).score for number in (1, 3)] == scores


@pytest.mark.parametrize(("judging", "score"), [("", 21), ('treat-points-from-checker-as-percent="true"', 20.4)])
def test_the_scale_of_a_checkers_points(w, judging, score):
    xml = descriptor('<test points="20"/><test points="40"/>', judging, assets=program("checker", "check.py"))
    result = run(w, load(w, xml, DATA | {"check.py": CHECKER}), wrong_on(2, "'points 1'"))
    assert (result.verdict, float(result.score)) == ("PA", score)


@pytest.mark.parametrize(
    ("points", "checker", "ending", "expected"),
    [
        (["0.0", "0.0"], CHECKER, (7, "points 0.25"), ("AC", 0.5)),
        (["0.0", "0.0"], CHECKER, (1, "wrong answer"), ("WA", 0)),
        (["0.0", "10"], CHECKER, (7, "points 4"), ("PA", 8)),
        (["0.0", "0.0"], "gives no score", (0, "ok"), ("AC", 100)),
        (["", ""], CHECKER, (0, "ok"), ("AC", 100)),
        (["", ""], CHECKER, (7, "points 0.25"), "JE"),
        (["", ""], "gives no score", (7, "points 0.25"), "JE"),
    ],
)
def test_a_checkers_points_on_a_test_that_has_none(w, points, checker, ending, expected):
    xml = descriptor("".join(f'<test points="{each}"/>' for each in points), assets=program("checker", "check.py"))
    assert earned(load(w, xml, DATA | {"check.py": checker}), *ending) == expected


def test_the_checker_is_told_the_group_and_the_interactor_is_not(w):
    files = {
        "talk.py": "import sys\nsys.exit(len(sys.argv) != 4)",
        "check.py": "import sys\nsys.exit(sys.argv[4:] != ['--testset', 'tests', '--group', 'a'])",
    }
    xml = descriptor('<test group="a"/>', assets=program("checker", "check.py") + program("interactor", "talk.py"))
    assert run(w, load(w, xml, DATA | files), "").verdict == "AC"


@pytest.mark.parametrize(
    ("reader", "args"), [("registerTestlibCmd", ("--testset", "tests")), ("registerValidation", ())]
)
def test_a_checker_with_an_old_testlib_is_not_told_the_testset(w, reader, args):
    header = f'void registerTestlibCmd(int);\nvoid registerTestlibCmd(int) {{\n}}\nvoid {reader}() {{ "--testset"\n}}'
    xml = descriptor(assets=program("checker", "check.cpp", "cpp.g++17"))
    package = load(w, xml, DATA | {"check.cpp": '#include "testlib.h"', "testlib.h": header})
    assert package.tests[0].setup.checker_args == args


def test_a_stock_checker_whose_source_is_left_out(w):
    xml = descriptor(assets=program("checker", "files/check.cpp", "cpp.g++17", 'name="std::rcmp4.cpp"'))
    assert run(w, load(w, xml), "print(int(input()[0]) + 0.00001)").verdict == "AC"


def test_named_files(w):
    package = load(w, descriptor(judging='input-file="sum.in" output-file="stdout"'))
    assert run(w, package, "print(open('sum.in').read()[0])").verdict == "AC"


def test_two_interactive_runs(w):
    interactor = "import sys\nprint(open(sys.argv[1]).read()[0], flush=True)\nopen(sys.argv[2], 'w').write(input())\n"
    assets = program("interactor", "talk.py", inner="<runs><run>1</run><run>2</run></runs>")
    assets, twice = assets + solutions(("main", "ok.py")), "print(2 * int(input()))"
    xml = descriptor('<test method="manual"/>', 'run-count="2"', assets=assets + program("checker", "check.py"))
    package = load(w, xml, {"tests/01": "1", "ok.py": twice, "talk.py": interactor, "check.py": CHECKER})
    assert run(w, package, twice).verdict == "AC"
    assert run(w, package, "print(4 * int(input()))").verdict == "WA"


@needs("gcc")
def test_graders_go_with_submissions_of_their_language(w):
    marks = '<stages><stage name="compile"/></stages><assets><asset name="solution"/></assets>'
    graders = {"grader.c": sum_c("a = add(a, b); b = 0;", "long add(long, long);")}
    graders["main.py"] = "import solution\nprint(solution.add(*map(int, input().split())))\n"
    listed = f'<file path="grader.c" for-types="c.*">{marks}</file>'
    listed += f'<file path="main.py" for-types="python.*">{marks}</file>'
    package = load(w, descriptor(files=f"<resources>{listed}</resources>"), DATA | graders)
    assert run(w, package, "long add(long a, long b) { return a + b; }", "a.c").verdict == "AC"
    assert run(w, package, "def add(a, b): return a + b", "main.py").verdict == "AC"


@needs("g++")
def test_a_solution_from_windows_may_use_a_name_of_posix(w):
    xml = descriptor(assets=solutions(("main", "ok.cpp", "cpp.g++11"))).replace(".a<", ".missing<")
    package = load(w, xml, DATA | {"ok.cpp": "\ufeff" + sum_c("a += link[0];", "int link[9];")})
    assert run(w, package, SUM_PY).verdict == "AC"


def test_verify_holds_solutions_to_their_tags_and_validates_by_group(w):
    extra = '<extra-tags><extra-tag group="b" tag="accepted"/></extra-tags>'
    assets = f"<validators>{program('validator', 'val.py')}</validators>" + solutions(
        ("wrong-answer", "wa.py"),
        ("main", "ok.py"),
        ("accepted", "old.py", "python.2"),
        ("do-not-run", "never.py"),
        ("rejected", "extra.py", "python.3", extra),
    )
    files = {"wa.py": wrong_on(1), "ok.py": SUM_PY, "old.py": "print 1", "extra.py": wrong_on(2)}
    files["val.py"] = "import sys\nsys.exit(sys.argv[1:] != ['--testset', 'tests', '--group', 'a'])\n"
    load(w, descriptor('<test group="a"/><test group="b"/>', assets=assets), DATA | files)
    report = w.json("verify", "sum", "-j1")
    assert [result["submission"] for result in report["results"]] == ["ok.py", "wa.py", "extra.py"]
    assert [finding["message"].split(":")[0] for finding in report["findings"]] == ["02", "extra.py"]
    assert any("skipped old.py" in warning for warning in report["warnings"])


REFUSALS = {
    "not valid XML": descriptor()[:-5],
    "DOCTYPE": '<!DOCTYPE p [<!ENTITY a "aaa"><!ENTITY b "&a;&a;">]><problem>&b;</problem>',
    "nested more than": "<problem>" * 100_000,
    "larger than": "<problem>" + " " * (5 << 20),
    "not a Polygon package": "<fps/>",
    "line 6: <test-count> must be": descriptor().replace("count>2", "count>999999999999"),
    "but 2 tests are listed": descriptor().replace("count>2", "count>3"),
    "must hold one number": descriptor().replace("%02d<", "%999999999d<"),
    "points must be": descriptor('<test points="1e999999999"/>'),
    "leads outside": descriptor().replace("tests/%02d<", "..\\tests/%02d<"),
    "tests/04, is not in": descriptor(TWO_TESTS * 2),
    "no main solution": descriptor().replace(".a<", ".b<"),
    "in a cycle": descriptor(groups=group("a", "each-test", "b") + group("b", "each-test", "a")),
    "does not exist": descriptor(groups=group("a", "each-test", "b")),
    "chain of more": descriptor(groups="".join(group(n, "", *range(n)[-1:]) for n in range(999))),
    "points-policy 'best'": descriptor('<test group="a"/>', groups=group("a", "best")),
    "without an interactor": descriptor(judging='run-count="2"'),
    "<runs>": descriptor(judging='run-count="2"', assets=program("interactor", "talk.py")),
    "<scorer>": descriptor(assets=program("scorer", "score.py")),
    "plain file name": descriptor(judging='output-file="../out"'),
    "a pipe": descriptor(TWO_TESTS + '<test /><test cmd="gen | shuffle"/>'),
}


@pytest.mark.parametrize("complaint", REFUSALS)
def test_refusals(w, complaint):
    with pytest.raises(judge.UsageError, match=complaint):
        load(w, REFUSALS[complaint])


def test_only_a_link_that_is_needed_must_stay_inside(w):
    load(w, descriptor())
    (w.root / "sum/tests/09").symlink_to("nowhere")
    load(w, descriptor())
    shutil.move(w.root / "sum/tests", w.root / "elsewhere")
    (w.root / "sum/tests").symlink_to("../elsewhere")
    with pytest.raises(judge.UsageError, match="leads outside"):
        load(w, descriptor(), {})


def scores(w, package):
    results = w.json("verify", package, status=0)["results"]
    return {result["submission"].rpartition("/")[2]: result["score"] for result in results}


def test_an_export_to_kattis_keeps_scores_tags_and_validation(w):
    tests = '<test group="b" points="10" sample="true"/><test group="b" points="30"/><test group="a" points="60"/>'
    by_group = '<extra-tags><extra-tag group="a" tag="accepted"/></extra-tags>'
    tagged = solutions(
        ("main", "main.py"),
        ("wrong-answer", "2.py", "python.3", by_group),
        ("rejected", "3.py"),
        ("time-limit-exceeded-or-accepted", "either.py"),
    )
    assets = f"<validators>{program('validator', 'valid.py')}</validators>" + tagged
    files = {f"{n}.py": wrong_on(n) for n in (2, 3)} | {"main.py": SUM_PY, "either.py": SUM_PY}
    files["valid.py"] = (
        "import sys\nsys.exit(sys.argv[1:] != ['--testset', 'tests', '--group', ' bba'[int(input()[0])]])"
    )
    files |= {"statement-sections/english/input.tex": r"Two numbers, $a \le b$ or \t{NO}."}
    groups = group("b", "each-test", "a") + group("a", "complete-group")
    w.tree("sum", {"problem.xml": descriptor(tests, groups=groups, assets=assets), **DATA, **files})
    w.json("export", "sum", "-o", "out", status=0)
    assert scores(w, "out") == {"main.py": 100, "either.py": 100, "2.py": 70, "3.py": 0}
    assert (w.root / "out/statement/problem.en.tex").read_text().split("\n\n")[1:] == [
        r"\section*{Input}",
        "Two numbers, $a \\le b$ or \\texttt{NO}.\n",
    ]


def test_an_export_joins_the_interactor_and_the_checker(w):
    interactor = (
        "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\nopen(sys.argv[2], 'w').write(input())\n"
    )
    assets = program("checker", "check.py") + program("interactor", "talk.py")
    assets += solutions(("main", "main.py"), ("wrong-answer", "2.py"))
    files = {"check.py": CHECKER, "talk.py": interactor, "main.py": SUM_PY, "2.py": wrong_on(2)}
    w.tree("sum", {"problem.xml": descriptor(assets=assets), **DATA, **files})
    w.json("export", "sum", "-o", "out", status=0)
    assert scores(w, "out") == {"main.py": 100, "2.py": 0}


@pytest.mark.parametrize(("code", "named"), [(CHECKER, "absolute points"), ("checker.group()", "the test's group")])
def test_an_export_that_would_change_a_score_is_refused(w, code, named):
    xml = descriptor('<test points="1"/>', assets=program("checker", "check.py"))
    assert named in w.refused(
        "export", w.tree("sum", {"problem.xml": xml, "check.py": code, **DATA}), "-o", "out", "--scores"
    )


SCORER = "import sys\nprint('points', open(sys.argv[2]).read(), file=sys.stderr)\nsys.exit(7)\n"


def test_a_test_without_points_is_worth_what_the_jurys_answer_gets(w):
    xml = descriptor('<test points="0.0"/>' * 2, assets=program("checker", "check.py"))
    package = load(w, xml, DATA | {"check.py": SCORER})
    results = [run(w, package, code) for code in ("print(0.001)", SUM_PY, "print(5)")]
    assert [(each.verdict, float(each.score), each.max_score) for each in results] == [
        ("PA", 0.002, 3),
        ("AC", 3, 3),
        ("AC", 10, 3),
    ]
    (graded,) = w.json("grade", "sum", w.tree("class", {"ann/a.py": "print(0.5)"}), "-j", "1")["results"]
    assert (graded["verdict"], graded["score"], graded["max_score"]) == ("PA", 1, 3)


def test_points_fall_short_of_an_answer_that_is_simply_accepted(w):
    xml = descriptor('<test points="0.0"/>', assets=program("checker", "check.py"))
    assert run(w, load(w, xml, DATA | {"check.py": CHECKER}), "print('points 0.001')").verdict == "PA"


def test_the_statements_example_stands_for_the_sample_test(w):
    stated = {"legend.tex": "Add.", "example.01": "7 8\n", "example.01.a": "15\n"}
    load(w, descriptor(), DATA | {f"statement-sections/english/{name}": body for name, body in stated.items()})
    w.judge("export", "sum", "-o", "out")
    for problem in ("sum", "out"):
        assert [(each["input"], each["answer"]) for each in w.json("show", problem)["samples"]] == [("7 8\n", "15\n")]
    assert (w.root / "out/data/sample/1-01.in.download").read_text() == "7 8\n"


def test_verify_runs_the_tests_of_the_checker_and_the_validator(w):
    def testset(folder, verdicts, **suffixes):
        patterns = "".join(
            f"<{role}-path-pattern>{folder}/%d{end}</{role}-path-pattern>" for role, end in suffixes.items()
        )
        return (
            f"<testset>{patterns}<tests>{''.join(f'<test verdict={each!r}/>' for each in verdicts)}</tests></testset>"
        )

    checks = testset("c", ["ok", "wrong-answer"], input="", output=".o", answer=".a")
    validator = program("validator", "v.py", inner=testset("v", ["valid", "invalid", "invalid"], input=""))
    xml = descriptor(assets=program("checker", "check.py", inner=checks) + f"<validators>{validator}</validators>")
    files = {f"c/{n}{end}": "1\n" for n in (1, 2) for end in ("", ".o", ".a")}
    files |= {"v/1": "1 2\r\n", "v/2": "1 2\n", "v/3": "1\n", "v.py": "a, b = input().split()", "check.py": CHECKER}
    load(w, xml, DATA | files)
    findings = w.json("verify", "sum", status=1)["findings"]
    assert [each["message"].partition(":")[0] for each in findings] == ["checker test 2", "validator test 2"]
