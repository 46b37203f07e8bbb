"""Settings, test data and the package's own programs."""

import pytest
from kattis_support import ECHO, LEGACY, MODERN, cases, validator

import judge
from judge.graders import external
from judge.model.problem import MIB


def test_tests_are_in_lexicographic_order_and_others_are_left_out(k):
    files = cases("secret/2", "secret/10", "secret/1/a", "sample/z", "secret/-x", "secret/.y", "invalid_input/bad")
    package = k.load(LEGACY, files)
    assert [test.name for test in package.tests] == ["sample/z", "secret/1/a", "secret/10", "secret/2"]
    assert [test.sample for test in package.tests] == [True, False, False, False]
    assert package.testdata is None


@pytest.mark.parametrize(
    ("settings", "files", "title"),
    [
        (MODERN + "name: {sv: Eko, en: Echo}", {}, "Echo"),
        ("name:\nlimits:\n", {"problem_statement/problem.sv.tex": "\\problemname{Eko}\n"}, "Eko"),
        ("", {"domjudge-problem.ini": "; old\nname = 'A; B'\n"}, "A; B"),
    ],
)
def test_title(k, settings, files, title):
    assert k.load(settings, files).title == title


@pytest.mark.parametrize(
    ("settings", "files", "said"),
    [
        (MODERN + "type: interactive submit-answer", {}, "line 3: a submit-answer"),
        ("problem_format_version: 2031-01", {}, "line 1: version 2031-01"),
        ("type: scoring\ngrading:\n  objective: min", {}, "line 3: objective min"),
        ("type: interactiv", {}, "interactive"),
        ("limits:\n  memory: lots", {}, "problem.yaml, line 2"),
        ("limits: {time_limit: 1,5}", {}, "line 1: time_limit: '1,5' is not a number"),
        ("", {".timelimit": "1,5\n"}, "without a comma"),
        ("\nvalidator_flags: float_tolerance", {}, "line 2: float_tolerance needs a number"),
        ("validation: custom", {}, "has none"),
        ("", {"data/secret/testdata.yaml": "output_validator_flags: loose"}, "line 1: the default validator has no"),
        ("type: scoring", {"data/testdata.yaml": "accept_score: many"}, "line 1: accept_score"),
        ("type: scoring", {"data/testdata.yaml": "range: 100"}, "line 1: range"),
        (MODERN, {"static_validator/check.py": "pass"}, "static validators"),
        (MODERN, {"submissions/submissions.yaml": "a:\n  permitted: [OK]"}, "submissions.yaml, line 2"),
        ("", {"domjudge-problem.ini": "special_compare=float"}, "special_compare"),
        ("", {"domjudge-problem.ini": "\ntimelimit"}, "domjudge-problem.ini, line 2"),
        (MODERN, {"generators/generators.yaml": "test_group.yaml: {output_validator_args: [x]}"}, "bt generate"),
        ("", {".timelimit": "soon"}, ".timelimit: 'soon'"),
        ("", {"data/secret/1.in": ""}, "has no .ans"),
        ("", {"data/secret/group/1.ans": ""}, "group/1.in: is missing"),
        ("validation: custom", {"output_validators/v.py": "#!/usr/bin/python2\n"}, "Python 2"),
    ],
)
def test_refusals(k, settings, files, said):
    assert said in k.refusal(settings, files)


def test_what_cannot_change_a_verdict_gets_a_note(k):
    files = {"input_validators/a.ctd": "EOF", "output_validators/v.py": "", "data/secret/stray.ans": ""}
    package = k.load("colour: red\nlicense: cc0\n", files)
    assert not package.checker.source
    assert len(package.notes) == 4
    assert all(word in " ".join(package.notes) for word in ("colour", "a.ctd", "validation: custom", "stray"))


@pytest.mark.parametrize("link", ["data/secret/1.ans", "data/secret/more", "include/c", "submissions/accepted/a.py"])
def test_a_link_out_of_the_package_is_refused(k, w, link):
    k.load("", {})
    outside = w.write("outside/1.in", "1\n")
    (k.root / link).parent.mkdir(parents=True, exist_ok=True)
    (k.root / link).unlink(missing_ok=True)
    (k.root / link).symlink_to(outside if "." in link else outside.parent)
    with pytest.raises(judge.UsageError, match="leads outside"):
        judge.load_problem(k.root)


