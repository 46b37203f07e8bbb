// Reports one GoogleTest test, which GTEST_FILTER chooses. The test file's own `main` is used, if it has one.
#include "report.h"

#include <string>
#include JUDGE_HEADER

namespace {

std::string name_of(const testing::TestInfo &test) { return std::string(test.test_case_name()) + "." + test.name(); }

class Reporter : public testing::EmptyTestEventListener {
  bool in_other_test = false;

  void OnTestProgramStart(const testing::UnitTest &all) override {
    if (!judge_is_listing()) return;
    for (int suite = 0; suite < all.total_test_case_count(); suite++)
      for (int index = 0; index < all.GetTestCase(suite)->total_test_count(); index++) {
        std::string name = name_of(*all.GetTestCase(suite)->GetTestInfo(index));
        judge_list(name.c_str(), name.c_str());
      }
    judge_finish();
  }

  void OnTestStart(const testing::TestInfo &test) override { in_other_test = !judge_is_wanted(name_of(test).c_str()); }

  // A failure outside any test, as in SetUpTestSuite, counts too.
  void OnTestPartResult(const testing::TestPartResult &part) override {
    if (in_other_test || part.passed()) return;
    const char *outcome = !part.failed() ? "skipped" : part.file_name() ? "failed" : "crashed";
    judge_note(outcome, part.summary(), part.file_name(), part.line_number());
  }

  void OnTestEnd(const testing::TestInfo &) override {
    judge_has_run |= !in_other_test;
    in_other_test = false;
  }

  void OnTestProgramEnd(const testing::UnitTest &) override { judge_finish(); }
};

const bool is_registered = [] {
  testing::TestEventListeners &listeners = testing::UnitTest::GetInstance()->listeners();
  delete listeners.Release(listeners.default_result_printer());
  listeners.Append(new Reporter);
  return true;
}();

}  // namespace

__attribute__((weak)) int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
