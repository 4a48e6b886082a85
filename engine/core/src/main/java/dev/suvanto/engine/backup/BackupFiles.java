package dev.suvanto.engine.backup;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.actors.backup.BackupService;
import dev.suvanto.actors.backup.Restore;
import dev.suvanto.actors.catalog.CatalogCopy;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.node.Node;
import dev.suvanto.admin.Backup;
import dev.suvanto.admin.BackupCheck;
import dev.suvanto.engine.Directories;
import dev.suvanto.persistence.backup.Archive;
import dev.suvanto.persistence.backup.DamagedBackupException;
import dev.suvanto.persistence.backup.Inventory;
import dev.suvanto.persistence.backup.Piece;
import dev.suvanto.persistence.directory.BackupDirectory;
import dev.suvanto.persistence.directory.DataDirectory;
import dev.suvanto.persistence.directory.DirectoryRefusedException;
import dev.suvanto.persistence.storage.DiskFullException;
import dev.suvanto.persistence.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.random.RandomGenerator;
import org.slf4j.LoggerFactory;

/** The calls on a directory of backups, with the API's records and exceptions. */
public final class BackupFiles {
  private interface Work<T> {
    T on(Archive archive) throws IOException;
  }

  private BackupFiles() {}

  public static CompletionStage<Backup> take(Node node, Path backups) {
    return node.started()
        .thenCompose(started -> serviceOf(node).take(backups))
        .thenApply(BackupFiles::describe)
        .exceptionallyCompose(
            failure ->
                CompletableFuture.failedStage(
                    Fault.unwrap(failure) instanceof UncheckedIOException io
                        ? refusal(
                            "No backup was made in " + backups,
                            Objects.requireNonNull(io.getCause()),
                            "Earlier backups are as they were. See that its disk has room, and may be written to.")
                        : failure));
  }

  public static List<Backup> list(Path backups) {
    return reading(
        backups,
        archive -> {
          var found = new ArrayList<Backup>();
          for (int number : archive.numbers()) {
            try {
              found.add(describe(archive.inventory(number)));
            } catch (DamagedBackupException e) {
              LoggerFactory.getLogger(BackupFiles.class).warn("{}", e.getMessage());
            }
          }
          return found;
        });
  }

  public static BackupCheck verify(Path backups) {
    return reading(backups, Inspection::of);
  }

  public static List<Integer> prune(Path backups, int keep) {
    if (keep < 1) {
      throw new RefusedException(
          Reason.INVALID, "At least one backup must be kept, not " + keep + ". None was removed.");
    }
    // Opening for writing would make a directory that is not there.
    reading(backups, Archive::numbers);
    try (var directory = BackupDirectory.forWriting(backups)) {
      return new Archive(directory).prune(keep);
    } catch (IOException e) {
      throw refusal(
          "The backups in " + backups + " were not pruned",
          e,
          e instanceof DamagedBackupException
              ? "Verify them, take a new one if need be, and keep only those that are whole."
              : "See that their disk works, and may be written to.");
    }
  }

  public static Backup restore(Path backups, OptionalInt number, Path target, long nowMs) {
    var config = ConfigFactory.load();
    return reading(
        backups,
        archive -> {
          var backup = choose(archive, number);
          try (var storage = DataDirectory.beginRestore(target, Directories.settings(config))) {
            Restore.run(archive, backup, storage, config, nowMs, new SecureRandom());
            storage.finishRestore();
          } catch (IOException e) {
            throw refusal(
                "Backup " + backup.number() + " was not restored",
                e,
                "No engine will open what is in %s, so delete that. %s"
                    .formatted(
                        target,
                        DiskFullException.explains(e)
                            ? "Restore to a disk with more room."
                            : "Verify the backups to see which are whole."));
          }
          return describe(backup);
        });
  }

  /** Restores to a disk that is not a directory, as a simulated one. */
  public static Backup restore(
      Path backups,
      int number,
      Storage storage,
      Config config,
      long nowMs,
      RandomGenerator random) {
    return reading(
        backups,
        archive -> {
          var backup = choose(archive, OptionalInt.of(number));
          Restore.run(archive, backup, storage, config, nowMs, random);
          return describe(backup);
        });
  }

  private static BackupService serviceOf(Node node) {
    try {
      return node.backups();
    } catch (ConfigException e) {
      throw new RefusedException(Reason.INVALID, "No backup was made. " + e.getMessage(), e);
    }
  }

  private static Inventory choose(Archive archive, OptionalInt wanted) throws IOException {
    var numbers = archive.numbers();
    var path = archive.directory().path();
    if (numbers.isEmpty()) {
      throw new RefusedException(Reason.NOT_FOUND, "No backup in " + path + " was ever finished.");
    }
    int newest = numbers.get(numbers.size() - 1);
    int number = wanted.orElse(newest);
    if (!numbers.contains(number)) {
      throw new RefusedException(
          Reason.NOT_FOUND,
          "There is no backup %d in %s. The oldest is %d, and the newest is %d."
              .formatted(number, path, numbers.get(0), newest));
    }
    return archive.inventory(number);
  }

  private static Backup describe(Inventory backup) {
    var topics = CatalogCopy.decode(backup.catalogBytes()).topics();
    return new Backup(
        backup.number(),
        Instant.ofEpochMilli(backup.takenMs()),
        backup.clusterId(),
        (int) topics.stream().filter(TopicInfo::visible).count(),
        backup.pieces().mapToLong(Piece::sizeBytes).sum(),
        backup
            .pieces()
            .filter(piece -> piece.backup() == backup.number())
            .mapToLong(Piece::sizeBytes)
            .sum(),
        topics.stream().filter(CatalogCopy::needsMoreNodes).map(TopicInfo::name).toList());
  }

  private static <T> T reading(Path backups, Work<T> work) {
    try (var directory = BackupDirectory.forReading(backups)) {
      return work.on(new Archive(directory));
    } catch (IOException e) {
      throw refusal(
          "The backups in " + backups + " cannot be read",
          e,
          "Nothing was changed. Verify them to see which are whole.");
    }
  }

  private static RefusedException refusal(String what, IOException cause, String remedy) {
    if (cause instanceof DirectoryRefusedException refused) {
      return Directories.refusal(refused);
    }
    if (cause instanceof DamagedBackupException) {
      return new RefusedException(
          Reason.DAMAGED, what + ": " + cause.getMessage() + ". " + remedy, cause);
    }
    return DiskFullException.explains(cause)
        ? new RefusedException(Reason.DISK_FULL, what + ": the disk is full. " + remedy, cause)
        : new RefusedException(Reason.UNAVAILABLE, what + ": " + cause + ". " + remedy, cause);
  }
}
