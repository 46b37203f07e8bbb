import pytest

from support import SETTINGS, SUM_PY

GUESSING = """\
import sys
secret = int(open(sys.argv[1]).read())
def end(right, why):
    print(why, file=sys.stderr)
    sys.exit({accept} if right else {reject})
for _ in range(7):
    words = sys.stdin.readline().split()
    if not words or not words[0].isdigit():
        end(False, "no guess")
    guess = int(words[0])
    print("higher" if guess < secret else "lower" if guess > secret else "right", flush=True)
    if guess == secret:
        end(True, "ok")
end(False, "too many guesses")
"""
INTERACTORS = {"testlib": GUESSING.format(accept=0, reject=1), "kattis": GUESSING.format(accept=42, reject=43)}
BISECT = """\
low, high = 1, 100
while True:
    print(guess := (low + high) // 2)
    if (reply := input()) == "right": break
    low, high = (guess + 1, high) if reply == "higher" else (low, guess - 1)
"""


def guessing(w, protocol, interactor=None):
    settings = f"limits: {{time_limit: 0.7}}\ninteractor: {{protocol: {protocol}}}"
    return w.problem({"1": ("37", None)}, settings, {"interactor.py": interactor or INTERACTORS[protocol]})


def judged(w, problem, codes):
    return w.json("run", problem, *(w.write(f"{n}.py", code) for n, code in enumerate(codes)))["results"]


@pytest.mark.parametrize("protocol", INTERACTORS)
def test_blame_goes_to_whoever_failed_first(w, protocol):
    cases = {
        BISECT: ("AC", ""),
        BISECT + "print('x' * 1_000_000)": ("AC", ""),
        BISECT + "1 / 0": ("RE", "ZeroDivisionError"),
        "while True: print(1); input()": ("WA", "too many guesses"),
        "print('what', flush=True)\nwhile True: pass": ("WA", "no guess"),
        "print(1); input(); 1 / 0": ("RE", "ZeroDivisionError"),
        "pass": ("WA", "no guess"),
        "input()": ("TLE", "wall clock"),
    }
    results = judged(w, guessing(w, protocol), cases)
    for result, (verdict, reason) in zip(results, cases.values(), strict=True):
        assert (result["verdict"], reason in result["message"]) == (verdict, True), result
    # It is stopped at the rejection, before or after it has spoken once more.
    assert results[3]["tests"][0]["transcript"].removesuffix("\n> 1").endswith("\n> 1\n< higher" * 5)
    assert results[5]["tests"][0]["transcript"] == "> 1\n< higher"


@pytest.mark.parametrize("protocol", INTERACTORS)
def test_an_interactor_that_fails_is_a_judge_error(w, protocol):
    result = w.expect("JE", "a.py", BISECT, problem=guessing(w, protocol, "input(); 1 / 0"))
    assert "ZeroDivisionError" in result["message"]


def test_an_interactor_may_close_its_output_and_listen_on(w):
    interactor = "import os, sys\nos.write(1, b'1 2')\nos.close(1)\nsys.exit(42 if sys.stdin.read() == '3\\n' else 43)"
    codes = ["print(sum(map(int, open(0).read().split())))", "open(0).read(); 1 / 0"]
    assert [result["verdict"] for result in judged(w, guessing(w, "kattis", interactor), codes)] == ["AC", "RE"]


@pytest.mark.parametrize("delay", ["while time.process_time() < 1.8: pass", "time.sleep(2)"])
def test_a_slow_interactor_is_not_charged_to_the_submission(w, delay):
    slow = f"import time\n{delay}\n" + INTERACTORS["kattis"]
    w.expect("AC", "a.py", BISECT, "--time-limit", 0.3, problem=guessing(w, "kattis", slow))


def test_a_testlib_interactor_hands_its_file_to_the_checker(w):
    interactor = "import sys\nprint(open(sys.argv[1]).read(), flush=True)\nopen(sys.argv[2], 'w').write(input())"
    checker = "def check(given, output, answer): return int(output.int() == answer.int())"
    files = {"interactor.py": interactor, "checker.py": checker, "solution.py": SUM_PY}
    results = judged(w, w.problem({"1": ("1 2", None)}, files=files), [SUM_PY, "print(4)"])
    assert [result["verdict"] for result in results] == ["AC", "WA"]


def test_several_passes(w):
    checker = """\
import os, sys
given, answer, folder = sys.argv[1:]
said = input()
if os.path.exists(folder + "state"):
    sys.exit(42 if said == open(answer).read() else 43)
open(folder + "state", "w").close()
open(folder + "nextpass.in", "w").write("decode " + said)
sys.exit(42)
"""
    settings = SETTINGS + "checker: {protocol: kattis}\npasses: 2\n"
    problem = w.problem({"1": ("encode hello", "hello")}, settings, {"checker.py": checker})
    remembers = "import os\nif os.path.exists('m'): print('hello')\nelse: open('m', 'w'); print('x')"
    results = judged(w, problem, ["print(input().split()[1][::-1])", remembers])
    assert [result["verdict"] for result in results] == ["AC", "WA"]
    w.write("sum/checker.py", checker.replace('"state"):', '"never"):'))
    assert "more than 2 runs" in w.expect("JE", "a.py", "print(1)", problem=problem)["message"]


def test_named_files(w):
    solver = "print(sum(map(int, open('sum.in').read().split())), file=open('sum.out', 'w'))"
    settings = SETTINGS + "input_file: sum.in\noutput_file: sum.out\n"
    problem = w.problem({"1": ("1 2", "3"), "2": ("2 2", None)}, settings, {"solution.py": solver})
    linker = f"import os; os.symlink({str(problem / 'testdata/1.ans')!r}, 'sum.out')"
    results = judged(w, problem, [solver, "print(3)", linker, "open('sum.out', 'w').write('3' * 9_000_000)"])
    assert [result["verdict"] for result in results] == ["AC", "WA", "WA", "OLE"]
    assert results[1]["message"] == results[2]["message"] == "did not write the file sum.out"