def test_dangling_links_are_harmless(k):
    k.load("", {"submissions/accepted/a.py": ECHO})
    for link in ("data/secret/1.png", "data/secret/2.in", "submissions/accepted/b.py"):
        (k.root / link).symlink_to("nothing")
    package = k.load("", {})
    assert (len(package.tests), len(package.examples)) == (1, 1)
    assert "secret/2" in package.notes[0]


def test_a_test_that_is_linked_into_another_group_runs_once(k):
    k.load(LEGACY, cases("secret/a/1"))
    (k.root / "data/secret/b").symlink_to("a")
    events = []
    result = k.run(judge.load_problem(k.root), ECHO, events.append)
    assert [(test.name, test.verdict) for test in result.tests] == [("secret/a/1", "AC"), ("secret/b/1", "AC")]
    assert sum(isinstance(event, judge.Tested) for event in events) == 1


def test_limits(k):
    package = k.load("limits: {memory: 512, code: 1}", {"domjudge-problem.ini": 'timelimit="3"', ".timelimit": "4\n"})
    assert (package.limits.time_s, package.limits.memory, package.timing) == (3, 512 * MIB, None)
    assert "4 s in .timelimit" in package.notes[0]
    assert k.run(package, ECHO + "#" * 1024).verdict == "CE"


def test_flags_are_inherited_key_by_key(k):
    files = {"data/testdata.yaml": "output_validator_flags: float_tolerance 0.5", "data/secret/testdata.yaml": "range:"}
    package = k.load(LEGACY + "validator_flags: case_sensitive", files)
    assert package.tests[0].setup.checker_args == ("case_sensitive", "float_tolerance", "0.5")
    assert k.run(package, "print(1.25)").verdict == "AC"


def test_a_test_has_its_own_arguments_and_files(k):
    files = {
        "data/secret/test_group.yaml": "args: [group]\ninput_validator_args: {strict: [{{most}}]}",
        "data/secret/1.yaml": "args: [number.txt]",
        "data/secret/1.files/number.txt": "1",
        "input_validators/strict.py": "import sys\nsys.exit(42 * (sys.argv[1:] == ['7', 'number.txt']))",
        "input_validators/plain/main.py": "import sys\nsys.exit(42 * (sys.argv[1:] == ['number.txt']))",
        "submissions/accepted/a.py": "import sys\nprint(open(sys.argv[1]).read())",
    }
    assert k.surprises(k.load(MODERN + "constants: {most: 7}", files)) == set()


def test_an_input_validator_must_exit_with_42(k):
    (finding,) = k.verify(k.load(LEGACY, {"input_format_validators/v.py": "pass"})).findings
    assert finding.kind == "invalid-input"


def test_every_legacy_validator_must_accept(k):
    files = {
        "output_validators/a.py": validator("import helper\nif said == helper.BAD: sys.exit(43)"),
        "output_validators/helper.py": "BAD = 'a'",
        "output_validators/b/check.py": validator("if said == args[0]: sys.exit(43)"),
        "output_validators/README.md": "",
    }
    package = k.load(LEGACY + "validation: custom\nvalidator_flags: b", files)
    assert [k.run(package, f"print('{word}')").verdict for word in "abc"] == ["WA", "WA", "AC"]
    assert not package.answers_are_outputs


def test_a_nested_validator_with_a_build_script(k):
    build = "#!/bin/sh\nprintf '#!/bin/sh\\nread x; [ $x = {{word.short}} ] && exit 42; exit 43' > run; chmod +x run\n"
    package = k.load(MODERN + "constants: {word: {value: okay, short: ok}}", {"output_validator/inner/build": build})
    assert [k.run(package, code).verdict for code in ("print('ok')", ECHO)] == ["AC", "WA"]


@pytest.mark.parametrize(
    "settings", [LEGACY + "validation: custom interactive", MODERN + "type: pass-fail interactive"]
)
def test_interaction(k, settings):
    talk = "import sys\nprint(5, flush=True)\nsys.exit(42 if input() == '5' else 43)"
    package = k.load(settings, {"output_validators/talk.py": talk, "data/secret/1.in": ""})
    assert [k.run(package, code).verdict for code in (ECHO, "print(4)")] == ["AC", "WA"]


