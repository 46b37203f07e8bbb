import pytest

from checkers.kattis import default_validator
from checkers.outcome import apply_check


def outcome(flags, output, answer):
    return apply_check(default_validator(flags.split()), b"", output.encode(), answer.encode())


@pytest.mark.parametrize(
    ("flags", "output", "answer", "accepted"),
    [
        ("", " yEs\r\n\v1", "Yes 1\n", True),
        ("", "É", "é", False),
        ("", "1 2", "1", False),
        ("", "1", "1 2", False),
        ("", "1.0", "1", False),
        ("case_sensitive", "yes", "Yes", False),
        ("space_change_sensitive", "A  b\n", "a  B\n", True),
        ("space_change_sensitive", "a b", "a b\n", False),
        ("space_change_sensitive", " a", "a ", False),
        ("space_change_sensitive", "a\tb", "a b", False),
        ("space_change_sensitive", "\n", "", False),
        ("float_tolerance 1E-6", "+3.14000000e-2 WORD", "0.0314 word", True),
        ("float_tolerance 0", "1. .5", "1 0.50", True),
        ("float_tolerance 1e-6", "1000000001", "1000000000", True),
        ("float_tolerance 1", "nan", "1", False),
        ("float_tolerance 1", "+-1", "-1", False),
        ("float_tolerance 1", "1_0", "10", False),
        ("float_tolerance 1", "INF", "inf", True),
        ("float_absolute_tolerance 0.5", "101", "100", False),
        ("float_relative_tolerance 0.5", "0.1", "0", False),
        ("float_relative_tolerance 0.5", "-1", "-2", True),
        ("float_relative_tolerance 0.5", "2", "1", False),
        ("float_relative_tolerance 0.1 float_absolute_tolerance 0.5", "0.4 105", "0 100", True),
    ],
)
def test_comparison(flags, output, answer, accepted):
    assert outcome(flags, output, answer).share == accepted


def test_a_difference_in_whitespace_is_shown():
    message = outcome("space_change_sensitive", "a\nb \n", "a\nb\n").message
    assert message == r"line 2: expected the whitespace '\n', got ' \n'"


@pytest.mark.parametrize("flags", ["float_tolerance", "float_tolerance x", "float_tolerance -1", "ignore_case"])
def test_bad_flags_are_named(flags):
    with pytest.raises(ValueError, match=flags.split()[0]):
        default_validator(flags.split())
