package dev.suvanto.persistence.directory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Function;

/** The place for a first backup or for a restore, which will hold all data and password hashes. */
final class PrivateDirectory {
  private PrivateDirectory() {}

  /**
   * Durably makes a directory that only its owner can enter, unless it exists. One inside another
   * of Suvanto's is refused: an engine does not start beside a folder that it never made.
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
      Files.createDirectory(
          path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      Disk.forceDirectory(parent);
    }
  }
}
