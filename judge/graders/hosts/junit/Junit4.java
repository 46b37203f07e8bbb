package judge.junit;

import java.lang.reflect.Modifier;
import java.util.*;
import org.junit.*;
import org.junit.runner.*;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.*;
import org.junit.runners.model.TestClass;

public class Junit4 extends Runner {
  public static void main(String[] arguments) throws Exception {
    new Junit4().serve();
  }

  public static class WarmUp {
    @Test
    public void passes() {
      Assert.assertEquals(1, 1);
    }
  }

  @Override
  boolean warmUp() {
    return run(Arrays.asList(WarmUp.class), "passes(" + WarmUp.class.getName() + ")") && failures.isEmpty();
  }

  @Override
  Map<String, String> list(List<Class<?>> testClasses) {
    Map<String, String> tests = new LinkedHashMap<>();
    addTests(request(testClasses).getRunner().getDescription(), tests);
    return tests;
  }

  @Override
  boolean run(List<Class<?>> testClasses, String id) {
    JUnitCore core = new JUnitCore();
    core.addListener(new RunListener() {
      @Override
      public void testFailure(Failure failure) {
        failures.add(failure.getException());
      }

      @Override
      public void testAssumptionFailure(Failure failure) {
        failures.add(null);
      }

      @Override
      public void testIgnored(Description description) {
        failures.add(null);
      }
    });
    Filter filter = new Filter() {
      @Override
      public boolean shouldRun(Description description) {
        for (Description child : description.getChildren()) if (shouldRun(child)) return true;
        // JUnit stands this test in for a class that it could not set up, and its failure says why.
        return id.equals(description.getDisplayName()) || "initializationError".equals(description.getMethodName());
      }

      @Override
      public String describe() {
        return id;
      }
    };
    return core.run(request(testClasses).filterWith(filter)).getRunCount() > 0;
  }

  private static Request request(List<Class<?>> classes) {
    List<Class<?>> withTests = new ArrayList<>();
    for (Class<?> each : classes) {
      if (Modifier.isAbstract(each.getModifiers()) || each.isAnonymousClass()) continue;
      if (each.isAnnotationPresent(RunWith.class) || junit.framework.TestCase.class.isAssignableFrom(each)
          || (each.getConstructors().length < 2 && !new TestClass(each).getAnnotatedMethods(Test.class).isEmpty())) {
        withTests.add(each);
      }
    }
    return Request.classes(withTests.toArray(new Class<?>[0]));
  }

  private static void addTests(Description description, Map<String, String> tests) {
    for (Description child : description.getChildren()) addTests(child, tests);
    if (description.isTest() && description.getMethodName() != null) {
      tests.put(description.getDisplayName(), shortName(description.getClassName()) + "::" + description.getMethodName());
    }
  }
}
