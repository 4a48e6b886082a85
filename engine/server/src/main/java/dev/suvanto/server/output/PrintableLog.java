package dev.suvanto.server.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/**
 * Standard error for the log, whose lines and stack traces quote names that clients chose. Each is
 * {@link Printable}, so none can steer a terminal or pass for a second line.
 */
public final class PrintableLog extends PrintStream {
  public PrintableLog(OutputStream err) {
    super(err, true, UTF_8);
  }

  @Override
  public void println(@Nullable Object line) {
    println(String.valueOf(line));
  }

  /** A stack trace keeps the tabs that indent it. */
  @Override
  public void println(@Nullable String line) {
    String text = String.valueOf(line);
    int indent = (int) text.chars().takeWhile(c -> c == '\t').count();
    print(text.substring(0, indent) + Printable.of(text.substring(indent)) + "\n");
  }
}
