"""The user's languages file, and finding the real tool."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from batches import expect_all, one_test

from judge.errors import UsageError
from judge.formats.foreign import language_of
from judge.formats.kattis.languages import language_ids
from judge.languages.catalog import Catalog
from judge.model.problem import Source
from support import SUM_PY, needs, numbered_tests, sum_c

SHELL = """\
shell:
  extensions: [.sh]
  tool: sh
  version: ["{tool}", -c, echo 1]
  run: ["{tool}", "{build}/{entry}"]
"""


def script(w, name, body):
    path = w.write(name, f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def test_a_file_adds_one_language_and_changes_another(w):
    w.write("config/judge/languages.yaml", SHELL + "python:\n  env: {ANSWER: '3'}\n")
    cases = {"a.sh": ("AC", "read a b; echo $((a + b))"), "a.py": ("AC", "import os; print(os.environ['ANSWER'])")}
    assert [result["language"] for result in expect_all(w, cases).values()] == ["shell", "python"]


def test_a_new_language_gets_a_built_in_ones_extension_only_if_that_gives_it_up(w):
    own, source = "cs: {extensions: [.cs], tool: sh, run: [/bin/sh]}\n", Source("", (("a.cs", b""),))
    assert Catalog(w.write("mine.yaml", own)).of(source).id == "csharp"
    given_up = "csharp: {extensions: [.unused]}\nmono: {extensions: [.unused]}"
    assert Catalog(w.write("mine.yaml", own + given_up)).of(source).id == "cs"


def test_other_judges_names_for_kotlin_and_c_sharp_are_known():
    assert {language_of(name) for name in ("kotlin", "kotlin17", "kt.jvm")} == {"kotlin"}
    assert {language_of(name) for name in ("csharp.mono", "cs")} == {"csharp"}
    assert [Catalog().named(each).id for each in language_ids("csharp")] == ["csharp", "mono"]


def test_a_library_is_built_once_and_no_compiler_can_change_it(w):
    w.env["JUDGE_CACHE"] = str(w.root / "cache")
    language = """\
  build: ["{tool}", -c, '. ./$0; cp "$LIB/made" .', "{entry}"]
  library:
    build: ["{tool}", -c, 'ls >files; date +%N >made']
    env: {LIB: "{library}"}
