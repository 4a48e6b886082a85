package dev.suvanto.streams.state.local;

import dev.suvanto.persistence.directory.Disk;
import dev.suvanto.persistence.directory.PrivateDirectory;
import dev.suvanto.streams.state.Backend;
import dev.suvanto.streams.state.ByteStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Gives a backend its directory, in which it keeps its rows itself. */
final class BackendShelf implements Shelf {
  private final Backend backend;
  private final boolean temporary;
  private @Nullable Path directory;

  /** With no directory, as on a simulated disk, it uses a temporary one and keeps nothing. */
  BackendShelf(Backend backend, @Nullable Path directory) {
    this.backend = backend;
    this.directory = directory;
    temporary = directory == null;
  }

  @Override
  public ByteStore open() throws IOException {
    if (directory == null) {
      directory = Files.createTempDirectory("suvanto-state");
    }
    return backend.open(PrivateDirectory.createAll(directory));
  }

  @Override
  public void discard() throws IOException {
    if (directory != null) {
      backend.discard(directory);
      Disk.delete(directory);
    }
  }

  @Override
  public void leave() throws IOException {
    if (temporary) {
      discard();
    }
  }
}
