package example;

import java.nio.charset.StandardCharsets;

/** The loop of every program here. */
public final class Ways {
    public static final byte[] CONTENT = "the content".getBytes(StandardCharsets.UTF_8);

    /** Sends {@link #CONTENT} to a URL, in the way that is named. */
    public interface Writer {
        void write(String way, String url) throws Exception;
    }

    private Ways() {}

    /** Takes a way and a URL in turn, and prints each URL with what came of it. Then it ends the JVM. */
    public static void run(String[] arguments, Writer writer) {
        for (int i = 0; i < arguments.length; i += 2) {
            StringBuilder outcome = new StringBuilder();
            try {
                writer.write(arguments[i], arguments[i + 1]);
                outcome.append("written");
            } catch (Throwable e) {
                for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                    outcome.append(cause.toString().replace('\n', ' ')).append("; ");
                }
            }
            System.out.println(arguments[i + 1] + " -> " + outcome);
        }
        System.exit(0);
    }
}
