import pytest
from batches import expect_all

from judge.languages.jvm import public_type
from support import needs

MAIN = "public static void main(String[] x) throws Exception {{ {} }}".format
RIGHT, WRONG = MAIN("System.out.println(3);"), MAIN("System.out.println(4);")


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("public final class Größe<T> {}", "Größe"),
        ("class A { public class Inner {} }", None),
        ('/* public class X */ // public class Y\n@Note({"public class Z"}) public enum E {}', "E"),
        ("class A { char c = '{'; String s = \"{\"; } public record R(int a) {}", "R"),
    ],
)
def test_the_public_type(source, name):
    assert public_type(source.encode()) == name


@needs("javac")
def test_any_name_will_do(w):
    project = {
        "src/app/Start.java": f"package app; public class Start {{ {MAIN('System.out.println(lib.Sum.OF);')} }}",
        "src/lib/misnamed.java": "package lib; public class Sum { public static int OF = 3; }",
    }
    packaged = f"// café\r\npackage a.b;\r\nclass Helper {{ {WRONG} }}\r\npublic class Größe {{ {RIGHT} }}"
    cases = {
        "hw 1 (2).java": ("AC", packaged.encode("cp1252")),
        "hidden.java": ("AC", f"class Solution {{ static final long BIG = 1L << 40; {RIGHT} }}"),
        "project": ("AC", project),
        "idle.java": ("CE: no class has a method", "class Idle { void main(int x) {} }"),
    }
    expect_all(w, cases)


@needs("javac")
def test_the_heap_is_as_large_as_the_limit(w):
    overflow = "new Thread(() -> { long[][] held = new long[300][1 << 17]; }).start(); System.out.println(3);"
    one_array = "int[] a = new int[115 << 18]; java.util.Arrays.fill(a, 3); System.out.println(a[9]);"
    cases = {
        "thread.java": ("MLE: filled its heap", f"class A {{ {MAIN(overflow)} }}"),
        "array.java": ("AC", f"class A {{ {MAIN(one_array)} }}"),
    }
    expect_all(w, cases, "--memory-limit", 128)


@needs("javac")
def test_garbage_that_was_never_collected_is_not_charged(w):
    """The buffer, like a deep stack, is outside the heap."""
    churn = (
        "var held = java.nio.ByteBuffer.allocateDirect(70 << 20); for (int i = 0; i < 24; i++) g = new byte[9 << 20];"
    )
    source = f"class A {{ static byte[] g; {MAIN(churn + 'System.out.println(3 + held.get());')} }}"
    expect_all(w, {"a.java": ("AC", source)}, "--memory-limit", 128)
