import json
from datetime import UTC, datetime, timedelta
from fractions import Fraction

import pytest

from judge.contest.files.contest_file import read_contest_file
from judge.errors import UsageError
from judge.live.files import ContestFiles, Serving
from judge.model.contest import Account, Settings
from judge.session.options import Options

FIVE = datetime(2027, 1, 15, 17, tzinfo=UTC)
TICK = timedelta(microseconds=1)
DUE = "due: 2027-01-15T17:00:00Z\n"


def read(w, files, warn=pytest.fail):
    return ContestFiles(w.tree("club", files), Serving(db=w.root / "results.db"), Options(), warn)


@pytest.mark.parametrize(
    ("written", "settings"),
    [
        ("", {}),
        ("duration: 5:00:00\nscoreboard_freeze_duration: 0:30:00.000\npenalty_time: 0\nformat: 1",
         {"duration": timedelta(hours=5), "freeze": timedelta(minutes=30), "penalty_minutes": 0}),
        ("duration: 168:00\nscoreboard-freeze: +167:00:00\npenalty-time: 0:10:00\nshort-name: demo",
         {"duration": timedelta(days=7), "freeze": timedelta(hours=1), "penalty_minutes": 10,
          "id": "demo", "name": "demo"}),
        ("id: 007\nname: 2027\nsubtitle:\nlicense: cc0\nstart_time: null", {"id": "007", "name": "2027"}),
        ("start_time: 2027-01-15T18:00:00+01", {"start": FIVE}),
        ("start-time: 2027-01-15 18:00:00 Europe/Amsterdam", {"start": FIVE}),
        ("start_time: '2027-01-15 18:00 +01:00'", {"start": FIVE}),
        ("start_time: 2027-01-15T17:00:00Z\nduration: 5:00:00\nscoreboard_freeze_time: 2027-01-15T21:00:00Z",
         {"start": FIVE, "duration": timedelta(hours=5), "freeze": timedelta(hours=1)}),
        ("scoreboard_type: score", {"rule": "best"}),
        (DUE + "scoreboard_type: score\nlate_penalty: 2.5%",
         {"rule": "best", "due": FIVE, "late_penalty": Fraction(5, 2)}),
        (DUE + "rules: last", {"rule": "last", "due": FIVE}),
        ("due: 2027-01-15 17:00Z", {"rule": "best", "due": FIVE + timedelta(seconds=60) - TICK}),
        ("due: 2027-01-15 9:00:00\ntimezone: america/los angeles\ngrace_minutes: 5",
         {"rule": "best", "due": FIVE, "timezone": "America/Los_Angeles", "grace": timedelta(minutes=5)}),
        ("due: 2027-01-15 Europe/Berlin",
         {"rule": "best", "due": FIVE + timedelta(hours=6) - TICK, "timezone": "Europe/Berlin"}),
        ("timezone: Europe/Berlin\nstart_time: 2027-03-27 12:00\nend_time: 2027-03-28 12:00",
         {"timezone": "Europe/Berlin", "start": datetime(2027, 3, 27, 11, tzinfo=UTC),
          "duration": timedelta(hours=23)}),
        ("end_time: 2027-01-15T17:00Z", {"end_time": FIVE}),
        ("end_time: +5:00:00\nduration: 5:00:00", {"duration": timedelta(hours=5)}),
    ],
)  # fmt: skip
def test_settings(w, written, settings):
    path = w.write("club/contest.yaml", written)
    assert read_contest_file(path, pytest.fail).settings == Settings(**{"id": "club", "name": "club"} | settings)


