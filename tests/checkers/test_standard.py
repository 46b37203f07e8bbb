from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checkers.outcome import apply_check
from checkers.standard import STANDARD, exact, floats, lines, tokens

TEXTS = st.lists(st.sampled_from([b"a", b"\xff", b" ", b"\n", b"\r\n"]), max_size=4).map(b"".join)
NORMAL_FORMS = {
    "tokens": bytes.split,
    "floats": bytes.split,
    "lines": lambda data: [line.rstrip() for line in data.rstrip().split(b"\n")],
    "exact": bytes,
}


@pytest.mark.parametrize("name", STANDARD)
@settings(derandomize=True, deadline=None, max_examples=150)
@given(TEXTS, TEXTS, TEXTS)
def test_accepts_exactly_the_same_normal_form(name, common, left, right):
    output, answer, normal = common + left, common + right, NORMAL_FORMS[name]
    assert apply_check(STANDARD[name], b"", output, answer).share == (normal(output) == normal(answer))


@pytest.mark.parametrize(
    ("check", "output", "answer", "message"),
    [
        (tokens, b"1\n\n2 41", b"1 2 42", "line 3, token 2: expected 42, got 41"),
        (tokens, b"1\n", b"1 2", "line 1, token 2: expected 2, got the end of the output"),
        (tokens, b"1\n2", b"1", "line 2, token 1: expected the end of the output, got 2"),
        (tokens, b"1.0", b"1", "line 1, token 1: expected 1, got 1.0"),
        (floats, b"yes 0.6", b"yes 0.5", "line 1, token 2: expected 0.5, got 0.6"),
        (lines, b"a\nb  c\n", b"a\nb c\n", "line 2: expected 'b c', got 'b  c'"),
        (lines, b"a\n", b"a\n\nb\n", "line 3: expected 'b', got the end of the output"),
        (exact, b"a\nb\r\n", b"a\nb\n", r"line 2, byte 2: expected 'b\n', got 'b\r\n'"),
        (exact, b"a\n\n", b"a\n", r"line 2, byte 1: expected the end of the output, got '\n'"),
    ],
)
def test_messages(check, output, answer, message):
    assert apply_check(check, b"", output, answer)[:2] == (0, message)


@pytest.mark.parametrize("name", STANDARD)
@pytest.mark.parametrize("filler", [b"x", b"12345 ", b"12345\n"])
def test_a_late_difference_is_shown_briefly(name, filler):
    common = filler * 40_000
    message = apply_check(STANDARD[name], b"", common + b"left", common + b"right").message
    assert "left" in message
    assert "right" in message
    assert len(message) < 150


def test_spacing_does_not_shift_tokens_across_chunks():
    words = [str(number).encode() for number in range(50_000)]
    assert apply_check(tokens, b"", b" \r\n".join(words), b" ".join(words)).share == 1


@pytest.mark.parametrize(
    ("output", "answer", "share"),
    [
        (b"5.000005e-1", b"0.5", 1),
        (b"0.500001", b"0.5", 1),
        (b"0.500002", b"0.5", 0),
        (b"0.499998", b"0.5", 0),
        (b"-0.0000009", b"0", 1),
        (b"-1000000900", b"-1e9", 1),
        (b"1000001100", b"1e9", 0),
        (b"nan", b"0.5", 0),
        (b"inf", b"1e308", 0),
        (b"1e999", b"1e308", 0),
        (b"1_0", b"10", 0),
        (b"nan\n", b"nan", 1),
        (b"0", b"nan", 0),
    ],
)
def test_floats_within_the_default_tolerance(output, answer, share):
    assert apply_check(floats, b"", output, answer).share == share


def test_floats_take_a_tolerance():
    assert apply_check(partial(floats, tolerance=0.1), b"", b"0.59", b"0.5").share == 1
