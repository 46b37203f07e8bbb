"""Taking secret tests out of a file."""

from judge.model import unit_tests
from judge.session.unit_pruning import Pruner

PYTHON = b"""\
import pytest
class TestA:
    @pytest.mark.parametrize("n", [
        111])
    def test_x(self, n): open("a.txt")
class TestB:
    def test_x(self):
        open("b.txt"), 222
class Base:
    def test_w(self): 555
class TestC(Base): pass
def test_y():
    return 333
def test_z():
    test_y(), 444
if __name__ == "__main__":
    test_y(), test_z()
"""
JAVA = b"""\
@Tag("a") class T {
  int[] shared = {1, 2};
  Runnable r = () -> { };
  // about 111 }
  @ParameterizedTest @ValueSource(strings = {"111}", "{"})
  void push(String s) throws Exception { if (s == "}") { T.class.getName(); } }
  @Test(expected = Error.class) void pop() { stack.push('}', 222); }
  @Nested class Inner { @Test void pop() { use(333); } }
}
"""


def kept(name, content, tests, wanted, data=()):
    file = unit_tests.TestFile(name, "pytest", ((name, content), *((each, b"") for each in data)))
    (_, code), *rest = Pruner(file, tests).only(wanted).files
    assert code.count(b"\n") == content.count(b"\n")
    return code, [number for number in (111, 222, 333, 444, 555) if b"%d" % number in code] + [each for each, _ in rest]


def test_a_python_test_keeps_only_what_it_needs():
    expected = {
        "TestA::test_x": [111, "a.txt"],
        "TestB::test_x": [222, "b.txt"],
        "TestC::test_w": [555],
        "test_y": [333],
        "test_z": [333, 444],
    }
    for test, left in expected.items():
        code, found = kept("t.py", PYTHON, expected, [test], ["a.txt", "b.txt"])
        compile(code, "t.py", "exec")
        assert found == left


def test_java_methods_go_with_their_annotations_and_comments():
    expected = {"T::push": [111], "T::pop": [222], "T::Inner::pop": [333]}
    for test, left in expected.items():
        code, found = kept("T.java", JAVA, expected, [test])
        assert found == left and b"shared = {1, 2};" in code and b"class Inner {" in code
