package dev.suvanto.persistence.directory;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The files that a directory has open, so that closing it frees those whose users have died. */
final class OpenFiles {
  private final Path directory;
  private final Set<Closeable> files = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  OpenFiles(Path directory) {
    this.directory = directory;
  }

  /** Without the lock nothing may be touched, as another engine may have it. */
  void requireOpen() throws IOException {
    if (closed) {
      throw new IOException("The data directory " + directory + " has been closed");
    }
  }

  <T extends Closeable> T add(T file) throws IOException {
    files.add(file);
    if (closed) {
      file.close();
    }
    requireOpen();
    return file;
  }

  void remove(Closeable file) {
    files.remove(file);
  }

  void closeAll() throws IOException {
    closed = true;
    IOException failure = null;
    for (var file : files) {
      try {
        file.close();
      } catch (IOException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}
