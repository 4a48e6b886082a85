package dev.suvanto.server.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Standard output: lines of {@link Printable} UTF-8. For one thread at a time. */
public final class Results {
  /** A line could not be written. */
  public static final class UnwritableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private UnwritableException(IOException cause) {
      super(cause.getMessage(), cause);
    }

    /** Whether the reader has merely gone away, as {@code head} does. */
    public boolean pipeClosed() {
      return Objects.equals(getMessage(), closedPipeMessage());
    }
  }

  private final OutputStream out;

  public Results(OutputStream out) {
    this.out = new BufferedOutputStream(out, 1 << 16);
  }

  public void line(String text) {
    try {
      out.write(Printable.of(text).getBytes(UTF_8));
      out.write('\n');
    } catch (IOException e) {
      throw new UnwritableException(e);
    }
  }

  /** Writes whole lines of UTF-8. */
  public void lines(byte[] text) {
    for (byte b : text) {
      // A byte past ASCII is negative, and may be part of a control character too.
      if ((b < ' ' && b != '\n') || b == 0x7f) {
        for (String line : new String(text, UTF_8).split("\n", 0)) {
          line(line);
        }
        return;
      }
    }
    try {
      out.write(text);
    } catch (IOException e) {
      throw new UnwritableException(e);
    }
  }

  /** When this returns, the operating system has taken every line. */
  public void flush() {
    try {
      out.flush();
    } catch (IOException e) {
      throw new UnwritableException(e);
    }
  }

  /** Java tells a closed pipe only by a message in the user's language, so this provokes one. */
  private static @Nullable String closedPipeMessage() {
    try {
      Pipe pipe = Pipe.open();
      pipe.source().close();
      try (Pipe.SinkChannel sink = pipe.sink()) {
        sink.write(ByteBuffer.allocate(1));
      }
      return null;
    } catch (IOException e) {
      return e.getMessage();
    }
  }
}
