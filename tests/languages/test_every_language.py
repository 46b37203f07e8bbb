"""The same questions put to each language. The memory limit is small, so that passing it is quick."""

import pytest
from batches import expect_all

from support import SETTINGS, SUM_PY, needs, sum_c

PYTHON = {
    "AC": """\
import resource, sys
a, b = map(int, open('/dev/stdin').read().split())
for _ in range(300):
    garbage = bytearray(b'x') * (1 << 20)
sys.setrecursionlimit(10**6)
resource.setrlimit(resource.RLIMIT_STACK, (resource.getrlimit(resource.RLIMIT_STACK)[1],) * 2)
def dive(n): return n and dive(n - 1)
print(a + b + dive(50000))
""",
    "CE": "print(",
    "RE: ZeroDivisionError": "1 // 0",
    "MLE": "held = [bytearray(b'x') * (1 << 20) for _ in range(300)]\nprint(len(held))",
}
C = {
    "AC": sum_c(
        """if (fscanf(fopen("/dev/stdin", "r"), "%ld", &a) != 1) return 1;
        for (int i = 0; i < 300; i++) free(block());
        a += dive(400000);""",
        """void *block(void) { char *p = (char *)malloc(1 << 20); for (int i = 0; i < 1 << 20; i += 4096)
            ((volatile char *)p)[i] = 1; return p; }
        int dive(int n) { volatile char pad[64]; pad[0] = 0; return n ? dive(n - 1) + pad[0] : 0; }""",
    ),
    "CE": "int main() { return x; }",
    "RE: SIGSEGV": "int main() { return *(volatile int *)8; }",
    "MLE": "volatile char x[300 << 20]; int main() { for (int i = 0; i < 300 << 20; i += 4096) x[i] = 1; }",
}
JAVA_MAIN = "public class A {{ {} public static void main(String[] x) throws Exception {{ {} }} }}".format
JAVA = {
    "AC": JAVA_MAIN(
        "static byte[] garbage; static int dive(int n) { return n == 0 ? 0 : dive(n - 1); }",
        """var in = new java.util.Scanner(new java.io.File("/dev/stdin"));
        for (int i = 0; i < 300; i++) garbage = new byte[1 << 20];
        java.io.File.createTempFile("notes", ".txt");
        System.out.println(in.nextInt() + in.nextInt() + dive(200000));""",
    ),
    "CE": JAVA_MAIN("", "int y = z;"),
    "RE: ArrayIndexOutOfBounds": JAVA_MAIN("", "x[0].length();"),
    "MLE: filled its heap": JAVA_MAIN("", "byte[][] held = new byte[300][1 << 20];"),
}
JAVASCRIPT = {
    "AC": """\
const dive = n => n && dive(n - 1);
for (let i = 0; i < 300; i++) globalThis.garbage = new Array(1 << 17).fill(i);
process.memoryUsage();
const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' ').map(Number);
console.log(a + b + dive(200000));
""",
    "CE": "console.log(",
    "RE: TypeError": "null.x",
    "MLE": "const held = []; for (let i = 0; i < 400; i++) held.push(new Array(1 << 17).fill(i));",
}
RUST = {
    "AC": """\
#[cfg(ONLINE_JUDGE)]
use std::hint::black_box;
fn dive(n: i32) -> i32 { if n == 0 { 0 } else { black_box(&[n; 16]); black_box(dive(n - 1)) } }
fn main() {
    for _ in 0..300 { black_box(vec![1u8; 1 << 20]); }
    let text = std::fs::read_to_string("/dev/stdin").unwrap();
    println!("{}", text.split_whitespace().map(|x| x.parse::<i32>().unwrap()).sum::<i32>() + dive(300000));
}""",
    "CE": "fn main() { x }",
    "RE: gave up": 'fn main() { panic!("gave up") }',
    "MLE": "fn main() { std::hint::black_box(vec![1u8; 300 << 20]); }",
}
GO = {
    "AC": """\
package main
import ("fmt"; "os")
var garbage []byte
func dive(n int) int { if n == 0 { return 0 }; return dive(n - 1) }
func main() {
    var a, b int
    in, _ := os.Open("/dev/stdin")
    fmt.Fscan(in, &a, &b)
    for i := 0; i < 300; i++ { garbage = make([]byte, 1 << 20); for j := 0; j < 1 << 20; j += 4096 { garbage[j] = 1 } }
    fmt.Println(a + b + dive(500000))
}""",
    "CE": "package main\nfunc main() { x }",
    "CE: main package": "package solution\nfunc main() {}",
    "RE: gave up": 'package main\nfunc main() { panic("gave up") }',
    "MLE": "package main\nfunc main() { x := make([]byte, 300 << 20); for i := range x { x[i] = 1 } }",
}
KOTLIN = {
    "AC": """\
package homework
var garbage = ByteArray(0)
fun dive(n: Int): Int = if (n == 0) 0 else dive(n - 1)
fun main() {
    repeat(300) { garbage = ByteArray(1 shl 20) }
    println(java.io.File("/dev/stdin").readText().trim().split(" ").map { it.toInt() }.sum() + dive(200000))
}""",
    "CE: 1.txt:1": "fun main() { x }",
    "RE: gave up": 'object A { @JvmStatic fun main(x: Array<String>) { error("gave up") } }',
    "MLE: filled its heap": "fun main() { Array(300) { ByteArray(1 shl 20) } }",
}
CSHARP_MAIN = "using System; using System.Linq; class A {{ {} static void Main() {{ {} }} }}".format
CSHARP_BLOCK = (
    "static byte[] Block() { var b = new byte[1 << 20]; for (int i = 0; i < 256; i++) b[i << 12] = 1; return b; }"
)
CSHARP = {
    "AC": CSHARP_MAIN(
        CSHARP_BLOCK + "static int Dive(int n) { return n == 0 ? 0 : Dive(n - 1) / 2; }",
        """for (int i = 0; i < 300; i++) Block();
        var sum = new System.Numerics.BigInteger(Console.ReadLine().Split().Sum(int.Parse));
        System.Threading.Tasks.Task.Run(() => Console.WriteLine(sum)).Wait(); Dive(200000);""",
    ),
    "CE: 1.txt(1,": CSHARP_MAIN("", "int y = z;"),
    "RE: System.Exception: gave up": CSHARP_MAIN("", 'throw new Exception("gave up");'),
    "MLE": CSHARP_MAIN(CSHARP_BLOCK, "Enumerable.Range(0, 300).Select(i => Block()).ToList();"),
}


