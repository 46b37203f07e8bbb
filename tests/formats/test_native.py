import codecs
import hashlib
import shutil
import zipfile
from pathlib import Path

import pytest
from package_support import options

import judge
from support import SETTINGS, SUM_CHECKER, SUM_PY, verdicts

GENERATOR = "def generate(rng, size):\n    return f'{rng.randint(size, size)} 1\\n'\n"
PLAN = SETTINGS + "generate:\n  - {name: big, seed: 1, size: 7}\n"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("name: x\nlimits:\n  time_limt: 1\n", "line 3: unknown key 'time_limt'; did you mean 'time_limit'?"),
        ("name: x\nscoring: pertest\n", "line 2: scoring: unknown value 'pertest'; did you mean 'per-test'?"),
        ("checker: token\n", "did you mean 'tokens'?"),
        ("limits:\n  memory: lots\n", "line 2: limits.memory: 'lots' is not a size"),
        ("limits:\n  memory: 268435456\n", "write MiB"),
        ("limits:\n  time_limit: -1\n", "line 2"),
        ("limits:\n  time_limit: .nan\n", "line 2"),
        ("name: x\nlimits: {time_limit: 1,5}\n", "line 2: time_limit: '1,5' is not a number; write a number without a"),
        ("limits: {time_limit: 0,5s, memory: 64}\n", "'0,5s' is not a number"),
        ("limits:\n  time_limit: 1,5\n", "line 2: limits.time_limit: '1,5' is not a number"),
        ("limits:\n  time_factors:\n    python: 2,5\n", "without a comma"),
        ("checker:\n  name: floats\n  tolerance: 0,001\n", "without a comma"),
        ("limits: 3\n", "line 1: limits: expected keys with values, got a whole number"),
        ("points: 1\nname: x\npoints: 2\n", "line 3: 'points' was already given on line 1"),
        ("limits:\n\ttime_limit: 1\n", "spaces, not tabs"),
        ("limits: [\n", "not valid YAML"),
        ("format: 2\nnovelty: 1\n", "reads format 1, not 2; upgrade"),
        ("testdata: ../elsewhere\n", "line 1: testdata lies outside the problem"),
        ("checker: {name: lines, tolerance: 0.1}\n", "takes no tolerance"),
        ("limits: {time_factors: {pyton: 2}}\n", "did you mean 'python'?"),
        (PLAN, "add generator.py"),
        pytest.param("a: " + "[" * 200 + "]" * 200, "nested more than", id="deep"),
        pytest.param(BOMB, "aliases expand", id="bomb"),
    ],
)
def test_a_mistake_in_the_settings_is_named(w, settings, said):
    message = w.refused("show", w.problem(settings=settings))
    assert "sum/problem.yaml" in message
    assert said in message


def test_units_are_understood(w):
    problem = w.problem(settings="name: 2048\nlimits: {time_limit: 500ms, memory: 1GB, output: 512 KiB}\n")
    assert w.json("show", problem)["limits"] == {"time_limit": 0.5, "memory": 1024, "output": 0.5}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_saved_on_windows_are_judged_like_clean_ones(w, encoding):
    def saved(text):
        return text.replace("\n", "\r\n").encode(encoding)

    files = {"Problem.YAML": "# café\nchecker: exact\n", "TestData/1.IN": "1 2\n", "TestData/1.OUT": "3\n"}
    problem = w.tree("sum", {name: saved(content) for name, content in files.items()})
    source = "# café\nimport sys\nassert sys.stdin.buffer.read() == b'1 2\\n'\nprint(3)\n"
    w.expect("AC", "A.PY", saved(source), problem=problem)
    special = w.problem(files={"Checker.PY": saved("# café\n" + SUM_CHECKER)}, name="special")
    assert w.expect("WA", "a.py", "print(7)", problem=special)["message"] == "7 is not 1 + 2"
    w.json("check", special, w.write("in", codecs.BOM_UTF8 + b"1 2"), w.write("out", saved("3\n")), status=0)


@pytest.mark.parametrize("settings", ["problem.yaml.txt", "Problem.yml.TXT", "problem.yaml.yaml"])
def test_an_extension_that_windows_hid_changes_nothing(w, settings):
    files = {"testdata/1.in": "", "testdata/1.ans": "", "testdata/2.in.txt": "", "testdata/2.OUT.TXT": ""}
    problem = w.tree("sum", files | {settings: "points: 7", "statement.md.txt": "Add."})
    (package,) = judge.load_problems(problem, options(w))
    assert (package.scoring.points, package.statement, package.notes) == (7, "Add.", ())
    assert [Path(test.answer).name for test in package.tests] == ["1.ans", "2.OUT.TXT"]


