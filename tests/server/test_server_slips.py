"""What a slip of the hand, a stale page or a misread one must not cost. In a real browser."""

import base64
import os
import re
from datetime import UTC, datetime, timedelta

import pytest
from browsing import Tab
from hosting import API, Server, password, write_contest, zipped
from selenium.webdriver import ActionChains, Keys

from support import SUM_PY, Workspace, wait_until

LONG_FORMULA = "Find $" + " + ".join(f"x_{{{n}}}" for n in range(40)) + "$.\n"
BROKEN_CHECKER = "def check(given, output, answer):\n    assert output.int() != 4, 'the checker is wrong'\n"
SUM_C = '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }\n'


class Site:
    """A server, with the jury's tab and t1's."""

    def __init__(self, server, browser):
        self.server, self.w, self.api = server, server.w, server.user("jury")
        # Two names for loopback, so that each has its own cookie.
        self.jury, self.team = Tab(browser, server.url.replace("127.0.0.1", "localhost")), Tab(browser, server.url)
        self.jury.log_in("jury", password("jury"))
        self.team.log_in("t1", password("t1"))

    def submissions(self):
        return self.api.get(f"{API}/submissions").json

    def judged(self, source, team="t1"):
        client = self.server.user(team)
        client.verdict(number := client.submit(source))
        return number

    def end(self):
        contest = self.api.get(API).json
        hours, minutes, seconds = map(float, contest["duration"].split(":"))
        end = datetime.fromisoformat(contest["start_time"]) + timedelta(hours=hours, minutes=minutes, seconds=seconds)
        return end.astimezone().replace(tzinfo=None)

    def type_end(self, end):
        script = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input', {bubbles: true}))"
        self.jury.until(lambda: self.jury.run(script, self.jury.find("#end"), f"{end:%FT%T}") or True)


@pytest.fixture(scope="module")
def contest(tmp_path_factory, shared_cache, browser):
    w = Workspace(tmp_path_factory.mktemp("slips"), shared_cache)
    write_contest(w)
    w.write("club/tusks/statement.md", LONG_FORMULA)
    w.write("club/tusks/testdata/sample/1.yaml", "args: [--mode, two words]\n")
    w.write("club/tusks/testdata/sample/1.files/names.txt", "Ada <b>\n")
    w.problem({"secret/1": ("1 2\n", "3\n")}, "name: Unsampled\n", {"checker.py": BROKEN_CHECKER}, "club/unsampled")
    with Server(w) as server:
        yield Site(server, browser)


def test_a_second_press_submits_nothing(contest):
    team, before = contest.team, len(contest.submissions())
    team.open("/problems/tusks")
    team.choose("#language", "Python")
    team.type("#source", "print(1)")
    ActionChains(team.browser).double_click(team.find("#send")).perform()
    team.shows("Wrong answer", "#latest")
    team.type("#source", "print(2)", Keys.CONTROL, Keys.ENTER, Keys.ENTER)
    team.settle()
    team.browser.refresh()
    team.press("Submit")
    assert "already sent this very source" in team.answer(yes=False)
    team.settle()
    assert len(contest.submissions()) == before + 2
    team.press("Submit", confirm=True)
    wait_until(lambda: len(contest.submissions()) == before + 3)
    team.open("/problems/unsampled")
    team.type("#source", "print(3)", Keys.CONTROL, Keys.SHIFT, Keys.ENTER)
    team.shows("no samples, so nothing was sent", "#submit")
    assert len(contest.submissions()) == before + 3


def test_a_file_is_judged_as_what_it_is_or_refused(contest):
    team, w, before = contest.team, contest.w, len(contest.submissions())

    def send(name, content, edit=False):
        team.open("/problems/tusks")
        team.choose("#language", "Python")
        team.find("#files").send_keys(str(path := w.write(name, content)))
        if edit:
            team.run("return document.querySelector('#files').files[0].text()")
            path.write_text(f"{content}# edited\n")
            os.utime(path, (0, 0))
        team.press("Submit")
        team.settle()

    send("a.out", b"\x7fELF\0\0")
    team.shows("a.out: not a source", "#submit")
    send("edited.py", SUM_PY, edit=True)
    team.shows("Choose it again", "#submit")
    send("SOL.C", SUM_C)
    send("work.zip", base64.b64decode(zipped({"work/main.c": SUM_C, "__MACOSX/work/._main.c": "junk"})))
    sent = contest.submissions()[before:]
    assert [(each["language_id"], contest.api.verdict(each["id"])) for each in sent] == [("c", "AC")] * 2


