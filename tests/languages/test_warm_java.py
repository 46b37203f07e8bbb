import contextlib
import os
import signal
from pathlib import Path

import pytest
from batches import expect_all

from judge.cache.cache import Cache
from judge.languages.builder import Builder
from judge.languages.catalog import Catalog
from judge.languages.compiler import products_in
from judge.languages.javac_host import JavacHost
from judge.languages.layout import Layout
from judge.model.problem import Source
from judge.sandbox import streams
from judge.sandbox.client import Sandbox
from judge.sandbox.server.usage import children
from support import needs

pytestmark = needs("javac")

VARIED = """\
package a.b;
import java.util.*;
import java.util.function.*;
public class Größe {
  enum Colour { RED, GREEN { int rank() { return 2; } }; int rank() { return 1; } }
  interface Shape { default String name() { return "café ∑ " + Secret.NUMBER; } }
  class Inner<T extends Comparable<T> & java.io.Serializable> implements Shape { private T held; }
  @SuppressWarnings("all") static <T> T first(T... items) { return items[0]; }
  long run(Colour colour, String word, int a, long b) throws Exception {
    List raw = new ArrayList();
    raw.add(new Date(1, 2, 3));
    Function<Integer, Supplier<String>> curried = c -> () -> word + a + b + c + new Inner<String>().held;
    Runnable kept = (Runnable & java.io.Serializable) () -> first(colour, word);
    try (Scanner in = new Scanner(word)) { assert in.hasNext(); } finally { raw.forEach(System.out::println); }
    switch (colour) { case RED: return new Object() { long sum = a + b; }.sum; default: }
    switch (word) { case "Aa": case "BB": return 1; default: return 2; }
  }
}
"""
SECRET = "package a.b; public class Secret { public static final int NUMBER = 41; }"
PRYING = "class Prying { a.b.Secret s; a.b.Größe g; JavacHost host; int n = a.b.Secret.NUMBER; String é = 1; }"
PLUGIN = """\
import com.sun.source.util.*;
public class Early implements Plugin {
  static { new java.io.File("ran").mkdir(); }
  public String getName() { return "early"; }
  public boolean autoStart() { return true; }
  public void init(JavacTask task, String... arguments) {}
}
"""
PLUGIN_LIST = "META-INF/services/com.sun.source.util.Plugin"


def layout_of(files, class_path=None):
    encoded = {name: body.encode() if isinstance(body, str) else body for name, body in files.items()}
    sources = tuple(name for name in files if name.endswith(".java"))
    return Layout(tuple(encoded.items()), sources, "", tuple((class_path or {}).items()))


def contents(products):
    return {name: path.read_bytes() for name, path in products.items()}


class Javac:
    """Compiles in both ways. `warm` and `cold` give the exit status, the messages and the files."""

    def __init__(self, cache, host, sandbox, catalog):
        self.builder, self.host = Builder(Cache(cache), catalog, (), contained=True), host
        toolchain = self.builder.toolchain(catalog.named("java"))
        self.compiler = self.builder._compiler(Source("", ()), toolchain, lambda _: sandbox)

    def warm(self, layout):
        if not self.host.is_running:
            self.builder.warm_java.start(self.host, self.compiler)
        return *self.host.run(self._command(layout)), contents(products_in(self.host.sandbox.scratch))

    def cold(self, layout):
        with streams.file_with(b"") as nothing:
            run, printed = self.compiler.sandbox.capture(self._command(layout), nothing)
        return run.exit_code, printed, contents(products_in(self.compiler.sandbox.scratch))

    def offer(self, layout):
        """What the builder gets from the warm compiler: nothing if it must compile cold."""
        return contents(self.builder.warm_java.compile(self.compiler, layout, lambda: self.host))

    def _command(self, layout):
        return self.compiler.command(layout, self.compiler.toolchain.build)


@pytest.fixture(scope="module")
def javac(shared_cache):
    with (
        contextlib.closing(JavacHost(Sandbox(contained=True, kind="tools"))) as host,
        contextlib.closing(Sandbox(contained=True, kind="tools")) as sandbox,
    ):
        both = Javac(shared_cache, host, sandbox, Catalog())
        both.builder.warm_java.expect(100)
        yield both


def test_it_gives_what_a_cold_javac_gives_whatever_came_before(javac):
    earlier = layout_of({"Secret.java": SECRET.replace("41", "99")})
    assert "a/b/Secret.class" in javac.offer(earlier)
    varied = layout_of({"x/Größe.java": VARIED, "Secret.java": SECRET, "words.txt": "data"})
    status, printed, files = warm = javac.warm(varied)
    assert warm == javac.cold(varied)
    assert (status, b"unchecked" in printed, "a/b/Größe$Inner.class" in files) == (0, True, True)

    prying = layout_of({"Prying.java": PRYING})
    status, printed, files = warm = javac.warm(prying)
    assert warm == javac.cold(prying)
    assert (status, printed.count(b"error:"), list(files)) == (1, 5, ["Prying.java"])


def test_a_class_path_is_read_anew_each_time(javac):
    user = {"User.java": "class User { static final String TEXT = \"<\" + a.b.Secret.NUMBER + '>'; }"}
    for number in ("41", "42"):
        made = javac.offer(layout_of({"Secret.java": SECRET.replace("41", number)}))
        classes = {"a/b/Secret.class": made["a/b/Secret.class"]}
        assert f"<{number}>".encode() in javac.offer(layout_of(user, classes))["User.class"]


def test_it_runs_no_plugin_or_annotation_processor(javac):
    files = {"A.java": "class A {}", "Early.class": javac.offer(layout_of({"Early.java": PLUGIN}))["Early.class"]}
    files |= {PLUGIN_LIST: "Early", "META-INF/services/javax.annotation.processing.Processor": "Early"}
    assert javac.offer(layout_of(files)) == {}
    assert javac.warm(layout_of(files))[0] == 0
    assert not Path(javac.host.sandbox.scratch, "ran").exists()


def test_a_changed_definition_or_a_lone_source_is_compiled_cold(javac, w, shared_cache):
    source, sandbox = layout_of({"A.java": "class A {}"}), javac.compiler.sandbox
    changed = Javac(shared_cache, javac.host, sandbox, Catalog(w.write("mine.yaml", "java: {env: {A: b}}")))
    changed.builder.warm_java.expect(100)
    assert changed.offer(source) == {}
    unplanned = Javac(shared_cache, javac.host, sandbox, Catalog())
    assert [bool(unplanned.offer(source)) for _ in range(3)] == [False, False, True]


def test_it_is_replaced_after_a_failure(javac):
    fine = layout_of({"A.java": "class A {}"})
    assert javac.offer(fine)
    (killed,) = children(javac.host.sandbox.pid)
    os.kill(killed, signal.SIGKILL)
    assert javac.offer(fine) == {}
    assert javac.offer(fine)
    # A cold javac takes this, and overflows its stack at several times the depth.
    assert javac.offer(layout_of({"A.java": "class A { int x, y = x" + " + x" * 1000 + "; }"})) == {}
    assert not children(javac.host.sandbox.pid)


def test_a_source_that_the_host_gives_up_on_is_not_charged(w):
    main = "class A {{ public static void main(String[] x) {{ int one = 1; System.out.println({}); }} }}".format
    cases = {
        "a.java": ("AC", main("one + 2")),
        "copy.java": ("AC", main("one + 2")),
        "deep.java": ("AC", main("3" + " * one" * 500)),
    }
    expect_all(w, cases, "-j", 1)
    assert not list(w.temporary.iterdir())