@pytest.mark.parametrize(
    ("language", "programs"),
    [
        pytest.param(language, programs, id=language, marks=[needs(tool)] if tool else [])
        for language, tool, programs in [
            ("python", None, PYTHON),
            ("pypy", "pypy3", PYTHON),
            ("c", "gcc", C),
            ("cpp", "g++", C),
            ("java", "javac", JAVA),
            ("javascript", "node", JAVASCRIPT),
            ("rust", "rustc", RUST),
            ("go", "go", GO),
            ("kotlin", "kotlinc", KOTLIN),
            ("csharp", "dotnet", CSHARP),
            ("mono", "mcs", CSHARP),
        ]
    ],
)
def test_verdicts(w, language, programs):
    """The accepted one reads /dev/stdin, recurses deeply, and makes far more garbage than the limit."""
    cases = {f"{n}.txt": (wanted, code) for n, (wanted, code) in enumerate(programs.items())}
    expect_all(w, cases, "--lang", language, "--memory-limit", 64)


def test_pythons_library_works(w):
    source = """\
import asyncio, mmap, tempfile, threading
threading.stack_size(1 << 29)
with tempfile.TemporaryDirectory(), tempfile.NamedTemporaryFile():
    given = asyncio.run(asyncio.to_thread(mmap.mmap, 0, 0, access=mmap.ACCESS_READ))
print(sum(map(int, given.read().split())))
exit()
"""
    more = """\
import getpass, mimetypes, multiprocessing
from multiprocessing.pool import ThreadPool
getpass.getuser(), mimetypes.guess_type("a.txt")
with multiprocessing.Lock() as held, ThreadPool(2) as pool:
    print(sum(pool.map(int, input().split())))
"""
    expect_all(w, {"random.py": ("AC", source), "more": ("AC", {"src/a.py": more, "notes.txt": ""})})


def test_a_refused_process_is_explained_and_hides_no_error(w):
    cases = {
        "pool.py": ("RE: tried to start another process", "import multiprocessing\nmultiprocessing.Pool(2)"),
        "cls.py": ("RE: ZeroDivisionError", "import os\nos.system('cls')\n1 // 0"),
    }
    expect_all(w, cases)


def test_a_problems_program_can_use_a_pool_of_processes(w):
    pool = "import multiprocessing\nwith multiprocessing.get_context('fork').Pool(2) as pool:\n"
    generator = pool + "    NUMBERS = pool.map(abs, [-1, -2])\ndef generate(rng, size): return '%d %d' % tuple(NUMBERS)"
    settings = SETTINGS + "generate:\n  - {name: made, seed: 1, size: 1}\n"
    problem = w.problem({}, settings, {"generator.py": generator, "solution.py": SUM_PY})
    expect_all(w, {"a.py": ("AC", "print(3)")}, problem=problem)


@needs("gcc")
def test_old_c_compiles_with_every_version(w):
    expect_all(w, {"a.c": ("AC", 'main() { int *p = "a", n = p; printf("%d", abs(-3)); return 0; }')})


@needs("node")
def test_node_reads_its_own_statistics_and_no_others(w):
    lines = "readline.createInterface({input: process.stdin}).on('line', line => console.log(3))"
    cases = {
        "lines.mjs": ("AC", f"import readline from 'readline'; process.memoryUsage(); {lines}"),
        "parent.js": ("RE: EACCES", "require('fs').readFileSync(`/proc/${process.ppid}/stat`)"),
        "more.js": ("RE: EACCES", "require('fs').readFileSync('/proc/self/environ')"),
    }
    expect_all(w, cases)