def test_a_new_end_stays_and_one_that_drops_submissions_is_confirmed(contest):
    jury, team, number = contest.jury, contest.team, contest.judged(SUM_PY)
    start = f"{datetime.now() - timedelta(minutes=30):%FT%H:%M}"
    first = (datetime.now() + timedelta(hours=4)).replace(second=0, microsecond=0)
    later = first + timedelta(minutes=15)
    contest.api.post("/jury/times", start=start, end=f"{first:%FT%T}")
    jury.open("/jury")
    team.open(f"/submissions/{number}")
    contest.api.post("/jury/times", start=start, end=f"{later:%FT%T}")
    jury.until(lambda: jury.value("#end") == f"{later:%FT%H:%M}", "a second juror's page kept the old end")
    team.shows("The end is now", "#toasts")
    stale = {"start": start, "shown_start": start, "end": f"{first:%FT%H:%M}", "shown_end": f"{first:%FT%T}"}
    assert contest.api.post("/jury/times", **stale).status == 303 and contest.end() == later

    contest.type_end(datetime.now() - timedelta(minutes=20))
    jury.press("Save the times")
    assert f"{len(contest.submissions())} submission" in jury.answer(yes=False)
    jury.settle()
    assert contest.end() == later
    jury.press("Save the times", confirm=True)
    team.shows("Does not count\nProblem", "#outcome")
    team.shows(f"#{number} is after the end", "#toasts")
    team.open("/problems/tusks")
    assert "has ended" in team.text("#submit") and not team.run("return document.querySelector('#send')")

    jury.settle()
    contest.type_end(first)
    ActionChains(jury.browser).double_click(jury.find("#controls form button")).perform()
    team.find("#send")
    jury.settle()
    assert (contest.end(), jury.value("#end")) == (first, f"{first:%FT%H:%M}")
    assert f"end on {first:%a %d %b %Y, %H:%M}" in jury.text("#log")


def test_a_half_typed_question_is_kept_and_its_answer_can_quote_it(contest):
    jury, team = contest.jury, contest.team
    team.open("/questions")
    team.choose("#about", "A. Tusks")
    team.type("#text", "May a be ")
    team.open("/problems")
    team.press("Questions")
    team.find("#text").send_keys(Keys.END, "zero?", Keys.CONTROL, Keys.ENTER)
    team.shows("problem A\n\nMay a be zero?", "#threads")
    team.browser.refresh()
    assert team.value("#text") == ""
    team.run("localStorage.setItem('judge/club/t1/read', '2@1.0 3@2.0')")  # as a rehearsal left it
    team.open("/problems")
    jury.open("/questions")
    jury.choose("#audience-1", "To everyone, with the question")
    jury.type("#answer-1", "Yes", Keys.CONTROL, Keys.ENTER)
    team.shows("1", "#unread")
    (seen,) = contest.server.user("t2").get(f"{API}/clarifications").json
    assert seen["text"] == "Question: May a be zero?\n\nAnswer: Yes"


def test_on_a_phone_a_trial_comes_into_view_and_nothing_is_in_the_way(contest):
    team = contest.team
    team.open("/problems/tusks")
    assert not team.is_wider_than(360)
    assert "--mode 'two words'" in team.text(".setup") and "names.txt\nAda <b>" in team.text(".setup")
    with team.narrowed(360):
        team.choose("#language", "Python")
        team.type("#source", "print('+3'[1])", Keys.CONTROL, Keys.SHIFT, Keys.ENTER)
        team.shows("sample/1 passed\nOutput\n3", "#trial")
        in_view = "return document.querySelector('#trial pre').getBoundingClientRect().bottom <= innerHeight"
        team.until(lambda: team.run(in_view), "the output stayed below the fold")
        contest.api.post("/jury/answer", text="Lunch is served.")
        team.shows("Lunch", "#toasts")
        reaches_submit = """
            const send = document.querySelector('#send');
            return ['start', 'end'].every((block) => {
              send.scrollIntoView({ block });
              const { x, y } = send.getBoundingClientRect();
              return document.elementFromPoint(x + 20, y + 10) === send;
            })"""
        assert team.run(reaches_submit)


def test_judge_errors_name_their_problem_and_a_retry_loads_the_mended_checker(contest):
    jury = contest.jury
    contest.server.user("t2").post("/problems/unsampled/submit", source="print(4)", language="python")
    jury.open("/jury")
    jury.shows(", unsampled: ", "#alerts")
    (contest.w.root / "club/unsampled/checker.py").unlink()
    jury.press("Judge them again")
    jury.until(lambda: not jury.text("#alerts"), "the alert stayed")
    assert contest.server.user("t2").verdict(contest.submissions()[-1]["id"]) == "WA"


