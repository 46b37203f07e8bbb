/* Reports one Unity test. The test file's `main` calls RUN_TEST for each, and all but that one are passed over. */
#include "report.h"

static char judge_printed[sizeof judge_message];

static void judge_print(int character) {
  size_t length = strlen(judge_printed);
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

void UnityDefaultTestRun(UnityTestFunction test, const char *name, const int line) {
  char *place, *reason;
  if (judge_is_listing()) judge_list(name, name);
  if (!judge_is_wanted(name) || judge_has_run) return;
  judge_printed[0] = 0;
  judge_run_test(test, name, line);
  judge_has_run = 1;
  if (Unity.TestIgnores) judge_note("skipped", "", 0, 0);
  /* Unity has printed FILE:LINE:NAME:FAIL: REASON. */
  if (Unity.TestFailures && (reason = strstr(judge_printed, ":FAIL"))) {
    for (*reason = 0, place = strrchr(judge_printed, ':'); place && place > judge_printed && place[-1] != ':';) place--;
    reason += sizeof ":FAIL" - 1;
    reason += strspn(reason, ":. ");
    judge_note("failed", *reason > ' ' ? reason : "failed", Unity.TestFile, place ? atoi(place) : line);
  }
  if (Unity.TestFailures) judge_note("failed", judge_printed, 0, 0);
  judge_finish();
}

/* Nothing marks the end of the list but the end of the program. */
__attribute__((destructor)) static void judge_end(void) {
  if (judge_is_listing()) judge_finish();
}
