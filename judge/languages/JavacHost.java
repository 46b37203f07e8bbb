import java.io.*;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/** Runs javac on one command line after another. javac_host.py describes the messages. It must compile on Java 8. */
public final class JavacHost implements Runnable {
  // A quarter of javac's own. Compiled frames differ in size from interpreted ones, and a source that is nested too
  // deep for a cold javac must fail here too.
  private static final int STACK_BYTES = 256 << 10;

  public static void main(String[] arguments) {
    new Thread(null, new JavacHost(), "javac", STACK_BYTES).start();
  }

  @Override
  public void run() {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    DataInputStream requests = new DataInputStream(new BufferedInputStream(System.in));
    DataOutputStream replies = new DataOutputStream(new BufferedOutputStream(System.out));
    try {
      replies.writeBoolean(javac != null);
      replies.flush();
      while (true) {
        byte[] request = new byte[requests.readInt()];
        requests.readFully(request);
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        // Each call has its own symbol table and file manager.
        replies.writeInt(javac.run(null, printed, printed, new String(request, "UTF-8").split("\0")));
        replies.writeInt(printed.size());
        printed.writeTo(replies);
        replies.flush();
      }
    } catch (IOException judgeHasGone) {
      System.exit(0);
    }
  }
}
