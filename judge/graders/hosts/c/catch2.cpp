// Reports one test of Catch2, version 2 or 3. The test file's own `main` is used, if it has one.
// The arguments choose by a tag that only that test is given, since a name such as "operator*" would match others too.
#include "report.h"

#define CATCH_CONFIG_RUNNER
#define CATCH_CONFIG_NO_POSIX_SIGNALS
#include JUDGE_HEADER

namespace {

#if CATCH_VERSION_MAJOR >= 3
using Listener = Catch::EventListenerBase;
using Handled = void;
const Catch::TestCaseInfo &info_of(const Catch::TestCaseHandle &test) { return test.getTestCaseInfo(); }
void add_tag(Catch::TestCaseInfo &test, const char *tag) { test.tags.emplace_back(tag); }
#else
using Listener = Catch::TestEventListenerBase;
using Handled = bool;
const Catch::TestCaseInfo &info_of(const Catch::TestCase &test) { return test; }
void add_tag(Catch::TestCaseInfo &test, const char *tag) { test.lcaseTags.emplace_back(tag); }
#endif

// Two tests may have one name.
std::string id_of(const Catch::TestCaseInfo &test) { return std::to_string(test.lineInfo.line) + " " + test.name; }

struct Reporter : Listener {
  using Listener::Listener;
  bool is_wanted = false, has_thrown = false;
  std::string failure;
  Catch::SourceLineInfo place{"", 0};

  void testRunStarting(const Catch::TestRunInfo &) override {
    for (const auto &each : Catch::getRegistryHub().getTestCaseRegistry().getAllTests()) {
      auto &test = const_cast<Catch::TestCaseInfo &>(info_of(each));
      if (judge_is_listing()) judge_list(id_of(test).c_str(), test.name.c_str());
      if (judge_is_wanted(id_of(test).c_str())) add_tag(test, "judge_wanted");
    }
    if (judge_is_listing()) judge_finish();
  }

  void testCaseStarting(const Catch::TestCaseInfo &test) override {
    is_wanted = judge_is_wanted(id_of(test).c_str());
    if (is_wanted && test.isHidden()) judge_finish();
  }

  Handled assertionEnded(const Catch::AssertionStats &stats) override {
    const Catch::AssertionResult &result = stats.assertionResult;
    if (!is_wanted || result.isOk() || !failure.empty()) return Handled();
    Catch::ResultWas::OfType kind = result.getResultType();
    has_thrown = kind == Catch::ResultWas::ThrewException || kind == Catch::ResultWas::FatalErrorCondition;
    place = result.getSourceInfo();
    if (has_thrown) failure = kind == Catch::ResultWas::ThrewException ? "uncaught exception" : "crashed";
    else failure = result.hasExpression() ? result.getExpressionInMacro() : "failed";
    if (!has_thrown && result.hasExpandedExpression()) failure += " with " + result.getExpandedExpression();
    for (const auto &note : stats.infoMessages) failure += ": " + note.message;
    if (stats.infoMessages.empty() && result.hasMessage()) failure += ": " + std::string(result.getMessage());
    return Handled();
  }

  // The totals know of [!mayfail] and [!shouldfail].
  void testCaseEnded(const Catch::TestCaseStats &stats) override {
    if (!is_wanted) return;
    const Catch::Counts &tests = stats.totals.testCases;
    judge_has_run |= tests.passed || tests.failedButOk;
    if (tests.failed && failure.empty()) judge_note("failed", "the test was expected to fail", nullptr, 0);
    if (tests.failed) judge_note(has_thrown ? "crashed" : "failed", failure.c_str(), place.file, int(place.line));
  }

  void testRunEnded(const Catch::TestRunStats &) override { judge_finish(); }
};

}  // namespace

CATCH_REGISTER_LISTENER(Reporter)

__attribute__((weak)) int main(int argc, char **argv) { return Catch::Session().run(argc, argv); }
