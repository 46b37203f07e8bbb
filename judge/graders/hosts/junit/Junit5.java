package judge.junit;

import java.util.*;
import org.junit.jupiter.api.*;
import org.junit.platform.engine.*;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.*;
import org.junit.platform.launcher.core.*;

final class Junit5 extends Framework {
  // Nothing is found by searching the class path, which is slow.
  private final Launcher launcher = LauncherFactory.create(LauncherConfig.builder()
      .enableTestEngineAutoRegistration(false)
      .enableTestExecutionListenerAutoRegistration(false)
      .addTestEngines(new org.junit.jupiter.engine.JupiterTestEngine())
      .build());

  static class WarmUp {
    @Test
    void passes() {
      Assertions.assertEquals(1, 1);
    }
  }

  @Override
  boolean warmUp(List<Throwable> failures) {
    return run(null, "[engine:junit-jupiter]/[class:judge.junit.Junit5$WarmUp]/[method:passes()]", failures);
  }

  /** It runs them, since parameterized and dynamic tests are known only then. */
  @Override
  Map<String, String> list(List<Class<?>> testClasses, List<Throwable> failures) {
    Map<String, String> tests = new LinkedHashMap<>();
    Map<String, String> names = new HashMap<>();
    LauncherDiscoveryRequestBuilder request = request();
    for (Class<?> each : testClasses) request.selectors(DiscoverySelectors.selectClass(each));
    launcher.execute(request.build(), new TestExecutionListener() {
      private TestPlan plan;

      @Override
      public void testPlanExecutionStarted(TestPlan started) {
        plan = started;
      }

      /** These are listed too, so that the judge can say which it leaves out. */
      @Override
      public void executionSkipped(TestIdentifier skipped, String reason) {
        executionStarted(skipped);
        if (names.containsKey(skipped.getUniqueId())) tests.put(skipped.getUniqueId(), names.get(skipped.getUniqueId()));
        for (TestIdentifier child : plan.getChildren(skipped)) executionSkipped(child, reason);
      }

      @Override
      public void executionStarted(TestIdentifier test) {
        String id = test.getUniqueId();
        if (id.matches(".*:#\\d+]")) {
          names.put(id, names.get(test.getParentId().get()) + "[" + id.substring(id.lastIndexOf('#') + 1));
        } else if (test.getSource().orElse(null) instanceof MethodSource) {
          MethodSource method = (MethodSource) test.getSource().get();
          names.put(id, shortName(method.getClassName()) + "::" + method.getMethodName());
        }
        if (test.isTest()) tests.put(id, names.get(id));
      }

      @Override
      public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (!test.isTest() && result.getStatus() == TestExecutionResult.Status.FAILED) record(result, failures);
      }
    });
    return tests;
  }

  @Override
  boolean owns(String id) {
    return id.startsWith("[engine:");
  }

  @Override
  boolean run(List<Class<?>> testClasses, String id, List<Throwable> failures) {
    Set<String> finished = Collections.synchronizedSet(new HashSet<>());
    launcher.execute(request().selectors(DiscoverySelectors.selectUniqueId(id)).build(), new TestExecutionListener() {
      @Override
      public void executionSkipped(TestIdentifier test, String reason) {
        failures.add(null);
      }

      @Override
      public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        finished.add(test.getUniqueId());
        record(result, failures);
      }
    });
    return finished.contains(id);
  }

  private static void record(TestExecutionResult result, List<Throwable> failures) {
    if (result.getStatus() == TestExecutionResult.Status.ABORTED) failures.add(null);
    if (result.getStatus() == TestExecutionResult.Status.FAILED) failures.add(result.getThrowable().orElse(null));
  }

  /** A junit-platform.properties that was handed in is not read. */
  private static LauncherDiscoveryRequestBuilder request() {
    return LauncherDiscoveryRequestBuilder.request().enableImplicitConfigurationParameters(false);
  }
}
