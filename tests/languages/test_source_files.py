"""Submissions as students hand them in."""

import pytest
from batches import expect_all, one_test

from judge.languages.catalog import Catalog
from judge.model.problem import Source
from support import SUM_PY, needs, sum_c

ADD = "def add(a, b): return a + b\n"


@needs("gcc")
def test_folders(w):
    c_files = {"src/a.c": sum_c("a = half(2 * a);", '#include "lib/half.h"'), "lib/half.h": "long half(long);"}
    cases = {
        "c": ("AC", c_files | {"lib/half.c": "long half(long n) { return n / 2; }", "a.exe": "MZ", "._a.c": "\0"}),
        "named": ("AC", {"main.py": "from lib.sums import add\nprint(add(1, 2))", "lib/sums.py": ADD, "z.py": ""}),
        "inferred": ("AC", {"hw.py": "import sums\nprint(sums.add(1, 2))", "sums.py": ADD, "test_hw.py": ""}),
        "data": ("AC", {"a.py": "import sys\nprint(open(sys.path[0] + '/n.txt').read())", "n.txt": "3"}),
    }
    expect_all(w, cases)


@needs("gcc")
def test_encodings(w):
    accented = "# café\r\nassert len('é') == 1\r\n" + SUM_PY
    cases = {
        "bom.py": ("AC", accented.encode("utf-8-sig")),
        "utf16.py": ("AC", accented.encode("utf-16")),
        "WINDOWS.PY": ("AC", accented.encode("cp1252")),
        "declared.py": ("AC", ("# coding: koi8-r\nassert ord('я') == 0x44F\n" + SUM_PY).encode("koi8-r")),
        "utf16.c": ("AC", sum_c().replace("\n", "\r\n").encode("utf-16")),
        "shift_jis.c": ("AC", sum_c("a--; // 表\r\na++;").encode("shift_jis")),  # the comment ends with a backslash
    }
    expect_all(w, cases)


@pytest.mark.parametrize(
    ("code", "language"),
    [
        ("#include <iostream>", "cpp"),
        ("#include<bits/stdc++.h>", "cpp"),
        ("#include <iostream.h>\nclass Stack {};", "cpp"),
        ("void swap(int &a, int &b);", "cpp"),
        ("int *p = new int[9];", "cpp"),
        ("bool seen[9];", "cpp"),
        ("#include <stdbool.h>\nbool seen[9];", "c"),
        ("typedef int bool; bool seen[9];", "c"),
        ('#include <stdio.h>\nint new, class; // not std::cin\nchar *s = "using namespace";', "c"),
    ],
)
def test_an_upper_case_c_may_be_either_language(code, language):
    assert Catalog().of(Source("", (("SUM.C", code.encode()),))).id == language
    assert Catalog().of(Source("", (("sum.c", code.encode()),))).id == "c"


@pytest.mark.parametrize(
    ("files", "remedy"),
    [
        ({"a.rb": "puts 3"}, "no known language has the extension '.rb'; name one with --lang"),
        ({"a.py": "", "b.c": ""}, "mixes .c and .py files; choose with --lang"),
        ({"a.py": "", "b.py": ""}, "call that one main.py"),
        ({"report.pdf": ""}, "holds no source file"),
    ],
)
def test_what_cannot_be_judged_is_the_users_mistake(w, files, remedy):
    assert remedy in w.refused("run", one_test(w), w.tree("handed_in", files))
