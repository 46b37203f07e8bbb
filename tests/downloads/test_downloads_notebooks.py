import json
import re
from pathlib import Path

import pytest

from support import SUM_PY


def notebook(*cells, language="python"):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True), "outputs": []} for cell in cells]
    prose = {"cell_type": "markdown", "source": "# My solution\nIt's easy."}
    return json.dumps({"cells": [prose, *code], "metadata": {"kernelspec": {"language": language}}, "nbformat": 4})


@pytest.mark.parametrize(
    ("cells", "script"),
    [
        (["%matplotlib inline\na = 1", "!pip install \\\n  (x\nb = 2"], "pass\na = 1\npass\nb = 2\n"),
        (["if a:\n    !echo it\nb"], "if a:\n    pass\nb\n"),
        (["%%bash\nls", "%%time\na = 1"], "pass\na = 1\n"),
        *(([code], f"{code}\n") for code in ["x = (a\n  % b\n  != c)", "x = a \\\n  % b", "'''\n%d\n!\n'''"]),
        (["a = '(' # [\n%ls"], "a = '(' # [\npass\n"),
        (
            ["pip install x", "f?", "é = !ls", "%time b = f()", "c = %time f()"],
            "pass\npass\né = []\nb = f()\nc = f()\n",
        ),
        *(([code], f"{code}\n") for code in ["time = 1", "run (1)", "env += 1", "cat if a else b", "def f(:"]),
    ],
)
def test_only_the_python_is_kept(inbox, cells, script):
    (row,) = inbox.collect(inbox.write("ann.ipynb", notebook(*cells)))
    code = re.sub("(?m)^#.*\n", "", Path(row.files["ann.py"]).read_text())
    assert (row.author.name, row.name, code) == ("ann", "ann.ipynb", script)


def test_under_unit_tests_a_cell_costs_only_the_tests_that_need_it(w, inbox):
    tests = "from m import a, b, c\ndef test_a(): assert a() == 'x\\n'\ndef test_b(): b()\ndef test_c(): c()\n"
    files = {"t.py": tests, "solution.py": "a = b = c = lambda: 'x\\n'"}
    folder = w.problem({}, "unit_tests: t.py\nfile_name: m.py\nscoring: per-test", files)
    cells = ["def b(:", "input()", "%%writefile x.txt\nx", "%%writefile own.py\nNAME = 'x.txt'"]
    cells += ["from IPython.display import HTML\nimport own\ndisplay(HTML(1))\ndef a(): return open(own.NAME).read()"]
    (result,) = w.json("grade", folder, inbox.put({"ann.ipynb": notebook(*cells, "def c(): 1 / 0")}), "-j1")["results"]
    passed, missing, failed = result["tests"]
    assert passed["verdict"] == "AC" and "name 'b' is not defined" in missing["message"]
    assert "SyntaxError" in missing["stderr"] and failed["message"].startswith("ZeroDivisionError")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("{", "not a notebook"),
        ('{"x": ' + "[" * 100_000, "not a notebook"),
        (notebook("x <- 1", language="R"), "a notebook in R"),
        (notebook(), "holds no code"),
    ],
    ids=range(4),
)
def test_a_bad_notebook_gets_a_row(inbox, content, reason):
    (row,) = inbox.collect(inbox.put({"ann.ipynb": content}))
    assert reason in str(row.reason)


def test_a_notebook_beside_scripts(inbox):
    files = {"ann/a.ipynb": notebook("import b"), "ann/b.py": "", "bob/a.ipynb": notebook("old"), "bob/a.py": "new"}
    ann, bob = inbox.collect(inbox.put(files))
    assert (sorted(ann.files), Path(bob.files["a.py"]).read_text()) == (["a.py", "b.py"], "new")


def test_a_notebook_a_tar_and_a_roster_with_flags_are_graded(w, inbox):
    files = {
        "Jiří.ipynb": notebook("%pip install nothing", SUM_PY),
        "bob.tar.gz": inbox.tarred({"hw/main.py": "import helper", "hw/helper.py": SUM_PY}),
    }
    roster = inbox.write("roster.csv", "Jméno;Číslo\nJiří;1\nBob;2\n".encode("cp1250"))
    flags = "--roster", roster, "--encoding", "cp1250", "--roster-columns", "name=Jméno,id=Číslo"
    results = w.json("grade", w.problem(), inbox.put(files), *flags, status=0)["results"]
    assert [(each["author"], each["author_id"], each["score"]) for each in results] == [
        ("Bob", "2", 100),
        ("Jiří", "1", 100),
    ]
