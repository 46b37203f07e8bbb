"""Random terms of three assignments that share problems and people, held to a model after every command.

TERMS sets how many are played, and TERM_SEED which.
"""

import contextlib
import itertools
import os
import re
import shutil
import time
from collections import Counter
from datetime import UTC, datetime

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from term_model import DAY_S, PROGRAMS, Assignment, Attempt

from judge.live.files import Serving
from judge.live.start import live_contests
from judge.model.contest import Account
from judge.model.results import Verdict
from judge.session.options import Options
from support import ONE_WORKER, SETTINGS, Workspace, wait_until

JURY = Account("jury", type="admin")
ALWAYS_LISTED, COME_AND_GO = ["Ann Lee", "Bob Ray", "Cy Orr"], ["Al Lee", "Dee Fox"]
GROUPS = "groups: [{name: a, points: 30, tests: ['1']}, {name: b, points: 70, tests: ['2']}]\n"

names, picks = st.sampled_from(["hw1", "hw2", "exam"]), st.integers(0, 59)
hand_ins = st.tuples(picks, picks, st.sampled_from(list(PROGRAMS)))  # whose, to which problem, and what
days = st.sampled_from([-2.45, -0.45, 0.55])  # no attempt is within hours of a late day's end


def pick(items, number):
    return list(items)[number % len(items)]


