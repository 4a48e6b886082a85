package dev.suvanto.admin;

import dev.suvanto.RefusedException;
import dev.suvanto.engine.backup.BackupFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;

/**
 * Works on a directory that {@link Admin#backup} has filled. It needs no engine, and only {@link
 * #prune} writes to that directory. Every call blocks, and fails with a {@link RefusedException}.
 */
public final class Backups {
  private Backups() {}

  /** The finished backups, the oldest first. One whose inventory is damaged is left out. */
  public static List<Backup> list(Path backups) {
    return BackupFiles.list(backups);
  }

  /** Reads every byte of every backup, and reports all damage. */
  public static BackupCheck verify(Path backups) {
    return BackupFiles.verify(backups);
  }

  /**
   * Removes all but the newest {@code keep} backups, at least one, and frees the space that only
   * the others needed. Refused while a backup is being taken, and if one that would stay is damaged
   * where an older one is not.
   *
   * @return the numbers of those removed
   */
  public static List<Integer> prune(Path backups, int keep) {
    return BackupFiles.prune(backups, keep);
  }

  /**
   * Makes a data directory of the newest backup, and checks every byte on the way. The directory
   * must be missing or empty, and no engine opens it unless the restore has finished. It is that of
   * a lone node with a new cluster id, which can found a cluster. Every record has its old offset.
   */
  public static Backup restore(Path backups, Path dataDirectory) {
    return BackupFiles.restore(
        backups, OptionalInt.empty(), dataDirectory, System.currentTimeMillis());
  }

  /** Likewise, of the backup with this number. */
  public static Backup restore(Path backups, int number, Path dataDirectory) {
    return BackupFiles.restore(
        backups, OptionalInt.of(number), dataDirectory, System.currentTimeMillis());
  }
}
