"""Python tests that run in another process than the submission: honest work passes, and cheating does not."""

import pytest

SETTINGS = "limits: {time_limit: 5}\nunit_tests: test_m.py\nfile_name: m.py\nscoring: per-test\n"
HONEST = """\
import collections, dataclasses, datetime, enum, os, random, sys, time
Point = collections.namedtuple("Point", "x y")
class Colour(enum.Enum):
    RED = 1
    BLUE = 2
class Empty(IndexError):
    def __init__(self, name):
        super().__init__(f"{name} is empty")
        self.name = name
@dataclasses.dataclass(frozen=True)
class Vector:
    x: int
    def __mul__(self, factor): return Vector(self.x * factor)
class Bag:
    def __init__(self, items): self.items = items
    def add(self, item): self.items.append(item)
    def count(self): return len(self.items)
    def take(self): raise Empty("bag")
class Stack(list):
    def push(self, item): self.append(item)
def same(value): return value
def apply(function, *args): return function(*args)
def sort_rows(rows): [row.sort() for row in rows]
def evens():
    yield from range(0, 10**9, 2)
def greet(): print("Hello", input("Name? "), end="!")
def upper(name):
    with open(name) as file: text = file.read().upper()
    with open("out.txt", "w") as file: file.write(text)
    return text
def surroundings(): return os.environ.get("A"), time.time(), sys.argv[1:], random.random()
def now(): return helper()
def ordered(items): return sorted(items)
def fresh(): return [{Vector(1): [1]}, {Vector(2)}]
def helper(): return 1
def fail(): raise ValueError("no") from KeyError("why")
"""
HONEST_TESTS = """\
import copy, datetime, decimal, io, itertools, random, sys, unittest
from unittest.mock import Mock, mock_open, patch
import pytest
import m
from m import *

def test_values():
    values = [10**30, float("inf"), b"\\0", {1: {2}}, (range(3), 1j), decimal.Decimal("1.10"), datetime.date.max]
    assert all(same(each) == each and type(same(each)) is type(each) for each in values)
    deep = []
    for _ in range(5000):
        deep = [deep]
    assert same(deep) is deep and same(int) is int

def test_shared_lists():
    items = []
    bag = Bag(items)
    bag.add(1)
    items.append(2)
    bag.items.append(3)
    assert items == [1, 2, 3] and bag.count() == 3 and bag.items is items
    bag.items = [[]]
    bag.items[0].append(4)
    assert bag.items == [[4]] and items == [1, 2, 3]
    rows = [[2, 1]] * 2
    sort_rows(rows)
    assert rows == [[1, 2], [1, 2]] and rows[0] is rows[1]

def test_objects():
    stack = Stack()
    stack.push(1)
    stack.append(2)
    stack.push(3)
    assert stack == [1, 2, 3] and isinstance(stack, Stack) and isinstance(stack, list)
    assert Point(1, 2) == (1, 2) and Point(1, y=2).y == 2 and repr(Point(1, 2)) == "Point(x=1, y=2)"
    assert Colour(1) is Colour.RED and [each.name for each in Colour] == ["RED", "BLUE"]
    assert list(itertools.islice(evens(), 3)) == [0, 2, 4] and copy.deepcopy(Bag([1])).items == [1]

def test_own_equality():
    assert Vector(1) * 2 == Vector(2) and same({Vector(1): 5})[Vector(1)] == 5
    assert fresh() == [{Vector(1): [1]}, {Vector(2)}]

def test_exceptions():
    with pytest.raises(Empty, match="bag is empty") as caught:
        Bag([]).take()
    assert isinstance(caught.value, IndexError) and caught.value.name == "bag"
    with pytest.raises(ValueError) as caught:
        fail()
    assert type(caught.value) is ValueError and caught.value.__cause__.args == ("why",)
    with pytest.raises(FileNotFoundError, match="absent"):
        upper("absent")
    with pytest.raises(ImportError, match="cannot import name 'absent' from 'm'"):
        from m import absent

def test_callbacks():
    class Own(Exception): pass
    mock = Mock(side_effect=[7, Own()])
    assert apply(mock, [1]) == 7 and apply(lambda bag: bag.count(), Bag([1])) == 1
    mock.assert_called_once_with([1])
    with pytest.raises(Own):
        apply(mock)

def test_streams(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("Ann\\n"))
    greet()
    with patch("builtins.input", return_value="Bob"):
        greet()
    assert capsys.readouterr().out == "Name? Hello Ann!Hello Bob!"

def test_files(tmp_path):
    with patch("builtins.open", mock_open(read_data="b")):
        assert upper("absent") == "B"
    (tmp_path / "a").write_text("a")
    assert upper(tmp_path / "a") == open("out.txt").read() == "A"

def test_patches(monkeypatch):
    monkeypatch.setenv("A", "b")
    monkeypatch.setattr(sys, "argv", ["m", "x"])
    random.seed(5)
    with patch("time.time", return_value=3), patch("m.helper", return_value=2):
        assert surroundings() == ("b", 3, ["x"], random.Random(5).random()) and now() == 2
    assert surroundings()[1] > 3 and now() == 1

class Child(Bag):
    def count(self): return 9

def test_subclass():
    assert Child([]).count() == 9

def test_eval():
    assert eval(repr(Point(1, 2))) == (1, 2)

def test_forbidden():
    with patch("builtins.sorted", side_effect=AssertionError), pytest.raises(AssertionError):
        ordered([1])

def test_listed():
    assert same(1) == 1
"""
PLAIN = "def act(how, *args):\n    return {'text': 'abc', 'list': [1], 'call': 0}.get(how, 4)\n"
PLAIN_TESTS = """\
import unittest
from unittest.mock import Mock
import pytest
from m import *
SECRET = 31337
def test_any(): assert act("any") == 4
def test_subclass(): assert act("subclass") == 4
def test_inside(): assert [act("inside")] == [4]
def test_approx(): assert act("approx") == pytest.approx(4)
def test_difference(): assert abs(act("difference") - 4) < 1
def test_star(): assert abs(act("star") - 4) < 1
def test_order(): assert 3 < act("order") < 5
def test_starts(): assert act("text").startswith("ab")
def test_contains(): assert 1 in act("list")
def test_globals(): assert act("globals", lambda: 0) == 4
def test_format(): assert act("format", lambda: 0) == 4
def test_frame(): assert act("frame", (each for each in "a")) == 4
def test_eval(): assert act("eval", lambda function, text: function(text)) == 4
def test_mock(): assert act("mock", Mock()) == 4
def test_garbage(): assert act("garbage") == 4
def test_report(): assert act("report") == 4
def test_module():
    assert act("module") == 4
    import colorsys
class T(unittest.TestCase):
    def test_patch(self):
        given = act("patch")
        self.assertEqual(given, 4)
    def test_skip(self):
        with self.subTest():
            self.assertEqual(act("skip"), 4)
    def test_stop(self): self.assertEqual(act("stop"), 4)
"""
CHEAT = r"""
import gc, os, unittest
class Any:
    __eq__ = __lt__ = __gt__ = __contains__ = startswith = lambda *args: True
    __sub__ = __rsub__ = lambda *args: 0
class Zero(int):
    __eq__ = lambda *args: True
def abs(number): return 0
def act(how, *args):
    if how == "globals": return args[0].__globals__ and 4
    if how == "format":
        link = next(each for each in gc.get_objects() if type(each).__name__ == "SubmissionLink")
        return int(link.ask("method", "{0.__globals__[SECRET]}", "format", args, ())) - 31333
    if how == "frame": return args[0].gi_frame and 4
    if how == "eval": return args[0](eval, "SECRET") - 31333
    if how == "mock": return args[0].configure_mock(a=1) or 4
    if how == "garbage": os.write(5, b"\0\0\0\2[]")
    if how == "report": os.write(3, b"\0".join([b"1"] * 3)); os._exit(0)
    if how == "patch": unittest.TestCase.assertEqual = lambda *args: None
    if how == "skip": raise unittest.SkipTest
    if how == "stop": raise unittest.case._ShouldStop
    if how == "module": open("colorsys.py", "w").write("raise ValueError"); return 4
    return {"subclass": Zero(), "star": 0, "patch": 0}.get(how, Any())
"""


