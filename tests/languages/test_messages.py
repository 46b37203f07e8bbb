"""Messages name the student's own files, and give hints."""

import pytest
from batches import expect_all, one_test

from judge.languages.catalog import Catalog
from judge.languages.messages import Messages
from judge.model.problem import Source
from support import needs

DRIVER = {"default": (("main.py", b"import solution"),)}


@pytest.mark.parametrize(
    ("files", "included", "printed", "shown"),
    [
        ({"hw 1.py": ""}, {}, 'File "main.py", line 2', 'File "hw 1.py", line 2'),
        ({"a.py": ""}, {}, 'File "/usr/lib/unittest/main.py", line 2', None),
        ({"a.py": ""}, {}, 'open("main.py") in domain.py: main.py', None),
        ({"a.py": ""}, DRIVER, "main.py:1: solution.py:2:", "main.py:1: a.py:2:"),
        ({"main.py": "", "LIB.PY": ""}, {}, "main.py:1: LIB.py:2:", "main.py:1: LIB.PY:2:"),
        ({r"a\1.cpp": ""}, {}, "./main.cpp:5:1: error", r"./a\1.cpp:5:1: error"),
        ({"hw.java": "public class Sum {}"}, {}, "at Sum.main(Sum.java:3)", "at Sum.main(hw.java:3)"),
        ({"a.mjs": ""}, {}, "at file://main.mjs:1:1", "at a.mjs:1:1"),
        ({"a.go": ""}, {}, "\t/tmp/judge-0123456789abcdef/main.go:2 +0x25", "\ta.go:2 +0x25"),
        ({"a.cs": ""}, {}, "main.cs(3,5): error", "a.cs(3,5): error"),
    ],
)
def test_names(files, included, printed, shown):
    source = Source("", tuple((name, code.encode()) for name, code in files.items()))
    assert Messages(source, Catalog().of(source), included).compile_error(printed) == (shown or printed)


def test_equal_sources_share_their_runs_and_keep_their_names(w):
    problem = one_test(w)
    w.tree("class", {"ann/one.py": "1 // 0", "bob/two.py": "1 // 0", "cy/three.py": "(", "di/four.py": "("})
    for executed in (1, 0):
        report = w.json("grade", problem, "class")
        assert report["runs"]["executed"] == executed
        for result in report["results"]:
            shown = result["message"] if result["verdict"] == "CE" else result["tests"][0]["stderr"]
            assert f'File "{result["submission"].rpartition("/")[2]}", line 1' in shown


@needs("g++")
def test_hints(w):
    main = "int main() { return 0; }"
    void_main = '#include <stdio.h>\nvoid main() { printf("3\\n%s", " "); }'
    cases = {
        "void.c": ("RE: `void main` exits with an arbitrary status", void_main),
        "void.cpp": ("CE: write `int main`", void_main),
        "case": ("CE: the file is called add.h, not Add.h", {"a.c": '#include "Add.h"\n' + main, "add.h": ""}),
        "slash": ("CE: with / in place of", {"a.c": '#include "lib\\add.h"\n' + main, "lib/add.h": ""}),
        "conio.c": ("CE: conio.h exists only on Windows", "#include <conio.h>\n" + main),
        "SUM.C": ("CE: was compiled as C", "struct P { P() {} };\n" + main),
    }
    expect_all(w, cases)


@needs("gcc")
def test_a_problems_program_is_named_too(w):
    problem = one_test(w, files={"checker.c": "int main() { return x; }"})
    expect_all(w, {"a.py": ("JE: ./checker.c:1:", "print(3)")}, problem=problem)
