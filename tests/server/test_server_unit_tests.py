import shutil

from hosting import Server, write_contest

from support import REPO


def test_a_team_is_judged_on_unit_tests_and_sees_only_the_samples(w):
    write_contest(w, more="rules: ioi\n")
    shutil.rmtree(w.root / "club/tusks")
    shutil.copytree(REPO / "examples/stack", w.root / "club/tusks")
    with Server(w) as server:
        team = server.user("t1")
        submission = team.submit("class Stack:\n    def __len__(self): return 7\n")
        assert team.verdict(submission) == "WA"
        page, problem = team.get(f"/submissions/{submission}").text, team.get("/problems/tusks")
        assert "test_a_new_stack_is_empty" in page and "assert 7 == 0" in page
        assert problem.status == 200 and "own input" not in problem.text and "framework" not in problem.text
        assert not any(secret in page + problem.text for secret in ("test_secret", "test_underflow", "AttributeError"))
        assert "test_underflow" in server.user("jury").get(f"/submissions/{submission}").text