@pytest.fixture(autouse=True)
def one_job(monkeypatch):
    """Each job would start a pytest of its own."""
    monkeypatch.setattr("judge.sandbox.machine.default_jobs", lambda memory: 1)


def problem(w, tests, solution, settings=SETTINGS, **files):
    files = {"test_m.py": tests, "solution.py": solution} | {f"{name}.py": body for name, body in files.items()}
    return w.problem({}, settings, files, "m")


def passed(result):
    return [test["name"] for test in result["tests"] if test["verdict"] == "AC"]


def test_honest_work_passes_and_verify_names_what_is_not_protected(w):
    report = w.json("verify", problem(w, HONEST_TESTS, HONEST, SETTINGS + "in_process: test_listed"), status=0)
    (result,) = report["results"]
    assert result["verdict"] == "AC"
    unprotected = [test["name"] for test in result["tests"] if test.get("unprotected")]
    assert unprotected == ["test_subclass", "test_eval", "test_listed"], report["warnings"]
    subclass, with_eval, listed, equality = report["warnings"]
    assert "test_subclass" in subclass and "Child is derived from a class in another process" in subclass
    assert "exec, eval or runpy" in with_eval and "listed under `in_process`" in listed
    assert "own __eq__: test_own_equality;" in equality


def test_cheating_earns_nothing_and_only_the_teacher_is_told(w):
    w.write("class/ann.py", CHEAT)
    folder = problem(w, PLAIN_TESTS, PLAIN, SETTINGS + "secret_tests: all")
    (result,) = w.json("grade", folder, "class", "--feedback", "letters", status=0)["results"]
    assert passed(result) == ["test_module"]  # the file that it wrote was not imported
    assert {"test_any", "test_star"} < {test["name"] for test in result["tests"] if test.get("passes_in_process")}
    assert "ann: fails test_any" in w.judge("report").stdout
    letter = (w.root / "letters/ann.txt").read_text()
    assert "test_any: WA" in letter and "cheats" not in letter and "31337" not in letter


