from datetime import datetime, timedelta

from browsing import Tab
from hosting import SECRET_NUMBER, Server, password, write_contest
from selenium.webdriver import Keys

from support import SUM_PY

HOSTILE = "<img src=x onerror=alert(1)></textarea>"


def test_a_whole_contest(w, browser):
    write_contest(w, minutes_in=-30)
    with Server(w) as server:
        # Two names for loopback, so that each has its own cookie.
        jury, team = Tab(browser, server.url.replace("127.0.0.1", "localhost")), Tab(browser, server.url)
        jury.log_in("jury", password("jury"))
        add_a_team_and_start(jury, team)
        try_and_submit(team, w)
        ask_and_answer(jury, team)
        mend_and_rejudge(jury, team, w)
        freeze_and_finish(jury, team)
        for tab, paths in (
            (team, "problems problems/tusks scoreboard questions"),
            (jury, "jury submissions submissions/1"),
        ):
            for path in paths.split():
                tab.open(f"/{path}")
                assert not tab.is_wider_than(360), path
        # Script errors, and anything that the policy had to block.
        assert [each for each in browser.get_log("browser") if each["source"] != "network"] == []
        team.open("/problems/tusks")
    team.shows("cannot be reached")
    team.press("Try on the samples")
    team.shows("did not answer", "#submit")
    assert team.find("#source").get_property("value") == "print(3)"


def add_a_team_and_start(jury, team):
    jury.press("Teams")
    jury.type("#team-name", HOSTILE, Keys.TAB, "t4", Keys.ENTER)
    team.log_in("t4", jury.find(".password").text)
    team.shows("The contest starts in")
    jury.press("Overview")
    jury.press("Start now", confirm=True)
    team.press("Tusks")
    team.find(".statement math")


def try_and_submit(team, w):
    team.type("#source", "if True:", Keys.ENTER, Keys.TAB, "x = input()", Keys.ENTER, Keys.SHIFT, Keys.TAB)
    team.find("#source").send_keys("print(x * 2)")
    team.press("Try on the samples")
    team.shows("Choose the language", "#submit")
    team.choose("#language", "Python")
    team.browser.refresh()
    assert team.find("#source").get_property("value") == "if True:\n    x = input()\nprint(x * 2)"
    team.press("Try on the samples")
    team.shows("1 21 2", "#trial")
    team.press("Try on your own input")
    team.type("#own-input", "ab", Keys.CONTROL, Keys.ENTER)
    team.shows("abab", "#trial")
    team.type("#source", "print(", Keys.CONTROL, Keys.ENTER)
    team.shows("SyntaxError", "#latest")
    team.type("#source", "print(3)", Keys.ESCAPE, Keys.TAB, Keys.ENTER)
    team.shows("Wrong answer", "#latest")
    team.shows("Problem A: wrong answer", "#toasts")
    team.find("#files").send_keys(str(w.write("mine.py", SUM_PY)))
    team.press("Submit")
    team.shows("Accepted", "#latest")


def ask_and_answer(jury, team):
    team.press("Questions")
    team.type("#text", HOSTILE, Keys.CONTROL, Keys.ENTER)
    team.shows("Waiting for an answer")
    team.press("Problems")
    jury.press("Questions")
    jury.type("#answer-1", "Half an ans")
    jury.type("#text", "Lunch is served.", Keys.CONTROL, Keys.ENTER)
    jury.shows("Lunch is served.", "#threads")
    jury.find("#answer-1").send_keys(Keys.END, "wer.", Keys.CONTROL, Keys.ENTER)
    team.shows("Half an answer.")
    assert team.text("#unread") == "2"


def mend_and_rejudge(jury, team, w):
    jury.open("/submissions/2")
    jury.shows(SECRET_NUMBER)
    w.write("club/tusks/testdata/secret/1.ans", "3\n")
    jury.press("Rejudge")
    jury.press("Preview a rejudge")
    jury.shows("3 of 3 submissions judged")
    jury.shows("Wrong answer\tAccepted")
    assert "Penalty\n20" in team.text("#summary")
    jury.press("Apply", confirm=True)
    team.shows("Penalty\n0", "#summary")
    jury.open("/submissions/2")
    jury.type("#ignore-reason", "sent for another team", Keys.ENTER)
    team.shows("Solved\n0", "#summary")


def freeze_and_finish(jury, team):
    def end_in(span):
        times = {"#start": datetime.now() - timedelta(hours=4), "#end": datetime.now() + span}
        for field, time in times.items():
            jury.browser.execute_script("arguments[0].value = arguments[1]", jury.find(field), f"{time:%FT%T}")
        jury.press("Save the times")

    jury.press("Overview")
    end_in(timedelta(minutes=30))
    jury.shows("Running, frozen")
    jury.open("/submissions/3")
    jury.choose("#new-verdict", "Accepted")
    jury.type("#verdict-reason", "the test was right", Keys.ENTER)
    team.shows("Solved\n1", "#summary")
    team.press("Scoreboard")
    team.shows("?", ".mine")
    jury.press("Overview")
    end_in(timedelta(seconds=1))
    hold_the_ceremony(jury)
    jury.press("Thaw", confirm=True)
    jury.press("Finalize", confirm=True)
    team.shows("Final", "#clock")
    team.shows("★", ".mine")
    assert HOSTILE in team.text(".mine") and f"Winner\n{HOSTILE}" in team.text(".awards")


def hold_the_ceremony(jury):
    def press(*keys):
        jury.find("body").send_keys(*keys)
        return jury.text("#rows tr")

    jury.press("Ceremony")
    jury.shows("?", "#rows")
    assert "★" not in press(Keys.SPACE, "n") and "★" in press(Keys.SPACE)
    press(Keys.SPACE)
    jury.browser.refresh()
    jury.shows(f"{HOSTILE}\nWinner", "#award")
    assert "★" not in press(Keys.LEFT, Keys.LEFT)
    jury.open("/jury")
