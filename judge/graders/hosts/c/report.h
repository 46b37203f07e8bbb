/* What the drivers of all four frameworks share. The report is described in graders/unit/messages.py.
 *
 * Standard input holds the token, a zero byte, and the id of the test to run. Without an id, the tests are listed.
 * It is compiled with the problem's own flags, so it must be both C89 and C++. A submission may have its own,
 * faulty, read or strcmp, so the functions that a course might ask for are not used.
 */
#undef _GNU_SOURCE
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define JUDGE_HIGH_DESCRIPTOR 200 /* so that a test's first file gets descriptor 3, as it would anywhere else */

static char judge_token[1 << 16], judge_message[2000];
static const char *judge_outcome; /* "failed", "crashed" or "skipped", once the test is one of these */
static const char *judge_test;
static int judge_report, judge_has_run;
static pid_t judge_pid;

static size_t judge_length(const char *text) {
  size_t length = 0;
  while (text[length]) length++;
  return length;
}

/* What follows `start` in the text, or null if the text does not begin so. */
static const char *judge_after(const char *text, const char *start) {
  while (*start && *start == *text) start++, text++;
  return *start ? 0 : text;
}

static void judge_field(const char *text) {
  if (getpid() == judge_pid && syscall(SYS_write, judge_report, text, judge_length(text) + 1) < 0) _exit(1);
}

/* It runs before any constructor, so that no code of the submission finds the token on standard input. */
static void judge_start(void) {
  int nothing = openat(AT_FDCWD, "/dev/null", O_RDONLY);
  if (syscall(SYS_read, 0, judge_token, sizeof judge_token - 2) < 0) _exit(1);
  judge_test = judge_token + judge_length(judge_token) + 1;
  dup2(nothing, 0);
  syscall(SYS_close, nothing);
  judge_report = fcntl(3, F_DUPFD_CLOEXEC, JUDGE_HIGH_DESCRIPTOR);
  syscall(SYS_close, 3);
  judge_pid = getpid();
  judge_field("started");
  judge_field("0");
}

#ifdef __ELF__
__attribute__((section(".preinit_array"), used)) static void (*judge_at_start)(void) = judge_start;
#else
__attribute__((constructor)) static void judge_at_start(void) { judge_start(); }
#endif

static int judge_is_listing(void) { return !*judge_test; }

static int judge_is_wanted(const char *id) {
  const char *rest = judge_after(judge_test, id);
  return !judge_is_listing() && rest && !*rest;
}

static void judge_list(const char *id, const char *name) {
  if (!judge_has_run++) judge_field("listed");
  judge_field(id);
  judge_field(name);
  judge_field("");
  judge_field("");
}

/* Only the first one counts. `file` may be null. */
static void judge_note(const char *outcome, const char *text, const char *file, int line) {
  if (judge_outcome) return;
  judge_outcome = outcome;
  if (file) snprintf(judge_message, sizeof judge_message, "%.1500s (%.200s, line %d)", text, file, line);
  else snprintf(judge_message, sizeof judge_message, "%s", text);
}

/* After a pass it returns, since the program may yet crash or leak as it ends. */
static void judge_finish(void) {
  if (getpid() != judge_pid) return;
  if (judge_is_listing()) {
    if (!judge_has_run) judge_field("listed");
  } else if (judge_has_run && !judge_outcome) {
    judge_field(judge_token);
    judge_field("1");
    judge_field("");
    return;
  } else {
    judge_field(judge_outcome ? judge_outcome : "skipped");
    judge_field(judge_message);
  }
  fflush(0);
  _exit(0);
}

#ifdef __cplusplus
#define JUDGE_IN_C extern "C"
#else
#define JUDGE_IN_C
#endif

/* These two would use /tmp, where no program may write. GoogleTest captures output through the first. */
JUDGE_IN_C int judge_mkstemp(char *) __asm__("mkstemp") __attribute__((weak));
JUDGE_IN_C int judge_mkstemp64(char *) __asm__("mkstemp64") __attribute__((weak));
JUDGE_IN_C FILE *judge_tmpfile(void) __asm__("tmpfile") __attribute__((weak));

int judge_mkstemp(char *pattern) {
  if (judge_after(pattern, "/tmp/")) pattern[0] = '.', pattern[1] = pattern[2] = pattern[3] = '/';
  return mkostemp(pattern, 0);
}

int judge_mkstemp64(char *pattern) { return judge_mkstemp(pattern); }

FILE *judge_tmpfile(void) {
  char name[] = "tmpfile-XXXXXX";
  int file = mkostemp(name, 0);
  return file < 0 || unlink(name) ? 0 : fdopen(file, "w+");
}