"""
    flags = ("--languages", w.write("mine.yaml", SHELL + language))
    attempts = 'echo 9 >>"$LIB/made"; echo 9 >"$LIB/new"; echo 3\n'
    expect_all(w, {"a.sh": ("AC", attempts)}, *flags)
    expect_all(w, {"b.sh": ("AC", "echo 3")}, *flags)
    copies = [path.read_text() for path in w.root.glob("cache/*/builds/*/files/made")]
    assert copies == copies[:1] * 3
    assert len(copies[0].split()) == 1
    assert [path.read_text() for path in w.root.glob("cache/*/builds/*/files/files")] == ["files\n"]
    assert not list(w.root.glob("cache/*/builds/*/files/new"))


def test_a_compiler_in_its_own_prefix_reaches_its_assembler_and_no_other_program(w):
    assembler = script(w, f"conda/bin/{os.uname().machine}-conda-linux-gnu-as", "echo echo 3 >out")
    other = script(w, "conda/bin/private", "echo echo 3 >out")
    tool = script(w, "conda/bin/cc", '[ "$1" = --version ] || . "$1"')
    language = {"extensions": [".x"], "tool": str(tool), "build": ["{tool}", "./{entry}"], "reads": ["/bin/sh"]}
    languages = w.write("mine.yaml", json.dumps({"x": language | {"run": ["/bin/sh", "{build}/out"]}}))
    cases = {"a.x": ("AC", str(assembler)), "b.x": ("CE: Permission denied", str(other))}
    expect_all(w, cases, "--languages", languages)


def test_a_python_that_was_built_for_an_old_c_library(w):
    lacking = "import fcntl, os, sys; del os.memfd_create, os.MFD_CLOEXEC, fcntl.F_ADD_SEALS"
    if hasattr(os, "memfd_create"):
        w.command = [sys.executable, "-c", f"{lacking}; from judge.cli.main import main; sys.exit(main())"]
    cases = {
        "read.py": ("AC", "print(sum(map(int, open('/dev/stdin').read().split())))"),
        "write.py": ("RE: not permitted", "import os; os.write(os.open('/dev/stdin', os.O_RDWR), b'9')"),
    }
    expect_all(w, cases)


def test_the_flag_comes_before_the_variable_and_that_before_the_default(w, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(w.root))
    w.write("judge/languages.yaml", "c: {name: default}")
    monkeypatch.setenv("JUDGE_LANGUAGES", str(w.write("a.yaml", "c: {name: variable}")))
    assert Catalog().named("c").name == "variable"
    assert Catalog(w.write("b.yaml", "c: {name: flag}")).named("c").name == "flag"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("c:\n  name: C\n  biuld: []\n", "line 3: unknown key 'biuld'; did you mean 'build'?"),
        ("c:\n  run: ./program\n", "line 2: c.run: expected a list"),
        ("\nruby:\n  extensions: [.rb]\n  tool: ruby\n", "line 2: ruby: needs 'run'"),
        ("c:\n  extensions: [c]\n", "line 1: c: write the extension 'c' in lower case after one dot"),
        ("c:\n  out_of_memory: '('\n", "line 1: c: '(' is not a regular expression"),
        ("c:\n  locate: {command: [x], pattern: (a)(b)}\n", "line 1: c: the pattern of 'locate' may capture only one"),
        ("c:\n  runtime_memory: lots\n", "line 2: c.runtime_memory: 'lots' is not a size"),
        ("format: 2\n", "line 1: this judge reads format 1"),
    ],
)
def test_a_mistake_names_its_line(w, content, message):
    with pytest.raises(UsageError) as raised:
        Catalog(w.write("mine.yaml", content))
    assert f"mine.yaml, {message}" in str(raised.value)


def test_the_teacher_names_the_python_that_has_the_packages(w):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", w.root / "venv"], check=True)
    (site,) = w.root.glob("venv/lib/*/site-packages")
    (site / "course.py").write_text("ANSWER = 3\n")
    source = "import course; print(course.ANSWER)"
    expect_all(w, {"a.py": ("RE: No module named 'course'", source)})
    expect_all(w, {"a.py": ("AC", source)}, "--python", "venv/bin/python")
    assert "--python" in w.refused("run", "sum", "a.py", "--python", "absent/python")


def test_a_shim_is_asked_once(w):
    log = w.root / "log"
    shim = script(w, "shims/python", f'echo >> "{log}"; exec "{os.path.realpath(sys.executable)}" "$@"')
    cases = {"a.py": ("AC", SUM_PY), "b.py": ("AC", SUM_PY + "pass")}
    expect_all(w, cases, "--python", shim, problem=w.problem(numbered_tests(3)))
    assert log.read_text() == "\n"


@needs("gcc")
def test_a_problem_scales_its_time_limit_by_language(w):
    problem = one_test(w, "  time_factors: {python: 50}\n")
    cases = {
        "a.py": ("AC", "import time\nwhile time.process_time() < 0.2: pass\n" + SUM_PY),
        "a.c": ("TLE: 0.1 s", sum_c("while (clock() < CLOCKS_PER_SEC / 5);", "#include <time.h>")),
    }
    expect_all(w, cases, "--time-limit", 0.1, problem=problem)


def test_a_missing_toolchain_is_the_users_mistake(w):
    w.env["PATH"] = str(w.root)
    message = w.refused("run", one_test(w), w.write("a.rs", "fn main() {}"))
    assert "Rust needs rustc, which was not found; install Rust" in message


@needs("gcc")
def test_a_compiler_that_breaks_is_a_judge_error_even_with_its_self_test_cached(w):
    header = w.write("sdk/needed.h", "")
    build = [shutil.which("gcc"), "-include", str(header), "-o", "program", "{sources}"]
    flags = ("--languages", w.write("mine.yaml", f"c:\n  build: {build}\n  reads: [{header.parent}]\n"))
    expect_all(w, {"a.c": ("CE", "int main(")}, *flags)
    header.unlink()
    expect_all(w, {"a.c": ("JE: C does not work here", sum_c())}, *flags)


def test_a_runtime_that_does_not_start_is_a_judge_error(w):
    languages = w.write("mine.yaml", "python:\n  run: ['{tool}', --no-such-option]\n")
    expect_all(w, {"a.py": ("JE: Python does not work here", SUM_PY)}, "--languages", languages)
