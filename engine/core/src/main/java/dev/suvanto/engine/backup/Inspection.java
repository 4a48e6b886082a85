package dev.suvanto.engine.backup;

import dev.suvanto.admin.BackupCheck;
import dev.suvanto.admin.BackupCheck.Damage;
import dev.suvanto.persistence.backup.Archive;
import dev.suvanto.persistence.backup.DamagedBackupException;
import dev.suvanto.persistence.backup.Piece;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads every file of every backup in a directory, once. */
final class Inspection {
  private final Archive archive;
  private final Set<Piece> seen = new HashSet<>();
  private final List<Damage> inventories = new ArrayList<>();
  private final Map<Piece, Damage> pieces = new LinkedHashMap<>();

  private Inspection(Archive archive) {
    this.archive = archive;
  }

  static BackupCheck of(Archive archive) throws IOException {
    var inspection = new Inspection(archive);
    var whole = new ArrayList<>(archive.numbers());
    for (int number : whole) {
      inspection.check(number);
    }
    var damages =
        Stream.concat(inspection.inventories.stream(), inspection.pieces.values().stream())
            .toList();
    damages.forEach(damage -> whole.removeAll(damage.backups()));
    return new BackupCheck(
        whole, inspection.seen.stream().mapToLong(Piece::sizeBytes).sum(), damages);
  }

  private void check(int number) {
    try {
      for (var log : archive.inventory(number).logs()) {
        log.pieces().forEach(piece -> check(piece, log.name(), number));
      }
    } catch (IOException e) {
      inventories.add(new Damage("inventory", words(e, "Backup " + number), List.of(number)));
    }
  }

  private void check(Piece piece, String partition, int backup) {
    if (seen.add(piece)) {
      try {
        archive.check(piece);
      } catch (IOException e) {
        pieces.put(piece, new Damage(partition, words(e, piece.file()), List.of()));
      }
    }
    pieces.computeIfPresent(
        piece,
        (same, damage) ->
            new Damage(
                damage.subject(),
                damage.description(),
                Stream.concat(damage.backups().stream(), Stream.of(backup)).toList()));
  }

  /** A bad sector is damage too, and must not hide what else there is. */
  private static String words(IOException failure, String what) {
    return failure instanceof DamagedBackupException
        ? String.valueOf(failure.getMessage())
        : what + " cannot be read: " + failure;
  }
}
