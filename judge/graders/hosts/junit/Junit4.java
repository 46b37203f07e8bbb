package judge.junit;

import java.lang.reflect.Modifier;
import java.util.*;
import org.junit.*;
import org.junit.runner.*;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.*;
import org.junit.runners.model.TestClass;

final class Junit4 extends Framework {
  public static class WarmUp {
    @Test
    public void passes() {
      Assert.assertEquals(1, 1);
    }
  }

  @Override
  boolean warmUp(List<Throwable> failures) {
    return run(Arrays.asList(WarmUp.class), "passes(" + WarmUp.class.getName() + ")", failures);
  }

  @Override
  Map<String, String> list(List<Class<?>> testClasses, List<Throwable> failures) {
    Map<String, String> names = new LinkedHashMap<>();
    tests(request(testClasses).getRunner().getDescription(), new LinkedHashMap<>())
        .forEach((id, test) -> names.put(id, shortName(test.getClassName()) + "::" + test.getMethodName()));
    return names;
  }

  @Override
  boolean owns(String id) {
    return !id.startsWith("[engine:");
  }

  @Override
  boolean run(List<Class<?>> testClasses, String id, List<Throwable> failures) {
    org.junit.runner.Runner runner = request(testClasses).getRunner();
    Description wanted = find(runner, id);
    // Two cases may have one name, and then only their identity tells them apart. Old versions do not keep that.
    boolean keepsIdentity = wanted == find(runner, id);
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
        return (keepsIdentity ? description == wanted : description.equals(wanted)) || "initializationError".equals(description.getMethodName());
      }

      @Override
      public String describe() {
        return id;
      }
    };
    return core.run(Request.runner(runner).filterWith(filter)).getRunCount() > 0;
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

  /** A handout's list may be from a release in which a test's id was its display name. */
  private static Description find(org.junit.runner.Runner runner, String id) {
    Map<String, Description> tests = tests(runner.getDescription(), new LinkedHashMap<>());
    for (Description each : tests.values()) if (!tests.containsKey(id) && id.equals(each.getDisplayName())) return each;
    return tests.get(id);
  }

  /** By their ids. A case's id has its position, since its name may hold what the submission's toString() gives. */
  private static Map<String, Description> tests(Description description, Map<String, Description> found) {
    for (Description child : description.getChildren()) tests(child, found);
    if (description.isTest() && description.getMethodName() != null) {
      String name = description.getMethodName(), method = name.split("[\\[(]", 2)[0];
      String id = method + "(" + description.getClassName() + ")";
      int position = 0;
      while (found.containsKey(id + position)) position++;
      found.put(name.equals(method) && !found.containsKey(id) ? id : id + position, description);
    }
    return found;
  }
}
