import shutil

import pytest

import judge

PAIR = {"1.in": "1 2\n", "1.out": "3\n"}
POLYGON = """<problem><judging><testset><time-limit>1000</time-limit><memory-limit>67108864</memory-limit>
<test-count>1</test-count><input-path-pattern>%d.in</input-path-pattern>
<answer-path-pattern>%d.out</answer-path-pattern></testset></judging></problem>"""


def names(w, path):
    return [package.name for package in judge.load_problems(w.root / path, judge.Options(cache=w.env["JUDGE_CACHE"]))]


def test_a_folder_of_problems_may_mix_formats_and_zips(w):
    w.tree("set/a", PAIR | {"problem.xml": POLYGON})
    w.tree("set/b/testdata", PAIR | {"config.yaml": "time: 1s"})
    w.tree("set/c", {"in/1.txt": "", "out/1.txt": ""})
    w.tree("set/d/tests", {"01": "", "01.a": ""})
    w.tree("set/docs", {"notes.txt": ""})
    shutil.make_archive(w.root / "set/e", "zip", w.tree("loose", PAIR))
    shutil.make_archive(w.root / "set/f", "zip", w.tree("wrapped/f", PAIR).parent)
    assert names(w, "set") == list("abcdef")


@pytest.mark.parametrize("folders", [["sample", "secret"], ["subtask1", "subtask2"], [".", "large"]])
def test_the_parts_of_a_bare_folder_are_one_problem(w, folders):
    for folder in folders:
        w.tree(f"sum/{folder}", PAIR)
    assert names(w, "sum") == ["sum"]


@pytest.mark.parametrize("export", [{}, {"problem.yaml": "title: Sum"}])
def test_hydro_data_one_level_down(w, export):
    w.tree("sum", export)
    w.tree("sum/testdata", PAIR | {"config.yaml": "time: 1s"})
    assert names(w, "sum") == ["sum"]


def test_a_polygon_contest(w):
    w.write("round/contest.xml", "<contest/>")
    for name in "ab":
        w.tree(f"round/problems/{name}", PAIR | {"problem.xml": POLYGON})
    assert names(w, "round") == ["a", "b"]


def test_a_broken_zip(w):
    w.write("sum.zip", "PK not really")
    with pytest.raises(judge.UsageError, match=r"sum\.zip"):
        names(w, "sum.zip")


@pytest.mark.parametrize(
    ("system", "files"),
    [
        ("DMOJ", {"init.yml": "archive: data.zip", "data.zip": "", "checker.py": ""}),
        ("task-maker's TOML format", {"task.toml": "", "input/input0.txt": "", "output/output0.txt": ""}),
        ("Library Checker", {"info.toml": "", "gen/example_00.in": "", "checker.cpp": ""}),
    ],
)
def test_another_judges_package_is_refused_by_name(w, system, files):
    archive = shutil.make_archive(w.root / "zipped", "zip", w.tree("set/sum", files).parent)
    w.tree("set/other", PAIR)
    for path in ("set/sum", "set", archive):
        with pytest.raises(judge.UsageError, match=f"a package for {system}, which is not supported; judge reads"):
            names(w, path)
