import pytest
from batches import expect_all

from judge.languages.catalog import Catalog
from judge.languages.layout import lay_out
from judge.languages.precompiled import begins_with_header
from judge.model.problem import Source
from support import needs

INCLUDE = "#include <bits/stdc++.h>\n"


@pytest.mark.parametrize(
    ("start", "used"),
    [
        ("", True),
        ("// mine\n/* all\nmine */ ", True),
        ("#define _GLIBCXX_DEBUG\n", False),
        ('#pragma GCC optimize("O3")\n', False),
        ("/* a */ int x; /* b */\n", False),
        ("// goes on \\\n", False),
    ],
)
def test_only_a_source_that_begins_with_it_gets_it(start, used):
    cpp = Catalog().named("cpp")
    assert begins_with_header(cpp, lay_out(Source("a", (("a.cpp", (start + INCLUDE).encode()),)), cpp)) == used


@needs("g++")
def test_it_is_made_for_the_second_source_and_changes_no_verdict(w):
    w.env["JUDGE_CACHE"] = str(w.root / "cache")
    w.env["JUDGE_LANGUAGES"] = str(w.write("small.yaml", "cpp: {precompile: cstdio}"))  # the real one takes seconds
    main = '#include <cstdio>\nint main() {{ int a, b; std::scanf("%d %d", &a, &b); std::printf("%d", {}); }}'.format
    w.expect("AC", "a.cpp", main("a + b"))
    assert not list(w.root.rglob("*.gch"))
    w.expect("WA", "b.cpp", main("a - b"))
    assert len(list(w.root.rglob("*.gch"))) == 1
    assert w.expect("CE", "c.cpp", main("oops"))["message"].startswith("./c.cpp")


@needs("g++")
@pytest.mark.long
def test_the_real_header_is_made_for_two_sources_in_one_command(w):
    w.env["JUDGE_CACHE"] = str(w.root / "cache")
    main = INCLUDE + "int main() { long a, b; std::cin >> a >> b; std::cout << %s; }"
    expect_all(w, {"a.cpp": ("AC", main % "a + b"), "b.cpp": ("WA", main % "a - b")}, "-j", 1)
    (compiled,) = w.root.rglob("*.gch")
    assert compiled.with_suffix("").read_text() == INCLUDE
