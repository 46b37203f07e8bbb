import shutil

import pytest
from hosting import Server, write_contest, zipped

from support import REPO, needs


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


@pytest.mark.parametrize(("shown", "sees_message"), [("names", False), ("all", True)])
def test_a_course_may_show_more_of_the_secret_tests(w, shown, sees_message):
    write_contest(w)
    shutil.rmtree(w.root / "club/tusks")
    settings = f"unit_tests: t.py\nfile_name: m.py\nsecret_tests: {shown}"
    tests = "import m\ndef test_secret(): assert m.a == 31337"
    w.tree("club/tusks", {"problem.yaml": settings, "t.py": tests, "solution.py": "a = 31337"})
    with Server(w) as server:
        team = server.user("t1")
        submission = team.submit("from unittest.mock import ANY as a\n")
        assert team.verdict(submission) == "WA"
        page = team.get(f"/submissions/{submission}").text
        assert "test_secret" in page and ("== 31337" in page) == sees_message and "cheats" not in page


@needs("make")
def test_a_team_hands_in_a_project_or_a_header_alone(w):
    write_contest(w)
    w.write("club/contest.yaml", "languages: [c, cpp]\n")
    shutil.copytree(REPO / "examples/shell", w.root / "club/shell")
    given = {"include/cpp/main.cpp": '#include <cstdio>\n#include "box.h"\nint main() { printf("%d", size); }'}
    w.problem({"1": ("", "3")}, "file_name: box.h", given, "club/box")
    project = {f"hw/{path.name}": path.read_text() for path in (REPO / "examples/shell/solution").iterdir()}
    with Server(w) as server:
        team = server.user("t1")
        pasted = team.post("/problems/shell/submit", source="int main() {}", language="c")
        assert pasted.status == 400 and "Makefile" in pasted.text
        for problem, files in {"shell": project | {"hw/try.py": ""}, "box": {"Box (1).h": "int size = 3;"}}.items():
            language = "c" if problem == "shell" else "cpp"
            reply = team.send_json(
                "/submissions", problem_id=problem, language_id=language, files=[{"data": zipped(files)}]
            )
            assert reply.status == 201, reply.text
            assert team.verdict(reply.json["id"]) == "AC"
