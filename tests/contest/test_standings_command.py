import json
import shutil

import pytest

CONTEST = {"id": "old", "name": "<Old>", "start_time": "2020-01-01T10:00:00+01", "duration": "5:00:00",
           "scoreboard_freeze_duration": "1:00:00", "penalty_time": "0:10:00"}  # fmt: skip
OBJECTS = {
    "judgement-types": [{"id": "AC", "solved": True}, {"id": "PE", "solved": False, "penalty": False}],
    "problems": [{"id": "sum", "label": "A", "ordinal": 1}],
    "groups": [{"id": "staff", "hidden": True}],
    "teams": [{"id": "1", "name": "[b]Ann\x1b"}, {"id": "2", "name": "Bob"}, {"id": "3", "group_ids": ["staff"]}],
    "submissions": [
        {"id": str(number), "team_id": team, "problem_id": "sum", "contest_time": time}
        for number, (team, time) in enumerate(
            [("1", "0:01:00"), ("1", "0:02:00"), ("1", "0:09:59.999"), ("2", "4:00:00")]
        )
    ],
    "judgements": [
        {"id": str(number), "submission_id": submission, "judgement_type_id": verdict, "current": current}
        for number, (submission, verdict, current) in enumerate(
            [
                ("0", "PE", None),
                ("1", "AC", None),
                ("1", "WA", True),
                ("2", "AC", True),
                ("2", "WA", False),
                ("3", "AC", None),
            ]
        )
    ],
}


def lines(events):
    return "".join(json.dumps(event) + "\n" for event in events)


def feed_2023():
    events = [{"type": kind, "id": None, "data": listed} for kind, listed in OBJECTS.items()]
    gone = [{"type": "teams", "id": "9", "data": data} for data in ({"id": "9"}, None)]
    return lines([{"type": "contest", "id": None, "data": CONTEST}, *events, *gone]) + "\n"


def feed_2020():
    objects = [("contests", CONTEST), *((kind, each) for kind, listed in OBJECTS.items() for each in listed)]
    events = [{"type": kind, "id": "e", "op": "create", "data": data} for kind, data in objects]
    return lines(
        [*events, *({"type": "teams", "id": "e", "op": op, "data": {"id": "9"}} for op in ("create", "delete"))]
    )


def package(w):
    files = {f"{kind}.json": json.dumps(listed) for kind, listed in OBJECTS.items()}
    return w.tree("old", {"contest.yaml": "".join(f"{key}: {value}\n" for key, value in CONTEST.items()), **files})


def scores(document):
    return [(row["team_id"], row["score"]["num_solved"], row["score"]["total_time"]) for row in document["rows"]]


@pytest.mark.parametrize(
    "make",
    [
        lambda w: w.write("feed", feed_2023()),
        lambda w: w.write("feed", feed_2023().replace("\n", "\r\n").encode("utf-16")),
        lambda w: w.write("feed.json", feed_2020() + '{"type": "te'),
        lambda w: w.write("old/event-feed.ndjson", feed_2023()).parent,
        package,
        lambda w: shutil.make_archive(w.root / "old", "zip", w.root, package(w).name),
    ],
)
def test_each_form_of_a_contest_gives_the_same_standings(w, make):
    assert scores(w.json("standings", make(w), status=0)) == [("1", 1, 19), ("2", 1, 240)]


def test_the_frozen_board_in_the_terminal_and_as_a_page(w):
    feed = w.write("feed", feed_2023())
    done = w.judge("standings", feed, "--frozen", "--html", "public.html")
    rows = [line.split() for line in done.stdout.splitlines()]
    assert ["1", "[b]Ann\\x1b", "1", "19", "+1"] in rows and ["2", "Bob", "0", "0", "?1"] in rows
    page = (w.root / "public.html").read_text()
    assert "&lt;Old&gt;" in page and "<Old>" not in page and ">240<" not in page and not done.stderr
    assert "add --frozen" in w.judge("standings", feed, "--html", "jury.html").stderr
    assert ">240<" in (w.root / "jury.html").read_text()
    assert "not a page" in w.refused("standings", feed, "--html", feed)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<contest>\n</contest>\n", "line 1: not an event"),
        ("", "describes no contest"),
        (feed_2023() + "[" * 10**5 + "\n", "not an event"),
        (feed_2023().replace("0:02:00", "soon"), "'soon' is not a duration"),
        (feed_2023().replace('"problem_id"', '"problem"'), "submissions 0: "),
    ],
    ids=range(5),
)
def test_a_broken_feed_is_refused(w, content, message):
    assert message in w.refused("standings", w.write("feed", content))


def test_a_contest_that_was_never_served(w):
    assert "`judge serve` first" in w.refused("standings", w.write("club/contest.yaml", "").parent)


def test_a_feed_may_give_only_simplified_verdicts(w):
    simplified = feed_2023().replace('"judgement_type_id"', '"simplified_judgement_type_id"')
    boards = [w.json("standings", w.write("feed.ndjson", feed))["rows"] for feed in (feed_2023(), simplified)]
    assert boards[0] == boards[1]
    assert boards[1][0]["score"]["num_solved"] == 1


def test_a_feed_with_too_large_a_scoreboard_is_refused(w):
    events = [{"type": kind, "data": [{"id": str(n)} for n in range(800)]} for kind in ("teams", "problems")]
    assert "at most 500,000" in w.refused("standings", w.write("feed.ndjson", feed_2023() + lines(events)))
