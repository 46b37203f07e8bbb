import unicodedata
from fractions import Fraction

import pytest
from graded import case, hostile_row, report, row
from msgspec.structs import replace

from judge.model.results import SetProblem
from judge.reports.feedback import feedback_files, is_letter

EVIDENCE = ("input", "output", "answer", "stderr")
SECRET = case("HIDDEN-name", "RE", "HIDDEN-status", **{label: f"HIDDEN-{label}" for label in EVIDENCE})
SAMPLE = case("sample/1", "WA", "shown-message", **{label: f"shown-{label}" for label in EVIDENCE})


def files(*rows, reveal_secrets=False):
    return dict(feedback_files(report(*rows), reveal_secrets))


@pytest.mark.parametrize(
    "result",
    [
        row("Ann", "RE", 40, message=SECRET.message, tests=(SAMPLE, SECRET)),
        row("Ann", "WA", 0, message="HIDDEN: a format's own summary", tests=(SECRET,)),
        row("Ann", "JE", None, message="HIDDEN"),
        row("Ann", "JE", None, message="HIDDEN", tests=(case("sample/1", "JE", "HIDDEN"),)),
    ],
)
def test_secrets_appear_only_when_asked_for(result):
    assert "HIDDEN" not in files(result)["Ann.txt"]
    assert "HIDDEN" in files(result, reveal_secrets=True)["Ann.txt"]


def test_samples_are_shown_in_full_and_secret_tests_by_position():
    text = files(row("Ann", "WA", 40, message=SAMPLE.message, tests=(SAMPLE, SECRET)))["Ann.txt"]
    assert all(f"shown-{label}" in text for label in ("message", *EVIDENCE))
    assert "Score: 40 / 100\n" in text
    assert text.endswith("Test 2, secret: RE\n")


@pytest.mark.parametrize("reveal_secrets", [False, True])
@pytest.mark.parametrize("name", ["sample/1", "secret/1"])
@pytest.mark.parametrize("verdict", ["WA", "AC"])  # an accepted test's points can still fail the submission
def test_students_see_the_team_message_and_never_the_jurys(verdict, name, reveal_secrets):
    test = replace(case(name, verdict, "JURY"), team_message="TEAM")
    text = files(row("Ann", "WA", 0, message="JURY", tests=(test,)), reveal_secrets=reveal_secrets)["Ann.txt"]
    assert ("TEAM" in text, "JURY" in text) == (True, False)


def test_a_student_reads_their_own_reason_and_nobody_elses():
    written = files(
        row("Ann", "CE", 0, message="no such name"), row("Bob", "UNJUDGED", None, team_message="only a PDF")
    )
    assert ["no such name" in text for text in written.values()] == [True, False]
    assert ["only a PDF" in text for text in written.values()] == [False, True]


def test_a_letter_gives_the_maximum_and_says_what_is_missing_from_the_total():
    wei = {"author": "Wei Wang (4103)", "author_id": "4103"}
    rows = (
        row(verdict="WA", score=Fraction(200, 3), **wei),
        row(verdict="JE", score=None, problem="max", pending=True, **wei),
    )
    written = dict(feedback_files(replace(report(*rows), problems=(SetProblem("sort", Fraction(50), 3),)), False))
    assert list(written) == ["Wei_Wang_4103.txt"]
    letter = written["Wei_Wang_4103.txt"]
    assert letter.startswith("Feedback for Wei Wang (4103)\nTotal: 66.67 / 250\nThe total is not final: max could not")
    assert "== sort ==\nNothing was handed in for this problem, which is worth 50 points.\n" in letter
    assert "Score: 66.67 / 100\n" in letter


def test_a_letter_of_the_first_release_is_recognised():
    assert is_letter("Wei_Wang_4103_4103.txt", "Feedback for Wei Wang (4103) (4103)\nTotal: 100\n")
    assert not is_letter("Ann.txt", "Feedback for Ann\nWell done!\n")


def test_file_names_are_safe_and_distinct():
    authors = ["ann", "Ann", "ann.2", "a/b", "a\\b", "../..", "?", "CON", "é", "e\u0301", "語" * 300, "語" * 301]
    written = files(hostile_row(), *map(row, authors), reveal_secrets=True)
    assert len({unicodedata.normalize("NFD", name).casefold() for name in written}) == len(authors) + 1
    assert "CON.txt" not in written
    for name, text in written.items():
        assert is_letter(name, text) and not is_letter(f"copy of {name}", text)
        assert len(name.encode()) < 255
        assert name[0].isalnum()
        assert not set(name) & set('/\\:*?"<>|')
        assert text.replace("\n", "").isprintable()