@pytest.mark.parametrize(
    ("name", "written", "message"),
    [
        ("contest", "name: x\nduration: 300", "line 2: duration: '300' is not a duration"),
        ("contest", "start_time: 2027-01-15 18:00:00", "has no time zone"),
        ("contest", "start_time: 2027-02-30T18:00:00Z", "is not a time"),
        ("contest", "duraton: 1:00:00", "did you mean 'duration'"),
        ("contest", "rules: acm", "choose from best, icpc, ioi, last"),
        ("contest", "format: 2\nnew_key: 1", "upgrade"),
        ("contest", "id: a/b", "cannot be an id"),
        ("contest", "scoreboard_freeze_duration: 1:00:00", "needs an end"),
        ("contest", "duration: 1:00:00\nscoreboard_freeze_duration: 2:00:00", "line 2"),
        ("contest", DUE + "late_penalty: 101", "from 0 to 100"),
        ("contest", "late_penalty: 10", "add `due`"),
        ("contest", "timezone: Berlin", "write one such as Europe/Berlin"),
        ("contest", "timezone: ../../etc/passwd", "is not a time zone"),
        ("contest", "due: 2027-01-15", "has no time zone"),
        ("contest", DUE + "grace_minutes: soon", "whole number of minutes"),
        ("contest", "start_time: 2027-01-15T17:00Z\nend_time: 2027-01-15T16:00Z", "must be after the start"),
        ("contest", "scoreboard: secret", "choose from private, public, teams"),
        ("contest", "db: ../elsewhere.db", "must lie in the contest's folder"),
        ("contest", "roster: /elsewhere.csv", "must lie in the contest's folder"),
        ("contest", "problems: [deathstr]", "did you mean 'deathstar'"),
        ("contest", "problems: [deathstar, deathstar]", "two of the problems"),
        ("contest", "- a list", "expected keys with values"),
        ("problems", "- {id: deathstar, label: A}\n- {id: and-array, label: a}", "line 2: the label 'a' was already"),
        ("accounts", "- {username: ann}\n- {username: Ann}", "line 2: the username 'Ann' was already"),
        ("accounts", "- {username: ann, type: admn}", "did you mean 'admin'"),
        ("accounts", "- {username: 'a:b'}", "colon"),
        ("accounts", "- {password: x}", "needs 'username'"),
        ("teams", "- {id: a b}", "cannot be an id"),
    ],
)
def test_mistakes_name_the_file(w, name, written, message):
    with pytest.raises(UsageError) as error:
        read(w, {f"{name}.yaml": written}, lambda _: None).problems()
    assert message in str(error.value) and "club" in str(error.value)


@pytest.mark.parametrize(
    ("written", "warning"),
    [
        (DUE + "penalty_time: 5", "`penalty_time` is in minutes, for ICPC rules, and has no effect under `best`"),
        (DUE + "rules: icpc\nlate_penalty: 5", "`late_penalty` has no effect on a ranking"),
        ("grace_minutes: 5", "no effect without `due`"),
        ("duration: 1:00:00\nend_time: +2:00:00", "`end_time` does not agree"),
    ],
)
def test_a_key_without_effect_gets_a_warning(w, written, warning):
    read(w, {"contest.yaml": written}, (warnings := []).append)
    assert [warning in each for each in warnings] == [True]


def test_a_key_that_is_like_no_other_gets_a_warning(w):
    warnings = []
    read(w, {"contest.yaml": "sponsor: Acme"}, warnings.append)
    assert "'sponsor' is not known" in warnings[0]


def test_problems_come_from_the_list_or_else_from_the_folder(w):
    w.problem(name="club/p10")
    w.problem(name="club/p9")
    assert [(each.id, each.label) for each, _ in read(w, {}).problems()] == [("p9", "A"), ("p10", "B")]
    listed = (
        "- {id: p9, ordinal: 2, rgb: f00, time_limit: 9}\n- {id: deathstar, ordinal: 1, label: A, name: {en: Star}}"
    )
    (star, _), (p9, package) = read(w, {"problems.yaml": listed}).problems()
    assert (star.name, p9.label, p9.name, p9.rgb, package.limits.time_s) == ("Star", "B", "Sum", "#f00", 5)


