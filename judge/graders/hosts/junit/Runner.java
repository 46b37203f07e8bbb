package judge.junit;

import java.io.*;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** Runs one JUnit test, or lists them. The request and the report are described in graders/unit/messages.py. */
public abstract class Runner {
  private static final int MAX_MESSAGE = 2000;
  private static final com.sun.management.OperatingSystemMXBean SYSTEM =
      (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();

  private final Map<String, byte[]> classes = new HashMap<>();

  /** What went wrong, first things first. Null stands for a test that was skipped. */
  final List<Throwable> failures = Collections.synchronizedList(new ArrayList<>());

  /** Runs a test of the runner's own, so that JUnit is loaded before the submission's time starts. */
  abstract boolean warmUp();

  /** The name of each test, by its id. */
  abstract Map<String, String> list(List<Class<?>> testClasses);

  /** Whether the test ran to its end. */
  abstract boolean run(List<Class<?>> testClasses, String id);

  final void serve() throws IOException {
    PrintStream output = System.out;
    OutputStream report = new FileOutputStream("/dev/fd/3");
    String test, token, names;
    double seconds;
    try (DataInputStream request = new DataInputStream(System.in)) {
      test = text(request);
      token = text(request);
      seconds = Double.parseDouble(text(request));
      names = text(request);
      while (request.available() > 0) classes.put(text(request), field(request));
    }
    System.setIn(new ByteArrayInputStream(new byte[0]));
    if (!warmUp()) throw new IllegalStateException("JUnit cannot run a test: " + failures);
    ClassLoader loader = loader();
    Thread.currentThread().setContextClassLoader(loader);
    write(report, Arrays.asList("started", Double.toString(startClock(seconds))));
    List<String> outcome;
    try {
      List<Class<?>> testClasses = new ArrayList<>();
      for (String name : names.split(" ")) testClasses.add(Class.forName(name, false, loader));
      if (test.isEmpty()) outcome = listed(list(testClasses));
      else if (run(testClasses, test)) outcome = Arrays.asList(token);
      else outcome = Arrays.asList("crashed", "the test was not found");
      if (!failures.isEmpty()) outcome = describe(failures.get(0));
    } catch (Throwable error) {
      outcome = describe(error);
    }
    output.flush();
    write(report, outcome);
    Runtime.getRuntime().halt(0);
  }

  /** The tests are never written to a file. JUnit's classes come first, so a submission cannot replace them. */
  private ClassLoader loader() throws IOException {
    return new URLClassLoader(new URL[] {new File(".").toURI().toURL()}, Runner.class.getClassLoader()) {
      @Override
      protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] code = classes.get(name);
        if (code == null) throw new ClassNotFoundException(name);
        return defineClass(name, code, 0, code.length);
      }
    };
  }

  /** Gives the CPU time used so far, and ends the process once it has used so many seconds more. */
  private static double startClock(double seconds) {
    double start = SYSTEM.getProcessCpuTime() / 1e9;
    new Timer(true).schedule(new TimerTask() {
      @Override
      public void run() {
        if (SYSTEM.getProcessCpuTime() / 1e9 > start + seconds) Runtime.getRuntime().halt(1);
      }
    }, 50, 50);
    return start;
  }

  private static List<String> listed(Map<String, String> tests) {
    List<String> fields = new ArrayList<>(Arrays.asList("listed"));
    for (Map.Entry<String, String> test : tests.entrySet()) Collections.addAll(fields, test.getKey(), test.getValue());
    return fields;
  }

  /** The error, and the last line of the submission or the test that led to it. */
  private List<String> describe(Throwable error) {
    if (error == null) return Arrays.asList("skipped", "");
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
    return Arrays.asList(isAssertion ? "failed" : "crashed", message);
  }

  /** As in StackTest::WhenEmpty. */
  static String shortName(String className) {
    return className.substring(className.lastIndexOf('.') + 1).replace("$", "::");
  }

  private static byte[] field(DataInputStream request) throws IOException {
    byte[] data = new byte[request.readInt()];
    request.readFully(data);
    return data;
  }

  private static String text(DataInputStream request) throws IOException {
    return new String(field(request), StandardCharsets.UTF_8);
  }

  private static void write(OutputStream report, List<String> fields) throws IOException {
    for (String field : fields) report.write(field.replace("\0", "\\0").concat("\0").getBytes(StandardCharsets.UTF_8));
  }
}