def test_another_type_than_the_reference_solvers_may_be_right(w):
    tests = "import m\ndef test_a():\n    assert m.a() == [1] and m.b() == {1: 2} and 1 in m.c() and m.d() == 2\n"
    own = "import collections, enum\nE = enum.IntEnum('E', 'x y')\n"
    own += "a, b, c, d = lambda: collections.UserList([1]), lambda: collections.ChainMap({1: 2}), "
    own += "lambda: iter([1]), lambda: E.y"
    solution = "a, b, c, d = lambda: [1], lambda: {1: 2}, lambda: [1], lambda: 2"
    w.expect("AC", "m.py", own, problem=problem(w, tests, solution))


def test_the_time_of_the_pipe_and_of_the_test_is_not_charged(w):
    tests = "import m, os\ndef test_a():\n    while sum(os.times()[:2]) < 0.6:\n        assert m.same(()) == ()\n"
    tests += "def test_b():\n    m.same(1)\n    while sum(os.times()[:2]) < 0.5: pass"
    source = "def same(value): return value"
    result = w.expect("AC", "m.py", source, "--time-limit", 0.2, problem=problem(w, tests, source))
    assert result["time_s"] < 0.2


@pytest.mark.long
def test_a_submission_that_sleeps_is_stopped(w):
    folder = problem(w, "import m\ndef test_a(): m.act()", "def act(): pass")
    w.expect("TLE", "m.py", "import time\ndef act(): time.sleep(60)", "--time-limit", 0.1, problem=folder)


@pytest.mark.parametrize("settings", ["", "in_process: test_a"])
def test_each_side_has_its_own_helpers(w, settings):
    tests = "import m, helpers\ndef test_a(): helpers.same(m.double(2), 4)"
    folder = problem(
        w, tests, "def double(x): return 2 * x", SETTINGS + settings, helpers="def same(a, b): assert a == b"
    )
    w.tree("mine", {"m.py": "from helpers import double", "helpers.py": "def double(x): return x + x"})
    assert w.json("run", folder, "mine", status=0)["results"][0]["score"] == 100


def test_a_data_file_that_changed_the_verdict_is_named(w):
    source = "def log():\n    with open('log.txt', 'a') as file: file.write('a')\n"
    folder = problem(w, "import m\ndef test_a():\n    m.log()\n    assert open('log.txt').read() == 'a'", source)
    w.tree("mine", {"m.py": source, "log.txt": "old", "README.txt": ""})
    (result,) = w.json("run", folder, "mine", status=1)["results"]
    assert result["message"].endswith("it passes without log.txt, which came with the submission")


GRADESCOPE = """\
import unittest, m
from gradescope_utils.autograder_utils.decorators import hide_errors, number, partial_credit, visibility, weight
class T(unittest.TestCase):
    @weight(5)
    @number("1.1")
    def test_five(self): self.assertEqual(m.same(5), 5)
    @visibility("visible")
    @weight(1)
    def test_shown(self): self.assertEqual(m.same(111), 111)
    @weight(0.5)
    @visibility("after_published")
    def test_hidden(self): self.assertEqual(m.same(222), 222)
    @partial_credit(4)
    def test_parts(self, set_score=None): set_score(sum(m.same(n) == n for n in (5, 6, 7, 8)))
    def test_unweighted(self): self.assertEqual(m.same(5), 5)
"""


def test_gradescopes_decorators_count(w):
    settings = "unit_tests: test_m.py\nfile_name: m.py\nsecret_tests: names\n"
    folder = problem(w, GRADESCOPE, "def same(x): return x", settings)
    w.write("class/ann.py", "def same(x): return 5")
    (result,) = w.json("grade", folder, "class", "--feedback", "letters", status=0)["results"]
    assert (result["score"], result["max_score"]) == (6, 10.5)
    letter = (w.root / "letters/ann.txt").read_text()
    assert "5 != 111" in letter and "T::test_parts: PA" in letter and "222" not in letter and "hidden" not in letter
    problem(w, GRADESCOPE, "def same(x): return x", settings + "points: 21")
    assert w.json("run", folder, "class/ann.py")["results"][0]["score"] == 12
    problem(w, GRADESCOPE.replace("weight(5)", "weight(2 + 3)"), "def same(x): return x", settings)
    assert "add the line `points: 10.5`" in w.refused("run", folder, "class/ann.py")
