"""The standard comparisons skip and batch for speed. Their messages and excerpts must be those of a plain loop."""

import random
import re
from itertools import zip_longest

import pytest

from checkers import text as checkers_text
from judge import text
from judge.cache.blobs import write_temporary
from judge.graders.checking import check
from judge.graders.evidence import output_excerpts
from judge.model import problem

WORDS = ["1", "1.0", "1.0000001", "2", "ab", "AB", "abc", "ß", "ẞ", "x" * 20]
GAPS = [" ", " ", "\n", "\n", "  ", " \n", "\r\n", "\n\n", "\t", "\v\f"]


def pair(rng):
    """An answer, and an output that is a few edits away from it."""
    words = WORDS if rng.random() < 0.5 else WORDS[:7]
    gaps = rng.choice([GAPS, [" "], ["\n"]])
    answer = [rng.choice(pool) for _ in range(rng.choice([0, 1, 3, 40])) for pool in (words, gaps)]
    output = [rng.choice(GAPS) if part.isspace() and rng.random() < 0.5 else part for part in answer]
    output = rng.choice([output, list(answer), list(answer), [part.upper() for part in answer]])
    for _ in range(rng.randrange(3)):
        at = rng.choice([0, rng.randint(0, len(output)), max(len(output) - 2, 0), len(output)])
        output[at : at + rng.choice([0, 1, 1, 99])] = rng.choices(words + GAPS, k=rng.randrange(3))
    return [("".join(parts)).encode() for parts in rng.sample([output, answer], 2)]


def line_of(data, offset):
    return data[:offset].count(b"\n") + 1


def by_tokens(output, answer, fold, same):
    """What the message starts with, and the offsets to show. None if it is accepted."""
    for got, wanted in zip_longest(re.finditer(rb"\S+", output), re.finditer(rb"\S+", answer)):
        if not (got and wanted and same(fold(got[0]), fold(wanted[0]))):
            offset = got.start() if got else len(output.rstrip())
            token = len(output[:offset].split(b"\n")[-1].split()) + 1
            names = [fold(each[0]).decode() if each else "the end of the output" for each in (wanted, got)]
            start = f"line {line_of(output, offset)}, token {token}: "
            if max(map(len, names)) < 25:
                start += "expected {}, got {}".format(*names)
            return start, offset, wanted.start() if wanted else len(answer.rstrip())
    return None


def by_lines(output, answer, fold, trim):
    offsets = [0, 0]
    pairs = zip_longest(*(re.findall(rb"[^\n]*\n|[^\n]+", data) for data in (output, answer)), fillvalue=b"")
    for number, (got, wanted) in enumerate(pairs, 1):
        if trim(fold(got)) != trim(fold(wanted)):
            column = 0
            while got[column : column + 1] == wanted[column : column + 1]:
                column += 1
            return f"line {number}", offsets[0] + column, offsets[1] + column
        offsets = [offsets[0] + len(got), offsets[1] + len(wanted)]
    return None


def is_close(got, wanted):
    try:
        return abs(float(got) - float(wanted)) <= 1e-6 * max(1, float(wanted))
    except ValueError:
        return got == wanted


def plainly(name, output, answer, fold):
    if name in ("lines", "exact"):
        return by_lines(output, answer, fold, bytes.rstrip if name == "lines" else bytes)
    same = {"tokens": bytes.__eq__, "floats": is_close, "kattis": lambda got, wanted: got.lower() == wanted.lower()}
    return by_tokens(output, answer, fold, same[name])


def checked(tmp_path, checker, output, answer, *args):
    blob = write_temporary(tmp_path / "answer", answer)
    result = check(None, checker, problem.Test("1", blob, blob, setup=problem.Setup(checker_args=args)), output, None)
    return result, blob


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(checkers_text, "CHUNK_BYTES", 7)


@pytest.mark.parametrize(
    ("name", "ignore_case"),
    [("kattis", False), *((name, case) for name in ("tokens", "floats", "lines", "exact") for case in (False, True))],
)
def test_the_same_as_a_plain_loop(tmp_path, name, ignore_case):
    rng, checker = random.Random(name), problem.Checker(name, options={"ignore_case": True} if ignore_case else {})
    fold = (lambda data: data.decode().casefold().encode()) if ignore_case else bytes
    for _ in range(400):
        output, answer = pair(rng)
        (result, blob), wrong = checked(tmp_path, checker, output, answer), plainly(name, output, answer, fold)
        assert result.share == (wrong is None), (output, answer)
        if wrong:
            assert re.match(re.escape(wrong[0]) + r"(?!\d)", result.message), (output, answer)
            shown = tuple(
                text.around(data, at, line_of(data, at)) for data, at in ((output, wrong[1]), (answer, wrong[2]))
            )
            assert output_excerpts(result.message, output, blob, result.place) == shown, (output, answer)
            assert output_excerpts(result.message, output, blob) == shown, (output, answer)


def test_the_first_difference_in_whitespace(tmp_path):
    rng = random.Random(1)
    for _ in range(400):
        words = rng.choices(WORDS, k=rng.randrange(12))
        gaps = [rng.choice(["", *GAPS]), *rng.choices(GAPS, k=len(words))]
        at = rng.randrange(len(gaps))
        changed = [*gaps[:at], rng.choice([gap for gap in GAPS if gap != gaps[at]]), *gaps[at + 1 :]]
        output, answer = ("".join(map(str.__add__, ["", *words], each)).encode() for each in (changed, gaps))
        result, _ = checked(tmp_path, problem.Checker("kattis"), output, answer, "space_change_sensitive")
        wanted, got = (checkers_text.excerpt(each[at].encode()) for each in (gaps, changed))
        line = "".join(gaps[:at]).count("\n") + 1
        assert result.message == f"line {line}: expected the whitespace '{wanted}', got '{got}'"


def test_excerpts_are_of_the_real_output_where_line_ends_are_changed_for_the_comparison(tmp_path):
    output, answer = b"1\r\n" * 30 + b"wrong\r\n", b"1\n" * 30 + b"right\n"
    result, blob = checked(tmp_path, problem.Checker("lines", dialect="hydro"), output, answer)
    assert result.message == "line 31: expected 'right', got 'wrong'"
    shown = output_excerpts(result.message, output, blob, result.place)
    assert shown == ("... (from line 28)\n1\r\n1\r\n1\r\nwrong\r", "... (from line 28)\n1\n1\n1\nright")