def test_namesakes_are_told_apart_and_found_without_accents(contest):
    for username in "first", "second":
        contest.api.post("/jury/teams", name="Łódź Élite", username=username)
    contest.jury.open("/jury/scoreboard")
    contest.jury.shows("(second)")
    contest.jury.type("#find", "elite, lodz")
    names = "return [...document.querySelectorAll('tbody tr:not([hidden]) .team')].map((each) => each.textContent)"
    assert contest.jury.run(names) == ["Łódź Élite (first)", "Łódź Élite (second)"]


def test_an_assignment_from_the_mark_to_final_results(w, browser):
    due = (datetime.now(UTC) - timedelta(minutes=5)).isoformat(timespec="seconds")
    write_contest(w, more=f"due: {due}\nlate_penalty: 10\n")
    w.write("club/tusks/problem.yaml", "name: Tusks\nscoring: per-test\n")
    w.write("club/tusks/testdata/secret/2.in", "1 2\n"), w.write("club/tusks/testdata/secret/2.ans", "3\n")
    w.json("grade", "club", w.write("on-time/t1.py", SUM_PY), status=0)
    with Server(w) as server:
        site = Site(server, browser)
        late = site.judged("print(3)")
        read_the_mark(site, late)
        overrule(site, late)
        finalize_outdated_verdicts(site)
        secret = reset_own_password(site.jury)
    with Server(w) as server:
        assert secret in server.printed
        assert server.user("jury", secret).get("/jury").status == 200


def read_the_mark(site, late):
    site.team.open("/problems/tusks")
    assert site.team.text("#mark").split("\n") == ["Your mark: 100 of 100", "From submission #1, your best."]
    assert "45 points" in site.team.text("#latest")
    for tab, paths in (
        (site.team, f"problems problems/tusks scoreboard questions submissions/{late}"),
        (site.jury, "jury jury/scoreboard jury/rejudge submissions"),
    ):
        for path in paths.split():
            tab.open(f"/{path}")
            shown = tab.text("#menu") + tab.text()
            assert re.findall(r"(?i)\b(?:team(?! \d)|jury|contest|rank|projector)", shown) == [], path


def overrule(site, late):
    jury, team = site.jury, site.team
    team.open("/problems/tusks")
    jury.open("/submissions/1")
    jury.type("#ignore-reason", "copied", Keys.ENTER)
    team.shows("#1 is ignored", "#toasts")
    team.shows(f"Your mark: 45 of 100\nFrom submission #{late}, your best (1 day late: 10% off 50 points).", "#mark")
    jury.open(f"/submissions/{late}")
    jury.choose("#new-verdict", "Wrong answer")
    jury.type("#new-score", "100", Keys.TAB, "a private reason", Keys.ENTER)
    jury.shows("Only an accepted submission earns all 100 points")
    jury.type("#new-score", "60", Keys.ENTER)
    jury.shows("The tests gave")
    assert "secret/2" in jury.text("#outcome")
    team.shows("Your mark: 54 of 100", "#mark")
    assert "Set by the teacher." in team.text("#latest").split("\n")


def finalize_outdated_verdicts(site):
    jury = site.jury
    site.judged(SUM_PY, "t2")
    site.w.write("club/tusks/testdata/secret/2.ans", "0\n")
    jury.open("/jury/rejudge")
    jury.press("Preview a rejudge")
    jury.shows("2 of 2 submissions judged")
    assert "#1 Ignored" in jury.text("#previews") and "set by hand stay: #2" in jury.text("#previews")
    jury.press("Apply")
    assert "1 submission will get a worse result" in jury.answer(yes=False)
    jury.press("Discard")
    jury.settle()
    jury.open("/jury")
    site.type_end(datetime.now() + timedelta(seconds=1))
    jury.press("Save the times")
    jury.press("Finalize", confirm=True)
    assert "tusks has changed since 1 submission" in jury.answer(yes=True)
    site.team.shows("Final", "#clock")
    for path in "/submissions/1", "/jury/rejudge", "/questions":
        assert 'method="post"' not in site.api.get(path).text.partition("<main")[2], path


def reset_own_password(jury):
    jury.open("/jury/teams")
    jury.type("#reset-username", "jury", Keys.ENTER)
    secret = jury.find(".password").text
    jury.settle()
    jury.open("/jury")
    assert "reset the password of jury" in jury.text("#log")
    return secret
