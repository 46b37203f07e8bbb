"""When work was handed in, by its name or by a roster, and what that costs."""

import pytest

from support import SUM_PY

WORKSHEET = (
    "Identifier,Full name,ID number,Status,Online text,Grade,Maximum Grade,Last modified (submission)\n"
    'Participant 11,Ann Lee,7001,Submitted for grading - 2 days 2 hours late,{text},,20.00,"{late}"\n'
    'Participant 12,Bob Ray,,Draft (not submitted),,,20.00,"{early}"\n'
    "Participant 13,Cy Orr,7003,No submission,,,20.00,-\n"
)
LATE, EARLY = "Tuesday, 13 October 2026, 1:59 AM", "Friday, 9 October 2026, 4:00 PM"
DUE = "due: 2026-10-10 23:59\ntimezone: Europe/Berlin\n"


def grade(w, settings, *args):
    w.problem(), w.write("hw.yaml", f"problems: [sum]\nlate_penalty: 10\n{settings}")
    return w.judge("grade", "hw.yaml", "class", *args)


def marks(w):
    return [each["score"] for each in w.json("report")["results"] if each["score"] is not None]


@pytest.mark.parametrize(
    ("settings", "times", "scores"),
    [
        ("due: 2026-10-19T23:59Z", ["10-19-23-59-59", "10-20-00-00-00"], [100, 90]),
        ("due: 2026-10-19T23:59:00Z", ["10-19-23-59-00", "10-19-23-59-01"], [100, 90]),
        ("due: 2026-10-19\ntimezone: Asia/Tokyo",
         ["10-19-23-59-59", "10-20-23-59-59", "10-21-00-00-00"], [100, 90, 80]),
        ("due: 2026-10-19 12:00:00Z\ngrace_minutes: 10\nextensions: {s2: 2026-10-21 12:00:00}",
         ["10-19-12-10-00", "10-19-12-10-01", "10-21-12-10-00"], [100, 90, 100]),
        # The clocks go forward on 8 March, and back on 1 November.
        ("due: 2026-03-07 23:59 America/New_York", ["03-08-23-59-00", "03-09-00-30-00"], [90, 80]),
        ("due: 2026-10-31 23:59\ntimezone: America/New_York", ["11-01-23-30-00", "11-02-00-00-00"], [90, 80]),
        ("due: 2026-03-07T04:59Z\ntimezone: America/New_York\nextensions: {s1: 2026-03-10T23:59-04:00}",
         ["03-06-23-59-00", "03-10-23-30-00"], [100, 100]),
        ("due: 2026-10-19T12:00Z\nend_time: 2026-10-20", ["10-20-23-59-59", "10-21-00-00-00"], [80, 0]),
        ("rules: best\nstart_time: 2026-10-19T12:00Z", ["10-19-11-59-59", "10-19-12-00-00"], [0, 100]),
    ],
)  # fmt: skip
def test_deadlines(w, settings, times, scores):
    w.tree("class", {f"HW_s{n}_attempt_2026-{time}_sum.py": SUM_PY for n, time in enumerate(times)})
    assert "the course site's times are read" in grade(w, settings).stderr
    assert marks(w) == scores


def moodle(w, sheet):
    w.tree("class", {f"{name}_assignsubmission_file/a.py": SUM_PY for name in ("Ann Lee_11", "Bob Ray_12")})
    return "--roster", w.write("sheet.csv", sheet)


@pytest.mark.parametrize(
    ("late", "early"),
    [
        (LATE, EARLY),
        ("Tuesday, October 13, 2026, 1:59 AM", "Friday, October 9, 2026, 4:00 PM"),
        ("Dienstag, 13. Oktober 2026, 01:59", "Freitag, 9. Oktober 2026, 16:00"),
        ("13/10/2026 01:59", "09/10/2026 16:00"),
        ("10/13/26 1:59", "10/9/26 16:00"),
        ("2026-10-12T23:59:00Z", "2026-10-09 16:00"),
    ],
)
def test_moodles_worksheet_gives_the_times(w, late, early):
    flags = moodle(w, WORKSHEET.format(text="x" * 200_000, late=late, early=early))
    assert "Bob Ray never submitted, but left a draft" in grade(w, DUE, *flags, "--lms-csv", "back.csv").stderr
    assert marks(w) == [70, 100]
    assert ",14.00,20.00," in (w.root / "back.csv").read_text()


def test_a_worksheet_that_comes_later_dates_the_same_attempts_and_no_others(w):
    flags = moodle(w, WORKSHEET.format(text="", late=LATE, early=EARLY))
    assert "no hand-in time is known" in grade(w, DUE).stderr
    for args in flags, ():
        grade(w, DUE, *args)
        assert marks(w) == [70, 100] and len(w.json("history")["submissions"]) == 2
    w.json("grade", "hw.yaml", w.write("Ann Lee.py", SUM_PY), *flags)
    assert marks(w) == [100, 100]


def test_a_worksheet_that_does_not_fit_is_pointed_out(w):
    sheet = WORKSHEET.format(text="", late=LATE, early=EARLY)
    assert (
        "times are not used for Ann Lee"
        in grade(w, DUE, *moodle(w, sheet.replace("Participant 1", "Participant 2"))).stderr
    )
    assert "calls the work of Ann Lee (sum) late" in grade(w, DUE.replace("-10 ", "-20 "), *moodle(w, sheet)).stderr


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("11/10/2026 12:00", "may have the day or the month first"),
        ("2026-10-13", "lacks the year, the day or the hour"),
        ("mardi 13 octobre 2026, 01:59", "is not understood"),
        ("Oct 13, 2026 1:59 CST", "is not understood"),
    ],
)
def test_a_time_that_is_in_doubt_stops_the_command_if_it_matters(w, written, cause):
    w.write("class/ann.py", SUM_PY), w.write("roster.csv", f'name,submitted_at\nann,"{written}"\n')
    done = grade(w, DUE, "--roster", "roster.csv")
    assert done.returncode == 2 and f"roster.csv:2: the time '{written}' {cause}" in done.stderr
    assert w.judge("grade", "sum", "class", "--roster", "roster.csv").returncode == 0


def test_a_roster_gives_the_times_of_a_canvas_download(w):
    w.tree("class", {"leeann_LATE_11_501_sum.py": SUM_PY, "raybob_LATE_12_502_sum.py": SUM_PY})
    w.write("roster.csv", 'name,id,submitted_at\nAnn Lee,11,"Oct 13, 2026 at 1:59am"\nBob Ray,12,\n')
    grade(w, DUE, "--roster", "roster.csv")
    assert marks(w) == [70, 90]
