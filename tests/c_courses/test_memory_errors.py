"""`memory_errors: fail`."""

from batches import expect_all, one_test

from support import needs, sum_c

pytestmark = [needs("g++"), needs("make")]

FAIL = "memory_errors: fail\n"
LINE = 7  # of `before` in sum_c
LEAK = sum_c("char *volatile p = malloc(24);")


def test_a_leak_or_a_bad_access_is_named_with_its_line(w):
    cases = {
        "leak.c": (f"RE: leaked 24 bytes in 1 block, allocated at leak.c:{LINE}", LEAK),
        "line.c": (f"RE: allocated at line.c:{LINE}", sum_c("char *p = 0; size_t n; getline(&p, &n, stdin);")),
        "cycle.c": ("RE: 2 blocks", sum_c("void **p = malloc(8), **q = malloc(8); *p = q, *q = p;")),
        "past.c": (f"RE: at past.c:{LINE}: heap buffer overflow", sum_c("int *p = malloc(4); p[a] = 0; free(p);")),
        "child.c": ("RE: use after free", sum_c("int *p = malloc(4); free(p); if (!fork()) _exit(*p); wait(0);")),
        "inline.c": (
            "RE: leaked",
            sum_c("char *volatile p = malloc(same(a));", "inline int same(int n) { return n; }"),
        ),
        "wrong.c": ("WA", sum_c("a += !!malloc(1);")),
        "array.cpp": ("RE: delete for new[]", sum_c("delete new long[a];")),
    }
    expect_all(w, cases, problem=one_test(w, "  processes: 2\n" + FAIL))


def test_what_is_still_in_use_is_no_leak(w):
    top = "#include <pthread.h>\n#include <string.h>\n#include <sys/mman.h>\n"
    top += "char *kept; __thread char *own; void *idle(void *p) { return p; }"
    held = """kept = (char *)malloc(9) + 4, own = malloc(9), setenv("A", "b", 1), putenv(strdup("HOME=a"));
    pthread_t thread; pthread_create(&thread, 0, idle, 0); pthread_join(thread, 0); fopen("log", "w");
    strsignal(40), *(void **)sbrk(8) = malloc(9), *(void **)mmap(0, 8, 3, MAP_PRIVATE | MAP_ANON, -1, 0) = malloc(9);
    for (int i = 0; i < 200000; i++) free(malloc(i % 99));"""
    exits = 'char *p = malloc(9), *in_array[1] = {malloc(9)}; printf("%ld", a + b + !in_array[a - 1]); exit(!p);'
    cases = {"held.c": ("AC", sum_c(held, top)), "exits.c": ("AC", sum_c(exits))}
    expect_all(w, cases, problem=one_test(w, FAIL))


def test_the_limits_are_for_the_plain_build(w):
    large = "for (int n = 0; n < 9; n++) { volatile char *p = malloc(20 << 20); "
    large += "for (int i = 0; i < 20 << 20; i += 4096) p[i] = 1; free((void *)p); }"
    result = w.expect("AC", "a.c", sum_c(large), "--memory-limit", 32, problem=one_test(w, FAIL))
    assert result["memory_kib"] < 32 << 10


def test_they_are_found_without_the_sandbox_too(w):
    w.expect("RE", "a.c", LEAK, "--sandbox", "none", problem=one_test(w, FAIL))


def test_by_default_a_leak_costs_nothing(w):
    w.expect("AC", "a.c", LEAK, "--debug", problem=one_test(w))


def test_a_makefile_cannot_leave_the_check_out(w):
    recipe = "sum: main.c\n\t{0} -O2 -Werror -std=c89 -c main.c\n\t{0} -o sum main.o\n".format
    cases = {
        "leaks": (
            "RE: allocated at main.c:",
            {"Makefile": recipe("gcc"), "main.c": LEAK.replace("char *v", "{ char *v").replace("(24);", "(24); }")},
        ),
        "evades": ("CE: by its plain name", {"Makefile": recipe("PATH=/usr/bin gcc"), "main.c": sum_c()}),
    }
    expect_all(w, cases, problem=one_test(w, FAIL + "make: sum\n"))
