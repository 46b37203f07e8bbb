package judge.junit;

import java.io.*;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** Lists JUnit tests, or runs one alone, or tries a batch. See graders/unit/messages.py and junit.py. */
public final class Runner {
  private static final int MAX_MESSAGE = 2000;
  private static final com.sun.management.OperatingSystemMXBean SYSTEM =
      (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();

  private final PrintStream output = System.out;
  private final OutputStream report = new FileOutputStream("/dev/fd/3");
  private final List<Framework> frameworks = new ArrayList<>();
  private final Map<String, byte[]> classes = new HashMap<>();
  private final String mode, token;
  private final double cpuLimit, wallLimit;
  private final String[] testsOwnClasses, testClassNames, ids;
  private volatile double cpuStart, wallStart;

  public static void main(String[] arguments) throws Exception {
    new Runner().serve();
  }

  private Runner() throws Exception {
    try (DataInputStream request = new DataInputStream(System.in)) {
      mode = text(request);
      for (String name : text(request).split(" ")) {
        frameworks.add((Framework) Class.forName("judge.junit." + name).getDeclaredConstructor().newInstance());
      }
      token = text(request);
      cpuLimit = Double.parseDouble(text(request));
      wallLimit = Double.parseDouble(text(request));
      testsOwnClasses = text(request).split(" ");
      testClassNames = text(request).split(" ");
      ids = text(request).split("\n");
      while (request.available() > 0) classes.put(text(request), field(request));
    }
    System.setIn(new ByteArrayInputStream(new byte[0]));
  }

  private void serve() throws IOException {
    List<Throwable> failures = new ArrayList<>();
    for (Framework each : frameworks) {
      if (!each.warmUp(failures) || !failures.isEmpty()) throw new IllegalStateException("JUnit cannot run a test: " + failures);
    }
    startClock();
    write("started", Double.toString(cpuStart));
    if (mode.equals("batch")) {
      runBatch();
    } else {
      String[] outcome = attempt(mode.equals("list") ? null : ids[0]);
      output.flush();
      write(outcome == null ? new String[] {token, "1", ""} : outcome);
    }
    Runtime.getRuntime().halt(0);
  }

  private void runBatch() throws IOException {
    Leftovers leftovers = new Leftovers();
    for (int position = 0; position < ids.length; position++) {
      write("begin");
      restartClock();
      boolean passed = attempt(ids[position]) == null;
      output.flush();
      if (passed && !isOverTime()) write(token + " " + position + " " + (cpuSeconds() - cpuStart));
      if (!leftovers.clear()) return;
    }
  }

  /** Runs that test, or lists them all if there is none. Gives the report's fields, or null for a pass. */
  private String[] attempt(String id) {
    List<Throwable> failures = Collections.synchronizedList(new ArrayList<>());
    String[] outcome = {"crashed", "the test was not found"};
    try {
      List<Class<?>> testClasses = loadAnew();
      if (id == null) outcome = list(testClasses, failures);
      for (Framework each : frameworks) {
        if (id != null && each.owns(id) && each.run(testClasses, id, failures)) outcome = null;
      }
    } catch (Throwable error) {
      failures.add(error);
    }
    return failures.isEmpty() ? outcome : describe(failures.get(0));
  }

  private String[] list(List<Class<?>> testClasses, List<Throwable> failures) {
    List<String> fields = new ArrayList<>(Arrays.asList("listed"));
    for (Framework each : frameworks) {
      each.list(testClasses, failures).forEach((id, name) -> Collections.addAll(fields, id, name, "", ""));
    }
    return fields.toArray(new String[0]);
  }

  /** The tests are never written to a file. JUnit's classes come first, so a submission cannot replace them. */
  private List<Class<?>> loadAnew() throws Exception {
    ClassLoader loader = new URLClassLoader(new URL[] {new File(".").toURI().toURL()}, Runner.class.getClassLoader()) {
      @Override
      protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] code = classes.get(name);
        if (code == null) throw new ClassNotFoundException(name);
        return defineClass(name, code, 0, code.length);
      }
    };
    loader.setDefaultAssertionStatus(true);
    Thread.currentThread().setContextClassLoader(loader);
    // All of them now, or a submission could define a class in the place of a test's helper.
    for (String name : testsOwnClasses) Class.forName(name, false, loader);
    List<Class<?>> testClasses = new ArrayList<>();
    for (String name : testClassNames) testClasses.add(Class.forName(name, false, loader));
    return testClasses;
  }

  /** Ends the process once a test has used up its time. */
  private void startClock() {
    restartClock();
    new Timer(true).schedule(new TimerTask() {
      @Override
      public void run() {
        if (isOverTime()) Runtime.getRuntime().halt(1);
      }
    }, 50, 50);
  }

  private void restartClock() {
    cpuStart = cpuSeconds();
    wallStart = System.nanoTime() / 1e9;
  }

  /** A test that runs alone has the sandbox's wall clock, which leaves out the time spent waiting for a core. */
  private boolean isOverTime() {
    return cpuSeconds() > cpuStart + cpuLimit || (mode.equals("batch") && System.nanoTime() / 1e9 > wallStart + wallLimit);
  }

  private static double cpuSeconds() {
    return SYSTEM.getProcessCpuTime() / 1e9;
  }

  /** The error, and the last line of the submission or the test that led to it. */
  private String[] describe(Throwable error) {
    if (error == null) return new String[] {"skipped", ""};
    if (error instanceof ExceptionInInitializerError && error.getCause() != null) error = error.getCause();
    boolean isAssertion = error instanceof AssertionError;
    String message = isAssertion ? Objects.toString(error.getMessage(), "an assertion failed") : error.toString();
    message = message.substring(0, Math.min(message.length(), MAX_MESSAGE));
    for (StackTraceElement frame : error.getStackTrace()) {
      if (classes.containsKey(frame.getClassName())) {
        message += " (" + frame.getFileName() + ", line " + frame.getLineNumber() + ")";
        break;
      }
    }
    return new String[] {isAssertion ? "failed" : "crashed", message};
  }

  private static byte[] field(DataInputStream request) throws IOException {
    byte[] data = new byte[request.readInt()];
    request.readFully(data);
    return data;
  }

  private static String text(DataInputStream request) throws IOException {
    return new String(field(request), StandardCharsets.UTF_8);
  }

  private void write(String... fields) throws IOException {
    for (String field : fields) report.write(field.replace("\0", "\\0").concat("\0").getBytes(StandardCharsets.UTF_8));
  }
}
