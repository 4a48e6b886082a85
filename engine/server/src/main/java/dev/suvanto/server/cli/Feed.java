package dev.suvanto.server.cli;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where {@code produce} reads from: a file, a pipe with a name, or standard input. */
final class Feed {
  /** One reading of the feed, which counts the bytes taken. */
  static final class Pass extends FilterInputStream {
    private long bytes;

    private Pass(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] into, int start, int length) throws IOException {
      int count = super.read(into, start, length);
      bytes += Math.max(count, 0);
      return count;
    }

    long bytes() {
      return bytes;
    }
  }

  private final @Nullable Path file;
  private final InputStream standardInput;

  /** No file, or the name {@code -}, stands for standard input. */
  Feed(@Nullable Path file, InputStream standardInput) {
    this.file = file == null || file.toString().equals("-") ? null : file;
    this.standardInput = standardInput;
    if (this.file != null && Files.isDirectory(this.file)) {
      throw new CommandFailure(file + " is a directory, not a file of records.");
    }
  }

  String name() {
    return file == null ? "Standard input" : file.toString();
  }

  /** Whether a second pass sees the same bytes. */
  boolean repeatable() {
    return file != null && Files.isRegularFile(file);
  }

  /** 0 if it is not known. */
  long sizeBytes() throws IOException {
    return file != null && repeatable() ? Files.size(file) : 0;
  }

  Pass open() throws IOException {
    return new Pass(file == null ? standardInput : Files.newInputStream(file));
  }
}