@pytest.mark.parametrize(
    "file",
    [
        "problem.yaml.txt",
        "statement.md.rtf",
        "testdata/1.in.txt",
        "testdata/3.in.rtf",
        "testdata/input3.txt",
        "testdata/3.in ",
    ],
)
def test_a_file_that_seems_meant_for_the_problem_is_not_passed_over_silently(w, file):
    package = judge.load_problem(w.problem(files={file: "?", "testdata/notes.txt": ""}), options(w))
    assert [Path(test.input).name for test in package.tests] == ["1.in", "2.in"]
    assert [note.partition(":")[0] for note in package.notes] == [f"passed over {file}"]


@pytest.mark.parametrize("file", ["checker.py.txt", "Checker.cpp.cpp", "interactor.py.rtf", "solution.py.txt"])
def test_a_program_that_would_not_be_run_is_refused(w, file):
    assert f"{file}: would not be run" in w.refused("show", w.problem(files={file: ""}))


def test_missing_halves_of_a_test_are_named(w):
    assert "add 1.ans, or solution.py" in w.refused("show", w.problem({"1": ("1 2", None)}))
    assert "an answer without an input" in w.refused("show", w.problem({"1": (None, "3")}, name="orphan"))
    assert "holds no test" in w.refused("show", w.problem({}, name="empty"))


def test_the_solver_supplies_missing_answers(w):
    problem = w.problem({"1": ("1 2", None)}, files={"solution.py": SUM_PY})
    w.expect("AC", "a.py", "print(3)", problem=problem)
    w.write("sum/solution.py", "print(4)")
    w.expect("WA", "a.py", "print(3)", problem=problem)
    w.write("sum/solution.py", "1 / 0")
    assert "solution.py exited with status 1" in w.expect("JE", "a.py", "print(3)", problem=problem)["message"]


def test_generated_tests_are_held_to_their_sums(w):
    sums = hashlib.sha256(b"7 1\n").hexdigest() + "  big.in\n"
    problem = w.problem({}, PLAN, {"generator.py": GENERATOR, "solution.py": SUM_PY, "testdata/SHA256SUMS": sums})
    assert verdicts(w.expect("AC", "a.py", "print(8)", problem=problem)) == ["AC"]
    w.write("sum/generator.py", GENERATOR.replace(" 1", " 2"))
    assert "SHA256SUMS" in w.expect("JE", "a.py", "print(8)", problem=problem)["message"]


def test_a_problem_reads_nothing_outside_its_folder(w):
    problem = w.problem({"1": ("1 2", None)})
    (problem / "testdata/1.ans").symlink_to(w.write("private.txt", "3"))
    assert "leads outside the problem" in w.refused("show", problem)
    (problem / "testdata/1.ans").unlink()
    (problem / "testdata/1.ans").symlink_to(w.write("sum/three.txt", "3"))
    (problem / "testdata/unused.txt").symlink_to("nowhere")
    (problem / "testdata/loop").symlink_to(".")
    assert verdicts(w.expect("AC", "a.py", SUM_PY, problem=problem)) == ["AC"]


def test_a_named_problem_may_keep_its_tests_beside_the_problems(w):
    w.tree("course", {"problems/sum/problem.yaml": "testdata: ../../testdata/sum", "testdata/sum/1.in": "1 2"})
    w.write("course/testdata/sum/1.ans", "3")
    w.expect("AC", "a.py", SUM_PY, problem="course/problems/sum")
    w.expect("AC", "a.py", SUM_PY, problem=shutil.make_archive(w.root / "zipped", "zip", w.root, "course"))


def test_a_zip_is_a_problem_too(w):
    archive = shutil.make_archive(w.root / "week 1", "zip", w.problem())
    assert w.expect("AC", "a.py", SUM_PY, problem=archive)["problem"] == "week 1"
    with zipfile.ZipFile(archive, "a") as file:
        file.writestr("../escaped", "")
    assert "outside the archive" in w.refused("show", archive)
    assert "cannot be unpacked" in w.refused("show", w.write("broken.zip", "PK"))


def test_detecting_the_format_refuses_no_unused_link(w):
    w.tree("course", {"testdata/sum/1.in": "1 2", "testdata/sum/1.ans": "3"})
    w.write("course/problems/sum/problem.yaml", "testdata: ../../testdata/sum")
    (w.root / "course/problems/sum/data").symlink_to(w.root / "course/testdata/sum")
    assert w.json("show", "course/problems/sum")["tests"] == 1
