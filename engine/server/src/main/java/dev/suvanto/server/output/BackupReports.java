package dev.suvanto.server.output;

import static dev.suvanto.server.output.Messages.count;
import static java.util.stream.Collectors.joining;

import dev.suvanto.admin.Backup;
import dev.suvanto.admin.BackupCheck;
import java.util.List;

/** Backups in words and columns. */
public final class BackupReports {
  private BackupReports() {}

  public static void taken(Backup backup, Results out) {
    out.line(
        "Took %s, and copied %s.".formatted(describe(backup), count(backup.copiedBytes(), "byte")));
  }

  public static void restored(Backup backup, Results out) {
    out.line("Restored " + describe(backup) + ".");
  }

  public static void list(List<Backup> backups, Results out) {
    Columns.table(
        out,
        "NUMBER TAKEN TOPICS BYTES COPIED",
        backups.stream()
            .map(
                each ->
                    List.of(
                        each.number(),
                        each.taken(),
                        each.topics(),
                        each.sizeBytes(),
                        each.copiedBytes())));
  }

  public static void check(BackupCheck check, Results out) {
    for (var damage : check.damages()) {
      out.line(
          "Damaged %s, in %s: %s."
              .formatted(damage.subject(), numbers(damage.backups()), damage.description()));
    }
    out.line(
        "Checked %s. Whole: %s."
            .formatted(count(check.checkedBytes(), "byte"), numbers(check.whole())));
  }

  public static void pruned(List<Integer> removed, Results out) {
    out.line("Removed " + numbers(removed) + ".");
  }

  private static String describe(Backup backup) {
    return "backup %d of %s, with %s and %s"
        .formatted(
            backup.number(),
            backup.taken(),
            count(backup.topics(), "topic"),
            count(backup.sizeBytes(), "byte"));
  }

  private static String numbers(List<Integer> backups) {
    return backups.isEmpty()
        ? "no backup"
        : backups.stream()
            .map(String::valueOf)
            .collect(joining(", ", backups.size() == 1 ? "backup " : "backups ", ""));
  }
}
