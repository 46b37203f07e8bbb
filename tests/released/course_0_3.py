"""The folders from which judge 0.3.0 made the databases beside this file. Never edit them."""

SUM, HALF, OTHER_HALF = "print(sum(map(int, input().split())))\n", "print(3)\n", "print(42)\n"


def problem(folder):
    files = {"testdata/1.in": "1 2\n", "testdata/1.ans": "3\n", "testdata/2.in": "20 22\n", "testdata/2.ans": "42\n"}
    files["problem.yaml"] = "limits: {time_limit: 5}\nscoring: per-test\n"
    return {f"{folder}/{name}": content for name, content in files.items()}


def assignment(name, problem, due):
    return (
        f"name: {name}\nproblems: [{problem}]\nroster: roster.csv\nlanguages: [python]\ndue: {due}\nlate_penalty: 10\n"
    )


CLUB = problem("club/sum") | {
    "club/contest.yaml": "name: Club night\nstart_time: 2026-12-31T20:00:00Z\nduration: 9:00:00\nlanguages: [python]\n",
    "club/accounts.yaml": "- {username: ann, password: ann-secret-word, name: Ann}\n"
    "- {username: bob, password: bob-secret-word, name: Bob}\n- {username: cy, team_id: t3, name: Cy}\n",
}
TERM = {
    **problem("sum"),
    **problem("two"),
    **problem("loose"),
    "roster.csv": "name,id\nAnn Lee,1\nBob Ray,2\nCy Orr,3\nDee Fox,4\n",
    "hw1.yaml": assignment("Homework 1", "sum", "2026-10-01T12:00:00+02:00"),
    "exam.yaml": assignment("Exam", "sum", "2026-12-01T12:00:00+01:00"),
    "hw2.yaml": assignment("Homework 2", "two", "2099-01-01T00:00:00Z"),
    "hw3.yaml": assignment("Homework 3", "two", "2099-01-01T00:00:00Z"),
    "week1/HW_Ann Lee_attempt_2026-10-02-09-00-00_sum.py": SUM,
    "week1/HW_Bob Ray_attempt_2026-10-01-09-00-00_sum.py": HALF,
    "week1/HW_Cy Orr_attempt_2026-10-01-09-00-00_sum.py": HALF,
    "mail/Cy Orr.py": SUM,
    "hall/Ann Lee.py": "print(0)\n",
    "hall/Bob Ray.py": OTHER_HALF,
    "extra/Ann Lee.py": HALF,
    "extra/guest.py": SUM,
}
BEST = "rules: best\nlanguages: [python]\n"
MIXED = {
    **problem("sum"),
    **problem("two"),
    "roster.csv": "name,id\nAnn Lee,1\nBob Ray,2\n",
    "both.yaml": f"name: Both\nproblems: [sum, two]\n{BEST}",
    "quiz.yaml": f"problems: [sum]\n{BEST}",
    "retake.yaml": f"problems: [sum]\n{BEST}",
    "class/Ann Lee/sum.py": HALF,
    "class/Bob Ray/sum.py": HALF,
}
