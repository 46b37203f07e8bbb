/* Reports one Unity test. The test file's `main` calls RUN_TEST for each, and all but that one are passed over. */
#include "report.h"

static char judge_printed[sizeof judge_message];

static void judge_print(int character) {
  size_t length = judge_length(judge_printed);
  if (length + 1 < sizeof judge_printed) judge_printed[length] = (char)character, judge_printed[length + 1] = 0;
}

#undef UNITY_OUTPUT_COLOR
#undef UNITY_OUTPUT_CHAR
#define UNITY_OUTPUT_CHAR(character) judge_print(character)
#define UnityDefaultTestRun judge_run_test
#include JUDGE_HEADER
#undef UnityDefaultTestRun

#ifndef UNITY_WEAK_ATTRIBUTE /* before version 2.5, Unity has these itself */
__attribute__((weak)) void setUp(void) {}
__attribute__((weak)) void tearDown(void) {}
#endif

/* Unity has printed FILE:LINE:NAME:FAIL: REASON. */
static void judge_note_failure(void) {
  const char *at, *reason = 0;
  int line = 0;
  for (at = judge_printed; *at && !(reason = judge_after(at, ":FAIL")); at++)
    if (*at == ':' && !line) sscanf(at + 1, "%d", &line);
  while (reason && (*reason == ':' || *reason == '.' || *reason == ' ')) reason++;
  judge_note("failed", reason && *reason > ' ' ? reason : "failed", Unity.TestFile, line);
}

/* An id has the call's number, since a loop may run one function on several cases. */
void UnityDefaultTestRun(UnityTestFunction test, const char *name, const int line) {
  static int calls;
  char id[1000];
  snprintf(id, sizeof id, "%d %s", ++calls, name);
  if (judge_is_listing()) judge_list(id, name);
  if (!judge_is_wanted(id)) return;
  judge_printed[0] = 0;
  judge_run_test(test, name, line);
  judge_has_run = 1;
  if (Unity.TestIgnores) judge_note("skipped", "", 0, 0);
  if (Unity.TestFailures) judge_note_failure();
  judge_finish();
}

/* Nothing marks the end of the list but the end of the program. */
__attribute__((destructor)) static void judge_end(void) {
  if (judge_is_listing()) judge_finish();
}
