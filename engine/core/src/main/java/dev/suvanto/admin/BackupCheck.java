package dev.suvanto.admin;

import java.util.List;

/**
 * What a check of a directory of backups found.
 *
 * @param whole the numbers of the backups that can be restored
 * @param checkedBytes of data; what several backups share is read once
 */
public record BackupCheck(List<Integer> whole, long checkedBytes, List<Damage> damages) {

  public BackupCheck {
    whole = List.copyOf(whole);
    damages = List.copyOf(damages);
  }

  /**
   * One damaged or missing file.
   *
   * @param subject a partition such as {@code orders-3}, or {@code inventory}
   * @param description names the file and, for a partition, the offsets and the byte
   * @param backups the numbers of those that need the file
   */
  public record Damage(String subject, String description, List<Integer> backups) {
    public Damage {
      backups = List.copyOf(backups);
    }
  }

  /** Whether there is a backup, and nothing is damaged. */
  public boolean sound() {
    return damages.isEmpty() && !whole.isEmpty();
  }
}