class Term(RuleBasedStateMachine):
    def __init__(self, w):
        super().__init__()
        self.w, self.began, self.serial = w, int(time.time()), itertools.count(1)
        self.model = {
            "hw1": Assignment("best", ["sum"], self.began - 0.45 * DAY_S),
            "hw2": Assignment("last", ["sum", "two"], self.began - 0.45 * DAY_S),
            "exam": Assignment("ioi", ["sum"], self.began + 0.55 * DAY_S),
        }
        self.versions, self.stored, self.passwords = {}, set(), {}
        self.server, self.live, self.served, self.served_versions = contextlib.ExitStack(), None, None, {}
        self.write_roster([*ALWAYS_LISTED, COME_AND_GO[0]])
        for problem in "sum", "two":
            self.write_problem(problem, 42)
        for name in self.model:
            self.write_file(name)

    def teardown(self):
        self.server.close()

    def write_roster(self, students):
        self.roster = students
        self.w.write("roster.csv", "name,id\n" + "".join(f"{name},{row}\n" for row, name in enumerate(students, 1)))

    def write_problem(self, name, version):
        self.versions[name] = version
        tests = {"1": ("1 2\n", "3\n"), "2": (f"{version} 0\n", f"{version}\n")}
        self.w.problem(tests, SETTINGS.replace("Sum", name) + GROUPS, name=name)

    def write_file(self, name):
        def written(seconds):
            return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")

        own = self.model[name]
        extensions = ", ".join(f"{author}: {written(due)}" for author, due in own.extensions.items())
        self.w.write(
            f"{name}.yaml",
            f"name: {name}\nroster: roster.csv\nlanguages: [python]\nproblems: {own.problems}\nrules: {own.rule}\n"
            f"due: {written(own.due)}\nlate_penalty: {own.penalty}\nextensions: {{{extensions}}}\n",
        )

    def attempt(self, name, authors, hand_in, seconds=None):
        own, (author, problem, program) = self.model[name], hand_in
        source = f"{PROGRAMS[program]}  # {next(self.serial)}\n"
        when = seconds or time.time()
        own.attempts.append(
            Attempt(pick(authors, author), pick(own.problems, problem), program, source, when, bool(seconds), 0)
        )
        return own.attempts[-1]

    def grade(self, name, path, found, subject=None):
        """It judges the outdated work of its assignment again, but leaves what it did not find to a running server."""
        problems = [subject] if subject else self.model[name].problems
        command = "grade", subject or f"{name}.yaml", path, *ONE_WORKER, "--feedback", f"letters-{name}"
        self.w.json(*command, status=0)
        cells = {(each.author, each.problem) for each in found}
        for each in self.model[name].attempts:
            is_left = name == self.served and (each.number or (each.author, each.problem) not in cells)
            if each.problem in problems and not is_left:
                each.version = self.versions[each.problem]
        self.stored.add(name)
        self.check_letters(name)
        history = self.w.json("history")
        assert self.w.json(*command, status=0)["changes"] == []
        assert self.w.json("history") == history

    @initialize(name=names)
    def begin(self, name):
        self.serve(name)

    @rule(name=names, new=st.lists(st.tuples(hand_ins, st.integers(0, 3)), min_size=1, max_size=3))
    def grade_the_download(self, name, new):
        for hand_in, days_ago in new:
            seconds = self.began - days_ago * DAY_S - next(self.serial)
            each = self.attempt(name, self.roster, hand_in, seconds)
            each.is_downloaded = True
            stamp = f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d-%H-%M-%S}"
            self.w.write(f"download-{name}/HW_{each.author}_attempt_{stamp}_{each.problem}.py", each.source)
        self.grade(name, f"download-{name}", [each for each in self.model[name].attempts if each.is_downloaded])

    @rule(name=names, hand_in=hand_ins)
    def grade_an_email(self, name, hand_in):
        is_named_by_problem = "hw2" in self.stored and name == "hw2" and hand_in[1] % 2  # only that one has `two`
        each = self.attempt(name, ALWAYS_LISTED if is_named_by_problem else self.roster, hand_in)
        folder = f"mail{next(self.serial)}/{each.author}"
        self.w.write(f"{folder}/{each.problem}.py", each.source)
        self.grade(name, folder, [each], "two" if is_named_by_problem else None)

    @rule(name=names)
    def serve(self, name):
        self.server.close()
        serving = Serving(contests=(self.w.root / f"{name}.yaml",), db=self.w.root / "results.db")
        (self.live,) = self.server.enter_context(live_contests(serving, Options(jobs=1), lambda _: None))
        self.served, self.served_versions = name, dict(self.versions)
        self.stored.add(name)
        for account, password in self.live.logins.made():
            assert self.passwords.setdefault(account.name, password) == password
        assert len(set(self.passwords.values())) == len(self.passwords)

    @precondition(lambda self: self.live)
    @rule()
    def restart(self):
        self.serve(self.served)  # this one takes in any edits
        history = self.w.json("history")
        self.serve(self.served)
        assert self.w.json("history") == history

    @precondition(lambda self: self.live)
    @rule()
    def stop(self):
        self.server.close()
        self.live = self.served = None

    @precondition(lambda self: self.live)
    @rule(sent=st.lists(hand_ins, min_size=1, max_size=3))
    def submit(self, sent):
        logins = {account.name: account.username for account, _ in self.live.logins.made() if account.team}
        for hand_in in sent:
            each = self.attempt(self.served, sorted(logins), hand_in, time.time())
            account = self.live.logins.check(logins[each.author], self.passwords[each.author])
            each.number = self.live.submit(account, each.problem, (("a.py", each.source.encode()),)).id
            each.version = self.served_versions[each.problem]
            wait_until(lambda each=each: self.live.view(JURY).submission(each.number).judging)

    @precondition(lambda self: self.live and any(each.number for each in self.model[self.served].attempts))
    @rule(which=picks, decision=st.sampled_from(["ignore", "AC", "WA"]))
    def overrule(self, which, decision):
        each = pick([each for each in self.model[self.served].attempts if each.number], which)
        if decision == "ignore":
            self.live.jury(JURY).ignore(each.number, "why")
            each.ignored = True
        else:
            self.live.jury(JURY).set_verdict(each.number, Verdict(decision), "why")
            each.verdict_by_hand = decision

    @precondition(lambda self: self.live)
    @rule(which=picks)
    def rejudge(self, which):
        own, jury = self.model[self.served], self.live.jury(JURY)
        number = jury.rejudge(problem := pick(own.problems, which)).id
        wait_until(lambda: all(each.done == each.total for each in jury.rejudges()))
        jury.apply(number)
        self.served_versions[problem] = self.versions[problem]
        for each in own.attempts:
            if each.problem == problem:
                each.version = self.versions[problem]

    @rule(order=st.permutations(ALWAYS_LISTED + COME_AND_GO), gone=st.sets(st.sampled_from(COME_AND_GO), max_size=1))
    def edit_the_roster(self, order, gone):
        self.write_roster([each for each in order if each not in gone])

    @rule(problem=st.sampled_from(["sum", "sum", "two"]))
    def mend_a_test(self, problem):
        self.write_problem(problem, 85 - self.versions[problem])

    @rule(name=names, due=days, extended=st.dictionaries(st.sampled_from(ALWAYS_LISTED), days, max_size=1))
    def move_a_deadline(self, name, due, extended):
        self.model[name].due = self.began + due * DAY_S
        self.model[name].extensions = {author: self.began + own * DAY_S for author, own in extended.items()}
        self.write_file(name)

    @rule(which=picks, author=st.sampled_from(ALWAYS_LISTED), problem=picks, points=st.sampled_from([0, 55, None]))
    def mark_by_hand(self, which, author, problem, points):
        own = self.model[name := pick(sorted(self.stored), which)]
        cell = author, pick(own.problems, problem)
        if points is not None:
            self.w.json("mark", *cell, points, "--why", "why", "--assignment", f"{name}.yaml", status=0)
            own.by_hand[cell] = points
        elif own.by_hand.pop(cell, None) is not None:
            self.w.json("mark", *cell, "--undo", "--assignment", f"{name}.yaml", status=0)
        else:
            return
        own.decisions += 1

    @invariant()
    def every_view_shows_the_models_marks(self):
        """The model keeps assignments apart, so this also shows that no command changes another's marks."""
        for name in sorted(self.stored):
            own = self.model[name]
            results = self.w.json("report", f"{name}.yaml", "--feedback", f"letters-{name}", status=0)["results"]
            assert scores(results) == own.marks(), name
            assert max(Counter((each["author"], each["problem"]) for each in results).values()) == 1
            self.check_letters(name)
            board = self.w.json("standings", f"{name}.yaml")["rows"]
            assert sorted(filter(None, (row["score"]["score"] for row in board))) == sorted(
                filter(None, own.totals().values())
            )
        if self.live:
            wanted = {author: total for author, total in self.model[self.served].totals().items() if total}
            view = self.live.view(JURY)
            wait_until(lambda: {row.team.name: row.score for row in view.scoreboard().rows if row.score} == wanted, 10)

    @invariant()
    def nothing_is_lost_or_passes_to_another(self):
        if not self.stored:
            return
        shutil.rmtree(self.w.root / "export", ignore_errors=True)
        history = self.w.json("history", "--export", "export")
        sources = {
            path.parent.name.rpartition("-")[2]: path.read_text() for path in self.w.root.glob("export/*/*/*.py")
        }
        kept = [
            (each["assignment"], each["author"], each["problem"], sources[each["id"]])
            for each in history["submissions"]
        ]
        handed_in = [
            (name, each.author, each.problem, each.source) for name, own in self.model.items() for each in own.attempts
        ]
        assert sorted(kept) == sorted(handed_in)
        for name, own in self.model.items():
            listed = [each for each in history["submissions"] + history["marks"] if each["assignment"] == name]
            assert scores(each for each in listed if each["counts"]) == own.marks()
            assert sum("marked_at" in each for each in listed) == own.decisions
            assert sum(bool(each.get("ignored")) for each in listed) == sum(each.ignored for each in own.attempts)

    def check_letters(self, name):
        own, totals = self.model[name], {}
        for path in (self.w.root / f"letters-{name}").iterdir():
            author, total, most = re.match(
                r"Feedback for (\w+ \w+).*\n.*\nTotal: (?:(\S+) / (\d+))?", path.read_text()
            ).groups()
            if total:
                totals[author] = float(total)
                assert int(most) == 100 * len(own.problems)
        assert totals == own.totals()


def scores(results):
    return {(each["author"], each["problem"]): each["score"] for each in results if each["score"] is not None}


def test_every_command_keeps_the_rules_of_a_mark(tmp_path_factory, shared_cache):
    @seed(int(os.environ.get("TERM_SEED", 1)))
    def term():
        return Term(Workspace(tmp_path_factory.mktemp("term"), shared_cache))

    run_state_machine_as_test(
        term,
        settings=settings(
            max_examples=int(os.environ.get("TERMS", 10)),
            stateful_step_count=30,
            deadline=None,
            database=None,
            phases=[Phase.generate],  # each step takes too long to shrink
            suppress_health_check=list(HealthCheck),
        ),
    )
