from fractions import Fraction

import pytest

from checkers import WrongAnswer
from checkers.outcome import AnswerNeeded, JuryFault, Outcome, apply_check


def returning(value):
    return apply_check(lambda given, output, answer: value, b"unread", b" \n", None)


@pytest.mark.parametrize("value", [None, 1, 1.0])
def test_full_marks_need_no_message(value):
    assert returning(value) == Outcome(1, "")


@pytest.mark.parametrize("value", [0, 0.25, Fraction(1, 2)])
def test_a_share_is_explained(value):
    assert returning(value) == Outcome(value, f"the checker gave {int(value * 100)}% of the points")


@pytest.mark.parametrize("value", [True, False, float("nan"), 1.5, -0.1, 10**400, "1", [1], 1j])
def test_other_return_values_are_the_jurys_fault(value):
    with pytest.raises(JuryFault, match="the checker returned"):
        returning(value)


@pytest.mark.parametrize(("reason", "message"), [("too big", "too big"), ("", "the checker rejected the output")])
def test_a_rejection_has_a_message(reason, message):
    def check(given, output, answer):
        raise WrongAnswer(reason)

    assert apply_check(check, b"", b"", b"") == Outcome(0, message)


@pytest.mark.parametrize("printed", [b"", b"x", b"1 1"])
def test_missing_malformed_and_leftover_output_scores_nothing(printed):
    outcome = apply_check(lambda given, output, answer: output.int(), b"", printed, None)
    assert outcome.share == 0
    assert outcome.message.startswith("output line 1")


@pytest.mark.parametrize(("index", "name"), [(0, "input"), (2, "answer")])
def test_a_failed_read_of_the_jurys_files_is_its_fault(index, name):
    with pytest.raises(JuryFault, match=f"^{name} line 1"):
        apply_check(lambda *readers: readers[index].int(), b"x", b"", b"")


@pytest.mark.parametrize("read", ["token", "int", "float", "line", "rest", "at_end", "end"])
def test_any_read_of_an_absent_answer_is_reported(read):
    with pytest.raises(AnswerNeeded):
        apply_check(lambda given, output, answer: getattr(answer, read)(), b"", b"", None)


def test_other_exceptions_propagate():
    with pytest.raises(ZeroDivisionError):
        apply_check(lambda given, output, answer: 1 / 0, b"", b"", b"")
