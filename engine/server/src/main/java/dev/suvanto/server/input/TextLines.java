package dev.suvanto.server.input;

import dev.suvanto.codec.Codec;
import dev.suvanto.codec.CodecException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The numbered lines of a UTF-8 stream, ended by LF, CRLF or CR, with a bounded look ahead. It
 * reads no further than it is asked to, so a slow pipe's lines pass at once. A line that cannot be
 * read fails again each time that it is asked for.
 */
final class TextLines {
  static final int MAX_LINE_BYTES = 8 << 20;
  private static final int MAX_LINES_AHEAD = 1000;

  /** {@code ending} is empty on a last line that has none. */
  record Line(long number, String text, String ending) {}

  private final InputStream in;
  private final List<Line> ahead = new ArrayList<>();
  private long charsAhead;
  private byte[] buffer = new byte[1 << 16];
  private int start;
  private int end;
  private boolean ended;
  private long number;

  TextLines(InputStream in) {
    this.in = in;
  }

  /** Takes the next line; null at the end. */
  @Nullable Line next() {
    if (ahead.isEmpty()) {
      return read();
    }
    Line line = ahead.remove(0);
    charsAhead -= line.text().length();
    return line;
  }

  /** The line that many past the next one; null past the end or the limit of looking ahead. */
  @Nullable Line peek(int distance) {
    while (ahead.size() <= distance) {
      Line line = ahead.size() < MAX_LINES_AHEAD && charsAhead <= MAX_LINE_BYTES ? read() : null;
      if (line == null) {
        return null;
      }
      ahead.add(line);
      charsAhead += line.text().length();
    }
    return ahead.get(distance);
  }

  /** Whether that line, or at least its start, can be had without waiting for the stream. */
  boolean hasArrived(int distance) {
    return distance < ahead.size() || start < end;
  }

  /** Gives the lines from that distance on, without taking them. */
  Supplier<@Nullable Line> peekFrom(int distance) {
    int[] next = {distance};
    return () -> peek(next[0]++);
  }

  /** The first line in view that is not blank. */
  @Nullable Line peekText() {
    for (int distance = 0; ; distance++) {
      Line line = peek(distance);
      if (line == null || !line.text().isBlank()) {
        return line;
      }
    }
  }

  private @Nullable Line read() {
    int length = 0;
    while (true) {
      int at = start + length;
      while (at < end && buffer[at] != '\n' && buffer[at] != '\r') {
        at++;
      }
      length = at - start;
      if (length > MAX_LINE_BYTES) {
        throw new BadInputException(
            number + 1, "it is longer than the limit of " + (MAX_LINE_BYTES >> 20) + " MiB.");
      }
      if (at < end) {
        if (buffer[at] == '\n') {
          return take(length, "\n");
        }
        boolean more = at + 1 < end || fill();
        return take(length, more && buffer[start + length + 1] == '\n' ? "\r\n" : "\r");
      }
      if (!fill()) {
        return length == 0 ? null : take(length, "");
      }
    }
  }

  private Line take(int length, String ending) {
    try {
      String text = Codec.utf8().decode(buffer, start, length);
      start += length + ending.length();
      number++;
      boolean marked = number == 1 && text.startsWith("\uFEFF");
      return new Line(number, marked ? text.substring(1) : text, ending);
    } catch (CodecException e) {
      throw new BadInputException(
          number + 1, "it is not UTF-8 text. Save the file as UTF-8, or convert it with iconv.");
    }
  }

  /** Reads more bytes after those not yet taken; false at the end of the stream. */
  private boolean fill() {
    if (ended) {
      return false;
    }
    if (end == buffer.length) {
      int size = end - start > buffer.length / 2 ? 2 * buffer.length : buffer.length;
      buffer = Arrays.copyOfRange(buffer, start, start + size);
      end -= start;
      start = 0;
    }
    try {
      int count = in.read(buffer, end, buffer.length - end);
      ended = count < 0;
      end += Math.max(count, 0);
      return !ended;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
