"""What only current toolchains can show. `.ci/toolchains` runs it, together with tests/languages."""

import os
from pathlib import Path

import pytest
from batches import expect_all, one_test

from support import Workspace

GO = 'package main\nimport ("bufio"; "fmt"; "math/big"; "os"; "slices")\nfunc main() {{ {} }}'.format
GO_SUM = "w := bufio.NewWriter(os.Stdout); defer w.Flush(); fmt.Fprintln(w, big.NewInt(slices.Max([]int64{3})))"


@pytest.fixture
def w(tmp_path):
    return Workspace(tmp_path, os.environ["JUDGE_CACHE"])


def test_doctor_finds_every_language_and_guard_working(w):
    diagnosis = w.json("doctor", "--sandbox", "strict", status=0)
    assert diagnosis["sandbox"]["missing"] == []
    for language in diagnosis["languages"]:
        if language["id"] != "pypy":  # the system's, if there is one
            assert language["status"] == "ok", language["message"]
            assert language["path"].startswith(os.environ["CONDA_PREFIX"])


def test_go_builds_on_the_library_that_was_compiled_once(w):
    cases = {"a.go": ("AC", GO(GO_SUM)), "b.go": ("CE: undefined: x", GO(GO_SUM + "; x()"))}
    expect_all(w, cases)
    assert len(list(Path(w.env["JUDGE_CACHE"]).glob("*/builds/*/files/std/fmt.a"))) == 1


def test_programs_in_a_recent_style(w):
    cases = {
        "a.py": ("AC", "import zoneinfo\nzoneinfo.ZoneInfo('Europe/Berlin')\ntype Sum = int\nprint(3)"),
        "a.cpp": ("AC", '#include <bits/stdc++.h>\nint main() { std::cout << std::format("{}", 3); }'),
        "a.java": ("AC", "void main() { IO.println(3); }"),
        "a.js": ("AC", "import fs from 'fs'; fs.readFileSync('/dev/stdin'); console.log(await 3)"),
        "a.cs": ("AC", "Console.WriteLine(Console.ReadLine()!.Split().Sum(int.Parse));"),
    }
    expect_all(w, cases)


def test_a_class_hands_in_dotnet_projects(w):
    project = {"Program.cs": "Console.WriteLine(Sums.Add(1, 2));", "hw.csproj": ""}
    project["Sums.cs"] = "class Sums { public static int Add(int a, int b) => a + b; }"
    for build in ("Debug", "Release"):
        project[f"obj/{build}/hw.AssemblyInfo.cs"] = '[assembly: System.Reflection.AssemblyTitle("hw")]'
    w.tree("class/ann", project)
    w.write("class/bob/Program.cs", "Console.WriteLine(3);")
    assert [result["verdict"] for result in w.json("grade", one_test(w), "class")["results"]] == ["AC", "AC"]


def test_a_kotlin_driver_is_run_in_place_of_the_submissions_main(w):
    files = {"include/kotlin/main.kt": "fun main() = println(add(1, 2))", "problem.yaml": "name: Sum"}
    problem = w.tree("kattis", files | {"data/secret/1.in": "1 2", "data/secret/1.ans": "3", ".timelimit": "5"})
    expect_all(w, {"a.kt": ("AC", "fun add(a: Int, b: Int) = a + b\nfun main() {}")}, problem=problem)