def test_people_from_domjudges_files(w):
    teams = [
        {"id": 1, "name": "One", "display_name": "One \N{ROCKET}", "organization_id": "LU", "group_ids": ["3"]},
        {"id": "2", "name": "Two", "organization_id": None, "group_ids": ["staff"]},
    ]
    files = {
        "teams.json": json.dumps(teams, indent="\t"),
        "groups.json": '[{"id": "staff", "name": "Staff", "hidden": true}]',
        "organizations.yaml": "- {id: LU, name: LU, formal_name: Lund University}",
        "accounts.yaml": "- {username: t1, password: 0123, type: team, team_id: 1}\n- {username: j, type: jury}",
    }
    people = read(w, files).people
    assert [(each.name, each.hidden) for each in people.teams.values()] == [("One \N{ROCKET}", False), ("Two", True)]
    assert [each.name for each in (*people.organizations, *people.groups)] == ["Lund University", "Staff", "3"]
    assert people.logins == [(Account("t1", type="team", team="1"), "0123"), (Account("j", type="judge"), "")]
    with pytest.raises(UsageError, match="'t3' needs a team_id"):
        read(w, {"accounts.yaml": "- {username: t3, type: team, team_id: 3}"})


def test_domjudges_keys_that_change_a_rank_are_read(w):
    w.problem(name="club/sum")
    w.tree("club/old", {"domjudge-problem.ini": "points = '3'", "data/secret/1.in": "1", "data/secret/1.ans": "1"})
    files = {
        "contest.yaml": "formal_name: The Finals\nname: finals\nmedals: {enabled: true, gold: 1, bronze: 2}\n"
        "public: false\nproblems: [{id: sum, points: 2}, old]",
        "groups.json": '[{"id": "official", "sortorder": null}, {"id": "guests", "sortorder": 1, "color": "#fff"}]',
        "teams.yaml": "- {id: t1, group_ids: [guests], location: {description: Hall 2}}",
    }
    found = read(w, files)
    settings = found.file.settings
    assert (settings.name, settings.short_name, settings.medals) == ("The Finals", "finals", (1, 0, 2))
    assert [each.listed.weight for each in found.problems()] == [2, 3]
    assert [each.category for each in found.people.groups] == [0, 1]
    assert (found.people.teams["t1"].location, found.file.needs_login) == ("Hall 2", True)
    assert not any(read(w, {"contest.yaml": "medals: {enabled: false, gold: 4}"}).file.settings.medals)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"contest.yaml": "problems: [{id: sum, allow_submit: false}]"}, "'allow_submit' of sum"),
        ({"contest.yaml": "rules: best\nproblems: [{id: sum, points: 50}]"}, "no effect under `best`"),
        ({"contest.yaml": "runtime_as_score_tiebreaker: true"}, "no effect"),
        ({"contest.yaml": "practice_after_end: true"}, "without an end"),
        ({"teams.yaml": "[{id: t1, penalty: 30}]"}, "'penalty' of t1"),
        ({"groups.yaml": "[{id: guests, sort_order: 1}]"}, "'sort_order' of guests"),
        ({"groups.yaml": "[{id: guests, sortorder: 1}]", "teams.yaml": "[{id: t1, group_ids: [gests]}]"}, "gests"),
        ({"groups.yaml": "[{id: guests, sortorder: 1}]", "accounts.yaml": "[{username: t1}]"}, "no team is in a group"),
    ],
)
def test_a_key_that_would_change_a_rank_and_has_no_effect_gets_a_warning(w, files, words):
    warnings = []
    read(w, {"contest.yaml": "name: Club"} | files, warnings.append)
    assert len(warnings) == 1 and words in warnings[0]


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("extra_time: {ann: '30:00'}", "0:30:00"),
        ("extra_time: {ann: 30}", "0:30:00"),
        ("window: 0", "above 0"),
        ("window: 1:00:00\nscoreboard_freeze_duration: 2:00:00", "shorter than the freeze"),
        ("max_submissions: 0", "above 0"),
        ("submission_interval: 1:00", "seconds"),
        ("medals: {gould: 1}", "gold"),
        ("problems: [{id: sum, points: 1.5}]", "whole number"),
    ],
)
def test_an_olympiads_key_that_could_be_misread_is_refused(w, written, words):
    with pytest.raises(UsageError, match=rf"contest\.yaml, line \d.*{words}"):
        read(w, {"contest.yaml": f"duration: 9:00:00\n{written}"})
