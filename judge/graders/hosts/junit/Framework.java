package judge.junit;

import java.util.*;

/** A version of JUnit. Each method adds what went wrong to `failures`, where null stands for a skipped test. */
abstract class Framework {
  /** Runs a test of the runner's own, so that JUnit is loaded before the submission's time starts. */
  abstract boolean warmUp(List<Throwable> failures);

  /** The name of each test, by its id. */
  abstract Map<String, String> list(List<Class<?>> testClasses, List<Throwable> failures);

  abstract boolean owns(String id);

  /** Whether the test ran to its end. */
  abstract boolean run(List<Class<?>> testClasses, String id, List<Throwable> failures);

  /** As in StackTest::WhenEmpty. */
  static String shortName(String className) {
    return className.substring(className.lastIndexOf('.') + 1).replace("$", "::");
  }
}