def test_passes(k):
    body = "if said != open(given).read().strip(): sys.exit(43)\nif said == '1': leave('nextpass.in', 2)"
    package = k.load(MODERN + "type: [multi-pass]", {"output_validator/v.py": validator(body)})
    assert [k.run(package, code).verdict for code in (ECHO, "print(1)")] == ["AC", "WA"]


def test_included_files_and_languages(k):
    files = {"include/python3/given.py": "ONE = {{one}}", "include/default/data.txt": "{{unknown}}"}
    package = k.load(MODERN + "constants: {one: 1}\nlanguages: [python3]", files)
    assert k.run(package, "import given\nprint(given.ONE)").verdict == "AC"
    assert package.rules.included["default"] == (("data.txt", b"{{unknown}}"),)
    assert k.run(k.load(MODERN + "languages: cpp", {}), ECHO).verdict == "CE"


def test_who_may_write_files(k):
    settings = (LEGACY, MODERN, MODERN + "allow_file_writing: true")
    assert [k.load(each, {}).rules.may_write for each in settings] == [True, False, True]


@pytest.mark.parametrize(
    ("stated", "seconds", "mebibytes"),
    [("", 60, 2048), ("validation_time: 90, validation_memory: 4096", 90, 4096), ("validation_memory: 64", 60, 2048)],
)
def test_validators_get_at_least_the_limits_that_they_ask_for(k, stated, seconds, mebibytes):
    files = {"output_validators/v.py": "", "input_validators/v.py": ""}
    package = k.load(f"validation: custom\nlimits: {{{stated}}}", files)
    for limits in (external.limits_of(package.checker), package.validators[0].limits):
        assert (limits.time_s, limits.memory) == (seconds, mebibytes * MIB)


def test_only_2025_09_passes_over_invalid_names(k):
    files = cases("secret/1", "secret/1 copy", "secret/größe/2") | {"submissions/accepted/a+b.py": ECHO}
    package = k.load(MODERN, files)
    assert ([test.name for test in package.tests], package.examples) == (["secret/1"], ())
    assert package.notes[0].startswith("passed over data/secret/1 copy.ans and 3 more: in 2025-09 a name")
    package = k.load(LEGACY, files)
    assert (len(package.tests), len(package.examples), package.notes) == (3, 1, ())


def test_a_test_that_notepad_renamed_gets_a_note(k):
    (note,) = k.load(LEGACY, {"data/secret/2.in.txt": "", "data/secret/2.ans.txt": ""}).notes
    assert note.startswith("passed over data/secret/2.ans.txt and 1 more")


def test_a_flat_domjudge_package(k, w):
    files = {"domjudge-problem.ini": "timelimit = 3", "a.in": "yes\n", "a.out": "YES\n", "problem.txt": "Echo."}
    package = judge.load_problem(w.tree("flat", files | {"echo.py": "# @EXPECTED_RESULTS@: CORRECT\n" + ECHO}))
    assert (package.limits.time_s, [test.name for test in package.tests]) == (3, ["a"])
    report = k.verify(package)
    assert ([result.verdict for result in report.results], report.findings) == (["AC"], ())


def test_the_team_message_is_kept_apart_from_the_jurys(k):
    body = "leave('judgemessage.txt', 'for the jury')\nif said: leave('teammessage.txt', said)\nsys.exit(43)"
    package = k.load(MODERN, {"output_validator/v.py": validator(body)})
    tests = [k.run(package, code).tests[0] for code in ("print('for the team')", "")]
    assert [(test.message, test.public_message) for test in tests] == [
        ("for the jury", "for the team"),
        ("for the jury", ""),
    ]


@pytest.mark.parametrize(("version", "verdict"), [("2025-09", "OLE"), ("legacy", "AC")])
def test_stderr_counts_as_output_in_2025_09(k, version, verdict):
    package = k.load(f"problem_format_version: {version}\nlimits: {{time_limit: 5, output: 1}}", {})
    code = "import sys\nsys.stderr.write('x' * 600_000)\nprint(input(), ' ' * 600_000)"
    assert k.run(package, code).verdict == verdict


def test_an_included_driver_may_fork(k):
    driver = "import os\nif os.fork() == 0:\n    import solution\nelse:\n    os.wait()\n"
    package = k.load(LEGACY, {"include/python3/main.py": driver})
    assert k.run(package, ECHO).verdict == "AC"
