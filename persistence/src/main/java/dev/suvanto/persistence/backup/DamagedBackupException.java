package dev.suvanto.persistence.backup;

import java.io.IOException;
import java.nio.file.Path;

/** A file of a backup is missing, or is not as it was written. The message names it. */
public final class DamagedBackupException extends IOException {
  private static final long serialVersionUID = 1;

  DamagedBackupException(Path file, String problem) {
    super(file + " " + problem);
  }
}
