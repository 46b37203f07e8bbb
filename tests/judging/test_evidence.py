"""What is shown of a failed test."""

import random

import pytest

from checkers.outcome import apply_check
from checkers.standard import STANDARD
from judge import text
from judge.cache.blobs import write_temporary
from judge.graders.evidence import output_excerpts
from support import SETTINGS, SUM_CHECKER

ROWS = "".join(f"row{number}\n" for number in range(1, 41))


def shown(tmp_path, comparison, output, answer):
    message = apply_check(STANDARD[comparison], b"", output.encode(), answer.encode()).message
    return message, *output_excerpts(message, output.encode(), write_temporary(tmp_path / "answer", answer.encode()))


@pytest.mark.parametrize("comparison", STANDARD)
def test_the_lines_around_the_difference(tmp_path, comparison):
    _, output, answer = shown(tmp_path, comparison, ROWS.replace("row25", "oops"), ROWS)
    assert output == "... (from line 22)\nrow22\nrow23\nrow24\noops\nrow26\nrow27\n..."
    assert answer == output.replace("oops", "row25")


def test_an_output_that_ends_early_or_is_spaced_differently(tmp_path):
    _, output, answer = shown(tmp_path, "tokens", " ".join(ROWS.split()[:30]), ROWS)
    assert output.startswith("...")
    assert output.endswith("row29 row30")
    assert "\nrow31\n" in answer


def test_the_difference_is_always_in_view_and_no_character_is_cut(tmp_path):
    rng = random.Random(1)
    for _ in range(150):
        count, breaks = rng.choice([1, 9, 300, 9000]), rng.choice([0, 0.1, 1])
        words = ["".join(rng.choices("aé日😀", k=rng.randint(1, 3))) for _ in range(count)]
        gaps, place = [" \n"[rng.random() < breaks] for _ in words], rng.randrange(count)
        texts = ["".join(map(str.__add__, [*words[:place], word, *words[place + 1 :]], gaps)) for word in "XY"]
        for comparison in STANDARD:
            message, output, answer = shown(tmp_path, comparison, *texts)
            for word, excerpt in (("X", output), ("Y", answer)):
                assert word in message, comparison
                assert any(word in line[:67] for line in excerpt.split("\n")), comparison
            assert "\\x" not in message + output + answer, comparison


def test_long_lines_are_cut_between_characters():
    for padding in range(4):
        data = ("a" * padding + "😀" * 20_000).encode()
        assert "\\x" not in text.head(data) + text.tail(data)
        assert "\ufffd" not in text.decode_start(data[:4096])


def test_a_small_input_an_empty_output_and_the_end_of_stderr(w):
    w.problem({"sample/1": (ROWS, "1\n")}), w.write("class/ann.py", "import sys; sys.stderr.write('日' * 5000)")
    printed = w.judge("run", "sum", "class/ann.py").stdout
    assert "row40\n  output  (empty)\n" in printed
    assert "stderr  日日" in printed
    w.json("grade", "sum", "class", "--feedback", "letters")
    assert "  output:\n    (empty)\n" in (w.root / "letters/ann.txt").read_text()


def test_the_place_at_which_a_python_checker_could_not_read(w):
    problem = w.problem(settings=SETTINGS, files={"checker.py": SUM_CHECKER})
    test = w.expect("WA", "a.py", "print('3' + '\\n' * 20 + 'extra')", problem=problem)["tests"][0]
    assert test["output"] == "... (from line 18)\n\n\n\nextra"


def test_a_tests_arguments(w):
    files = {"1.in": "", "1.ans": "3\n", "1.yaml": "args: [-n, two words]"}
    (
        w.tree("p/data/secret", files),
        w.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 5}"),
    )
    assert "  args    -n 'two words'\n  input   (empty)\n" in w.judge("run", "p", w.write("a.py", "print(4)")).stdout
