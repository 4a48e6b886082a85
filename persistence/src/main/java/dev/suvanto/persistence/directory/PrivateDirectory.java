package dev.suvanto.persistence.directory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Function;

/** Makes directories that only their owner can enter, as they hold records and password hashes. */
public final class PrivateDirectory {
  static final FileAttribute<?> OWNER_ONLY =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

  private PrivateDirectory() {}

  /** Makes a directory and its missing parents. Those that exist stay as they are. */
  public static Path createAll(Path path) throws IOException {
    return Files.createDirectories(path, OWNER_ONLY);
  }

  /**
   * Durably makes the place for a first backup or for a restore, unless it exists. One inside
   * another of Suvanto's is refused: an engine does not start beside a folder that it never made.
   */
  static void create(Path path, Function<String, DirectoryRefusedException> refusal)
      throws IOException {
    Path existing = path;
    while (existing != null && !Files.exists(existing)) {
      existing = existing.getParent();
    }
    for (Path above = existing == null ? null : existing.toRealPath();
        above != null;
        above = above.getParent()) {
      Path format = above.resolve(Format.FILE);
      if (Files.isReadable(format) && Format.start(format).startsWith("suvanto ")) {
        throw refusal.apply(
            "it lies in " + above + ", which is Suvanto's own. Choose a place outside of that.");
      }
    }
    Path parent = path.getParent();
    if (parent != null && !Files.isDirectory(path)) {
      DataDirectory.createDurably(parent);
      Files.createDirectory(path, OWNER_ONLY);
      Disk.forceDirectory(parent);
    }
  }
}
