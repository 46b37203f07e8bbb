package judge.junit;

import java.io.*;
import java.util.*;

/** What a test could leave for the next one in the same JVM, apart from its classes, which are loaded anew. */
final class Leftovers {
  private final PrintStream out = System.out, err = System.err;
  private final Properties properties = (Properties) System.getProperties().clone();
  private final Locale locale = Locale.getDefault();
  private final TimeZone zone = TimeZone.getDefault();
  private final Set<Thread> threads = Thread.getAllStackTraces().keySet();
  private final Set<String> files = files(new File("."), new HashSet<>());

  /** Puts back what it can. False if a thread or a file remains, and the next test needs a new JVM. */
  boolean clear() {
    System.setIn(new ByteArrayInputStream(new byte[0]));
    System.setOut(out);
    System.setErr(err);
    System.setProperties((Properties) properties.clone());
    Locale.setDefault(locale);
    TimeZone.setDefault(zone);
    Thread.interrupted();
    return threads.containsAll(Thread.getAllStackTraces().keySet()) && files.equals(files(new File("."), new HashSet<>()));
  }

  private static Set<String> files(File folder, Set<String> found) {
    File[] entries = java.nio.file.Files.isSymbolicLink(folder.toPath()) ? null : folder.listFiles();
    for (File each : entries == null ? new File[0] : entries) {
      found.add(each + " " + each.length() + " " + each.lastModified());
      files(each, found);
    }
    return found;
  }
}
