package dev.suvanto.persistence.backup;

import dev.suvanto.persistence.log.Log;
import dev.suvanto.persistence.log.LogSettings;
import dev.suvanto.persistence.log.SegmentCache;
import dev.suvanto.persistence.log.Stamped;
import dev.suvanto.persistence.log.Trail;
import dev.suvanto.persistence.storage.Folder;
import java.io.IOException;
import java.util.List;

/**
 * Makes a log of its copy, as a new replica would: it installs the snapshot and appends the tail.
 * Offsets, leader epochs, producers, transactions and append times are those of the original.
 */
public final class LogRestore {
  private final Archive archive;
  private final LogCopy copy;
  private final Log log;

  private LogRestore(Archive archive, LogCopy copy, Log log) {
    this.archive = archive;
    this.copy = copy;
    this.log = log;
  }

  /**
   * Fills an empty folder, durably. Blocks.
   *
   * @throws DamagedBackupException if a piece is damaged. The folder then holds part of a log
   */
  public static void run(Archive archive, LogCopy copy, Folder folder, LogSettings settings)
      throws IOException {
    var log = Log.open(folder, settings, new SegmentCache(0), 0);
    try {
      var restore = new LogRestore(archive, copy, log);
      restore.installSnapshot();
      restore.appendTail();
      log.close();
    } finally {
      log.abandon();
    }
  }

  private void installSnapshot() throws IOException {
    try (var install = log.beginInstall(copy.outline().image())) {
      forEachBatch(
          copy.snapshot(),
          (stamped, firstAppendMs) ->
              install.write(new Trail.Stretch(List.of(stamped), firstAppendMs)));
      install.finish();
      log.install(install);
    }
  }

  private void appendTail() throws IOException {
    var outline = copy.outline();
    forEachBatch(
        copy.tail(),
        (stamped, firstAppendMs) -> {
          var batch = stamped.batch();
          if (batch.baseOffset() >= outline.tailOffset()) {
            log.skipTo(batch.baseOffset());
            log.append(batch, stamped.appendMs());
            log.transactions().acknowledge(log.endOffset());
          }
        });
    log.skipTo(outline.endOffset());
    log.deleteBefore(outline.startOffset());
  }

  private interface Taker {
    void take(Stamped stamped, long firstAppendMs) throws IOException;
  }

  private void forEachBatch(List<Piece> pieces, Taker taker) throws IOException {
    for (var piece : pieces) {
      try (var reader = new PieceReader(archive.directory(), piece)) {
        while (reader.next()) {
          taker.take(reader.stamped(), reader.firstAppendMs());
        }
      } catch (IllegalArgumentException outOfPlace) {
        // Names the file, if it is a sound piece of some other log.
        archive.check(piece);
        throw outOfPlace;
      }
    }
  }
}
