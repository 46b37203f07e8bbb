package judge.junit;

import java.util.*;
import org.junit.jupiter.api.*;
import org.junit.platform.engine.*;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.*;
import org.junit.platform.launcher.core.*;

public class Junit5 extends Runner {
  // Nothing is found by searching the class path, which is slow.
  private final Launcher launcher = LauncherFactory.create(LauncherConfig.builder()
      .enableTestEngineAutoRegistration(false)
      .enableTestExecutionListenerAutoRegistration(false)
      .addTestEngines(new org.junit.jupiter.engine.JupiterTestEngine())
      .build());

  public static void main(String[] arguments) throws Exception {
    new Junit5().serve();
  }

  static class WarmUp {
    @Test
    void passes() {
      Assertions.assertEquals(1, 1);
    }
  }

  @Override
  boolean warmUp() {
    return run(null, "[engine:junit-jupiter]/[class:judge.junit.Junit5$WarmUp]/[method:passes()]") && failures.isEmpty();
  }

  /** It runs them, since parameterized and dynamic tests are known only then. */
  @Override
  Map<String, String> list(List<Class<?>> testClasses) {
    Map<String, String> tests = new LinkedHashMap<>();
    Map<String, String> names = new HashMap<>();
    LauncherDiscoveryRequestBuilder request = request();
    for (Class<?> each : testClasses) request.selectors(DiscoverySelectors.selectClass(each));
    launcher.execute(request.build(), new TestExecutionListener() {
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
        if (!test.isTest() && result.getStatus() == TestExecutionResult.Status.FAILED) record(result);
      }
    });
    return tests;
  }

  @Override
  boolean run(List<Class<?>> testClasses, String id) {
    Set<String> finished = Collections.synchronizedSet(new HashSet<>());
    launcher.execute(request().selectors(DiscoverySelectors.selectUniqueId(id)).build(), new TestExecutionListener() {
      @Override
      public void executionSkipped(TestIdentifier test, String reason) {
        failures.add(null);
      }

      @Override
      public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        finished.add(test.getUniqueId());
        record(result);
      }
    });
    return finished.contains(id);
  }

  private void record(TestExecutionResult result) {
    if (result.getStatus() == TestExecutionResult.Status.ABORTED) failures.add(null);
    if (result.getStatus() == TestExecutionResult.Status.FAILED) failures.add(result.getThrowable().orElse(null));
  }

  /** A junit-platform.properties that was handed in is not read. */
  private static LauncherDiscoveryRequestBuilder request() {
    return LauncherDiscoveryRequestBuilder.request().enableImplicitConfigurationParameters(false);
  }
}
