package dev.suvanto.server.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Locale;
import java.util.function.LongSupplier;

/**
 * Standard error: {@link Printable} messages, and progress. A terminal gets a bar that is redrawn
 * in place, and a log gets a line now and then. Thread-safe.
 */
public final class Messages {
  private static final int BAR_WIDTH = 24;
  private static final Duration BAR_INTERVAL = Duration.ofMillis(100);
  private static final Duration LOG_INTERVAL = Duration.ofSeconds(2);

  private final PrintStream err;
  private final boolean terminal;
  private final LongSupplier nanoTime;
  private long shownAtNanos;
  private boolean barShown;

  public Messages(OutputStream err, boolean terminal, LongSupplier nanoTime) {
    this.err = new PrintStream(err, true, UTF_8);
    this.terminal = terminal;
    this.nanoTime = nanoTime;
    shownAtNanos = nanoTime.getAsLong();
  }

  public synchronized void say(String message) {
    clearProgress();
    err.print(Printable.of(message) + "\n");
  }

  /** Shows progress if it is time to. {@code totalBytes} is 0 if it is not known. */
  public synchronized void progress(String doing, long records, long bytes, long totalBytes) {
    long now = nanoTime.getAsLong();
    if (now - shownAtNanos < (terminal ? BAR_INTERVAL : LOG_INTERVAL).toNanos()) {
      return;
    }
    shownAtNanos = now;
    String text = doing + " " + bar(bytes, totalBytes) + count(records, "record");
    err.print(terminal ? "\r" + text + "\033[K" : text + "\n");
    barShown = terminal;
  }

  public synchronized void clearProgress() {
    if (barShown) {
      err.print("\r\033[K");
      barShown = false;
    }
  }

  /** Such as "1 record" or "20,000 records". */
  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  private static String bar(long bytes, long totalBytes) {
    if (totalBytes == 0) {
      return "";
    }
    int percent = (int) Math.min(100, 100 * bytes / totalBytes);
    int filled = percent * BAR_WIDTH / 100;
    return "[" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "] " + percent + "% ";
  }
}
