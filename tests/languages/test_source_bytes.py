"""Which sources are recoded to UTF-8."""

from batches import expect_all

from support import SETTINGS, needs

ECHO = '#include <stdio.h>\nint main() {{ puts("{}"); }}\n'.format
WORDS = {"cp1252": "grün", "cp1251": "зелёный", "gbk": "绿色"}


@needs("gcc")
def test_c_keeps_its_bytes_where_the_tests_are_not_utf8(w):
    for encoding, word in WORDS.items():
        problem = w.problem({"1": ("1\n", word.encode(encoding))}, name=encoding)
        expect_all(w, {"a.c": ("AC", ECHO(word).encode(encoding))}, problem=problem)


@needs("gcc")
def test_utf16_and_other_languages_are_still_recoded(w):
    problem = w.problem({"1": ("grün".encode("cp1252"), "grün")})
    cases = {
        "marked.c": ("AC", ECHO("grün").encode("utf-16")),
        "unmarked.c": ("AC", ECHO("grün").encode("utf-16-le")),
        "a.py": ("AC", "print('grün')".encode("cp1252")),
    }
    expect_all(w, cases, problem=problem)


@needs("gcc")
def test_stored_runs_follow_the_tests_encoding(w):
    w.tree("class", {"ann/a.c": ECHO("grün").encode("cp1252"), "bob/a.c": ECHO("grün")})

    def verdicts(tests):
        return [result["verdict"] for result in w.json("grade", w.problem(tests), "class")["results"]]

    assert verdicts({"1": ("1\n", "grün")}) == ["AC", "AC"]
    assert verdicts({"2": ("ü".encode("cp1252"), "grün")}) == ["WA", "AC"]


@needs("gcc")
def test_the_problems_programs_keep_their_bytes_too(w):
    holds_word = (
        '#include <stdio.h>\n#include <string.h>\nint main(int n, char **v) {{ char s[9]; fscanf({}, "%8s", s);'
    )
    holds_word += ' return !!strcmp(s, "grün"); }}'
    word, echo = "grün".encode("cp1252"), ECHO("grün").encode("cp1252")
    programs = {
        "solution.c": echo,
        "validator.c": holds_word.format("stdin").encode("cp1252"),
        "checker.c": holds_word.format('fopen(v[3], "r")').encode("cp1252"),  # the answer, which the solution makes
    }
    problem = w.problem({"1": (word + b"\n", None)}, SETTINGS, programs)
    report = w.json("verify", problem)
    assert [result["verdict"] for result in report["results"]] == ["AC"]
    assert "validator" not in str(report["findings"])
    given = problem / "testdata/1.in"
    assert w.json("check", problem, given, given, given)["verdict"] == "AC"
    assert w.judge("export", problem, "--format", "kattis", "-o", "exported").returncode == 0
    assert sum(word in path.read_bytes() for path in w.root.glob("exported/**/*.c")) == len(programs)
